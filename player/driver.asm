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

TvcOnStart:
        LD HL,TvcRunning        ; cleared first and set last, to keep TvcFrame out
        LD B,TvcRamSize-1
        CALL TvcClear
        CP TvcTuneCount
        JR C,TvcKnownTune
        LD A,TvcTuneCount       ; the silent tune
TvcKnownTune:
        ADD A,A
        ADD A,A
        ADD A,A
        LD C,A
        LD HL,TvcTunes
        ADD HL,BC
        LD C,8
        LD DE,TvcLead-TvcPlaceSize
        LDI
        LDI
        LD DE,TvcBass-TvcPlaceSize
        LDI
        LDI
        LD DE,TvcSpeed
        LDIR
        DEC BC
        LD (TvcRunning),BC      ; 255 there and in TvcHeard, in one instruction
        RET

TvcOnEnable:
        LD (TvcHeard),A
  IF Effects
        RET

TvcOnEffect:
        CP TvcEffectCount
        RET NC
        LD E,A
        LD D,0
        LD HL,TvcEffects+2
        ADD HL,DE
        ADD HL,DE
        ADD HL,DE
        LD A,(HL)
        EX DE,HL
        LD HL,TvcSound+TvcStatus
        CP (HL)
        RET C                   ; a more important effect is playing
        LD B,TvcChannelSize
        CALL TvcClear           ; the status goes first, to keep TvcFrame out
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

; Zeroes B bytes from HL downwards.
TvcClear:
        LD (HL),0
        DEC HL
        DJNZ TvcClear
        RET

TvcOnFrame:
        LD HL,TvcRunning
        LD A,(HL)
        OR A
        RET Z
        DEC HL
        DEC (HL)                ; TvcFramesLeft
        CALL M,TvcNextRow
        LD HL,TvcBass+TvcTickAt
        CALL TvcTick
        LD B,C
        LD HL,TvcLead+TvcTickAt
        CALL TvcTick

; The mixer. B = the bass's volume, C = the lead's.
        LD HL,TvcSlot
        LD A,(HL)
        INC HL
        XOR (HL)
        ADD A,A
        LD A,(HL)
        JR NZ,TvcSameSlot
        CPL
        AND $80
TvcSameSlot:
        INC A
        LD (HL),A
        RLA
        SBC A,A                 ; 255 on the bass's turn
  IF Commands
        DEC HL
        BIT 7,(HL)
        LD HL,TvcBass+TvcVoiceAt
        JR Z,TvcSmart
        OR A
        JR NZ,TvcBassChosen
        JR TvcLeadChosen
TvcSmart:
  ELSE
        LD HL,TvcBass+TvcVoiceAt
  ENDIF
        AND B
        JR NZ,TvcBassChosen
        OR C
        JR Z,TvcBassChosen
TvcLeadChosen:
        LD HL,TvcLead+TvcVoiceAt
        LD B,C
  IF Effects
        LD C,0
        JR TvcChosen
TvcBassChosen:
        LD C,B                  ; the volume that an effect may give way to
TvcChosen:
  ELSE
TvcBassChosen:
  ENDIF
  IF Voices
        CALL TvcVoice
  ELSE
        LD D,(HL)
  ENDIF
        LD A,(TvcHeard)
        RRA
        SBC A,A
        AND B

; An effect goes on top of the finished mix, so the music is the same after it.
  IF Effects
        LD B,A
        LD A,(TvcSound+TvcStatus)
        OR A
        JR Z,TvcMusicHeard
        PUSH DE
        PUSH BC
        LD IX,TvcSound
        CALL TvcRow
        CCF
        SBC A,A
        AND (IX+TvcTurn-TvcSound)
        LD B,A                  ; bit 7: the bass's turn, and no attack to override it
        LD HL,TvcSound+TvcTickAt
        CALL TvcTick
        POP HL
        POP DE
        LD A,(TvcHeard)
        AND (IX+TvcStatus)
        AND 2
        LD A,H
        JR Z,TvcOutput
        LD A,C
        DEC A                   ; bit 7: the effect is silent
        OR B
        RLA
        SBC A,A
        AND H
        AND L
        JR NZ,TvcOutput         ; either way, a bass that has the voice keeps it
    IF Voices
        LD HL,TvcSound+TvcVoiceAt
        CALL TvcVoice
    ELSE
        LD D,(IX+TvcNote)
    ENDIF
        LD B,C
TvcMusicHeard:
        LD A,B
  ENDIF

; A = volume, D = note, E = fraction.
TvcOutput:
        ADD A,A
        ADD A,A
        JR Z,TvcSilence
        LD C,A
  IF Fractions
        LD A,E
  ENDIF
        LD E,D
        LD D,0
        LD HL,TvcDividers
        ADD HL,DE
        ADD HL,DE
        LD E,(HL)
        INC HL
        LD D,(HL)
  IF Fractions
        OR A
        JR Z,TvcWritePorts
        LD HL,128
TvcFlatten:
        ADD HL,DE               ; a 16th of a semitone is near 1/256 of the divider
        SUB 16
        JR NZ,TvcFlatten
        LD L,H
        LD H,A
        ADD HL,DE
        EX DE,HL
  ENDIF
; DE = an entry of TvcDividers, C = volume * 4.
TvcWritePorts:
        LD A,E
  IF Fractions
        CPL
  ENDIF
        OUT ($04),A
        LD A,(TvcPort5Copy)
        AND $C0
  IF Fractions
        OR $1F
  ENDIF
        XOR D
        OUT ($05),A
        LD A,(TvcPort6Copy)
        AND $C3
        OR C
        OUT ($06),A
        RET

TvcOnStop:
        XOR A
        LD (TvcRunning),A
TvcSilence:
        LD C,A
        LD DE,TvcSilentDivider
        JR TvcWritePorts

; Plays a row of both tracks and times it. An attack starts a slot for its track;
; the lead goes last, so it wins. In: no carry.
TvcNextRow:
  IF Commands
        LD HL,(TvcSlot)
        PUSH HL
  ENDIF
        LD IX,TvcBass
        CALL TvcRow
        JR NC,TvcLeadRow
        RRA                     ; $80, and no carry
        LD (TvcTurn),A
TvcLeadRow:
        LD IX,TvcLead
        CALL TvcRow
        JR NC,TvcTimeRow
        LD (TvcTurn),A
TvcTimeRow:
  IF Commands
        POP HL
        BIT 7,L
        JR Z,TvcKeepTurn
        LD (TvcSlot),HL         ; strict mixing takes no notice of attacks
TvcKeepTurn:
  ENDIF
        LD A,(TvcSpeed+2)
  IF Tempo
        LD HL,(TvcSpeed)
        LD DE,(TvcLateness)
        ADD HL,DE
        LD (TvcLateness),HL
        ADC A,0
  ENDIF
        LD (TvcFramesLeft),A
        RET
