; The controls. Each takes HL and gives HL, as the other calls do.
; One that the export lacks keeps its place in the jump table, and gives -1.

  IF PauseControl
; Pauses unless HL is 0.
OnPause:
        LD A,H
        OR L
        LD HL,TvcPause
        JP CallAndFinish
  ELSE
OnPause: EQU Missing
  ENDIF

  IF VolumeControl
; Sets the master volume to HL.
OnSetVolume:
        LD DE,TvcSetVolume
        JR WithVolume

; Fades to volume L, a step every H frames.
OnFade:
        LD C,H
        LD H,0
        LD DE,TvcFade
        JR WithVolume

; Gives 1 until a fade is over.
OnFading:
        LD A,(TvcFading)
        OR A
        JP YesOrNo
  ELSE
OnSetVolume: EQU Missing
OnFade: EQU Missing
OnFading: EQU Missing
  ENDIF

  IF EffectVolumeControl
; Sets the effects' volume to HL.
OnSetEffectVolume:
        LD DE,TvcSetEffectVolume
  ELSE
OnSetEffectVolume: EQU Missing
  ENDIF
  IF Scales
; Calls DE with the volume in HL.
WithVolume:
        LD A,16
        CALL Check
        EX DE,HL
        JP RunAndFinish
  ENDIF

  IF JingleControl
; Plays tune HL as a jingle, or gives -1 if it loops.
OnJingle:
        LD A,TvcTuneCount
        CALL Check
        LD H,0
        LD DE,TvcTuneLoops
        ADD HL,DE
        BIT 0,(HL)
        JP NZ,Missing
        LD HL,TvcJingle
        JP RunAndFinish

; Gives 1 while a jingle is playing.
OnJinglePlaying:
        LD A,(TvcJinglePlaying)
        OR A
        JP YesOrNo
  ELSE
OnJingle: EQU Missing
OnJinglePlaying: EQU Missing
  ENDIF

  IF TempoControl
; Sets the tempo to HL sixteenths.
OnSetTempo:
        DEC HL
        LD A,255
        CALL Check
        INC A
        LD HL,TvcSetTempo
        JP CallAndFinish
  ELSE
OnSetTempo: EQU Missing
  ENDIF

  IF EffectsControl
; Ends the effect.
OnStopEffect:
        LD HL,TvcStopEffect
        JP CallAndFinish

; Bends the effect to L signed semitones.
OnBendEffect:
        LD C,L
        LD HL,TvcBendEffect
        JP CallAndFinish

; Gives 1 while an effect is playing.
OnEffectPlaying:
        LD A,(TvcEffectPlaying)
        OR A
        JP YesOrNo
  ELSE
OnStopEffect: EQU Missing
OnBendEffect: EQU Missing
OnEffectPlaying: EQU Missing
  ENDIF

  IF ChangeControl
; Changes to tune HL.
OnChangeTune:
        LD A,TvcTuneCount
        CALL Check
        LD HL,TvcChangeTune
        JP RunAndFinish
  ELSE
OnChangeTune: EQU Missing
  ENDIF

  IF BeatControl
; Gives the beat of the bar, or 0 while no tune plays.
OnBeat:
        LD A,(TvcBeat)
        JP Answer
  ELSE
OnBeat: EQU Missing
  ENDIF
