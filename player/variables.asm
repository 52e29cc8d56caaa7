; The driver's variables. TvcStart clears them from TvcRunning down.
        FIELDS TvcRam
  IF Effects
TvcSoundPlace: FIELD TvcPlaceSize+1
TvcSound: FIELD TvcChannelSize  ; the effect's channel
  ENDIF
  IF EffectsControl
    IF Effects
TvcEffectPlaying: EQU TvcSound+TvcStatus
    ELSE
TvcEffectPlaying: FIELD 1
    ENDIF
  ENDIF
  IF PauseControl
TvcPaused: FIELD 1
  ENDIF
  IF VolumeControl
TvcMaster: FIELD 1              ; 15 - the master volume
TvcFadeTarget: FIELD 1          ; likewise
TvcFadePeriod: FIELD 1          ; frames a step
TvcFadeFrames: FIELD 1          ; since the last step
TvcFading: FIELD 1              ; not 0 while the master volume is on its way
  ENDIF
  IF EffectVolumeControl
TvcEffectMaster: FIELD 1        ; 15 - the effects' volume
  ENDIF
  IF TempoControl
TvcTempo: FIELD 1               ; sixteenths - 16
  ENDIF
  IF JingleControl
TvcJinglePlaying: FIELD 1            ; 255 while TvcInterrupted holds a tune
  ENDIF
; From here to TvcRunning is all that belongs to the tune.
TvcLeadPlaces: FIELD TvcPlaceSize*TvcPlaces+1
TvcLead: FIELD TvcChannelSize
TvcBassPlaces: FIELD TvcPlaceSize*TvcPlaces+1
TvcBass: FIELD TvcChannelSize
TvcCue: FIELD 1
TvcEnded: FIELD 1
TvcTuneEntry: FIELD 0           ; as in TvcTunes, after the streams
  IF Dac
TvcDacSpare: FIELD 1            ; the first value of TvcSpareTime on each frame
TvcDacLevels: FIELD 15          ; of each volume from 1 up
TvcDacBlockTime: FIELD 1        ; the samples that mixing a block can take
  ENDIF
TvcSettings: FIELD 0            ; a speed code has all up to TvcCounters
  IF Tempo
TvcSpeedFraction: FIELD 2       ; 65536ths of a frame
  ENDIF
TvcSpeed: FIELD 1               ; whole frames a row - 3
  IF Swing
    IF Tempo
TvcSecondFraction: FIELD 2
    ENDIF
TvcSecondSpeed: FIELD 1         ; the same for the second half of a swung pair
  ENDIF
TvcCounters: FIELD 0            ; for the coming row; a counters code has all up to TvcCountersEnd
  IF Swing
TvcPairCount: FIELD 1           ; counts down: the first half's rows to 0, then to -TvcSwingRows
  ENDIF
  IF BeatControl
TvcComingBeat: FIELD 1
TvcBeatCount: FIELD 1           ; rows left of that beat
TvcBeatRows: FIELD 1
TvcBarBeats: FIELD 1
  ENDIF
TvcCountersEnd: FIELD 0
  IF Swing
TvcSwingRows: FIELD 1           ; in each half of a pair
  ENDIF
TvcSlot: FIELD 1                ; frames of a turn at the voice
  IF Strict
TvcStrict: FIELD 1              ; not 0 if attacks and rests leave the turns alone
  ENDIF
TvcTurn: FIELD 1                ; counts down: the bass's to 0, then the lead's to -TvcSlot
  IF Tempo
TvcLateness: FIELD 2            ; the rows' fractions of a frame, added up
  ENDIF
  IF BeatControl
TvcBeat: FIELD 1
  ENDIF
  IF Delays
TvcPostponed: FIELD 1           ; not 0 if delayed events keep the next row from being unpacked
  ENDIF
  IF TempoControl
TvcTempoCredit: FIELD 1         ; 16ths of a frame that the rows are ahead
  ENDIF
  IF StopsEffects
TvcStopped: FIELD 1             ; 1 after TvcStop, when effects are refused
  ENDIF
TvcCountdown: FIELD 1           ; frames until the next row - 3
  IF Further
TvcClearedEnd: FIELD 0          ; what follows is cleared apart, since a count has 8 bits
    FOR FurtherTracks
TvcTrackPlaces: FIELD TvcPlaceSize*TvcPlaces+1
TvcTrack: FIELD TvcChannelSize
    NEXT
  ENDIF
  IF Drums
TvcNextCutIn: FIELD 1
TvcCutIn: FIELD 1               ; frames for which the drum may still take a note's voice
  ENDIF
TvcRunning: FIELD 2             ; TvcMark; a low byte of 0 keeps TvcFrame out
  IF NoFurther
TvcClearedEnd: EQU TvcRunning+1
  ENDIF
TvcHeard: FIELD 1
  IF KeepsSettings
TvcSetUp: FIELD 2               ; TvcMark once the variables have their first values
  ENDIF
  IF JingleControl
TvcInterrupted: FIELD TvcRunning-TvcLeadPlaces
  ENDIF
  IF Dac
        INCLUDE dac_variables.asm
  ENDIF
TvcRamEnd: FIELD 0
TvcRamSize: EQU TvcRamEnd-TvcRam
