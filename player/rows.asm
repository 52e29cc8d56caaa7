; Time. Unpacking is the dearest work, so a row's events are unpacked on the last two
; frames of the row before, some tracks on each.
  IF SharedClock

; Moves the music on by a frame, up to but not including its envelopes.
    IF PauseControl
; Out: NZ if it is paused.
    ENDIF
; Changes AF, BC, DE, HL and IX.
TvcClock:
    IF VolumeControl
        LD HL,TvcFadeFrames
        LD DE,(TvcMaster)       ; E = the volume, D = its target
        LD A,E
        SUB D
        JR Z,TvcCountFade
        LD A,(HL)
        INC A
        DEC HL
        CP (HL)
; ASSERT TvcFadeFrames=TvcFadePeriod+1
        INC HL
        JR C,TvcCountFade
        LD A,D
        CP E
        SBC A,A
        OR 1                    ; 1 or -1, towards the target
        ADD A,E
        LD (TvcMaster),A
        XOR A
TvcCountFade:
        LD (HL),A
        INC HL
        LD A,(TvcMaster)
        SUB D
        LD (HL),A
; ASSERT TvcFading=TvcFadeFrames+1
    ENDIF
    IF PauseControl
        LD A,(TvcPaused)
        OR A
        RET NZ
    ENDIF
TvcMusicClock:
    IF Delays
        LD C,255
        CALL TvcRunDelays
    ENDIF
    IF TempoControl
        LD A,(TvcTempo)
        ADD A,16
        LD B,A
        LD A,(TvcTempoCredit)
        SUB B
        JR TvcCheckCredit
TvcCountFrame:
        PUSH AF
    ENDIF
        LD HL,TvcCountdown
        DEC (HL)
        CALL M,TvcRowWork
    IF TempoControl
        POP AF
        SUB 256-16              ; adds 16, and carries while it is still negative
TvcCheckCredit:
        JR C,TvcCountFrame
        LD (TvcTempoCredit),A
    ENDIF
    IF JingleControl
        LD HL,TvcJinglePlaying
        LD A,(TvcEnded)
        AND (HL)
TvcJingleEndAt:
        RET Z
      IF Dac
        CALL TvcEndJingle
        JR TvcMusicClock        ; this frame is already the interrupted tune's

; Brings the interrupted tune back. In: HL = TvcJinglePlaying. Changes F, BC, DE and HL.
TvcEndJingle:
      ENDIF
        INC (HL)
        LD DE,TvcInterrupted
        INC HL
        EX DE,HL
        LD BC,TvcRunning-TvcLeadPlaces
        LDIR
      IF Dac
        RET
      ELSE
        JR TvcMusicClock        ; this frame is already the interrupted tune's
      ENDIF
    ELSE
      IF PauseControl
        XOR A
      ENDIF
        RET
    ENDIF
  ENDIF
  IF Delays

; Counts down to the events that come later in a row, and plays those that are due.
; In: C = 255, or 0 to make them due at once. Changes AF, BC, DE, HL and IX.
TvcRunDelays:
        CALL TvcAnyDelay
        RET Z
    FOR OtherTracks
        PUSH BC
        LD HL,TvcTrack+TvcDelay
        CALL TvcCountDelay
        POP BC
    NEXT
        LD HL,TvcLead+TvcDelay
        CALL TvcCountDelay
        JR TvcPlayEvents

; In: HL = a channel's TvcDelay, C as above. Changes AF, BC, DE, HL and IX.
TvcCountDelay:
        LD A,(HL)
        OR A
        RET Z
        DEC A
        AND C
        LD (HL),A
        RET NZ
        LD DE,TvcRowsLeft-TvcDelay
        ADD HL,DE
        LD (HL),A
        JP TvcPrepare

; Out: A = not 0, and NZ, if a track has more events in this row. Changes HL.
TvcAnyDelay:
        LD A,(TvcLead+TvcDelay)
    FOR OtherTracks
        LD HL,TvcTrack+TvcDelay
        OR (HL)
    NEXT
        RET
  ENDIF

; Does what the countdown says: at -1 and -2 unpacks, the lead last of all, and at
; -3 plays and times a row.
; In: HL = TvcCountdown. Changes AF, BC, DE, HL and IX.
TvcRowWork:
        LD A,(HL)
        INC A
        JP Z,TvcPrepareEarly
        INC A
        JP Z,TvcPrepareLate
  IF Delays
        LD A,(TvcPostponed)
        OR A
        JR Z,TvcRowUnpacked
