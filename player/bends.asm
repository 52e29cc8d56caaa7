; The slide, after envelope.asm. With vibrato, NZ asks for a
; step of the pointer whose high byte is at HL. Changes AF, DE and HL.
  IF Slides
        SEEK HL,TvcLevelEnd-1,TvcRate
        LD A,(HL)
        OR A
        CALL NZ,TvcSlide
  ENDIF
  IF Vibrato
        SEEK HL,TvcPitch-1,TvcPitch+1
        LD A,(HL)
        OR A
  ENDIF
