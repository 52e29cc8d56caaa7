; 6. The controls. These too are called from the main program, with interrupts on.
; The exporter chooses a tune that ends and an effect that loops, if the song has them.

JingleTune: EQU 0
EngineEffect: EQU 0

; Obeys the controls' keys. Like each routine here, it changes AF, BC, DE, HL and IX.
ControlKeys:
  IF PauseControl
        LD A,3
        CALL NewKeys
        BIT 6,A                 ; P
        CALL NZ,PauseOrResume
  ENDIF
  IF JingleControl
        LD A,5
        CALL NewKeys
        BIT 7,A                 ; J
        LD A,JingleTune
        CALL NZ,TvcJingle
  ENDIF
        LD A,6
        CALL NewKeys
  IF VolumeControl
        PUSH AF
        BIT 7,A                 ; V
        CALL NZ,FadeOutOrIn
        POP AF
  ENDIF
  IF ChangeControl
        BIT 4,A                 ; N
        CALL NZ,NextTune
  ENDIF
        LD A,2
        CALL NewKeys
  IF TempoControl
        PUSH AF
        BIT 0,A                 ; T
        CALL NZ,HurryOrNot
        POP AF
  ENDIF
  IF EffectsControl
        BIT 1,A                 ; E
        CALL NZ,EngineOnOrOff

; While the engine runs, its pitch follows the ball. A bounce may cut it off,
; so it starts again when no effect is playing.
        LD A,(EngineIsOn)
        OR A
        RET Z
        LD A,(BallColumn)
        RRA
        LD C,A                  ; semitones up
        LD A,(TvcEffectPlaying)
        OR A
        JP NZ,TvcBendEffect
        LD A,EngineEffect
        JP TvcEffect

; An effect that loops plays until it is stopped.
EngineOnOrOff:
        LD HL,EngineIsOn
        LD A,1
        CALL Flip
        RET NZ
        JP TvcStopEffect
  ELSE
        RET
  ENDIF
  IF PauseControl

; The music holds its place, and effects still play.
PauseOrResume:
        LD HL,Paused
        LD A,1
        CALL Flip
        JP TvcPause
  ENDIF
  IF VolumeControl

; Between full volume and silence, in about a second.
FadeOutOrIn:
        LD HL,Volume
        LD A,15
        CALL Flip
        LD C,3                  ; frames a step
        JP TvcFade
  ENDIF
  IF TempoControl

; Between the written tempo, 16, and half as fast again, 24.
HurryOrNot:
        LD HL,Tempo
        LD A,8
        CALL Flip
        JP TvcSetTempo
  ENDIF
  IF ChangeControl

; Unlike TvcStart, this keeps the M and S switches, and lets an effect finish.
NextTune:
        LD HL,Tune
        INC (HL)
        LD A,(HL)
        CP TvcTuneCount
        JP C,TvcChangeTune
        XOR A
        LD (HL),A
        JP TvcChangeTune
  ENDIF

; In: HL = a byte, A = the bits of it to flip. Out: A = its new value, and Z if that is 0.
Flip:
        XOR (HL)
        LD (HL),A
        RET

Paused:
        DB 0
Volume:
        DB 15
Tempo:
        DB 16
EngineIsOn:
        DB 0
Tune:
        DB FirstTune
