  IF Slides
        SEEK HL,TvcLevelEnd-1,TvcRate
        LD A,(HL)
        OR A
        CALL NZ,TvcSlide
  ENDIF
  IF Vibrato
        SEEK HL,TvcPitch-1,TvcPitch+1
        LD A,(HL)
        OR A                    ; NZ while the pitch sequence runs
  ENDIF
