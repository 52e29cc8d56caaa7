  IF SharedVoice
; Advances what runs on every frame, heard or not: slide, pitch sequence and envelope.
; In: HL = channel + TvcTickField. Out: C = volume. Changes AF, DE and HL.
TvcTick:
        INCLUDE tick.asm
        LD C,A
        RET

  ENDIF
  IF Volumes
; Out: A = 0, for an envelope that the volume column takes below that.
TvcNoVolume:
        XOR A
        RET

  ENDIF
; Takes the next value of a sequence.
; In: HL = the byte after its pointer. Out: A. Changes F and DE.
TvcStep:
        DEC HL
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
; In: HL = a channel's TvcRate, A = the rate. Changes AF, C and DE.
TvcSlide:
        RLCA
        RLCA
        RLCA
        RLCA
        LD D,A
        AND $F0
        LD E,A
        XOR D
        LD D,A                  ; DE = the rate in 256ths
; ASSERT TvcTarget=TvcRate-1
; ASSERT TvcFraction=TvcTarget-1
; ASSERT TvcNote=TvcFraction-1
        PUSH HL
        DEC HL
        LD A,(HL)
        DEC HL
        LD C,(HL)
        DEC HL
        LD H,(HL)
        LD L,C
        LD C,A
        LD A,H
        SUB C
        LD H,A                  ; HL = the way still to go; a carry below means it is past 0
        JR C,TvcSlideDown
        SBC HL,DE
        JR TvcSlid
TvcSlideDown:
        ADD HL,DE
TvcSlid:
        EX DE,HL
        POP HL
        JR NC,TvcOnTheWay
        LD DE,0
        LD (HL),D
TvcOnTheWay:
        DEC HL
        DEC HL
        LD (HL),E
        DEC HL
        LD A,D
        ADD A,C
        LD (HL),A
        INC HL
        INC HL
        INC HL
        RET
  ENDIF
