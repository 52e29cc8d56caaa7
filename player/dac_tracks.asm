; From the driver's channels to the dac stage's voices.

; Runs every track for a frame, and sets its voice. An effect takes the lead's place.
; In: IY = the first voice. Changes AF, BC, DE, HL, IX and IY.
TvcDacTracks:
        LD HL,TvcLead+TvcTickField
  IF Effects
        CALL TvcDacSound
        LD A,(TvcSound+TvcStatus)
        OR A
        CALL NZ,TvcDacEffect
        CALL TvcDacVoice
  ELSE
        CALL TvcDacTrack
  ENDIF
        LD HL,TvcBass+TvcTickField
        CALL TvcDacTrack
  IF Voice3
        LD HL,TvcVoice3+TvcTickField
        CALL TvcDacTrack
  ELSE
        CALL TvcSilentVoice
  ENDIF
  IF Voice4
        LD HL,TvcVoice4+TvcTickField
        CALL TvcDacTrack
  ELSE
        CALL TvcSilentVoice
  ENDIF
  IF Drums
        LD HL,TvcDrums+TvcTickField
; Falls through.
  ELSE
        JP TvcSilentVoice
  ENDIF

; Runs a track for a frame, and sets the next voice.
; In: HL = channel + TvcTickField. Changes AF, BC, DE, HL and IY.
TvcDacTrack:
        CALL TvcDacSound
        JP TvcDacVoice

; Runs a track for a frame. In: HL = channel + TvcTickField.
; Out: B = the volume that is heard, C = wave, D = note, E = fraction. Changes AF and HL.
TvcDacSound:
  IF PauseControl
        LD B,0
        LD A,(TvcPaused)
        OR A
        RET NZ
  ENDIF
        PUSH HL
        CALL TvcTick
        POP HL
        LD A,(TvcHeard)
        RRA
        SBC A,A
        AND C
        LD B,A
  IF Fills
        PUSH HL
        LD DE,TvcFill-TvcTickField
        ADD HL,DE
        LD A,(HL)
        POP HL
        OR A
        JR Z,TvcOwnNote
        LD B,0                  ; a fill's own track is heard here
TvcOwnNote:
  ENDIF
  IF VolumeControl
        CALL TvcScaleVolume
  ENDIF
  IF Pulses
        PUSH HL
        SEEK HL,TvcTickField,TvcPulse+1
        LD A,(HL)
        OR A
        CALL NZ,TvcStepFromHigh
        LD C,A
        POP HL
  ENDIF
        LD DE,TvcVoiceField-TvcTickField
        ADD HL,DE
        JP TvcVoice
  IF Effects

; Runs the effect for a frame. In and out: BC and DE, which it replaces if it is heard.
; Changes AF, HL and IX.
TvcDacEffect:
        PUSH DE
        PUSH BC
        INCLUDE effect_tick.asm
        LD L,C
        POP BC
        POP DE
        RET Z
    IF EffectVolumeControl
        LD A,(TvcEffectMaster)
        CP 15
        RET Z
    ENDIF
        LD C,L
    IF Pulses
        LD HL,TvcSound+TvcPulse+1
        LD A,(HL)
        OR A
        CALL NZ,TvcStepFromHigh
        PUSH AF
        CALL TvcEffectVoice
        POP AF
        LD C,A
        RET
    ELSE
        JP TvcEffectVoice
    ENDIF
  ENDIF
