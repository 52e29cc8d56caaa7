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
        LD DE,TvcRate+2-TvcFraction
        ADD HL,DE
        LD D,(HL)
        DEC HL
        LD E,(HL)
        LD A,D
        OR E
        RET Z
        PUSH BC
        DEC HL
        LD B,(HL)
        DEC HL
        DEC HL
        LD A,(HL)
        SUB B
        DEC HL
        PUSH HL
        LD L,(HL)
        LD H,A                  ; HL = the way still to go; carry below says it is past 0
        JR C,TvcSlideDown
        SBC HL,DE
        JR TvcSlid
TvcSlideDown:
        ADD HL,DE
TvcSlid:
        EX DE,HL
        POP HL
        CCF
        SBC A,A
        LD C,A
        AND E
        LD (HL),A
        LD A,C
        AND D
        ADD A,B
        INC HL
        LD (HL),A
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
        JR C,TvcFixedNote       ; not an offset from -48 to 48
  ENDIF
  IF Limits
        PUSH BC
    IF Arpeggios
        LD C,E
    ELSE
        LD C,0
    ENDIF
        LD D,(HL)
    IF Slides
        DEC HL
        LD E,(HL)
    ELSE
        LD E,0
    ENDIF
    IF Vibrato
        DEC HL
        LD L,(HL)
        LD A,L
        RLA
        SBC A,A
        LD H,A
        ADD HL,HL
        ADD HL,HL
        ADD HL,HL
        ADD HL,HL
        ADD HL,DE
        EX DE,HL
    ENDIF
        LD A,D
        CALL TvcRaise
        POP BC
        LD D,A
        RET C
  ELSE
    IF Arpeggios
        LD A,(HL)
        SUB E
        LD D,A
    ELSE
        LD D,(HL)
    ENDIF
        RET
  ENDIF
  IF Arpeggios
TvcFixedNote:
        LD D,A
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
  IF WholeNotes
        LD E,0
        RET
  ENDIF

  IF Raising
; Raises note A by C semitones, stopping at the ends of the range. No carry if it stops.
TvcRaise:
        SUB C
        JP PE,TvcTooLow
        JP M,TvcTooHigh
        CP TvcLowestNote
        RET C
TvcTooLow:
        LD A,TvcLowestNote
        OR A
        RET
TvcTooHigh:
        XOR A
        RET
  ENDIF
