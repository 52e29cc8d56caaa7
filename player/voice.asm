; Advances what runs on every frame, heard or not.
; In: HL = channel + TvcTickAt. Out: C = volume. Keeps B and IX.
TvcTick:
  IF Vibrato
        CALL TvcStep
        LD C,A
        INC HL
        INC HL
        INC HL
  ENDIF
        LD A,(HL)
        SUB 16
        JR NC,TvcHold
        DEC HL
        CALL TvcStep
        INC HL
TvcHold:
        LD (HL),A
        AND 15
  IF Volumes
        INC HL
        SUB (HL)
        JR NC,TvcSoftened
        XOR A
TvcSoftened:
  ENDIF
  IF Vibrato
        INC HL
        LD (HL),C
  ENDIF
        LD C,A
  IF Slides
        INC HL
        LD A,(HL)
        OR A
        RET Z
        PUSH BC
        EX DE,HL
        LD L,A
        LD H,0
        ADD HL,HL
        ADD HL,HL
        ADD HL,HL
        ADD HL,HL
        EX DE,HL
        INC HL
        LD B,(HL)
        INC HL
        LD C,(HL)
        INC HL
        LD A,(HL)
        SUB B
        PUSH HL
        LD H,A
        LD L,C                  ; the way still to go; a carry below means it is past 0
        JR C,TvcSlideDown
        SBC HL,DE
        JR TvcSlid
TvcSlideDown:
        ADD HL,DE
TvcSlid:
        JR NC,TvcOnTheWay
        LD HL,0
TvcOnTheWay:
        LD A,H
        ADD A,B
        LD C,L
        POP HL
        LD (HL),A
        DEC HL
        LD (HL),C
        POP BC
  ENDIF
        RET

; Takes the next value of a sequence. $80 and a distance mark its loop.
; In: HL = the high byte of its pointer. Out: A. Changes DE.
TvcStep:
        LD A,(HL)
        OR A
        RET Z
        LD D,A
        DEC HL
        LD E,(HL)
TvcStepAgain:
        LD A,(DE)
        INC DE
        CP $80
        JR Z,TvcStepBack
        LD (HL),E
        INC HL
        LD (HL),D
        RET
TvcStepBack:
        LD A,(DE)
        ADD A,E
        LD E,A
        JR C,TvcStepAgain
        DEC D
        JR TvcStepAgain

  IF Voices
; Finds the pitch of the channel that has the voice. Its arpeggio moves on only here,
; so it cannot fall into step with the slots.
; In: HL = channel + TvcVoiceAt. Out: D = note, E = fraction. Keeps BC.
TvcVoice:
    IF Arpeggios
        CALL TvcStep
        LD DE,TvcNote-TvcVoiceAt
        ADD HL,DE
        LD E,A
        SUB 49
        CP 256-97
        JR C,TvcFixedNote       ; it is not an offset from -48 to 48
        LD A,(HL)
        SUB E
    ELSE
        LD A,(HL)
    ENDIF
        LD D,A
    IF Slides
        DEC HL
        LD E,(HL)
    ELSE
      IF Fractions
        LD E,0
      ENDIF
    ENDIF
    IF Vibrato
      IF Slides
        DEC HL
        DEC HL
      ENDIF
        DEC HL
        LD A,(HL)
        ADD A,A
        JR Z,TvcUnbent
        LD L,A
        SBC A,A
        LD H,A
        ADD HL,HL
        ADD HL,HL
        ADD HL,HL
        ADD HL,DE
        EX DE,HL
TvcUnbent:
        LD A,D
    ENDIF
    IF Limits
        CP TvcLowestNote
        RET C
        CP 160                  ; above this it is negative: too high
        SBC A,A
        AND TvcLowestNote
    ELSE
        RET
    ENDIF
TvcFixedNote:
        LD D,A
    IF Arpeggios
        SUB 80
        JR C,TvcWholeNote
        LD D,A                  ; noise: one of the 16 notes from here down
        INC HL
        LD A,(HL)
        ADD A,A
        ADD A,A
        ADD A,(HL)
        ADD A,119
        LD (HL),A
        RRCA
        RRCA
        RRCA
        RRCA
        AND 15
        ADD A,D
        LD D,A
TvcWholeNote:
    ENDIF
    IF Fractions
        LD E,0
    ENDIF
        RET
  ENDIF
