  IF Drums
; Runs the drum track. It is heard for a hit's first frames, and while it is alone.
; In: B = 0 if it is alone. Out: A = its volume and NZ if it is heard. Changes C, DE and HL.
TvcTickDrums:
        LD HL,TvcDrums+TvcTickField
        CALL TvcTick
        LD HL,TvcCutIn
        XOR A
        DEC (HL)
        JP P,TvcDrumHeard
        LD (HL),A
        CP B
        SBC A,A
        INC A
        RET Z
TvcDrumHeard:
        LD A,C
        OR A
        RET

  ENDIF
  IF Volumes
; Out: A = 0, for an envelope that the volume column takes below that.
TvcNoVolume:
        XOR A
        RET

  ENDIF
  IF SharedTick
; Advances what runs on every frame, heard or not: envelope, slide and pitch sequence.
; In: HL = channel + TvcTickField. Out: C = volume. Changes AF, DE and HL.
TvcTick:
        INCLUDE envelope.asm
        LD C,A
        INCLUDE bends.asm
    IF Vibrato
        RET Z
        INC HL
; Falls through.
    ELSE
        RET
    ENDIF

  ENDIF
; Takes the next value of a sequence.
; In: HL = the byte after its pointer. Out: A. Changes F and DE.
TvcStep:
        DEC HL
TvcStepFromHigh:
        LD D,(HL)
        DEC HL
        LD E,(HL)
TvcStepAgain:
        LD A,(DE)
        INC DE
        CP TvcLoopMark
        JR Z,TvcStepBack
TvcStepped:
        LD (HL),E
        INC HL
        LD (HL),D
        INC HL
        RET
; The mark is followed by minus the loop's length, or by 0 if only zeros are left.
TvcStepBack:
        LD A,(DE)
        DEC DE
  IF Zeros
        OR A
        JR NZ,TvcStepLoops
        LD D,A
        JR TvcStepped
TvcStepLoops:
  ENDIF
        ADD A,E
        LD E,A
        JR C,TvcStepAgain
        DEC D
        JR TvcStepAgain
  IF Slides

; Moves a pitch towards its target, and ends the slide there.
; In: HL = a channel's TvcRate, A = the rate. Changes AF and DE.
TvcSlide:
        PUSH BC
        PUSH HL
        LD B,A
        AND $F0
        LD C,A
        XOR B
        LD B,A                  ; BC = the rate in 256ths
        LD DE,TvcNote-TvcRate
        ADD HL,DE
        LD A,(HL)
        SEEK HL,TvcNote,TvcFraction
        LD E,(HL)
        SEEK HL,TvcFraction,TvcTarget
        SUB (HL)
        LD D,A
        EX DE,HL                ; HL = the way still to go; a carry below means it is past 0
        JR C,TvcSlideDown
        SBC HL,BC
        JR TvcSlid
TvcSlideDown:
        ADD HL,BC
TvcSlid:
        JR NC,TvcOnTheWay
        XOR A
        POP HL
        LD (HL),A
        PUSH HL
        LD H,A
        LD L,A
TvcOnTheWay:
        EX DE,HL
        LD A,D
        ADD A,(HL)
        SEEK HL,TvcTarget,TvcFraction
        LD (HL),E
        SEEK HL,TvcFraction,TvcNote
        LD (HL),A
        POP HL
        POP BC
        RET
  ENDIF
