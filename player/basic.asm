; The resident player for BASIC. It plays from the system's interrupt, and keeps
; BASIC's programs out of its memory. It may be used in any program without notice.
;
  IF High
; This one lies at the top of RAM, so its calls are as far from Entry as these are from 6659:
;
  ENDIF
;   USR(6662,T)          play tune T
;   USR(6665,E+256*S)    fire effect E, raised by S semitones
;   USR(6668)            stop, and leave the sound ports to BASIC
;   USR(6671,M+2*F)      hear music if M is 1, and effects if F is 1
;   USR(6674)            the cue byte
;   USR(6677)            1 if the tune has ended or was stopped, else 0
;   USR(6680,T)          play tune T in two voices until it ends or a key is pressed
;   USR(6683)            leave; the next NEW or LOAD takes the memory back
;   USR(6686,P)          pause if P is 1, carry on if it is 0
;   USR(6689,V)          set the music's volume, 0 to 15
;   USR(6692,V+256*F)    fade to volume V, a step every F frames
;   USR(6695,T)          play tune T as a jingle
;   USR(6698,N)          set the tempo, in sixteenths
;   USR(6701)            stop the effect
;   USR(6704,S)          bend the effect to S semitones
;   USR(6707)            1 while an effect is playing, else 0
;   USR(6710,T)          change to tune T, and let the effect finish
;   USR(6713)            1 while a jingle is playing
;   USR(6716)            the beat of the bar, from 1
;   USR(6719)            1 until a fade is over
;   USR(6722,V)          set the effects' volume, 0 to 15
;
; Each call takes USR's second argument in HL and gives its value in HL: -1 if the
; export has no such tune, effect or control. It changes AF, BC and DE too.
; The exporter sets FirstTune and adds the music.

FirstTune: EQU 255              ; none

; The system's interrupt code at 0038h pushes AF, pages all RAM in and jumps here.
JumpTarget: EQU $003E
HighestRam: EQU $0B19           ; the last byte that BASIC may use
BasicLine: EQU $170C            ; the line that is running
BasicBottom: EQU $1720          ; where NEW and LOAD start a program
BasicText: EQU $1722            ; where the present one starts
BasicBuffer: EQU $1831          ; for typed lines, so free while a program runs
Program: EQU $19EF              ; BasicBottom's usual value
Port6Copy: EQU $0B13            ; with the volume of the last SOUND
SoundIsOn: EQU $0B14
SoundLeft: EQU $0BEF            ; its frames to go

  IF High
        ORG PlayerAddress
Entry:
Hook:
        JP Interrupt            ; at a fixed place, so that a later copy can find this one
  ELSE
        ORG Program
    IF Game
        DB 19,10,0              ; 10 PRINT USR(6659):CLS:RUN
    ELSE
        DB 17,10,0              ; 10 PRINT USR(6659):NEW
    ENDIF
Launch:
        DB $DD," USR",$96,"6659",$95
LaunchEnd:
    IF Game
        DB $FD,$F9,$FD,$D8,$FF,0
    ELSE
        DB $FD,$E6,$FF,0,0,0
    ENDIF

Entry:
        JP OnRun
  ENDIF
        JP OnPlay
        JP OnEffect
        JP OnStop
        JP OnEnable
        JP OnCue
        JP OnEnded
        JP OnPlayDac
        JP OnLeave
        JP OnPause
        JP OnSetVolume
        JP OnFade
        JP OnJingle
        JP OnSetTempo
        JP OnStopEffect
        JP OnBendEffect
        JP OnEffectPlaying
        JP OnChangeTune
        JP OnJinglePlaying
        JP OnBeat
        JP OnFading
        JP OnSetEffectVolume

; Stops, and gives BASIC its memory and the system its interrupt back.
OnLeave:
        CALL OnStop
        LD HL,Program
        LD (BasicBottom),HL
  IF High
        LD HL,(OldHighestRam)
        LD (HighestRam),HL
  ENDIF
        CALL IsHooked
        JR NZ,Done
        LD HL,(SystemHandler)
        LD (JumpTarget),HL
        JR Done

; Starts tune HL.
OnPlay:
        LD A,TvcTuneCount
        CALL Check
        CALL Start
        JR Done

; Fires effect L, raised by H semitones.
OnEffect:
        LD C,H
        LD H,0
        LD A,TvcEffectCount
        CALL Check
        LD HL,TvcEffect
; Calls HL with A and C, first starting the driver with no tune if it is stopped.
RunAndFinish:
        PUSH AF
        PUSH BC
        PUSH HL
        LD A,(Stopped)
        OR A                    ; 255 is also the tune for effects only
        CALL NZ,Start
        POP HL
        POP BC
        POP AF
        JR CallAndFinish

