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
        AND $43
        OR $80                  ; the printer's strobe stays idle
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
