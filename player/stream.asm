; Counts a row off a channel, and unpacks its next event if that row has one.
; In: HL = the channel. Changes AF, BC, DE, HL and IX.
TvcPrepare:
        DEC (HL)
        RET P
; ASSERT TvcRowsLeft=0
        PUSH HL
        POP IX
        DEC HL
        LD A,(HL)
        CPL
        ADD A,A
        ADD A,A
        LD C,A
        LD B,255
        LD (IX-3),B             ; the outermost place never runs out of events
        ADD HL,BC
        LD E,(HL)
        INC HL
        LD D,(HL)
        INC HL
        LD B,(HL)
        INC HL
        LD C,(HL)
; From here on DE = the next address, B = the events left to replay, C = the
; transposition, and HL = the last byte of the place that they belong in.
; Each kind of code has the next range down from 255, so a carry both finds the kind
; and leaves the value in A.
TvcNextCode:
        LD A,(DE)
        INC DE
        CP 256-TvcReplayCodes
        JR NC,TvcReadReplay
        ADD A,TvcReplayCodes+TvcEventCodes
        JR C,TvcReadEvent
        ADD A,TvcDurationCodes
        JR NC,TvcNotDuration
        LD (IX+TvcDuration),A
        JP TvcNextCode
TvcNotDuration:
        ADD A,TvcInstrumentCodes
        JP NC,TvcReadRareCode
        LD (IX+TvcInstrument),A
        JP TvcNextCode

; A = a wait, a note-off, a drum, or from TvcFirstNoteEvent up a note.
TvcReadEvent:
        CP TvcFirstNoteEvent
        JR C,TvcEventKnown
        ADD A,TvcEventToNote
        SUB C
  IF Effects
        CP TvcLowestNote+1
        CALL NC,TvcLimitNote
  ENDIF
        LD (IX+TvcNextNote),A
        LD A,(IX+TvcInstrument)
        ADD A,TvcFirstNoteEvent ; the pitched instruments follow the drums
TvcEventKnown:
        LD (IX+TvcNextEvent),A
        DJNZ TvcSavePlace
        DEC (IX-1)              ; a replay is over
; Falls through.

; In: DE, B and HL as above. Out: HL = the place's first byte.
TvcSavePlace:
        DEC HL
        LD (HL),B
        DEC HL
        LD (HL),D
        DEC HL
        LD (HL),E
        RET

; A = a replay's code.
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
        DEC HL
        LD (HL),A
        LD A,B
        LD B,(HL)
        SUB B
        LD (HL),A               ; the events left after it
        DEC HL
        LD (HL),D
        DEC HL
        LD (HL),E
        DEC HL
        INC (IX-1)              ; one more replay is in progress
TvcEnterReplay:
        LD (HL),C
        POP DE
        JP TvcNextCode

; A = the code, less the ranges above.
TvcReadRareCode:
  IF Volumes
        ADD A,TvcVolumeCodes
        JR NC,TvcNotVolume
        LD (IX+TvcNextAttenuation),A
        JP TvcNextCode
TvcNotVolume:
  ENDIF
  IF Fills
        ADD A,TvcFillCodes
        JR NC,TvcNotFill
        LD (IX+TvcNextFill),A
        JP TvcNextCode
TvcNotFill:
  ENDIF
  IF Drums
        ADD A,TvcCutInCodes
        JR NC,TvcNotCutIn
        LD (TvcNextCutIn),A
        JP TvcNextCode
TvcNotCutIn:
  ENDIF
  IF Slides
        INC A
        JR NZ,TvcNotSlide
        LD A,(DE)
        INC DE
        SUB C
    IF Effects
        CP TvcLowestNote+1
        CALL NC,TvcLimitNote
    ENDIF
        LD (IX+TvcNextTarget),A
        LD A,(DE)
        INC DE
        LD (IX+TvcNextRate),A
        JP TvcNextCode
TvcNotSlide:
  ENDIF
  IF Speeds
        INC A
        JR NZ,TvcNotSpeed
        PUSH BC                 ; the present row has been timed, so this need not wait
        PUSH HL
        EX DE,HL
        LD DE,TvcSettings
        LD BC,TvcCounters-TvcSettings
TvcCopyOperand:
        LDIR
        EX DE,HL
        POP HL
        POP BC
        JP TvcNextCode
TvcNotSpeed:
  ENDIF
  IF Recounts
        INC A
        JR NZ,TvcNotCounters
        PUSH BC                 ; as with a speed, only the coming row reads them
        PUSH HL
        EX DE,HL
        LD DE,TvcCounters
        LD BC,TvcCountersEnd-TvcCounters
    IF Speeds
        JR TvcCopyOperand
    ELSE
        LDIR
        EX DE,HL
        POP HL
        POP BC
        JP TvcNextCode
    ENDIF
TvcNotCounters:
  ENDIF
  IF Cues
        INC A
        JR NZ,TvcNotCue
        LD A,(DE)
        INC DE
        LD (IX+TvcNextCue),A
        INC (IX+TvcCueDue)
        JP TvcNextCode
TvcNotCue:
  ENDIF
  IF Delays
        INC A
        JR NZ,TvcNotDelay
        LD A,(DE)
        INC DE
        LD (IX+TvcNextDelay),A
        JP TvcNextCode
TvcNotDelay:
  ENDIF
        ADD A,TvcEndCodes
        JR NC,TvcGoToLoop
        LD (IX+TvcStatus),A
  IF Dac
        LD (IX+TvcDuration),127 ; so that a track which has ended takes little time
  ENDIF
        DEC DE                  ; it stays on the end code, which acts as a note cut
        LD A,TvcCutEvent
        JP TvcEventKnown
TvcGoToLoop:
        EX DE,HL
        LD A,(HL)
        INC HL
        LD H,(HL)
        LD L,A
        EX DE,HL
        JP TvcNextCode
  IF Effects

; Finds the end of the range that a caller's transposition took a note past.
; In: C = the transposition. Out: A = the note. Changes F.
TvcLimitNote:
        LD A,C
        RLA
        SBC A,A
        AND TvcLowestNote
        RET
  ENDIF
