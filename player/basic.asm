; The resident player for BASIC. It stays at the bottom of BASIC's memory, moves
; BASIC's programs above itself and plays from the system's interrupt.
;
;   USR(6662,T)          play tune T
;   USR(6665,E+256*S)    fire effect E, raised by S semitones
;   USR(6668)            stop, and leave the sound ports to BASIC
;   USR(6671,M+2*F)      hear music if M is 1, and effects if F is 1
;   USR(6674)            the cue byte
;   USR(6677)            1 once the tune has ended, else 0
;   USR(6680,T)          play tune T in two voices until it ends or a key is pressed
;   USR(6683)            leave; the next NEW or LOAD takes the memory back
;
; A call gives -1 if the song has no such tune or effect. The exporter sets
; FirstTune and adds the music.

FirstTune: EQU 255              ; none

; The system's interrupt code at 0038h pushes AF, pages all RAM in and jumps here.
JumpTarget: EQU $003E
BasicLine: EQU $170C            ; the line that is running
BasicBottom: EQU $1720          ; where NEW and LOAD start a program
BasicText: EQU $1722            ; where the present one starts
BasicBuffer: EQU $1831          ; for typed lines, so free while a program runs
HighestRam: EQU $0B19

        ORG $19EF
Program:                        ; 10 PRINT USR(6659):NEW
        DB 17,10,0
Launch:
        DB $DD," USR",$96,"6659",$95
LaunchEnd:
        DB $FD,$E6,$FF,0
        DS 2

Entry:
        JP OnRun
        JP OnPlay
        JP OnEffect
        JP OnStop
        JP OnEnable
        JP OnCue
        JP OnEnded
        JP OnPlayDac
OnLeave:
        CALL OnStop
        LD HL,Program
        LD (BasicBottom),HL
        LD HL,(JumpTarget)
        LD DE,Interrupt
        OR A
        SBC HL,DE
        JR NZ,Done
        LD HL,(SystemHandler)
        LD (JumpTarget),HL
        JR Done

OnPlay:
        LD A,TvcTuneCount
        CALL Check
        CALL Start
        JR Done

OnEffect:
        LD C,H
        LD H,0
        LD A,TvcEffectCount
        CALL Check
        PUSH AF
        PUSH BC
        LD A,(Running)
        DEC A                   ; 255, for effects only
        CALL NZ,Start
        POP BC
        POP AF
        LD HL,TvcEffect
        JR CallAndFinish

OnStop:
        XOR A
        LD (Running),A
        LD HL,TvcStop
        JR CallAndFinish

OnEnable:
        LD A,L
        AND 3
        LD (Heard),A
        LD HL,TvcEnable
CallAndFinish:
        CALL CallDriver
Done:
        XOR A
Answer:
        LD L,A
        LD H,0
        RET

OnCue:
        LD A,(TvcCue)
        JR Answer

OnEnded:
        LD A,(TvcEnded)
        OR A
        JR Z,Answer
        LD A,1
        JR Answer

  IF Dac
OnPlayDac:
        LD A,TvcTuneCount
        CALL Check
        LD HL,TvcPlayDac
        HALT                    ; for a whole first frame
        DI
        CALL CallDriver
        CALL OnStop
        EI
        RET
  ENDIF

; Gives A = HL if HL is below A. If not, goes straight back to BASIC with -1.
Check:
        INC H
        DEC H
        JR NZ,OutOfRange
        LD H,A
        LD A,L
        CP H
        RET C
OutOfRange:
        POP HL
  IF Dac
  ELSE
OnPlayDac:
  ENDIF
        LD HL,-1
        RET

; Starts tune A. It hooks the interrupt each time, as a reset undoes that.
Start:
        DI
        LD HL,TvcStart
        CALL CallDriver
        LD A,(Heard)
        LD HL,TvcEnable
        CALL CallDriver
        LD A,1
        LD (Running),A
        LD HL,TvcRamEnd
        LD (BasicBottom),HL
        LD HL,(JumpTarget)
        LD DE,Interrupt
        OR A
        SBC HL,DE
        JR Z,Hooked
        ADD HL,DE
        LD (SystemHandler),HL
        LD (JumpTarget),DE
Hooked:
        EI
        RET

; Calls HL, keeping IX for BASIC.
CallDriver:
        PUSH IX
        CALL JumpToHl
        POP IX
        RET
JumpToHl:
        JP (HL)

Interrupt:
        PUSH HL
        IN A,($59)
        AND $10
        JR NZ,Chain             ; it came from an expansion card
        PUSH BC
        PUSH DE
        LD HL,TvcFrame
        CALL CallDriver
        POP DE
        POP BC
Chain:
        LD HL,(SystemHandler)
        EX (SP),HL
        RET

; A fresh copy sets itself up. A program loaded later lies above this one, but if it
; begins with the same USR it arrives here too: make way for it, and run it.
OnRun:
        LD HL,(BasicText)
        LD DE,Program
        OR A
        SBC HL,DE
        JR NZ,MakeWay
        LD DE,Greeting
        LD BC,GreetingEnd-Greeting
        RST $30                 ; system call: print BC characters from DE
        DB $22
        LD A,FirstTune
        PUSH AF
        CALL Start
        POP AF
        INC A
        CALL Z,OnStop
        JP Done

MakeWay:
        LD DE,Launch
        ADD HL,DE
        LD B,LaunchEnd-Launch
Compare:
        LD A,(DE)
        CP (HL)
        JP NZ,Done
        INC DE
        INC HL
        DJNZ Compare
        CALL OnLeave
        LD HL,Mover
        LD DE,BasicBuffer
        LD BC,MoverEnd-Mover
        LDIR
        EXX                     ; BASIC reads on from HL', so that moves down too
        PUSH DE
        LD DE,(BasicText)
        OR A
        SBC HL,DE
        LD DE,Program
        ADD HL,DE
        POP DE
        EXX
        LD DE,(BasicText)
        LD HL,(HighestRam)
        OR A
        SBC HL,DE
        LD B,H
        LD C,L
        LD HL,Program
        LD (BasicText),HL
        LD (BasicLine),HL
        EX DE,HL
        JP BasicBuffer
Mover:
        LDIR
        JP Entry
MoverEnd:

Greeting:
        DB "Music: PRINT USR(6662,0)",13,10
GreetingEnd:

SystemHandler:
        DW 0
Running:
        DB 0
Heard:
        DB 3
