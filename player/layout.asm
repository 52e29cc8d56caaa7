; A channel is the state of the lead, the bass or the effect. Code walks these fields
; with INC and DEC, and asserts the order that it relies on.
        FIELDS 0
; The stream reader's, with the event that it has unpacked ahead:
TvcNesting: FIELD 1             ; replays in progress
TvcRowsLeft: FIELD 1            ; before the next event; -1 once that is unpacked
TvcDuration: FIELD 1            ; of an event, in rows - 1
TvcNextEvent: FIELD 1           ; a wait, a note-off, or a row of TvcInstruments
TvcNextNote: FIELD 1
; What is sounding. A sequence's pointer is 0 when only zeros are left.
  IF Arpeggios
TvcArpeggio: FIELD 2
  ENDIF
TvcNote: FIELD 1
  IF Slides
TvcFraction: FIELD 1
TvcTarget: FIELD 1              ; the note at which the slide stops
TvcRate: FIELD 1                ; of the slide, in 16ths of a semitone a frame
  ENDIF
  IF Vibrato
TvcPitch: FIELD 2
TvcDetune: FIELD 1              ; the pitch sequence's value, in 16ths down
  ENDIF
TvcVolume: FIELD 2
TvcEnvelope: FIELD 1            ; frames still to hold * 16 + volume
  IF Volumes
TvcAttenuation: FIELD 1         ; 15 - the volume column
  ENDIF
  IF Releases
TvcRelease: FIELD 2             ; the sequence that a note-off puts in TvcVolume, or 0
  ENDIF
  IF Arpeggios
TvcNoise: FIELD 1               ; the last random number
  ENDIF
; Settings that wait for the next event:
TvcInstrument: FIELD 1
  IF Volumes
TvcNextAttenuation: FIELD 1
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

; Below each channel lie its places in the stream, the outermost on top. A place is
; the next address, the events left to replay, and the transposition.
TvcPlaceSize: EQU 4

; The fields at which TvcTick and TvcVoice begin.
  IF Slides
TvcTickField: EQU TvcRate
  ELSE
    IF Vibrato
TvcTickField: EQU TvcPitch+1
    ELSE
TvcTickField: EQU TvcEnvelope
    ENDIF
  ENDIF
  IF Arpeggios
TvcVoiceField: EQU TvcArpeggio+1
  ELSE
TvcVoiceField: EQU TvcNote
  ENDIF
