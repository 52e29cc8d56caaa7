; A channel's frame, from HL = channel + TvcTickField to A = its volume. Changes DE and HL.
  IF Slides
        LD A,(HL)
        OR A
        CALL NZ,TvcSlide        ; changes C
        INC HL
        INC HL
    IF Vibrato
; ASSERT TvcPitch=TvcRate+1
    ELSE
; ASSERT TvcEnvelope=TvcRate+3
        INC HL
    ENDIF
  ENDIF
  IF Vibrato
        LD A,(HL)
        INC HL
        OR A
        CALL NZ,TvcStep
        LD (HL),A
; ASSERT TvcDetune=TvcPitch+2
; ASSERT TvcEnvelope=TvcDetune+3
        INC HL
        INC HL
        INC HL
  ENDIF
        LD A,(HL)
        SUB 16
        CALL C,TvcStep
        LD (HL),A
        AND 15
  IF Volumes
        INC HL
        SUB (HL)
; ASSERT TvcAttenuation=TvcEnvelope+1
        CALL C,TvcNoVolume
  ENDIF
