; Once a frame: from the tracks' notes and volumes to the voices' lengths and levels.
; The rules here keep the levels' sum within 15, and every block within its time.

; Runs the tracks and sets every voice. Changes AF, BC, DE, HL, IX and IY.
TvcSetVoices:
        LD HL,(TvcDacSpare)
        LD H,15
        LD (TvcSpareTime),HL
; ASSERT TvcSpareLevels=TvcSpareTime+1
        LD IY,TvcDacVoices
        CALL TvcDacTracks
        LD A,(TvcDacBlockTime)
        LD (TvcBlockTimeAt+1),A
        LD A,(TvcSpareLevels)
        LD C,A
        RLA
        JR NC,TvcLevelsFit

; Takes a level at a time from the loudest voices. A = their level, C = minus the excess.
        LD A,(TvcDacLevels+14)
        LD DE,-TvcDacVoiceSize
TvcLowerLoudest:
        LD HL,TvcDrumVoice+TvcLevel
        LD B,5
TvcLowerVoice:
        CP (HL)
        JR NZ,TvcVoiceLowered
        DEC (HL)
        INC C
        JR Z,TvcLevelsFit
TvcVoiceLowered:
        ADD HL,DE
        DJNZ TvcLowerVoice
        DEC A
        JR TvcLowerLoudest

; Gives each voice its height, and split edges if there is time left for them.
; L = the spare time, H = the change in the voices that are high.
TvcLevelsFit:
        LD IY,TvcDacVoices
        LD DE,TvcDacVoiceSize
        LD HL,(TvcSpareTime)
        LD H,D
        LD B,5
TvcFinishVoice:
        LD C,(IY+TvcLevel)
        LD A,L
        SUB (IY+TvcSplitCost)
        JR C,TvcMethodKnown
        LD L,A
        LD A,C
TvcSplitsLowAt:
        OR 0
        LD (IY+TvcMethod),A
TvcMethodKnown:
        LD A,C
        ADD A,A
        ADD A,A
        LD C,A
        SUB (IY+TvcHeight)
        LD (IY+TvcHeight),C
        AND (IY+TvcIsHigh)
        ADD A,H
        LD H,A
        ADD IY,DE
        DJNZ TvcFinishVoice
        LD (TvcLevelChange),A
        RET

; Sets the next voice. It may take all the spare time, and a share that was kept for it.
; In: B = volume, D = note, E = fraction, IY = the voice, and C = the wave:
;   000nnnnn  a pulse that is high for 32 - n 64ths of its cycle
;   001nnnnn  likewise for 32 + n
;   010nnnnn  a square, which in the drum's voice grows by n 128ths on each block
;   1nnnnwww  noise: pulses w samples wide, with the gaps at TvcNoises + n
; Out: IY = the next voice. Changes AF, BC, DE and HL.
TvcDacVoice:
        LD A,B
        OR A
        JR Z,TvcSilentVoice
  IF Pulses
        LD HL,0
        LD (TvcSweep),HL
  ENDIF
        LD A,C
        LD C,B
        LD B,0
        LD HL,TvcDacLevels-1
        ADD HL,BC
        LD C,A
        LD B,(HL)
        LD (IY+TvcLevel),B
        LD HL,TvcSpareLevels
        LD A,(HL)
        SUB B
        LD (HL),A
  IF Pulses
        LD A,C
        SUB 128
        JR C,TvcPitchedVoice

        LD HL,TvcNoises
        RRA
        CALL TvcTakeTime
        INC HL
        LD D,(HL)
        INC HL
        LD E,(HL)
        LD H,D
        LD A,C
        AND 7
        LD L,A
        LD A,255
        LD (IY+TvcMethod),A
        LD (IY+TvcSplitCost),A
        LD (IY+TvcWait),0       ; whatever tone came before
        JR TvcStoreLengths
  ELSE
        JR TvcPitchedVoice
  ENDIF

; In: IY = the voice. Out: IY = the next. Changes AF, DE and HL.
TvcSilentVoice:
        XOR A
        LD (IY+TvcLevel),A
        LD (IY+TvcSplitCost),A
        LD (IY+TvcWait),A       ; so that the next note starts at once
        LD HL,TvcSpareTime
        LD A,(HL)
        ADD A,TvcTimeShare+TvcVoiceTime
        LD (HL),A
        JR TvcNextVoice

