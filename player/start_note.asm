  IF Arpeggios
        LDI
        LDI
  ENDIF
        LD (DE),A
  IF Slides
        SEEK DE,TvcNote,TvcFraction
        LD A,0
        LD (DE),A
  ENDIF
