; A very small game, to show where the driver's calls go. A ball bounces between
; two walls, and sounds higher each time. It may be used in any program without notice.
;
; To try it with a song:      tvctracker export SONG -o game.cas --player game
; To get a source to change:  tvctracker export SONG -o game.asm --player game
; The second is this file followed by the song's exported .asm, without ORG.
; With --controls the game also pauses, fades, plays a jingle and runs an engine.

FirstTune: EQU 0
BounceEffect: EQU 0             ; or a label of the song's, such as TvcEffect_Bounce
BallRow: EQU 14
LeftWall: EQU 2
RightWall: EQU 31

Paging: EQU $0003               ; the system's copy of port 02h
SystemPage: EQU $70             ; RAM, and the ROM from C000h
AllRam: EQU $B0                 ; so the music may lie anywhere, above C000h too

        ORG $19EF
        DB 15,10,0,$DD," USR",$96,"6659",$95,$FF,0,0,0,0,0  ; 10 PRINT USR(6659)

        PUSH IX                 ; the driver changes IX, and BASIC needs it back
        LD C,1
        RST $30                 ; system call: 32 columns, cleared
        DB $04
        LD BC,2*256+2
        RST $30                 ; system call: go to column B, row C
        DB $03
        LD DE,Help
        LD BC,HelpEnd-Help
        RST $30                 ; system call: print BC characters from DE
        DB $02

  IF GameInStage
; 1. Start the tune. The driver takes the interrupt, and calls Tick once a frame.
        LD A,AllRam
        CALL SetPage
        LD HL,DuoWork
        LD (TvcDuoWork),HL
        LD A,FirstTune
        LD HL,Tick
        CALL TvcPlayDuo
        LD A,3                  ; it has switched music and effects on
        LD (Heard),A

GameLoop:
        CALL WaitForTick        ; the ball moves on every second frame
        CALL WaitForTick
  ELSE
; 1. Set the driver up, then take the frame interrupt.
        DI
        LD A,AllRam
        CALL SetPage
        LD A,FirstTune
        CALL TvcStart
        LD A,3                  ; TvcStart has switched music and effects on
        LD (Heard),A
        LD HL,$0038
        LD B,(HL)
        LD (HL),$C3             ; JP Interrupt
        PUSH BC
        LD HL,($0039)
        PUSH HL
        LD HL,Interrupt
        LD ($0039),HL
        OUT ($07),A             ; forget a pending interrupt
        EI

GameLoop:
        HALT                    ; the ball moves on every second frame
        HALT
  ENDIF
        CALL MoveBall
        CALL EffectKeys
  IF Controls
        CALL ControlKeys
  ENDIF
        LD A,4
        CALL NewKeys
        LD B,2
        BIT 2,A                 ; S
        CALL NZ,Toggle
        LD A,7
        CALL NewKeys
        PUSH AF
        LD B,1
        BIT 7,A                 ; M
        CALL NZ,Toggle
        POP AF
        BIT 3,A                 ; Esc
        JR Z,GameLoop

; 2. Silence the driver and give the interrupt back.
        DI
        CALL TvcStop
  IF GameInStage
  ELSE
        POP HL
        LD ($0039),HL
        POP AF
        LD ($0038),A
  ENDIF
        LD A,SystemPage
        CALL SetPage
        EI
        RST $30                 ; system call: clear the screen
        DB $05
        POP IX
        LD HL,0
        RET

; In: A = a value for port 02h. System calls and interrupts go back to it.
SetPage:
        LD (Paging),A
        OUT ($02),A
        RET

  IF GameInStage
; 3. The game's frame routine. It runs with interrupts on, and may change AF, BC, DE,
; HL, IX and IY.
Tick:
        LD HL,Ticks
        INC (HL)
        RET

; The tone interrupt comes many times a frame, so a HALT alone is not enough.
WaitForTick:
        LD HL,Ticks
        LD A,(HL)
