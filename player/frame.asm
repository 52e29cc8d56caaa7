  IF Effects
; Plays a frame of the effect's stream, whose rows are frames.
; Out: carry if it attacks. Changes AF, BC, DE, HL and IX.
TvcEffectRow:
        LD HL,TvcSound+TvcRowsLeft
        CALL TvcPrepare
        LD DE,TvcSound+TvcRowsLeft
        LD A,(DE)
        RLA
        JP C,TvcPlayEvent
        RET

; Finds the effect's pitch. If the effects' volume is 0, it leaves B and DE to the music.
; In: C = its volume. Out: D = note, E = fraction, B = volume. Changes AF, C and HL.
TvcEffectVoice:
    IF EffectVolumeControl
        LD A,(TvcEffectMaster)
        CP 15
        RET Z
        LD B,C
        CALL TvcScaleBy
    ELSE
        LD B,C
    ENDIF
        LD HL,TvcSound+TvcVoiceField
    IF EffectsControl
        CALL TvcVoice
        LD A,(TvcSound+TvcBend)
        LD C,A
        LD A,D
        SUB C
        CP TvcLowestNote+1
        CALL NC,TvcLimitNote
        LD D,A
      IF Fractions
        SUB TvcLowestNote
        RET NZ
        LD E,A
      ENDIF
        RET
    ELSE
        JP TvcVoice
    ENDIF

  ENDIF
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
; Both tracks' sequences are run in line, since a call would add a third to their time.
        LD HL,TvcBass+TvcTickField
        INCLUDE tick.asm
        LD B,A
        LD HL,TvcLead+TvcTickField
        INCLUDE tick.asm
        LD C,A

; The mixer. B = the bass's volume, C = the lead's. A silent track gives up its turn.
TvcEnvelopesDone:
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
  IF Effects
        LD C,255                ; an effect may have to give way
  ENDIF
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
        LD B,C
  IF Effects
        LD C,0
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
        CPL
        LD B,A                  ; bit 7: the bass's turn, and no attack to override it
        LD HL,TvcSound+TvcTickField
        CALL TvcTick
        LD A,C
        DEC A                   ; bit 7: the effect is silent
        OR B
        RLA
        SBC A,A
        POP HL
        POP DE
        LD B,H
        AND H
        AND L
        JP NZ,TvcOutput         ; either way, a bass that has the voice keeps it
        LD A,(TvcHeard)
        LD HL,TvcSound+TvcStatus
        AND (HL)
        AND 2
        CALL NZ,TvcEffectVoice
  ENDIF
  IF SharedVoice
        JP TvcOutput
  ELSE
; Falls through.
  ENDIF
