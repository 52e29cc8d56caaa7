; Plays the event that a channel has unpacked, with its settings.
; In: DE = the channel's TvcRowsLeft. Out: carry if it attacks. Changes AF, BC, DE, HL and IX.
TvcPlayEvent:
  IF IndexedEvents
        PUSH DE
        POP IX
        DEC IX
  ENDIF
  IF Volumes
        LD A,(IX+TvcNextAttenuation)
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
  IF Arpeggios
        ADD HL,BC
  ENDIF
  IF Vibrato
        ADD HL,BC
  ENDIF
  IF Releases
        ADD HL,BC
  ENDIF
        ADD A,254-2*TvcCutEvent ; a cut is no attack; nothing below changes the carry
        LD A,(DE)               ; the note, which a cut or a drum has no use for
        INC DE
; DE walks the fields up to TvcEnvelope, and HL the instrument's sequences.
  IF Arpeggios
; ASSERT TvcArpeggio=TvcNextNote+1
        LDI
        LDI
  ENDIF
        LD (DE),A
        INC DE
        LD A,0
  IF Slides
; ASSERT TvcFraction=TvcNote+1
; ASSERT TvcRate=TvcFraction+2
        LD (DE),A
        INC DE
        INC DE
        INC DE
  ENDIF
  IF Vibrato
; ASSERT TvcVolume=TvcPitch+3
        LDI
        LDI
        INC DE
  ENDIF
        LDI
        LDI
        LD (DE),A               ; no frames to hold, so this frame takes the first volume
; ASSERT TvcEnvelope=TvcVolume+2
  IF Releases
        LD A,(HL)
        LD (IX+TvcRelease),A
        INC HL
        LD A,(HL)
        LD (IX+TvcRelease+1),A
  ENDIF
        RET
  IF Legato

TvcPlayLegato:
        LD A,(IX+TvcNextNote)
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
