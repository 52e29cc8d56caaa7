; The driver's variables. TvcStart sets them all.
TvcLead: EQU TvcRam+TvcPlaceSize*TvcPlaces
TvcEnded: EQU TvcLead+TvcStatus
TvcBass: EQU TvcLead+TvcChannelSize+TvcPlaceSize*TvcPlaces
  IF Effects
TvcSound: EQU TvcBass+TvcChannelSize+TvcPlaceSize ; the effect's channel
TvcCue: EQU TvcSound+TvcChannelSize
  ELSE
TvcCue: EQU TvcBass+TvcChannelSize
  ENDIF
TvcSpeed: EQU TvcCue+1          ; 65536ths of a frame, then whole frames - 1
TvcSlot: EQU TvcSpeed+3         ; frames in a slot; bit 7 = strict mixing
TvcTurn: EQU TvcSlot+1          ; frames of it used; bit 7 = it is the bass's
TvcLateness: EQU TvcTurn+1      ; a word: the rows' fractions of a frame, added up
TvcFramesLeft: EQU TvcLateness+2 ; before the next row
TvcRunning: EQU TvcFramesLeft+1
TvcHeard: EQU TvcRunning+1
TvcRamEnd: EQU TvcHeard+1
TvcRamSize: EQU TvcRamEnd-TvcRam
  IF Dac
TvcKeysUp: EQU TvcRunning       ; TvcPlayDac's, while TvcFrame is idle
  ENDIF
