  IF Slides
        SEEK HL,TvcNote,TvcFraction
        LD E,(HL)
  ELSE
        LD E,0
  ENDIF
  IF Vibrato
        SEEK HL,TvcLastOfPitch,TvcPitch+1
        LD A,(HL)
        OR A
        JR Z,TvcInTune
        DEC HL
        LD L,(HL)
        LD H,A
        DEC HL
        LD A,(HL)
        ADD A,A
        JR Z,TvcInTune
        LD L,A
        SBC A,A
        LD H,A
        ADD HL,HL
        ADD HL,HL
        ADD HL,HL
        ADD HL,DE
        EX DE,HL
TvcInTune:
    IF Limits
        LD A,D
    ENDIF
  ENDIF
