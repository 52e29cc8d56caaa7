; Loads each tune from disk or tape in turn, and plays it for four seconds.
; It is for up to ten tunes, and may be used in any program without notice.

TuneAddress: EQU $8000          ; the address given to --data

        ORG $1A03
        PUSH IX                 ; BASIC needs it back
        XOR A
NextLevel:
        PUSH AF
        CALL LoadTune
        JR NZ,Finish
        POP AF
        PUSH AF
        CALL TvcStart
        LD B,200
Level:
        PUSH BC
        HALT                    ; a frame of your game goes here
        CALL TvcFrame
        POP BC
        DJNZ Level
        CALL TvcStop            ; before the tune is overwritten
        POP AF
        INC A
        CP TvcTuneCount
        JR C,NextLevel
        PUSH AF
Finish:
        POP AF
        POP IX
        LD HL,0
        RET

; In: A = a tune. Out: NZ if the system reports an error. Changes every register but IX and IY.
LoadTune:
        ADD A,48
        LD (Digit),A
        LD DE,FileName
        RST $30                 ; system call: open the file named at DE
        DB $D3
        RET NZ
        LD HL,Header
        LD B,16
ReadHeader:
        PUSH BC
        PUSH HL
        RST $30                 ; system call: read a byte into C
        DB $D1
        POP HL
        LD (HL),C
        INC HL
        POP BC
        RET NZ
        DJNZ ReadHeader
        LD DE,TuneAddress
        LD BC,(Header+2)        ; the length
        RST $30                 ; system call: read BC bytes to DE
        DB $D2
        PUSH AF
        RST $30                 ; system call: close
        DB $D4
        POP AF
        RET

FileName:
        DB 7,"MUSIC-"
Digit:
        DB "0"
Header:
        DS 16

        INCLUDE "music.asm"
