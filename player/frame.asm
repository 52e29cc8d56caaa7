; Plays a frame: rows, envelopes, the choice of voice, and the ports.
; Changes AF, BC, DE, HL and IX.
TvcOnFrame:
  IF Duo
        LD A,(TvcDuoCursor)
        CP TvcCursorOff
        RET Z                   ; TvcPlayDuo plays the frames, and needs the ports for its timer
  ENDIF
        LD HL,(TvcRunning)      ; both bytes, since before TvcStart they may hold anything
        LD A,L
        CP TvcMarkLow
        RET NZ
        ADD A,H
; ASSERT TvcMark=65536-255*TvcMarkLow
        RET NZ
  IF SharedClock
        CALL TvcClock
    IF PauseControl
        LD B,0
      IF Effects
        JP NZ,TvcMusicMixed
      ELSE
        JP NZ,TvcOutput
      ENDIF
    ENDIF
  ELSE
        LD HL,TvcCountdown
        DEC (HL)
        CALL M,TvcRowWork
  ENDIF
TvcRowsDone:
  FOR Voices
        LD HL,TvcTrack+TvcTickField ; unheard, so that TvcPlayDac can carry on from here
        CALL TvcTick
  NEXT
        LD HL,TvcBass+TvcTickField
  IF CalledTick
        CALL TvcTick
        LD B,C
        LD HL,TvcLead+TvcTickField
        CALL TvcTick
  ELSE
; These are run in line, since a call would add a quarter or more to their time.
        INCLUDE envelope.asm
        LD B,A
        INCLUDE bends.asm
    IF Vibrato
        CALL NZ,TvcStepFromHigh
    ENDIF
        LD HL,TvcLead+TvcTickField
        INCLUDE envelope.asm
        LD C,A
        INCLUDE bends.asm
    IF Vibrato
        CALL NZ,TvcStepFromHigh
    ENDIF
  ENDIF

; The mixer. B = the bass's volume, C = the lead's. A silent track gives up its turn.
TvcEnvelopesDone:
  IF Drums
        PUSH BC
        LD A,B
        OR C
        LD B,A
        CALL TvcTickDrums
        POP BC
        JR Z,TvcCountTurn
        LD HL,TvcDrums+TvcVoiceField ; the turn waits, so the note under it loses no frame
        LD C,A
        JR TvcTakeVoice
TvcCountTurn:
  ENDIF
        LD HL,TvcTurn
        DEC (HL)
        JP P,TvcBassTurn
        LD A,(TvcSlot)
        ADD A,(HL)
        JR C,TvcLeadTurn
        SUB (HL)
        DEC A
        LD (HL),A
TvcBassTurn:
  IF Strict
        LD A,(TvcStrict)
  ELSE
        XOR A
  ENDIF
        OR B
        JR Z,TvcLeadTurn
TvcBassChosen:
        LD HL,TvcBass+TvcVoiceField
        JP TvcChosen
TvcLeadTurn:
  IF Strict
        LD A,(TvcStrict)
  ELSE
        XOR A
  ENDIF
        OR C
        JR Z,TvcBassChosen
        LD HL,TvcLead+TvcVoiceField
  IF Drums
TvcTakeVoice:
  ENDIF
        LD B,C
  IF Effects
        LD C,255                ; only the bass can keep the voice from an effect
  ENDIF
TvcChosen:
        LD A,(TvcHeard)
        RRA
        SBC A,A
        AND B
        LD B,A
  IF VolumeControl
        CALL TvcScaleVolume
  ENDIF
  IF SharedVoice
        CALL TvcVoice
  ELSE
        INCLUDE voice.asm
  ENDIF
  IF Effects

; An effect goes on top of the finished mix, so the music is the same after it.
TvcMusicMixed:
        LD A,(TvcSound+TvcStatus)
        OR A
        JP Z,TvcOutput
        PUSH DE
        PUSH BC
        CALL TvcEffectRow
        SBC A,A
        LD HL,TvcTurn
        OR (HL)
        LD B,A                  ; bit 7: it attacks, or it is the lead's turn
        LD HL,TvcSound+TvcTickField
        CALL TvcTick
        XOR A
        SUB C
        AND B                   ; bit 7: and it sounds
        POP HL
        POP DE
        LD B,H
        OR L
        AND $80
        CP B
        JR C,TvcOutput          ; otherwise a bass that sounds keeps the voice
        LD A,(TvcHeard)
        LD HL,TvcSound+TvcStatus
        AND (HL)
        AND 2
        CALL NZ,TvcEffectVoice
  ENDIF
; Falls through.
