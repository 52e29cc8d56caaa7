; What a game can do to the music. Each entry either writes its variables in one
; instruction, or keeps TvcFrame out while it works.
  IF PauseControl

; Holds the music, or lets it go on.
; In: A = 1 or 0. Changes nothing.
TvcPause:
        LD (TvcPaused),A
        RET
  ENDIF
  IF VolumeControl

; Sets the master volume, which ends any fade.
; In: A = 0 to 15. Changes AF and HL.
TvcSetVolume:
        CALL TvcBelowFull
        LD H,L
        LD (TvcMaster),HL
; ASSERT TvcFadeTarget=TvcMaster+1
        RET

; Starts the master volume on its way.
; In: A = 0 to 15, C = frames a step. Changes AF and HL.
TvcFade:
        CALL TvcBelowFull
        LD H,C
        LD (TvcFadeTarget),HL
; ASSERT TvcFadePeriod=TvcFadeTarget+1
        RET

; In: A = a volume. Out: L = 15 - A, and 0 at least. Changes AF.
TvcBelowFull:
        CPL
        ADD A,16
        LD L,A
        RET C
        LD L,0
        RET

; Scales a track's volume by the master volume. It rounds up, so no note drops out early.
; In: B = volume. Out: B. Changes AF. Keeps the rest.
TvcScaleVolume:
        LD A,(TvcMaster)
        OR A
        RET Z
        PUSH BC
        XOR 15
        LD C,A
        LD A,15
        SUB B
TvcAddVolume:
        ADD A,B
        DEC C
        JP P,TvcAddVolume
        POP BC
        RRA
        RRA
        RRA
        RRA
        AND 15
        LD B,A
        RET
  ENDIF
  IF TempoControl

; Sets the tempo. It takes no notice of 0.
; In: A = sixteenths of the written tempo. Changes AF.
TvcSetTempo:
        OR A
        RET Z
        SUB 16
        LD (TvcTempo),A
        RET
  ENDIF
  IF JingleControl

; Puts the tune aside and plays another; TvcClock brings it back. A second jingle
; replaces the first.
; In: A = tune. Changes AF, BC, DE, HL and IX.
TvcJingle:
        LD HL,TvcRunning
        LD (HL),0
    IF StopsEffects
        LD HL,TvcStopped
        LD (HL),0
    ENDIF
        LD HL,TvcJinglePlaying
        INC (HL)
        LD (HL),255
        JR Z,TvcPutAside
        INC HL
; ASSERT TvcLeadPlaces=TvcJinglePlaying+1
        LD DE,TvcInterrupted
        LD BC,TvcRunning-TvcLeadPlaces
        LDIR
TvcPutAside:
        LD B,TvcHeard-TvcLeadPlaces
    IF ChangeControl
        JR TvcReplaceTune
    ENDIF
  ENDIF
  IF ChangeControl

; Starts a tune, and keeps all that does not belong to the old one. It ends a jingle.
; In: A = tune. Changes AF, BC, DE, HL and IX.
TvcChangeTune:
    IF JingleControl
        LD B,TvcHeard-TvcJinglePlaying
    ELSE
        LD B,TvcHeard-TvcLeadPlaces
    ENDIF
  ENDIF
  IF Restarts
TvcReplaceTune:
        CALL TvcLoadTune
        LD HL,TvcRunning
        DEC (HL)
        RET
  ENDIF
  IF EffectsControl

; Gives the effect another transposition, from its next frame on.
; In: C = semitones from the written pitch. Changes AF and HL.
TvcBendEffect:
    IF Effects
        LD HL,TvcSound-1        ; the transposition that it started with
        LD A,C
        SUB (HL)
        LD (TvcSound+TvcBend),A
        RET
    ENDIF

; Ends the effect. Changes AF.
TvcStopEffect:
        XOR A
        LD (TvcEffectPlaying),A
        RET
  ENDIF
