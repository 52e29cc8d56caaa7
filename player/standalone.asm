; The stand-alone player: a page of text, and keys for the tunes and effects.
; It takes the frame interrupt while it runs and gives it back on Esc.
;
; The exporter sets FirstTune. It adds the page, the keyboard, the song's names and the music,
; and TuneIsDac and TuneIsDuo, a byte for each tune, if any is mixed that way.

FirstTune: EQU 0

Paging: EQU $0003               ; the system's copy of port 02h
Vector: EQU $0038
BasicFree: EQU $1726            ; where BASIC puts its next variable

        ORG $19EF
        DB 15,10,0,$DD," USR",$96,"6659",$95,$FF,0  ; 10 PRINT USR(6659)
        DS 4

        PUSH IX                 ; BASIC needs it back
        LD HL,Vector
        LD DE,SystemVector
        LD BC,3
        LDIR
        LD HL,Held              ; the keys that started the program do not count
        LD BC,KeyRows*256+255
        CALL Fill
        CALL ShowPage
  IF Effects
        XOR A
        CALL ChooseEffect
  ENDIF
        LD A,FirstTune
        CALL PlayTune
MainLoop:
  IF Dac
        CALL PlayUntilKey
  ELSE
    IF Duo
        CALL WaitForTick
    ELSE
        HALT
    ENDIF
  ENDIF
NextKey:
        CALL NewKey
        JR C,MainLoop
        LD HL,Keys
        LD BC,KeyCount
        CPIR
        JR NZ,NextKey
        LD A,KeyCount-1
        SUB C                   ; the key's place in the table
        JR Z,Quit
        CALL Obey
        JR NextKey

Quit:
        DI
        CALL TvcStop
        LD HL,SystemVector
        LD DE,Vector
        LD BC,3
        LDIR
WaitForRelease:                 ; or BASIC would take the Esc too
        LD A,7
        CALL ReadKeys
        AND 8
        JR NZ,WaitForRelease
        EI
        RST $30
        DB OsClear
        LD HL,TvcEnd            ; new variables must leave the music for another RUN
        LD (BasicFree),HL
        POP IX
        LD HL,0
        RET

; The system may have the screen paged in over the music, and keeps its paging in
; a copy. This code lies low enough to be there in any case.
Interrupt:
        PUSH AF
        PUSH BC
        PUSH DE
        PUSH HL
        PUSH IX
        LD A,$70
        OUT ($02),A
        OUT ($07),A
        LD HL,Lag               ; a tune's first frame reads the most, so the others
        LD B,(HL)               ; wait a little to keep in step with it
        LD (HL),0
Linger:
        DJNZ Linger
        CALL TvcFrame
  IF Duo
        CALL Tick
  ENDIF
        LD A,(Paging)
        OUT ($02),A
        POP IX
        POP HL
        POP DE
        POP BC
        POP AF
        EI
        RET

  IF Duo
; The same for the work that a duo tune does on each frame.
DuoWork:
        LD A,$70
        OUT ($02),A
        CALL TvcDuoPrepare
        LD A,(Paging)
        OUT ($02),A
        RET

Tick:
        LD HL,Ticks
        INC (HL)
        RET

; A duo tune ends a HALT many times a frame, and keys read that often would bounce.
WaitForTick:
        LD HL,Ticks
        LD A,(HL)
NoTickYet:
        HALT
        CP (HL)
        JR Z,NoTickYet
        RET

  ENDIF
; A = a key's place in the table, after Esc.
Obey:
  IF Effects
        CP LetterKeys-Keys
        JP NC,OnLetter
        CP EffectKeys-Keys
        JP NC,OnEffectKey
  ENDIF
        SUB DigitKeys-Keys
        JR NC,OnDigit
        LD HL,Tune
        LD B,TvcTuneCount
        CALL Step
OnDigit:
        CP TvcTuneCount
        RET NC

