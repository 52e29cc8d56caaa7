; Makes an earlier player at the top of RAM leave, or both would write the ports.
; Changes AF, BC, DE and HL.
RemoveHigh:
        LD DE,6659+25500        ; its place on a 32K machine
        CALL RemoveAt
        LD DE,6659+41900        ; falls through
RemoveAt:
        LD HL,(JumpTarget)
        OR A
        SBC HL,DE
        RET NZ
        LD HL,6683-6659
        ADD HL,DE
        JP (HL)
