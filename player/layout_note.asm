  IF Arpeggios
TvcArpeggio: FIELD 1
TvcVoiceField: FIELD 1          ; the pointer's high byte, at which TvcVoice begins
  ELSE
TvcVoiceField: FIELD 0          ; at which TvcVoice begins
  ENDIF
TvcNote: FIELD 1
  IF Slides
TvcFraction: FIELD 1
TvcTarget: FIELD 1              ; the note at which the slide stops
TvcLastOfPitch: EQU TvcFraction
  ELSE
TvcLastOfPitch: EQU TvcNote
  ENDIF
TvcNoteEnd: FIELD 0
