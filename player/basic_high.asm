; Copies the resident player and its music to the top of RAM, and lowers BASIC's limit
; below them. BASIC's programs then lie where they always do.
;
; The exporter adds the player's labels, and after this loader two blocks of bytes:
;   Lines to LinesEnd        what goes to Program: the BASIC game, if there is one
;   Resident to ResidentEnd  what goes to TvcStart: music, variables and player

        ORG Program
        DB 17,10,0,$DD," USR",$96,"6659",$95  ; 10 PRINT USR(6659):NEW
LaunchEnd:
        DB $FD,$E6,$FF,0,0,0

; USR(6659). Gives 0, and changes IY, which is BASIC's own stack pointer.
        LD HL,TopOfRam
        LD A,(HL)
        CPL
        LD (HL),A
        CP (HL)
        CPL
        LD (HL),A
        JR NZ,NoRam
        CALL RemoveHigh
        LD HL,ResidentEnd-1
        LD DE,TvcStart+ResidentEnd-Resident-1
        LD BC,ResidentEnd-Resident
        LDDR
        LD HL,(HighestRam)
        LD (OldHighestRam),HL
        EX DE,HL
        LD (HighestRam),HL
        LD (HL),0               ; the mark of an empty stack
        PUSH HL
        POP IY
  IF Game
        LD HL,FirstLine
        LD (BasicBottom),HL
        LD (BasicText),HL
        EXX                     ; BASIC reads on from HL', and this line is about to go
        PUSH DE
        LD DE,RunGame-LaunchEnd
        ADD HL,DE
        POP DE
        EXX
        LD HL,Lines
        LD DE,Program
        LD BC,LinesEnd-Lines
        JP Unpack
  ELSE
        LD DE,Greeting
        LD BC,GreetingEnd-Greeting
        RST $30                 ; system call: print BC characters from DE
        DB $22
        JP Begin
  ENDIF

; Says why nothing was installed, and gives BASIC -1.
NoRam:
        LD DE,Refusal
        LD BC,RefusalEnd-Refusal
        RST $30
        DB $22
        LD HL,-1
        RET

Refusal:
        DB "This needs 64K of RAM",13,10
RefusalEnd:
