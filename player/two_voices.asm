; Plays a frame for a stage that sounds two voices at once. An effect takes the lead's
; place, and a drum the bass's. It writes no port, and gives silence while the driver is stopped.
; Out: B = the lead's volume, D = its note, E = its fraction; C, H and L = the bass's.
; Changes AF and IX.
TvcTwoVoices:
        LD A,(TvcRunning)
        OR A
        LD B,A
        LD C,A
        RET Z
        CALL TvcClock
  IF PauseControl
        LD BC,0
        JR NZ,TvcTracksKnown
  ENDIF
  FOR Voices
        LD HL,TvcTrack+TvcTickField
        CALL TvcTick
  NEXT
        LD HL,TvcBass+TvcTickField
        CALL TvcTick
  IF Drums
        LD B,C
        CALL TvcTickDrums
        LD HL,TvcDrums+TvcVoiceField
        JR NZ,TvcLowerChosen
        LD C,B
  ENDIF
        LD HL,TvcBass+TvcVoiceField
TvcLowerChosen:
        CALL TvcTrackVoice
        PUSH DE
        PUSH BC
        LD HL,TvcLead+TvcTickField
        CALL TvcTick
        LD HL,TvcLead+TvcVoiceField
        CALL TvcTrackVoice
        POP AF
        LD C,A
        POP HL
TvcTracksKnown:
  IF Effects
        LD A,(TvcSound+TvcStatus)
        OR A
        RET Z
        PUSH HL
        PUSH BC
        PUSH DE
        PUSH BC
        INCLUDE effect_tick.asm
        POP HL
        LD B,H
        POP DE
        CALL NZ,TvcEffectVoice
        POP HL
        LD C,L
        POP HL
  ENDIF
        RET

; Finds what is heard of a track.
; In: HL = channel + TvcVoiceField, C = its volume. Out: D = note, E = fraction, B = volume.
; Changes AF and HL.
TvcTrackVoice:
        LD A,(TvcHeard)
        RRA
        SBC A,A
        AND C
        LD B,A
  IF VolumeControl
        CALL TvcScaleVolume
  ENDIF
        JP TvcVoice

TvcDivider:
        INCLUDE divider.asm
        RET
