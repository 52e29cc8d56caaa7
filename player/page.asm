; The stand-alone player's page of text. The exporter adds the song's part:
;   Heading      HeadingRows lines of text, each ending in 0
;   TuneNames    a line for each tune
;   EffectNames  a line for each effect
;   NameWidth    the length of the longest of these names

Port6Copy: EQU $0B13            ; the system's copy of port 06h

; System calls are RST $30 and one of these bytes.
OsCharacter: EQU $01            ; C = character
OsPosition: EQU $03             ; B = column, C = row, both from 1
OsMode: EQU $04                 ; C = 1 for 32 columns
OsClear: EQU $05

HeadingRows: EQU 7
TuneRow: EQU 10
EffectRow: EQU 13

ShowPage:
        LD C,1
        LD A,(Port6Copy)
        AND 3
        CP C
        JR Z,ModeIsSet
        RST $30
        DB OsMode
ModeIsSet:
        RST $30
        DB OsClear
        LD HL,Heading
        LD BC,HeadingRows*256+1
        CALL PrintLines
        LD HL,Help
        LD BC,HelpRows*256+TuneRow-1
; Prints B lines from HL, starting on row C.
PrintLines:
        PUSH BC
        CALL PrintLine
        POP BC
        INC C
        DJNZ PrintLines
        RET

; Prints line A of those at HL on row C, and blanks the rest of the last.
ShowName:
        LD B,A
        XOR A
        INC B
        JR CountName
SkipName:
        CP (HL)
        INC HL
        JR NZ,SkipName
CountName:
        DJNZ SkipName
        CALL PrintLine
        INC B
Blank:
        DEC B
        RET Z
        LD A,32
        CALL PrintCharacter
        JR Blank

; Prints the line at HL on row C. Out: HL = the next line, B = NameWidth - its length.
PrintLine:
        PUSH HL
        LD B,2
        RST $30
        DB OsPosition
        POP HL
        LD B,NameWidth
NextCharacter:
        LD A,(HL)
        INC HL
        OR A
        RET Z
        CALL PrintCharacter
        DEC B
        JR NextCharacter

PrintCharacter:
        PUSH BC
        PUSH HL
        LD C,A
        RST $30
        DB OsCharacter
        POP HL
        POP BC
        RET

Help:
        DB "Tune",0,0,0
  IF Effects
HelpRows: EQU 15
        DB "Effect",0,0,0,0
        DB "A-Z         fire an effect",0
        DB "Up, Down    next, previous",0
        DB "Space       fire it again",0,0
  ELSE
HelpRows: EQU 7
  ENDIF
        DB "0-9         play a tune",0
        DB "Right, Left next, previous",0
        DB "Return      play it again",0
        DB "Esc         back to BASIC",0
