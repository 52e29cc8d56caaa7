; USR(6659). A fresh copy sets itself up. A program loaded later lies above this one,
; but if it begins with the same USR it arrives here too: make way for it, and run it.
OnRun:
        LD HL,(BasicText)
        LD DE,Program
        OR A
        SBC HL,DE
        JR NZ,MakeWay
        CALL RemoveHigh
  IF Game
        LD HL,TvcRamEnd         ; the game's lines follow the variables
        LD (BasicText),HL
  ELSE
        LD DE,Greeting
        LD BC,GreetingEnd-Greeting
        RST $30                 ; system call: print BC characters from DE
        DB $22
  ENDIF
        JP Begin

; In: HL = how far above Program the new one lies. Moves it down and enters it,
; unless it starts with another line than ours.
MakeWay:
        PUSH HL
        LD DE,Launch
        ADD HL,DE
        LD B,LaunchEnd-Launch
Compare:
        LD A,(DE)
        CP (HL)
        JR NZ,Stranger
        INC DE
        INC HL
        DJNZ Compare
        EXX                     ; BASIC reads on from HL', so that moves down too
        EX DE,HL
        EX (SP),HL
        EX DE,HL
        SBC HL,DE               ; no carry, after an equal CP
        POP DE
        EXX
        CALL OnLeave
        LD HL,Mover
        LD DE,BasicBuffer
        LD BC,MoverEnd-Mover
        LDIR
        LD DE,(BasicText)
        LD HL,(HighestRam)
        SBC HL,DE               ; no carry, after OnLeave
        LD B,H
        LD C,L
        LD HL,Program
        LD (BasicText),HL
        LD (BasicLine),HL
        EX DE,HL
        JP BasicBuffer
Stranger:
        POP HL
        JP Done

; Runs in BasicBuffer, as it copies over this player.
Mover:
        LDIR
        JP Entry
MoverEnd:
  IF Game
  ELSE

Greeting:
        DB "Music: PRINT USR(6662,0)",13,10
GreetingEnd:
  ENDIF
