; Finds the pitch of a channel that has the voice. Its arpeggio moves on only here, so
; that it cannot fall into step with the turns.
; In: HL = channel + TvcVoiceField. Out: D = note, E = fraction. Changes AF and HL.
TvcVoice:
  IF Arpeggios
        LD A,(HL)
        INC HL
; ASSERT TvcNote=TvcArpeggio+2
        OR A
        JR Z,TvcNoOffset
        CALL TvcStep
        ADD A,TvcMaxOffset
        CP 2*TvcMaxOffset+1
        JR NC,TvcFixedNote
        SUB TvcMaxOffset
TvcNoOffset:
        ADD A,(HL)
  ELSE
        LD A,(HL)
  ENDIF
        LD D,A
  IF Slides
        INC HL
        LD E,(HL)
  ELSE
    IF Fractions
        LD E,0
    ENDIF
  ENDIF
  IF Vibrato
    IF Slides
; ASSERT TvcDetune=TvcFraction+5
        INC HL
        INC HL
    ELSE
; ASSERT TvcDetune=TvcNote+3
    ENDIF
        INC HL
        INC HL
        INC HL
        LD A,(HL)
        ADD A,A
        JR Z,TvcInTune
        LD L,A
        SBC A,A
        LD H,A
        ADD HL,HL
        ADD HL,HL
        ADD HL,HL
        ADD HL,DE
        EX DE,HL
TvcInTune:
    IF Limits
        LD A,D
    ENDIF
  ENDIF
  IF Limits
        CP TvcLowestNote
        JR NC,TvcOutOfRange
  ENDIF
TvcVoiceFound:
  IF SharedVoice
        RET
  ELSE
; Falls through.
  ENDIF

; Sounds a pitch.
; In: B = volume, D = note, E = fraction. Changes AF, BC, DE and HL.
TvcOutput:
        LD A,B
        ADD A,A
        JR Z,TvcSilence
        ADD A,A
        LD C,A
  IF Duo
        CALL TvcDivider
        JR TvcWritePorts

; In: D = note, E = fraction. Out: DE = its divider - 1. Changes AF and HL.
TvcDivider:
  ENDIF
  IF Fractions
        LD A,E
  ENDIF
        LD E,D
        LD D,0
        LD HL,TvcDividers
        ADD HL,DE
        ADD HL,DE
        LD E,(HL)
        INC HL
        LD D,(HL)
  IF Fractions
        OR A
    IF Duo
        RET Z
    ELSE
        JR Z,TvcWritePorts
    ENDIF
; A 16th of a semitone is near 1/256 of the divider. HL ends up as 128, to round, plus
; the divider times the four bits of the fraction.
        LD HL,8
        ADD HL,HL
        ADD A,A
        JR NC,TvcAfterBit7
        ADD HL,DE
TvcAfterBit7:
        ADD HL,HL
        ADD A,A
        JR NC,TvcAfterBit6
        ADD HL,DE
TvcAfterBit6:
        ADD HL,HL
        ADD A,A
        JR NC,TvcAfterBit5
        ADD HL,DE
TvcAfterBit5:
        ADD HL,HL
        ADD A,A
        JR NC,TvcAfterBit4
        ADD HL,DE
TvcAfterBit4:
        LD L,H
        LD H,A
        ADD HL,DE
        EX DE,HL
  ENDIF
  IF Duo
        RET
  ELSE
; Falls through.
  ENDIF

; The only way to the sound ports.
; In: DE = an entry of TvcDividers, C = volume * 4. Changes AF.
TvcWritePorts:
        LD A,E
  IF Dividers
        CPL
  ENDIF
        OUT ($04),A
        LD A,(TvcPort5Copy)
        AND $C0
  IF Dividers
        OR $1F
  ENDIF
        XOR D
        OUT ($05),A
        LD A,(TvcPort6Copy)
        AND $43
        OR $80                  ; the printer's strobe stays idle, whatever the copy holds
        OR C
        OUT ($06),A
        RET

; Silences the ports. In: A = 0. Changes AF, C and DE.
TvcSilence:
        LD C,A
        LD DE,TvcSilentDivider
        JR TvcWritePorts
  IF Arpeggios

; The rest of TvcVoice. A = the arpeggio's step + TvcMaxOffset, HL = the channel's TvcNote.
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
        LD D,A
    IF Limits
        JR TvcWholeNote
    ENDIF
  ENDIF
  IF Limits
TvcOutOfRange:
        CP TvcTooHigh           ; from here up the note is negative
        SBC A,A
        AND TvcLowestNote
        LD D,A
  ENDIF
  IF WholeNotes
TvcWholeNote:
    IF Fractions
        LD E,0
    ENDIF
    IF SharedVoice
        RET
    ELSE
        JP TvcVoiceFound
    ENDIF
  ENDIF