; Silences the driver, which then writes no port.
OnStop:
        LD HL,Stopped
        LD (HL),255
        LD HL,TvcStop
        JR CallAndFinish

; Switches music and effects by bits 0 and 1 of L.
OnEnable:
        LD A,L
        AND 3
        LD (Heard),A
        LD HL,TvcEnable
; Calls HL with A and C, and gives BASIC 0, with no carry.
CallAndFinish:
        CALL CallDriver
Done:
        XOR A
; Gives BASIC A.
Answer:
        LD L,A
        LD H,0
        RET

; Gives the cue byte.
OnCue:
        LD A,(TvcCue)
        JR Answer

; Gives 1 if no tune is playing, so that a loop which waits for its end never hangs.
OnEnded:
        LD A,(TvcEnded)
        OR A
; Gives BASIC 0 if Z is set, as it is with A = 0; else 1.
YesOrNo:
        JR Z,Answer
        LD HL,1
        RET

  IF Dac
; Plays tune HL in all its voices, and stops.
OnPlayDac:
        LD A,TvcTuneCount
        CALL Check
        LD HL,TvcPlayDac
        DI
        CALL CallDriver
        CALL OnStop
        EI
        RET

  ENDIF
; In: HL = an argument, A = its limit. Out: A = L, if HL is below the limit. Changes H.
; If it is not, this drops its caller and gives BASIC -1.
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
Missing:
        LD HL,-1
        RET

; Starts tune A, and hooks the interrupt each time, as a reset undoes that.
; Changes AF, BC, DE and HL, and enables interrupts.
Start:
        DI
        LD HL,TvcStart
        CALL CallDriver
        LD A,(Heard)
        LD HL,TvcEnable
        CALL CallDriver
        XOR A
        LD (Stopped),A
  IF High
  ELSE
        LD HL,TvcRamEnd
        LD (BasicBottom),HL
  ENDIF
        CALL IsHooked
        JR Z,Hooked
        LD (SystemHandler),HL
        LD (JumpTarget),DE
Hooked:
        EI
        RET

; In: no carry. Out: Z if the interrupt comes to us, HL = where it goes, DE = Hook.
IsHooked:
        LD HL,(JumpTarget)
        LD DE,Hook
        SBC HL,DE
        ADD HL,DE               ; which leaves Z alone
        RET

; Calls HL, keeping IX for BASIC. Changes AF, BC, DE and HL.
CallDriver:
        PUSH IX
        CALL JumpToHl
        POP IX
        RET
JumpToHl:
        JP (HL)

; Plays a frame and goes on to the system's handler. Changes only AF, which 0038h has pushed.
  IF High
Interrupt:
  ELSE
Hook:
  ENDIF
        PUSH HL
        IN A,($59)
        AND $10
        JR NZ,Chain             ; it came from an expansion card
        PUSH BC
        PUSH DE
        CALL IsSounding
        LD HL,TvcWritePorts
        LD B,(HL)
        PUSH BC
        JR Z,PlayFrame
        LD (HL),$C9             ; RET: the music keeps time and leaves the ports to SOUND
PlayFrame:
        LD HL,TvcFrame
        CALL CallDriver
        POP AF
        LD (TvcWritePorts),A
        POP DE
        POP BC
Chain:
        LD HL,(SystemHandler)
        EX (SP),HL
        RET

; Out: NZ while a SOUND has the voice. Call it once a frame. Changes A, B and HL.
IsSounding:
        LD A,(SoundLeft)
        LD HL,LastSoundLeft
        LD B,(HL)
        LD (HL),A
        OR A
        RET Z
        XOR B                   ; SOUND sets its length first, then the ports, then SoundIsOn
        LD HL,SoundIsOn
        OR (HL)
        RET Z                   ; the tape has cut it short
        LD A,(Port6Copy)
        AND $3C                 ; a SOUND with no volume is only a delay
        RET Z
        LD A,(Heard)
        AND 2
        RET

LastSoundLeft:
        DB 0
  IF High
OldHighestRam:
        DW 0
  ENDIF
SystemHandler:
        DW 0
Stopped:
        DB 255
Heard:
        DB 3

; Starts FirstTune if there is one, and gives BASIC 0.
Begin:
        LD A,FirstTune
        CALL Start
        LD A,FirstTune
        INC A
        CALL Z,OnStop
        JP Done
  IF High
    IF Game

; Copies the BASIC program over the loader: BC bytes from HL to DE. Then begins.
Unpack:
        LDIR
        JR Begin
RunGame:
        DB $FD,$F9,$FD,$D8,$FF  ; :CLS:RUN
    ENDIF
  ENDIF
