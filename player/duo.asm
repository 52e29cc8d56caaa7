; Two voices at once from the tone interrupt, while the game runs on.
;
; The tone generator is a timer in step with the upper voice: it interrupts 2, 4 or 8
; times a cycle, and each interrupt writes the sum of the voices to the volume bits.
; A voice that is very high, or alone, is left to the tone generator itself.
; The lower voice's edges and the frames are found by counting the timer's periods,
; in ticks of 8 T-states. Half a cycle of a note lasts its divider in ticks.
;
; The stage keeps its state in its own operands, and so must be in RAM. A label that
; ends in At is an instruction whose operand is modified. Each handler is
; reached from 0038h, with AF pushed and the interrupt acknowledged.

TvcVector: EQU $0038
TvcVectorSize: EQU 6
TvcDuoHandler: EQU TvcVector+TvcVectorSize-2
TvcCursorRegister: EQU 10       ; of the 6845, whose cursor is the frame interrupt
TvcCursorOn: EQU $03            ; as the system sets it
TvcCursorOff: EQU $23
TvcOpcodeCp: EQU $FE
TvcOpcodeOut: EQU $D3

; Starts a tune, takes the interrupt and returns with interrupts on.
; In: A = tune, HL = the game's frame routine or 0. The routine runs with interrupts on,
; and may change AF, BC, DE, HL, IX and IY. Changes AF, BC, DE, HL and IX.
TvcOnPlayDuo:
        PUSH AF
        PUSH HL
        CALL TvcOnStop
        POP HL
        LD A,H
        OR L
        JR NZ,TvcDuoRoutineKnown
        LD HL,TvcDuoReturn
TvcDuoRoutineKnown:
        LD (TvcDuoRoutineAt+1),HL
        CALL TvcDuoHoldOff
        LD (TvcDuoWereOnAt+1),A
        POP AF
        CALL TvcOnStart
        LD A,1
        LD (TvcDuoFree),A
        LD (TvcDuoNewWaveAt+1),A ; no such wave, so the first frame sets everything
        CALL TvcDuoPrepare
        LD HL,TvcDuoChange
        LD (TvcDuoOtherVector+TvcVectorSize-2),HL
        LD A,(TvcDuoPitchHighAt+1)
        OR $0F                  ; soon
        OUT ($05),A
        LD A,TvcCursorOff
        CALL TvcDuoExchange
        EI
        RET

; Gives the interrupts back, if TvcPlayDuo has them. Changes AF, BC, DE, HL.
TvcDuoStop:
        LD A,(TvcDuoCursor)
        CP TvcCursorOff
        RET NZ
        CALL TvcDuoHoldOff
TvcDuoWereOnAt:
        AND 0
        PUSH AF
        LD A,(TvcDuoPitchHighAt+1)
        AND $DF                 ; no tone interrupt
        OUT ($05),A
        LD A,TvcCursorOn
        CALL TvcDuoExchange
        POP AF
        RET Z
        EI
TvcDuoReturn:
        RET

; Disables interrupts. Out: A = 255 if they were on, or 0.
TvcDuoHoldOff:
        LD A,I
        JP PE,TvcDuoStateKnown
        LD A,I                  ; an interrupt just then makes an NMOS Z80 say "off"
TvcDuoStateKnown:
        DI
        LD A,255
        RET PE
        XOR A
        RET

; Sets the cursor to A, and exchanges the code at 0038h with the other. Changes AF, BC, DE, HL.
TvcDuoExchange:
        LD HL,TvcDuoCursor
        LD (HL),A
        LD A,TvcCursorRegister
        OUT ($70),A
        LD A,(HL)
        OUT ($71),A
        LD DE,TvcVector
        LD B,TvcVectorSize
TvcDuoExchangeByte:
        INC HL
        LD C,(HL)
        LD A,(DE)
        LD (HL),A
        LD A,C
        LD (DE),A
        INC DE
        DJNZ TvcDuoExchangeByte
        OUT ($07),A
        RET

TvcDuoCursor:
        DB TvcCursorOn
; This lies at 0038h while the stage plays, and what it has displaced lies here.
TvcDuoOtherVector:
        PUSH AF
        OUT ($07),A
        JP TvcDuoChange
; ASSERT TvcDuoFree=TvcDuoOtherVector+TvcVectorSize
TvcDuoFree:
        DB 1                    ; 0 while the game's routine runs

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
        CALL TvcDuoPrepare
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

; A game that pages the song's data out points this word at a routine of its own,
; which pages it in, calls TvcDuoPrepare and pages back.
TvcDuoWork: EQU TvcDuoWorkAt+1

; Plays a frame of the sequencer, and leaves its sound in the operands of TvcDuoChange.
; Changes AF, BC, DE, HL, IX.
TvcDuoPrepare:
        CALL TvcTwoVoices
        PUSH DE
        LD A,C
        AND $1E
        ADD A,A
        LD C,A
        LD DE,TvcDuoSilentDivider-1
        JR Z,TvcDuoBassKnown
        EX DE,HL
        CALL TvcDivider
