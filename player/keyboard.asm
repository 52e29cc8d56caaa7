; The stand-alone player's keyboard, read directly, since the system's interrupt is not running.

Port3Copy: EQU $0B11            ; the system's copy of port 03h
KeyRows: EQU 9

; Out: A = row * 8 + bit of a key that has gone down since the last call, or carry.
; Of keys that went down together, the next call gives the next.
NewKey:
        LD HL,Held
        LD B,0
NextKeyRow:
        LD A,B
        CALL ReadKeys
        LD C,A
        AND (HL)
        LD (HL),A
        XOR C
        JR NZ,KeyIsDown
        INC HL
        INC B
        LD A,KeyRows-1
        SUB B
        JR NC,NextKeyRow
        RET
KeyIsDown:
        LD DE,$FF80             ; D counts bits and E is the mask, both one short
FindBit:
        INC D
        RLC E
        RRA
        JR NC,FindBit
        LD A,E
        OR (HL)
        LD (HL),A
        LD A,B
        ADD A,A
        ADD A,A
        ADD A,A
        ADD A,D
        RET

; In: A = a keyboard row. Out: A = its keys, 1 for pressed. Changes C.
ReadKeys:
        LD C,A
        LD A,(Port3Copy)
        AND $F0
        OR C
        OUT ($03),A
        IN A,($58)
        CPL
        RET

Held:
        DS KeyRows