; Shows tune A, and plays it from the next frame interrupt.
PlayTune:
        LD (Tune),A
        LD HL,TuneNames
        LD C,TuneRow
        CALL ShowName
        DI
  IF Duo
        CALL TvcStop            ; a duo tune gives the interrupt back
  ENDIF
        LD A,$C3                ; JP
        LD (Vector),A
        LD HL,Interrupt
        LD (Vector+1),HL
        LD A,(Tune)
  IF Dac
        LD HL,TuneIsDac
        LD C,A
        LD B,0
        ADD HL,BC
        LD C,(HL)
Start:
        LD HL,DacTune
        LD (HL),C
  ENDIF
  IF Duo
        LD HL,DuoWork
        LD (TvcDuoWork),HL
        LD HL,TuneIsDuo
        LD BC,(Tune)
        LD B,0
        ADD HL,BC
        BIT 0,(HL)
        LD HL,Tick
        JP NZ,TvcPlayDuo
  ENDIF
        CALL TvcStart
        LD A,1
        LD (Lag),A
        OUT ($07),A             ; a stale interrupt would cut the first frame short
  IF Dac
        LD A,(DacTune)
        OR A
        RET NZ                  ; interrupts stay off, or TvcFrame would start the tune
  ENDIF
        EI
        RET

  IF Dac
; Waits a frame, or carries on with a dac tune for as long as no key is pressed.
PlayUntilKey:
        LD A,(DacTune)
        OR A
    IF Duo
        JP Z,WaitForTick
    ELSE
        JR NZ,CarryOn
        HALT
        RET
    ENDIF
CarryOn:
        DI
        LD A,255
        CALL TvcPlayDac
        LD A,(TvcEnded)
        OR A
        LD A,255                ; after the end, effects only, and on one voice
        LD C,0
        JR NZ,Start
        EI
        LD HL,Held              ; keys were released unseen
        LD BC,KeyRows*256
        JP Fill
  ENDIF

  IF Effects
OnLetter:
        SUB LetterKeys-Keys
        CP TvcEffectCount
        RET NC
    IF Dac
        LD HL,DacTune         ; showing its name would hold such a tune up
        BIT 0,(HL)
        LD C,0
        JP NZ,TvcEffect
    ENDIF
        JR FireEffect
OnEffectKey:
        SUB LetterKeys-Keys
        LD HL,Effect
        LD B,TvcEffectCount
        CALL Step
FireEffect:
        PUSH AF
        LD C,0
        CALL TvcEffect
        POP AF
        LD HL,Effect
        CP (HL)
        RET Z                   ; its name is on the screen already
ChooseEffect:
        LD (Effect),A
        LD HL,EffectNames
        LD C,EffectRow
        JR ShowName
  ENDIF

; Steps round a list of B entries from the one at (HL).
; In: A = -3 for the previous, -2 for the same, -1 for the next. Out: A = the entry.
Step:
        ADD A,2
        ADD A,B
        ADD A,(HL)
Wrap:
        SUB B
        JR NC,Wrap
        ADD A,B
        RET

; Sets B bytes from HL to C.
Fill:
        LD (HL),C
        INC HL
        DJNZ Fill
        RET

Keys:
        DB 59                   ; Esc
        DB 70,44,69             ; Left, Return, Right
DigitKeys:
        DB 3,6,2,1,7,0,4,15,9,10
  IF Effects
EffectKeys:
        DB 66,61,65             ; Down, Space, Up
LetterKeys:
        DB 38,48,49,33,17,39,32,36,25,47,41,42,63
        DB 52,26,30,22,23,34,16,31,55,18,50,54,20
  ENDIF
KeysEnd:
KeyCount: EQU KeysEnd-Keys

SystemVector:
        DS 3
Lag:
        DB 0
Tune:
        DB 0
  IF Effects
Effect:
        DB 0
  ENDIF
  IF Duo
Ticks:
        DB 0
  ENDIF
  IF Dac
DacTune:
        DB 0
  ENDIF
