; The interrupt on which a frame is due, if the upper voice must end its cycle first.
TvcDuoChangeAtFall:
        LD A,(TvcDuoWave)
        AND $81
        CP $80                  ; it was high, and is about to be low
        JR Z,TvcDuoChange
; Falls through.

; The interrupt while both voices are summed.
TvcDuoSum:
        LD A,0
        RRCA
        LD (TvcDuoWave),A
        SBC A,A
TvcDuoUpperAt:
        AND 0
TvcDuoLowerAt:
        ADD A,0                 ; with the other bits of the port
        OUT ($06),A
; Falls through.

; The interrupt while the upper voice is silent, or played by the tone generator.
; It takes the coming period from the ticks left before the next edge or frame.
TvcDuoCount:
        LD A,0
TvcDuoPeriodLowAt:
        SUB 0
        LD (TvcDuoLeftLow),A
TvcDuoLeftHighAt:
        LD A,0
TvcDuoPeriodHighAt:
        SBC A,0
        LD (TvcDuoLeftHigh),A
        JR C,TvcDuoDue
        POP AF
        EI
        RET

TvcDuoWave: EQU TvcDuoSum+1
TvcDuoLeftLow: EQU TvcDuoCount+1
TvcDuoLeftHigh: EQU TvcDuoLeftHighAt+1

; The interrupt on which a frame is due. It starts the sound that TvcDuoPrepare has left
; in its operands. Then, with interrupts on, it prepares the next and calls the game.
TvcDuoChange:
        LD A,(TvcDuoLowerAt+1)
TvcDuoOldHighAt:
        CP 0
TvcDuoHighAt:
        LD A,0
        JR Z,TvcDuoLowerKnown
TvcDuoLowAt:
        LD A,0
TvcDuoLowerKnown:
        LD (TvcDuoLowerAt+1),A
TvcDuoSkipAt:
        JR TvcDuoNewWave        ; or over what stays the same
TvcDuoNewWave:
        OUT ($06),A             ; or switching the tone off would click
TvcDuoNewWaveAt:
        LD A,0
        LD (TvcDuoWave),A
TvcDuoNewPitch:
        LD A,0
        OUT ($04),A
TvcDuoPitchHighAt:
        LD A,0
        OUT ($05),A
        IN A,($5B)              ; the restart makes this period's length known
        OUT ($07),A             ; it may have raised an interrupt
        LD A,TvcDuoShortFrameLow
        LD (TvcDuoFrameDue+1),A
TvcDuoNewPeriodLowAt:
        LD A,0
        LD (TvcDuoPeriodLowAt+1),A
TvcDuoNewPeriodHighAt:
        LD A,0
        LD (TvcDuoPeriodHighAt+1),A
TvcDuoSamePitch:
        PUSH HL
TvcDuoNewHalfAt:
        LD HL,0
        LD (TvcDuoHalfAt+1),HL
TvcDuoNewFlipAt:
        LD A,0
        LD (TvcDuoFlipAt+1),A
TvcDuoNewUpperAt:
        LD A,0
        LD (TvcDuoUpperAt+1),A
        OR A
        LD HL,TvcDuoSum
        LD A,TvcOpcodeCp
        JR NZ,TvcDuoHandlerKnown
        LD HL,TvcDuoCount
        LD A,TvcOpcodeOut
TvcDuoHandlerKnown:
        LD (TvcDuoEdgeWriteAt),A
        LD (TvcDuoHandler),HL
        LD HL,TvcDuoFrame
        PUSH HL                 ; the handler returns there, with interrupts on
        PUSH AF
        JP TvcDuoSum

; An edge of the lower voice, or a frame, is due before the next interrupt.
TvcDuoDue:
        PUSH HL
        PUSH DE
TvcDuoFrameLeadAt:
        LD HL,TvcDuoFrameLength ; the ticks by which the next frame comes before the next edge
        BIT 7,H
        JR Z,TvcDuoFrameDue
TvcDuoHalfAt:
        LD DE,0
        ADD HL,DE
        LD (TvcDuoFrameLeadAt+1),HL
        JR C,TvcDuoFrameFirst
TvcDuoEdge:
        LD HL,TvcDuoLowerAt+1
        LD A,(HL)
TvcDuoFlipAt:
        XOR 0
        LD (HL),A
TvcDuoEdgeWriteAt:
        OUT ($06),A             ; CP $06 while summing, since the next sum will have it
; DE = the ticks from what was due to what is next.
TvcDuoWait:
        LD HL,TvcDuoLeftLow
        LD A,E
        ADD A,(HL)
        LD (HL),A
        LD HL,TvcDuoLeftHigh
        LD A,D
        ADC A,(HL)
        LD (HL),A
        JR NC,TvcDuoFrameLeadAt
        POP DE
        POP HL
        POP AF
        EI
        RET

TvcDuoFrameFirst:
        EX DE,HL                ; stop short of the next edge, at the frame
        OR A
        SBC HL,DE
        EX DE,HL
        JR TvcDuoEdge

TvcDuoFrameDue:
        LD DE,TvcDuoFrameLength
        EX DE,HL
        ADD HL,DE
        LD (TvcDuoFrameLeadAt+1),HL
        LD A,TvcDuoFrameLow
        LD (TvcDuoFrameDue+1),A
TvcDuoNextChangeAt:
        LD HL,TvcDuoChange
        LD (TvcDuoHandler),HL
        JR TvcDuoWait

; The rest of TvcDuoChange, which has pushed AF and HL.
TvcDuoFrame:
        PUSH BC
        PUSH DE
        PUSH IX
        PUSH IY
TvcDuoWorkAt:
        CALL TvcDuoPaged
        LD HL,TvcDuoFree
        SRL (HL)
        JR NC,TvcDuoFrameDone   ; the last frame's call has not returned yet
TvcDuoRoutineAt:
        CALL TvcDuoReturn
        LD A,1
        LD (TvcDuoFree),A
TvcDuoFrameDone:
        POP IY
        POP IX
        POP DE
        POP BC
        POP HL
        POP AF
        RET

; Calls TvcDuoPrepare, with the song's data paged in if the system has the screen over it.
TvcDuoPaged:
        LD A,(TvcPageCopy)
        AND $38
        CP $10                  ; RAM at 0000h, and the screen at 8000h
        JR NZ,TvcDuoPrepare
        LD A,(TvcPageCopy)
        OR $20
        OUT ($02),A
        CALL TvcDuoPrepare
        LD A,(TvcPageCopy)
        OUT ($02),A
        RET

; A game that itself pages the song's data out points this word at a routine of its own,
; which pages it in, calls TvcDuoPrepare and pages back.
TvcDuoWork: EQU TvcDuoWorkAt+1
