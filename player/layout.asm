; A channel is the state of a track or of the effect. Code walks these fields with INC and
; DEC, and asserts the order that it relies on.
        FIELDS 0
; The stream reader's, with the event that it has unpacked ahead:
TvcRowsLeft: FIELD 1            ; before the next event; -1 once that is unpacked
TvcDuration: FIELD 1            ; of an event, in rows - 1
TvcNextEvent: FIELD 1           ; a wait, a note-off, or a row of TvcInstruments
TvcNextNote: FIELD 1
; What is sounding. A sequence's pointer is 0 when only zeros are left.
  IF NoVibrato
        INCLUDE layout_note.asm
  ENDIF
  IF Releases
TvcRelease: FIELD 2             ; the sequence that a note-off puts in TvcVolume, or 0
  ENDIF
  IF Pulses
TvcPulse: FIELD 2
  ENDIF
TvcVolume: FIELD 2
TvcTickField: FIELD 0           ; at which TvcTick begins
TvcEnvelope: FIELD 1            ; frames still to hold * 16 + volume
  IF Volumes
TvcAttenuation: FIELD 1         ; 15 - the volume column
  ENDIF
TvcLevelEnd: FIELD 0
  IF Slides
TvcRate: FIELD 1                ; of the slide, in 16ths of a semitone a frame; nibbles swapped
  ENDIF
  IF Vibrato
TvcPitch: FIELD 2               ; the byte before it is this frame's, in 16ths down
        INCLUDE layout_note.asm
  ENDIF
  IF Arpeggios
TvcNoise: FIELD 1               ; the last random number
  ENDIF
; Settings that wait for the next event:
TvcInstrument: FIELD 1
  IF Volumes
TvcNextAttenuation: FIELD 1
  ENDIF
  IF Fills
TvcNextFill: FIELD 1
TvcFill: FIELD 1                ; not 0 while it plays another track's note, that much softer
  ENDIF
  IF Slides
TvcNextTarget: FIELD 1
TvcNextRate: FIELD 1
  ENDIF
  IF Cues
TvcNextCue: FIELD 1
TvcCueDue: FIELD 1              ; 1 if the event sets the cue
  ENDIF
  IF Delays
TvcNextDelay: FIELD 1
TvcDelay: FIELD 1               ; frames until another event in the same row, or 0
  ENDIF
  IF EffectsControl
TvcBend: FIELD 1                ; the effect's: semitones on top of its transposition
  ENDIF
TvcStatus: FIELD 1              ; lead: has ended; effect: priority * 4 + 2, or 0
TvcChannelSize: FIELD 0

; The byte below a channel counts its replays in progress. Below that lie its places in the
; stream, the outermost on top. A place is the next address, the events left to replay, and
; the transposition.
TvcPlaceSize: EQU 4
