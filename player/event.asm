  IF Effects
; Plays a frame of the effect's stream, whose rows are frames.
; Out: carry if it attacks. Changes AF, BC, DE, HL and IX.
TvcEffectRow:
        LD HL,TvcSound
        CALL TvcPrepare
        LD DE,TvcSound
        LD A,(DE)
        RLA
        RET NC
; Falls through.

  ENDIF
; Plays the event that a channel has unpacked, with its settings.
; In: DE = the channel. Out: carry if it attacks. Changes AF, BC, DE, HL and IX.
TvcPlayEvent:
  IF IndexedEvents
        PUSH DE
        POP IX
  ENDIF
  IF Volumes
        LD A,(IX+TvcNextAttenuation)
    IF Fills
        LD C,(IX+TvcNextFill)
        LD (IX+TvcFill),C
        ADD A,C
    ENDIF
        LD (IX+TvcAttenuation),A
  ENDIF
  IF Slides
        LD A,(IX+TvcNextTarget)
        LD (IX+TvcTarget),A
        LD A,(IX+TvcNextRate)
        LD (IX+TvcRate),A
  ENDIF
  IF Cues
        SRL (IX+TvcCueDue)
        JR NC,TvcCueSet
        LD A,(IX+TvcNextCue)
        LD (TvcCue),A
TvcCueSet:
  ENDIF
  IF Delays
        LD A,(IX+TvcNextDelay)
        LD (IX+TvcDelay),A
        LD (IX+TvcNextDelay),0
  ENDIF
        LD H,D
        LD L,E
        INC HL
        LDI
; ASSERT TvcDuration=TvcRowsLeft+1
; ASSERT TvcNextEvent=TvcDuration+1
        LD A,(HL)
        OR A
        RET Z                   ; a wait
  IF Legato
        CP TvcLegatoEvent
        JR Z,TvcPlayLegato
  ENDIF
  IF Releases
        CP TvcReleaseEvent
        JR Z,TvcPlayRelease
TvcStartInstrument:
  ENDIF
        INC HL
        EX DE,HL
; ASSERT TvcNextNote=TvcNextEvent+1
        ADD A,A
        LD C,A
        LD B,0
        LD HL,TvcInstruments-TvcCutEvent*TvcInstrumentSize
        ADD HL,BC
  FOR OptionalSequences
        ADD HL,BC
  NEXT
        ADD A,254-2*TvcCutEvent ; a cut is no attack; nothing below changes the carry
        LD A,(DE)               ; the note, which a cut or a drum has no use for
        INC DE
; ASSERT TvcEnvelope=TvcVolume+2
; DE walks the fields of what is sounding, and HL the instrument's sequences.
  IF Vibrato
    FOR VolumeSequences
        LDI
        LDI
    NEXT
        EX DE,HL
        LD (HL),0               ; no frames to hold, so this frame takes the first volume
        EX DE,HL
        SEEK DE,TvcEnvelope,TvcPitch
        LDI
        LDI
        INCLUDE start_note.asm
  ELSE
        INCLUDE start_note.asm
    IF Slides
        SEEK DE,TvcFraction,TvcNoteEnd
    ELSE
        SEEK DE,TvcNote,TvcNoteEnd
        LD A,0
    ENDIF
    FOR VolumeSequences
        LDI
        LDI
    NEXT
        LD (DE),A               ; no frames to hold, so this frame takes the first volume
  ENDIF
        RET
  IF Legato

TvcPlayLegato:
        SEEK HL,TvcNextEvent,TvcNextNote
        LD A,(HL)
        LD (IX+TvcNote),A
    IF Slides
        LD (IX+TvcFraction),0
    ENDIF
        RET
  ENDIF
  IF Releases

; The release takes the volume sequence's place. Without one, the note is cut.
TvcPlayRelease:
        LD A,(IX+TvcRelease+1)
        OR A
        LD B,A
        LD A,TvcCutEvent
        JR Z,TvcStartInstrument
        LD (IX+TvcVolume+1),B
        LD A,(IX+TvcRelease)
        LD (IX+TvcVolume),A
        XOR A
        LD (IX+TvcRelease+1),A
        LD (IX+TvcEnvelope),A
        RET
  ENDIF
