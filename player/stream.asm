; The stream reader. While it reads, DE = the next address, B = the events left to
; replay, C = the transposition, and HL = the last byte of the place they belong in.

  IF Slides
TvcSetSlide:
        LD A,(DE)
        INC DE
        SUB C
    IF Effects
        CP TvcLowestNote+1
        JR C,TvcTargetInRange
        LD A,C
        RLA
        SBC A,A
        AND TvcLowestNote
TvcTargetInRange:
    ENDIF
        LD (IX+TvcTarget),A
        LD A,(DE)
        INC DE
        LD (IX+TvcRate),A
        JR TvcNextCode
  ENDIF
  IF Commands
TvcSetVariable:
        PUSH HL
        LD HL,TvcCue
        ADD A,L
        LD L,A
        JR NC,TvcVariableFound
        INC H
TvcVariableFound:
        LD A,(DE)
        INC DE
        LD (HL),A
        POP HL
        JR TvcNextCode
  ENDIF
  IF Volumes
TvcSetSoftening:
        LD (IX+TvcSoftening),A
        JR TvcNextCode
  ENDIF
TvcSetInstrument:
        LD (IX+TvcInstrument),A
        JR TvcNextCode
TvcSetDuration:
        LD (IX+TvcDuration),A
        JR TvcNextCode

; Plays a row of channel IX. In: no carry. Out: carry and A = 0 if it attacks.
TvcRow:
        DEC (IX+TvcRowsLeft)
        RET P
        LD A,(IX+TvcNesting)
        CPL
        ADD A,A
        ADD A,A
        LD C,A
        LD B,255
        PUSH IX
        POP HL
        ADD HL,BC
        LD E,(HL)
        INC HL
        LD D,(HL)
        INC HL
        CP 256-TvcPlaceSize
        JR Z,TvcOutermost       ; it never runs out, so B stays 255
        LD B,(HL)
TvcOutermost:
        INC HL
        LD C,(HL)
; Each kind of code has the next range down from 255, so a carry both finds the kind
; and leaves the value in A.
TvcNextCode:
        LD A,(DE)
        INC DE
        CP 256-TvcReplayCodes
        JR NC,TvcReadReplay
        ADD A,TvcReplayCodes+TvcEventCodes
        JR C,TvcEvent
        ADD A,TvcDurationCodes
        JR C,TvcSetDuration
        ADD A,TvcInstrumentCodes
        JR C,TvcSetInstrument
  IF Volumes
        ADD A,TvcVolumeCodes
        JR C,TvcSetSoftening
  ENDIF
  IF Commands
        ADD A,TvcVariableCodes
        JR C,TvcSetVariable
  ENDIF
  IF Slides
        INC A
        JR Z,TvcSetSlide
  ENDIF
        ADD A,TvcEndCodes
        JR C,TvcEndOfStream
        EX DE,HL                ; the one code left is followed by the loop's address
        LD A,(HL)
        INC HL
        LD H,(HL)
        LD L,A
        EX DE,HL
        JR TvcNextCode

TvcReadReplay:
        PUSH HL
        SCF
        RRA                     ; carry: a transposition follows
        LD H,A
        JR NC,TvcTransposed
        LD A,(DE)
        INC DE
        ADD A,C
        LD C,A
        LD A,H
TvcTransposed:
        ADD A,TvcFarPages       ; the top values are a far replay's high byte
        JR NC,TvcNearReplay
        LD A,(DE)
        INC DE
        JR TvcReplay
TvcNearReplay:
        LD L,A
        OR $FC
        LD H,A
        SUB L
        RRA
        RRA
        INC A
; A = events to replay, H = the high byte of the distance back.
TvcReplay:
        EX DE,HL
        LD E,(HL)
        INC HL
        EX DE,HL
        ADD HL,DE
        EX (SP),HL
        CP B
        JR NC,TvcEnterReplay    ; it outlasts the present replay, so it takes its place
        PUSH AF
        SUB B
        NEG
        LD B,A
        CALL TvcSavePlace
        DEC HL
        INC (IX+TvcNesting)
        POP AF
        LD B,A
TvcEnterReplay:
        LD (HL),C
        POP DE
        JR TvcNextCode

TvcEndOfStream:
        LD (IX+TvcStatus),A
        DEC DE
        XOR A                   ; it stays here, as a note-off
; A = 0 for a note-off, then come the drums, a wait, and the notes.
TvcEvent:
        DJNZ TvcStillReplaying
        DEC (IX+TvcNesting)
TvcStillReplaying:
        CALL TvcSavePlace
        LD B,(IX+TvcDuration)
        LD (IX+TvcRowsLeft),B
        CP TvcWaitEvent
        RET Z
        JR C,TvcAttack
        ADD A,TvcEventToNote
        SUB C
  IF Effects
        CP TvcLowestNote+1
        JR C,TvcNoteInRange
        LD A,C                  ; the caller's transposition took it out: its sign says where
        RLA
        SBC A,A
        AND TvcLowestNote
TvcNoteInRange:
  ENDIF
        LD (IX+TvcNote),A
  IF Slides
        LD (IX+TvcFraction),0
  ENDIF
        LD A,(IX+TvcInstrument)
  IF Commands
        CP TvcLegato
        RET Z
  ENDIF
        ADD A,TvcWaitEvent      ; the drums come first in the table
TvcAttack:
        ADD A,A
        LD C,A
        LD B,0
        LD HL,TvcInstruments
        ADD HL,BC
  IF Arpeggios
        ADD HL,BC
  ENDIF
  IF Vibrato
        ADD HL,BC
  ENDIF
        PUSH IX
        POP DE
        LD C,TvcEnvelope
        LDIR
        ADD A,255               ; a note-off is no attack
        LD A,B
        LD (DE),A               ; TvcEnvelope: fetch on this frame
        RET

TvcSavePlace:
        DEC HL
        LD (HL),B
        DEC HL
        LD (HL),D
        DEC HL
        LD (HL),E
        RET
