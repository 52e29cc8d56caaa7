; What a game can do to the music. Each entry either writes its variables in one
; instruction, or keeps TvcFrame out while it works.
  IF PauseControl

; Holds the music, or lets it go on.
; In: A = 1 or 0. Changes F, DE, HL and IX at most.
TvcPause:
    IF KeepsSettings
        CALL TvcSetUpOnce
    ENDIF
        LD (TvcPaused),A
        RET
  ENDIF
  IF VolumeControl

; Sets the master volume, which ends any fade.
; In: A = 0 to 15. Changes AF, DE, HL and IX.
TvcSetVolume:
        CALL TvcBelowFull
        LD H,L
        LD (TvcMaster),HL
; ASSERT TvcFadeTarget=TvcMaster+1
TvcNotFading:
        XOR A
        LD (TvcFading),A
        RET

; Starts the master volume on its way.
; In: A = 0 to 15, C = frames a step. Changes AF, DE, HL and IX.
TvcFade:
        CALL TvcBelowFull
        LD H,C
        LD (TvcFadeTarget),HL
; ASSERT TvcFadePeriod=TvcFadeTarget+1
        LD A,(TvcRunning)
        CP TvcMarkLow
        JR NZ,TvcNotFading      ; no frame would end it
        LD A,(TvcMaster)
        SUB L
        LD (TvcFading),A
        RET
  ENDIF
  IF EffectVolumeControl

; Sets the effects' volume.
; In: A = 0 to 15. Changes AF, DE, HL and IX.
TvcSetEffectVolume:
        CALL TvcBelowFull
        LD A,L
        LD (TvcEffectMaster),A
        RET
  ENDIF
  IF Scales

; In: A = a volume. Out: L = 15 - A, and 0 at least. Changes AF, DE, H and IX.
TvcBelowFull:
    IF KeepsSettings
        CALL TvcSetUpOnce
    ENDIF
        CPL
        ADD A,16
        LD L,A
        RET C
        LD L,0
        RET

    IF VolumeControl
; Scales a track's volume by the master volume, as below.
TvcScaleVolume:
        LD A,(TvcMaster)
    ENDIF
; Scales a volume. It rounds up, so no note drops out early.
; In: B = volume, A = 15 - the master volume. Out: B. Changes AF.
TvcScaleBy:
        OR A
        RET Z
    IF Dac
        CPL                     ; TvcPlayDac scales five volumes, and has no time for a loop
        ADD A,A
        ADD A,A
        ADD A,A
        ADD A,A
        ADD A,A
        JR NC,TvcScaledBy8
        ADD A,B
TvcScaledBy8:
        ADD A,A
        JR NC,TvcScaledBy4
        ADD A,B
TvcScaledBy4:
        ADD A,A
        JR NC,TvcScaledBy2
        ADD A,B
TvcScaledBy2:
        ADD A,A
        JR NC,TvcScaledBy1
        ADD A,B
TvcScaledBy1:
        ADD A,15
    ELSE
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
    ENDIF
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
; replaces the first. A tune that loops is refused, since it would never give way.
; In: A = tune. Out: carry if it is refused. Changes AF, BC, DE, HL and IX.
TvcJingle:
        CP TvcTuneCount
        JR NC,TvcJingleEnds
        LD E,A
        LD D,0
        LD HL,TvcTuneLoops
        ADD HL,DE
        LD D,(HL)
        RR D
        RET C
TvcJingleEnds:
    IF DataApart
        CALL TvcCheckData
        RET C
    ENDIF
        CALL TvcSetUpOnce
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
        LD B,TvcClearedEnd-TvcLeadPlaces
        CALL TvcReplaceTune
        OR A
        RET
  ENDIF
  IF EffectsControl

; Gives the effect another transposition, from its next frame on.
; In: C = semitones from the written pitch. Changes AF and HL.
TvcBendEffect:
    IF Effects
        LD HL,TvcSound-2        ; the transposition that it started with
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
