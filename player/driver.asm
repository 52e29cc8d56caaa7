TvcStart:
        JP TvcOnStart
TvcFrame:
        JP TvcOnFrame
TvcStop:
        JP TvcOnStop
TvcEffect:
        JP TvcOnEffect
TvcEnable:
        JP TvcOnEnable
  IF Dac
TvcPlayDac:
        JP TvcOnPlayDac
  ENDIF
  IF Duo
TvcPlayDuo:
        JP TvcOnPlayDuo
  ENDIF

; Sets up every variable and starts a tune.
; In: A = tune. Changes AF, BC, DE, HL and IX.
TvcOnStart:
  IF KeepsSettings
        CALL TvcReset
  ELSE
        LD B,TvcClearedEnd-TvcRam
        CALL TvcLoadTune
        LD A,255
        LD (TvcHeard),A
  ENDIF
; Lets TvcFrame in. Changes F and HL.
TvcRun:
  IF DataApart
        CALL TvcCheckData
        RET C
  ENDIF
        LD HL,TvcMark
        LD (TvcRunning),HL
        RET
  IF KeepsSettings

; Gives the variables their first values, unless they have had them. An entry that
; relies on what is there may be the first that a game calls. Changes F, DE, HL and IX.
TvcSetUpOnce:
        LD HL,(TvcSetUp)
        LD DE,TvcMark
        OR A
        SBC HL,DE
        RET Z
        PUSH AF
        PUSH BC
        LD A,255
        CALL TvcReset
        POP BC
        POP AF
        RET

; Sets up every variable, and leaves the driver stopped.
; In: A = tune. Changes AF, BC, DE, HL and IX.
TvcReset:
        LD HL,TvcMark
        LD (TvcSetUp),HL
        LD B,TvcClearedEnd-TvcRam
        CALL TvcLoadTune
        LD A,255
        LD (TvcHeard),A
        RET

    IF Stages
; Starts a tune for an output stage. It ends the effect, and keeps the settings.
; In: A = tune. Changes AF, BC, DE, HL and IX.
TvcStartStage:
      IF Effects
        LD HL,TvcSound+TvcStatus
        LD (HL),0
      ENDIF
; Falls through.

    ENDIF
; Starts a tune, and keeps all that does not belong to the old one. It ends a jingle.
; In: A = tune. Changes AF, BC, DE, HL and IX.
    IF ChangeControl
TvcChangeTune:
    ENDIF
        CALL TvcSetUpOnce
    IF JingleControl
        LD B,TvcClearedEnd-TvcJinglePlaying
    ELSE
        LD B,TvcClearedEnd-TvcLeadPlaces
    ENDIF
TvcReplaceTune:
        CALL TvcLoadTune
        JR TvcRun
  ENDIF

; Stops the driver, clears variables, and unpacks the first row of a tune.
; In: A = tune, B = the bytes to clear, from TvcClearedEnd down. Changes AF, BC, DE, HL and IX.
TvcLoadTune:
        LD HL,TvcRunning
  IF Further
        LD C,B
        LD B,TvcRunning+1-TvcClearedEnd
        CALL TvcClear
        LD B,C
  ENDIF
        CALL TvcClear
  IF DataApart
        CALL TvcCheckData
        RET C
  ENDIF
  IF Split
        CP TvcTuneCount
        JR NC,TvcNoSuchTune
    IF JingleControl
        LD C,A                  ; a jingle plays while another tune is loaded, so it is here too
        LD B,0
        LD HL,TvcJingles
        ADD HL,BC
        ADD HL,BC
        LD C,(HL)
        INC HL
        LD H,(HL)
        LD L,C
        INC H
        DEC H
        JR NZ,TvcTuneFound
    ENDIF
        LD HL,TvcTunes          ; a tune's file starts with its number, plain and then marked
        CP (HL)
        JR NZ,TvcNoSuchTune
        INC HL
        XOR TvcTuneMark         ; so that blank memory passes for no tune
        CP (HL)
        INC HL
        JR Z,TvcTuneFound
TvcNoSuchTune:
        LD HL,TvcSilentTune
  ELSE
        LD HL,TvcSilentTune
        LD C,TvcTuneSize
    IF OneTune
        OR A
        JR NZ,TvcTuneFound
        LD HL,TvcTunes
    ELSE
        CP TvcTuneCount
        JR NC,TvcTuneFound
        LD HL,TvcTunes-TvcTuneSize
