        LD A,(HL)               ; the envelope, which leaves the volume in A
        SUB 16
        CALL C,TvcStep
        LD (HL),A
        AND 15
  IF Volumes
        SEEK HL,TvcEnvelope,TvcAttenuation
        SUB (HL)
        CALL C,TvcNoVolume
  ENDIF
