; TVC Tracker music driver. It may be used in any program without notice.
;
;   TvcStart   A = tune, or 255 for effects only. Call it before the first TvcFrame.
;   TvcFrame   Call it once a frame, usually from the frame interrupt.
;   TvcStop    Silence, until the next TvcStart.
;   TvcEffect  A = effect, C = signed semitones to transpose it by.
;   TvcEnable  A bit 0 = music heard, bit 1 = effects heard. Both keep time unheard.
  IF Dac
;   TvcPlayDac A = tune, or 255 to carry on from where the tune and the effect are.
;              Plays both tracks at once with interrupts off, until the tune ends or a
;              key goes down. Then the driver is stopped, and the interrupt flag and
;              ports 03h, 05h and 06h are as before. It takes no notice of TvcEnable.
  ENDIF
;   TvcCue     A byte to read: the last cue command's value, 0 after TvcStart.
;   TvcEnded   A byte to read: not 0 once the tune has ended.
;
; Each entry may change AF, BC, DE, HL and IX, and may be interrupted by TvcFrame.
; The driver leaves the interrupt flag and SP alone, calls no ROM routine and does
; not modify its code. It writes ports 04h to 06h, and takes their other bits from
; the system's copies at 0B12h and 0B13h.
  IF Dac
; TvcPlayDac alone modifies its own code; it also sets R and reads the copy at 0B11h.
  ENDIF