TvcSkipTune:
        ADD HL,BC
        DEC A
        JP P,TvcSkipTune
    ENDIF
  ENDIF
TvcTuneFound:
  FOR Tracks
        LD DE,TvcTrack-1-TvcPlaceSize
        LDI
        LDI
  NEXT
        LD DE,TvcTuneEntry
  IF Split
        LD BC,TvcTurn-TvcTuneEntry
  ENDIF
        LDIR
; ASSERT TvcTuneSize=2*TvcTrackCount+TvcTurn-TvcTuneEntry
        LD A,256-2              ; the next frame plays row 0
        LD (TvcCountdown),A
        JP TvcPrepareAll

; Stops the driver and silences the ports. Changes AF, BC, DE, HL and IX.
TvcOnStop:
  IF Duo
        CALL TvcDuoStop
  ENDIF
  IF KeepsSettings
        LD A,255                ; drops the tune and the effect, which a jingle would wake
        LD B,TvcClearedEnd-TvcRam
        CALL TvcLoadTune
        XOR A
  ELSE
        XOR A
        LD (TvcRunning),A
    IF BeatControl
        LD (TvcBeat),A
    ENDIF
    IF EffectsControl
        LD (TvcEffectPlaying),A
    ENDIF
    IF VolumeControl
        LD (TvcFading),A
    ENDIF
  ENDIF
        LD HL,TvcEnded
        LD (HL),1
  IF StopsEffects
        LD HL,TvcStopped
        LD (HL),1
  ENDIF
        JP TvcSilence

; Switches music and effects on or off.
; In: A bit 0 = music, bit 1 = effects. Changes F, DE, HL and IX at most.
TvcOnEnable:
  IF KeepsSettings
        CALL TvcSetUpOnce
  ENDIF
        LD (TvcHeard),A
  IF Effects
        RET

; Starts an effect, unless a more important one is playing.
; In: A = effect, C = semitones. Changes AF, BC, DE and HL.
TvcOnEffect:
        CP TvcEffectCount
        RET NC
    IF DataApart
        CALL TvcCheckData
        RET C
    ENDIF
    IF StopsEffects
        LD HL,TvcStopped
        BIT 0,(HL)
        RET NZ
    ENDIF
        LD E,A
        LD D,0
        LD HL,TvcEffects+2
        ADD HL,DE
        ADD HL,DE
        ADD HL,DE
    IF EffectsControl
        LD A,(TvcHeard)
        CPL
        AND 2                   ; unheard, it takes over with the lowest priority
        JR NZ,TvcPriorityKnown
    ENDIF
        LD A,(TvcSound+TvcStatus)
        SCF
        SBC A,(HL)
        RET NC
        LD A,(HL)
TvcPriorityKnown:
        EX DE,HL
        LD HL,TvcSound+TvcStatus
        LD B,TvcChannelSize+1
        CALL TvcClear           ; the status goes first, to keep TvcFrame out
; ASSERT TvcStatus=TvcChannelSize-1
        LD (HL),C
        DEC HL
        EX DE,HL
        LD C,3
        LDDR                    ; the priority lands in the count, which nothing reads
        LD (TvcSound+TvcStatus),A
  ELSE
TvcOnEffect:
  ENDIF
        RET

  IF DataApart
; Out: carry, with the driver stopped, unless this export's data is loaded. Changes F.
TvcCheckData:
        PUSH HL
        PUSH DE
        LD HL,(TvcData)
        LD DE,TvcDataMark
        OR A
        SBC HL,DE
        JR Z,TvcDataChecked
        LD HL,0
        LD (TvcRunning),HL
    IF KeepsSettings
        LD (TvcSetUp),HL
    ENDIF
        INC H
        LD (TvcCue),HL          ; so that no game waits for the end
; ASSERT TvcEnded=TvcCue+1
        SCF
TvcDataChecked:
        POP DE
        POP HL
        RET

  ENDIF
; Zeroes memory downwards.
; In: HL = the highest byte, B = bytes. Out: HL = the byte below, B = 0.
TvcClear:
        LD (HL),0
        DEC HL
        DJNZ TvcClear
        RET