TvcDuoBassKnown:
        INC DE
        LD A,B
        INC A                   ; the lead gets 8 of the 15 levels, the bass 7
        AND $1E
        ADD A,A
        LD B,A
        POP HL
        JR NZ,TvcDuoLeadSounds
        LD HL,TvcDuoSilentDivider
        LD A,D
        CP TvcDuoLowestAlonePage
        JR C,TvcDuoOrder
        LD HL,4                 ; a low bass alone stays the lower voice, to keep its phase,
        ADD HL,DE               ; and the timer falls in step with it
        LD A,L
        AND $F8
        LD L,A
        LD D,H
        LD E,L
        JR TvcDuoBySum
TvcDuoLeadSounds:
        PUSH DE
        EX DE,HL
        CALL TvcDivider
        INC DE
        EX DE,HL
        POP DE
TvcDuoOrder:
        LD A,E
        SUB L
        LD A,D
        SBC A,H
        JR NC,TvcDuoChoose
        EX DE,HL
        LD A,B
        LD B,C
        LD C,A
; HL = the upper voice's divider, B = its level * 4; DE and C = the lower's.
TvcDuoChoose:
        LD A,L
        CP TvcDuoHighestSummed
        LD A,H
        SBC A,0
        JR C,TvcDuoByTone
        INC C
        DEC C
        JR NZ,TvcDuoBySum
        LD A,H
        CP TvcDuoLowestAlonePage
        JR NC,TvcDuoBySum
; The tone generator plays the upper voice, and the lower swings its volume.
TvcDuoByTone:
        LD A,D
        CP TvcDuoHighestUnderPage
        JR NC,TvcDuoSwing
        LD DE,TvcDuoSilentDivider
        LD C,E
TvcDuoSwing:
        LD (TvcDuoNewHalfAt+1),DE
        LD A,C
        RRCA
        AND $3C
        LD E,A
        LD A,B
        SUB E
        LD DE,$4000             ; tone and interrupt on; no wave
        LD B,E
        JR NC,TvcDuoLevels
        JR TvcDuoFromZero
TvcDuoBySum:
        LD (TvcDuoNewHalfAt+1),DE
        LD DE,$30AA             ; interrupt on; a wave of 2 interrupts
        SRL H
        RR L
        INC H                   ; tests that keep the bit shifted out
        DEC H
        JR Z,TvcDuoRound
        LD E,$CC                ; of 4
        SRL H
        RR L
        INC H
        DEC H
        JR Z,TvcDuoRound
        LD E,$F0                ; of 8
        SRL H
        RR L
TvcDuoRound:
        JR NC,TvcDuoFromZero
        INC HL
TvcDuoFromZero:
        XOR A
; HL = the timer's divider, E = the wave, B = what the wave adds, A = the level while the
; lower voice is low, C = what that voice adds. D = port 05h's switches, plus the $10
; that the divider is taken from.
TvcDuoLevels:
        PUSH HL
        LD L,A
        LD A,B
        LD (TvcDuoNewUpperAt+1),A
        LD A,(TvcPort6Copy)
        AND $C3
        OR L
        LD (TvcDuoLowAt+1),A
        LD B,A
        ADD A,C
        LD HL,TvcDuoHighAt+1
        LD C,(HL)
        LD (HL),A
        XOR B
        LD (TvcDuoNewFlipAt+1),A
        LD A,C
        LD (TvcDuoOldHighAt+1),A
; Choose how much of TvcDuoChange runs, since a restart of the timer costs a little phase.
        POP BC
        LD HL,TvcDuoNewWaveAt+1
        LD A,(HL)
        LD (HL),E
        CP E
        JR Z,TvcDuoSameWave
        LD E,0
        AND 8                   ; set in the waves of 2 and 4, whose end is near enough to wait for
        JR Z,TvcDuoNewTimer
        LD HL,TvcDuoChangeAtFall
        JR TvcDuoSetTimer
TvcDuoSameWave:
        LD HL,0                 ; the timer's divider
        SBC HL,BC
        LD HL,TvcDuoChange
        LD A,TvcDuoSamePitch-TvcDuoNewWave
        JR Z,TvcDuoPrepared
        LD E,TvcDuoNewPitch-TvcDuoNewWave
TvcDuoNewTimer:
        LD HL,TvcDuoChange
TvcDuoSetTimer:
        LD (TvcDuoSameWave+1),BC
        LD A,(TvcPort5Copy)
        AND $C0
        ADD A,D
        LD D,A
        XOR A
        SUB C
        LD (TvcDuoNewPitch+1),A
        LD A,D
        SBC A,B
        LD (TvcDuoPitchHighAt+1),A
        LD A,C
        ADD A,A
        LD (TvcDuoNewPeriodLowAt+1),A
        LD A,B
        RLA
        LD (TvcDuoNewPeriodHighAt+1),A
        LD A,E
; HL = the handler of the frame's interrupt, A = the bytes of it to skip.
TvcDuoPrepared:
        LD (TvcDuoNextChangeAt+1),HL
        LD (TvcDuoSkipAt+1),A
        RET
