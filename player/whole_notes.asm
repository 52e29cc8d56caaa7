; The rest of TvcVoice, for the pitches that have no fraction.
  IF Arpeggios
; A = the arpeggio's step + TvcMaxOffset, HL = the channel's TvcNote.
TvcFixedNote:
        SUB TvcFirstFixed+TvcMaxOffset
        LD D,A
        SUB TvcFirstNoise-TvcFirstFixed
        JR C,TvcWholeNote
        LD DE,TvcNoise-TvcNote  ; noise: one of the 16 notes from this one down
        ADD HL,DE
        LD D,A
        LD A,(HL)
        ADD A,A
        ADD A,A
        ADD A,(HL)
; ASSERT TvcNoiseMultiplier=5
        ADD A,TvcNoiseIncrement
        LD (HL),A
        RRCA
        RRCA
        RRCA
        RRCA
        AND 15
        ADD A,D
    IF Limits
        JR TvcNoteKnown
    ENDIF
  ENDIF
  IF Limits
TvcOutOfRange:
        CP TvcTooHigh           ; from here up the note is negative
        SBC A,A
        AND TvcLowestNote
  ENDIF
TvcNoteKnown:
        LD D,A
TvcWholeNote:
  IF Fractions
        LD E,0
  ENDIF
  IF SharedVoice
        RET
  ELSE
        JP TvcVoiceFound
  ENDIF
