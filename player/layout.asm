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
TvcRate: EQU TvcBend+1          ; of the slide, in 16ths of a semitone a frame
  ELSE
TvcRate: EQU TvcBend
  ENDIF
  IF Slides
TvcTarget: EQU TvcRate+1        ; the note at which the slide stops
TvcFraction: EQU TvcTarget+1    ; 256ths of a semitone below the note
TvcNote: EQU TvcFraction+1
  ELSE
TvcNote: EQU TvcRate
  ENDIF
TvcNoise: EQU TvcNote+1         ; the last random number
TvcRowsLeft: EQU TvcNoise+1     ; before the next event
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