TvcPitchedVoice:
        LD A,D
        LD HL,TvcCycles
        CALL TvcTakeTime
        LD A,(HL)
        LD (IY+TvcSplitCost),A
        LD (IY+TvcMethod),0
        LD A,D
        LD B,8
TvcFindOctave:
        DEC B
        SUB 12
        JR NC,TvcFindOctave
        ADD A,A
        LD L,A
        LD H,255
  IF Fractions
        LD A,E
  ENDIF
        LD DE,TvcHalfCycles+24
        ADD HL,DE
        LD E,(HL)
        INC HL
        LD D,(HL)
        EX DE,HL
  IF Fractions
        OR A
        CALL NZ,TvcFlatten
  ENDIF
        LD A,L
        OR A
        JR TvcNextOctaveUp
TvcOctaveUp:
        SRL H
        RRA
TvcNextOctaveUp:
        DJNZ TvcOctaveUp
        LD L,A                  ; HL = half a cycle; the carry is half a 256th more
        LD D,H
        LD E,L
  IF Pulses
        INC C
        DEC C
        JR NZ,TvcSkew
  ENDIF
        JR NC,TvcStoreLengths
        INC DE
TvcStoreLengths:
        LD (IY+TvcLengths),L
        LD (IY+TvcLengths+1),H
        LD (IY+TvcLengths+2),E
        LD (IY+TvcLengths+3),D
TvcNextVoice:
        LD DE,TvcDacVoiceSize
        ADD IY,DE
        RET
  IF Pulses

; The rest of TvcDacVoice, for a pulse or a sweep. B = 0.
TvcSkew:
        PUSH HL
        PUSH AF
        LD H,B
        LD L,B
        LD A,C
        ADD A,A
        ADD A,A
        ADD A,A
        CALL TvcAddShare
        BIT 6,C
        JR Z,TvcSkewKnown
        SRL H
        RR L
        SRL H
        RR L
        LD (TvcSweep),HL
        LD H,B
        LD L,B
TvcSkewKnown:
        EX DE,HL                ; DE = what the longer part takes from the shorter
        POP AF
        POP HL
        PUSH HL
        ADC HL,DE
        JR NC,TvcLongerKnown
        EX DE,HL                ; what it cannot hold stays with the shorter
        SBC HL,DE
        EX DE,HL
        LD HL,$FFFF
TvcLongerKnown:
        EX (SP),HL
        OR A
        SBC HL,DE
        POP DE
        BIT 5,C
        JR Z,TvcStoreLengths
        EX DE,HL
        JR TvcStoreLengths
  ENDIF

; Takes a voice's cost from the spare time. While that is too much, it tries the cost
; three bytes on: that of the octave below, or of a thinner noise.
; In: HL + A/4 = the cost, D = note. Out: HL = the cost taken, D = its note.
; Changes AF and B.
TvcTakeTime:
        RRCA
        RRCA
        AND 31
        ADD A,L
        LD L,A
        ADC A,H
        SUB L
        LD H,A
        LD A,(TvcSpareTime)
        ADD A,TvcTimeShare
        LD B,A
TvcTryCost:
        LD A,B
        SUB (HL)
        LD (TvcSpareTime),A
        RET NC
        INC HL
        INC HL
        INC HL
        LD A,D
        ADD A,12
        LD D,A
        JR TvcTryCost

  IF Fractions
; Moves a length towards that of the semitone below.
; In: HL = an entry of TvcHalfCycles, DE = its last byte's address, A = 256ths of the way.
; Out: HL. Changes AF and DE.
TvcFlatten:
        PUSH HL
        PUSH AF
        EX DE,HL
        INC HL
        LD A,(HL)
        SUB E
        LD E,A
        INC HL
        LD A,(HL)
        SBC A,D
        LD D,A
        POP AF
        POP HL
; Falls through.

  ENDIF
; Out: HL = HL + DE * A / 256. Changes AF and DE.
TvcAddShare:
        SRL D
        RR E
        ADD A,A
        JR NC,TvcShareAdded
        ADD HL,DE
TvcShareAdded:
        JR NZ,TvcAddShare
        RET