TvcCatchUp:
        LD C,0
        CALL TvcRunDelays
        CALL TvcAnyDelay
        JR NZ,TvcCatchUp
        CALL TvcPrepareAll
TvcRowUnpacked:
        CALL TvcPlayEvents
        JR TvcTimeRow

; Plays the events that are unpacked. Changes AF, BC, DE, HL and IX.
TvcPlayEvents:
  ENDIF
  IF Drums
        LD DE,TvcDrums
        LD A,(DE)
        RLA
        CALL C,TvcPlayEvent
        JR NC,TvcDrumsPlayed
        LD A,(TvcNextCutIn)
        LD (TvcCutIn),A
TvcDrumsPlayed:
  ENDIF
  FOR Voices
        LD DE,TvcTrack
        LD A,(DE)
        RLA
        CALL C,TvcPlayEvent
  NEXT
; An attack starts a turn for its track. The lead goes last, so it wins.
  IF Strict
        LD HL,(TvcStrict)
; ASSERT TvcTurn=TvcStrict+1
        PUSH HL
  ENDIF
        LD DE,TvcBass
        LD A,(DE)
        RLA
        CALL C,TvcPlayEvent
        JR NC,TvcLeadEvent
        LD A,(TvcSlot)
        LD (TvcTurn),A
TvcLeadEvent:
        LD DE,TvcLead
        LD A,(DE)
        RLA
        CALL C,TvcPlayEvent
        JR NC,TvcEventsPlayed
        XOR A
        LD (TvcTurn),A
TvcEventsPlayed:
  IF Strict
        POP HL
        DEC L
        JR NZ,TvcTurnSettled
        LD A,H
        LD (TvcTurn),A
TvcTurnSettled:
  ENDIF
  IF Delays
        RET

TvcTimeRow:
  ENDIF
        LD A,(TvcLead+TvcStatus)
        LD (TvcEnded),A
  IF BeatControl
        CP 1
        SBC A,A                 ; a tune that has ended has no beat
        LD HL,TvcComingBeat
        AND (HL)
        LD (TvcBeat),A
        INC HL
        DEC (HL)
; ASSERT TvcBeatCount=TvcComingBeat+1
        JR NZ,TvcBeatCounted
        LD BC,(TvcBeatRows)
; ASSERT TvcBarBeats=TvcBeatRows+1
        LD (HL),C
        DEC HL
        INC (HL)
        CP B
        JR NZ,TvcBeatCounted
        LD (HL),1
TvcBeatCounted:
  ENDIF
  IF Swing
        LD HL,TvcPairCount
        DEC (HL)
        JP P,TvcFirstHalf
        LD A,(TvcSwingRows)
        ADD A,(HL)
        JR NC,TvcNextPair
        LD A,(TvcSecondSpeed)
    IF Tempo
        LD HL,(TvcSecondFraction)
    ENDIF
        JR TvcSpeedKnown
TvcNextPair:
        SUB (HL)
        DEC A
        LD (HL),A
TvcFirstHalf:
  ENDIF
        LD A,(TvcSpeed)
  IF Tempo
        LD HL,(TvcSpeedFraction)
  ENDIF
  IF Swing
TvcSpeedKnown:
  ENDIF
  IF Tempo
        LD DE,(TvcLateness)
        ADD HL,DE
        LD (TvcLateness),HL
        ADC A,0
  ELSE
        OR A
  ENDIF
        LD (TvcCountdown),A
        RET P
        INC A                   ; a row of one or two frames has to unpack on its first
        JR Z,TvcPrepareEarly
; Falls through.

; Counts a row off every track, and unpacks their events for it.
; Changes AF, BC, DE, HL and IX.
TvcPrepareAll:
        CALL TvcPrepareEarly
TvcPrepareLate:
  IF Delays
        LD A,(TvcPostponed)
        OR A
        RET NZ
  ENDIF
  IF LateBass
        LD HL,TvcBass
        CALL TvcPrepare
  ENDIF
        LD HL,TvcLead
        JR TvcPrepare
TvcPrepareEarly:
  IF Delays
        CALL TvcAnyDelay
        LD (TvcPostponed),A
        RET NZ
  ENDIF
  FOR FurtherTracks
        LD HL,TvcTrack
        CALL TvcPrepare
  NEXT
  IF LateBass
        RET
  ELSE
        LD HL,TvcBass
; Falls through.
  ENDIF
