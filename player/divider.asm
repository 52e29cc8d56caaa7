; From D = note and E = fraction to DE = an entry of TvcDividers. Changes AF and HL.
  IF Fractions
        LD A,E
  ENDIF
        LD E,D
        LD D,0
        LD HL,TvcDividers
        ADD HL,DE
        ADD HL,DE
        LD E,(HL)
        INC HL
        LD D,(HL)
  IF Fractions
        OR A
        JR Z,TvcDivided
; A 16th of a semitone is near 1/256 of the divider. HL ends up as 128, to round, plus
; the divider times the four bits of the fraction.
        LD HL,16
        ADD A,A
        JR NC,TvcAfterBit7
        ADD HL,DE
TvcAfterBit7:
        ADD HL,HL
        ADD A,A
        JR NC,TvcAfterBit6
        ADD HL,DE
TvcAfterBit6:
        ADD HL,HL
        ADD A,A
        JR NC,TvcAfterBit5
        ADD HL,DE
TvcAfterBit5:
        ADD HL,HL
        ADD A,A
        JR NC,TvcAfterBit4
        ADD HL,DE
TvcAfterBit4:
        LD L,H
        LD H,A
        ADD HL,DE
        EX DE,HL
TvcDivided:
  ENDIF
