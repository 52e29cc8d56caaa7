; TVC Tracker music driver. It may be used in any program without notice.
;
;   TvcStart   A = tune, or 255 for effects only. Until then TvcFrame does nothing.
;   TvcFrame   Call it once a frame, usually from the frame interrupt.
;   TvcStop    Silence, until the next TvcStart.
;   TvcEffect  A = effect, C = signed semitones to transpose it by.
;   TvcEnable  A bit 0 = music heard, bit 1 = effects heard. Both keep time unheard.
  IF Dac
;   TvcPlayDac A = tune, or 255 to carry on from where the tune and the effect are.
;              Plays every track at once, until the tune ends or a key goes down. It
;              takes 0038h to 0044h and the tone interrupt. Then the driver is stopped,
;              and those, the interrupt flag and mode, and ports 03h, 05h and 06h are
;              as before.
  ENDIF
  IF Duo
;   TvcPlayDuo A = tune, HL = the game's frame routine or 0. Takes 0038h and the tone
;              interrupt, switches the frame interrupt off, enables interrupts and
;              returns. TvcFrame does nothing until TvcStop gives the interrupts back.
;              If the driver lies from 8000h to BFFFh, it only sets carry.
  ENDIF
  IF PauseControl
;   TvcPause       A = 1 silences the music and holds its place; A = 0 carries on.
  ENDIF
  IF VolumeControl
;   TvcSetVolume   A = the music's master volume, 0 to 15.
;   TvcFade        A = the master volume to move to, C = frames a step.
;   TvcFading      A byte to read: not 0 until it is there.
  ENDIF
  IF EffectVolumeControl
;   TvcSetEffectVolume  A = the effects' volume, 0 to 15.
  ENDIF
  IF JingleControl
;   TvcJingle      A = tune. The present tune carries on after it. A tune that
;                  loops is refused, with carry set.
;   TvcJinglePlaying  A byte to read: not 0 until then.
  ENDIF
  IF ChangeControl
;   TvcChangeTune  A = tune. Keeps TvcEnable, the other controls and a sounding effect.
  ENDIF
  IF TempoControl
;   TvcSetTempo    A = sixteenths of the written tempo, from 1.
  ENDIF
  IF EffectsControl
;   TvcStopEffect  Ends the effect.
;   TvcBendEffect  C = the effect's new transposition. There is no new attack.
;   TvcEffectPlaying  A byte to read: not 0 while an effect plays.
  ENDIF
  IF BeatControl
;   TvcBeat    A byte to read: the beat of the bar, from 1; 0 while no tune plays.
  ENDIF
;   TvcCue     A byte to read: the last cue command's value, 0 after TvcStart.
;   TvcEnded   A byte to read: not 0 once the tune has ended or was stopped.
;
; Each entry may change AF, BC, DE, HL and IX, and may be interrupted by TvcFrame.
; The driver leaves the interrupt flag and SP alone, calls no ROM routine and does
; not modify its code. It writes ports 04h to 06h, and takes their other bits from
; TvcPort5Copy and TvcPort6Copy.
  IF Dac
; TvcPlayDac modifies its own code, and reads TvcPort3Copy.
  ENDIF
  IF Duo
; TvcPlayDuo modifies its own code, which must stay paged in while it plays.
  ENDIF
;
; A pitch is a note, which counts semitones down from C-8, and a fraction, which counts
; 256ths of a semitone further down. A line that starts with ASSERT is checked on export.