NoTickYet:
        HALT
        CP (HL)
        JR Z,NoTickYet
        RET

; The driver reads the song's data here. The driver itself must never be paged out.
DuoWork:
        LD A,AllRam             ; the screen or the ROM may be paged in over the data
        OUT ($02),A
        CALL TvcDuoPrepare
        LD A,(Paging)
        OUT ($02),A
        RET

Ticks:
        DB 0
  ELSE
; 3. Call TvcFrame once a frame, saving the registers that it changes.
Interrupt:
        PUSH AF
        PUSH BC
        PUSH DE
        PUSH HL
        PUSH IX
        OUT ($07),A             ; acknowledge
        LD A,AllRam             ; the screen or the ROM may be paged in over the music
        OUT ($02),A
        CALL TvcFrame
        LD A,(Paging)
        OUT ($02),A
        POP IX
        POP HL
        POP DE
        POP BC
        POP AF
        EI
        RET
  ENDIF

; 4. Fire effects from anywhere in the main program, with interrupts on.
; Moves the ball a column, and bounces it off a wall. Like the routines
; below, it may change what the driver does: AF, BC, DE, HL and IX.
MoveBall:
        LD C,32
        CALL DrawBall
        LD HL,BallStep
        LD A,(BallColumn)
        ADD A,(HL)
        LD (BallColumn),A
        CP LeftWall
        JR Z,Bounce
        CP RightWall
        JR NZ,ShowBall
Bounce:
        XOR A
        SUB (HL)
        LD (HL),A
        LD A,(BouncePitch)
        LD C,A                  ; semitones up
        ADD A,2
        AND 15
        LD (BouncePitch),A
        LD A,BounceEffect
        CALL TvcEffect
ShowBall:
        LD C,111                ; "o"
; In: C = the character to print at the ball's place.
DrawBall:
        PUSH BC
        LD A,(BallColumn)
        LD B,A
        LD C,BallRow
        RST $30
        DB $03
        POP BC
        RST $30                 ; system call: print character C
        DB $01
        RET

; Fires effect 0, 1 or 2 if key 1, 2 or 3 has just gone down.
EffectKeys:
        XOR A
        CALL NewKeys
        LD BC,0                 ; B = effect, C = no transposition
        BIT 6,A                 ; 1
        JR NZ,Fire
        INC B
        BIT 2,A                 ; 2
        JR NZ,Fire
        INC B
        BIT 1,A                 ; 3
        RET Z
Fire:
        LD A,B
        JP TvcEffect

; 5. Switch the music (B = 1) or the effects (B = 2) on or off.
Toggle:
        LD A,B
        LD HL,Heard
        XOR (HL)
        LD (HL),A
        JP TvcEnable

; In: A = a keyboard row. Out: A = a 1 for each of its keys that has just gone down.
; Changes BC and HL.
NewKeys:
        LD C,A
        LD B,0
        LD HL,KeysUp
        ADD HL,BC
        LD A,($0B11)            ; the system's copy of the port
        AND $F0
        OR C
        OUT ($03),A
        IN A,($58)              ; 0 = pressed
        LD B,(HL)
        LD (HL),A
        CPL
        AND B
        RET

Help:
        DB "1-3 fire effects",13,10
        DB " M   music on/off",13,10
        DB " S   sounds on/off",13,10
  IF PauseControl
        DB " P   pause",13,10
  ENDIF
  IF VolumeControl
        DB " V   fade out/in",13,10
  ENDIF
  IF JingleControl
        DB " J   jingle",13,10
  ENDIF
  IF TempoControl
        DB " T   hurry",13,10
  ENDIF
  IF EffectsControl
        DB " E   engine on/off",13,10
  ENDIF
  IF ChangeControl
        DB " N   next tune",13,10
  ENDIF
        DB " Esc back to BASIC"
HelpEnd:

BallColumn:
        DB LeftWall
BallStep:
        DB 1
BouncePitch:
        DB 0
Heard:
        DB 3
KeysUp:
        DS 8
