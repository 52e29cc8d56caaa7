; A channel's envelope, from HL = channel + TvcTickField to A = its volume. Changes DE and HL.
        LD A,(HL)
        SUB 16
        CALL C,TvcStep
        LD (HL),A
        AND 15
  IF Volumes
        SEEK HL,TvcEnvelope,TvcAttenuation
        SUB (HL)
        CALL C,TvcNoVolume
  ENDIF
