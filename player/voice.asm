; Finds the pitch of a channel that has the voice. Its arpeggio moves on only here, so
; that it cannot fall into step with the turns.
; In: HL = channel + TvcVoiceField. Out: D = note, E = fraction. Changes AF and HL.
TvcVoice:
        LD A,(HL)
  IF Arpeggios
        SEEK HL,TvcVoiceField,TvcNote
        OR A
        JR Z,TvcNoOffset
        CALL TvcStep
        ADD A,TvcMaxOffset
        CP 2*TvcMaxOffset+1
        JR NC,TvcFixedNote
        SUB TvcMaxOffset
TvcNoOffset:
        ADD A,(HL)
  ENDIF
        LD D,A
  IF Fractions
        INCLUDE fraction.asm
  ENDIF
  IF Limits
        CP TvcLowestNote
        JR NC,TvcOutOfRange
  ENDIF
TvcVoiceFound:
