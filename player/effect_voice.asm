; Finds the effect's pitch. If the effects' volume is 0, it leaves B and DE to the music.
; In: C = its volume. Out: D = note, E = fraction, B = volume. Changes AF, C and HL.
TvcEffectVoice:
  IF EffectVolumeControl
        LD A,(TvcEffectMaster)
        CP 15
        RET Z
        LD B,C
        CALL TvcScaleBy
  ELSE
        LD B,C
  ENDIF
        LD HL,TvcSound+TvcVoiceField
  IF EffectsControl
        CALL TvcVoice
        LD A,(TvcSound+TvcBend)
        LD C,A
        LD A,D
        SUB C
        CP TvcLowestNote+1
        CALL NC,TvcLimitNote
        LD D,A
    IF Fractions
        SUB TvcLowestNote
        RET NZ
        LD E,A
    ENDIF
        RET
  ELSE
; Falls through.
  ENDIF

