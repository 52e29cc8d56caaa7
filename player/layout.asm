TvcPort5Copy: EQU $0B12
TvcPort6Copy: EQU $0B13

; Notes count semitones down from C-8, as the divider grows.
TvcLowestNote: EQU 77

; A channel is the state of the lead, the bass or the effect. Its fields:
TvcArpeggioAt: EQU 0            ; the three sequence pointers; null gives zeros
  IF Arpeggios
TvcBendAt: EQU TvcArpeggioAt+2
  ELSE
TvcBendAt: EQU TvcArpeggioAt
  ENDIF
  IF Vibrato
TvcVolumeAt: EQU TvcBendAt+2
  ELSE
TvcVolumeAt: EQU TvcBendAt
  ENDIF
TvcEnvelope: EQU TvcVolumeAt+2  ; frames still to hold * 16 + volume
TvcSoftening: EQU TvcEnvelope+1 ; 15 - the volume column
  IF Volumes
TvcBend: EQU TvcSoftening+1     ; the pitch sequence's value, in 16ths down
  ELSE
TvcBend: EQU TvcSoftening
  ENDIF
  IF Vibrato
TvcFraction: EQU TvcBend+1      ; 256ths of a semitone below the note
  ELSE
TvcFraction: EQU TvcBend
  ENDIF
  IF Slides
TvcNote: EQU TvcFraction+1
  ELSE
TvcNote: EQU TvcFraction
  ENDIF
TvcNoise: EQU TvcNote+1         ; the last random number
TvcTarget: EQU TvcNoise+1       ; the note at which the slide stops
TvcRate: EQU TvcTarget+1        ; a word: 256ths of a semitone a frame
  IF Slides
TvcRowsLeft: EQU TvcRate+2      ; before the next event
  ELSE
TvcRowsLeft: EQU TvcTarget
  ENDIF
TvcDuration: EQU TvcRowsLeft+1  ; rows - 1
TvcInstrument: EQU TvcDuration+1
TvcNesting: EQU TvcInstrument+1 ; replays in progress
TvcStatus: EQU TvcNesting+1     ; lead: has ended; effect: priority * 4 + 2, or 0
TvcChannelSize: EQU TvcStatus+1
; Below each channel lie its places in the stream, the outermost on top. A place is
; the next address, the events left to replay, and the transposition.
TvcPlaceSize: EQU 4
  IF Vibrato
TvcTickAt: EQU TvcBendAt+1      ; the fields at which TvcTick and TvcVoice begin
  ELSE
TvcTickAt: EQU TvcEnvelope
  ENDIF
  IF Arpeggios
TvcVoiceAt: EQU TvcArpeggioAt+1
  ELSE
TvcVoiceAt: EQU TvcNote
  ENDIF
