; Two voices at once, summed into the volume bits with the tone generator off.
;
; The loop makes a sample every 113 T-states. The sequencer's work is cut into pieces,
; with a sample after each that moves the phases on by four. R, which counts opcode
; fetches, times the pieces: 64 fetches take as long as four samples. So the voices
; neither stop nor lose time while the sequencer runs.
;
; It modifies its own code, and so must be in RAM. A label that ends in At is an
; instruction whose operand is modified.

TvcKeyRows: EQU 10
TvcHeadStart: EQU 36            ; fetches: what leaving and entering the loop takes
TvcLeastWork: EQU 6             ; fetches: a frame of TvcClock with no row to work on

; Plays until the tune ends or a key goes down.
; In: A = tune, or 255 to carry on. Changes AF, BC, DE, HL and IX.
TvcOnPlayDac:
  IF DataApart
        CALL TvcCheckData
        RET C
  ENDIF
  IF Duo
        PUSH AF
        CALL TvcDuoStop
        POP AF
  ENDIF
        LD B,A
        LD A,I
        JP PE,TvcInterruptsKnown
        LD A,I                  ; an interrupt just then makes an NMOS Z80 say "off"
TvcInterruptsKnown:
        DI
        PUSH AF
        CALL TvcSetUpOnce
        LD A,B
        INC B
        CALL NZ,TvcStartStage
        EXX
        PUSH BC
        PUSH DE
        PUSH HL
        LD A,(TvcPort5Copy)
        AND $C0
        OUT ($05),A
        LD A,(TvcPort6Copy)
        AND $43
        OR $80                  ; the printer's strobe stays idle
        LD (TvcDacBase),A
        XOR A
        LD (TvcKeysUp),A        ; a key that is down already does not count

; While the sequencer runs, HL' = the bass's phase and DE' = the lead's.
TvcDacFrame:
        OUT ($07),A
        ADD HL,DE               ; a sample that is held long should look ahead a little
        PUSH HL
        EXX
        ADD HL,DE
        POP DE
        EXX
        LD A,TvcHeadStart
        LD R,A
        CALL TvcClock
        LD A,R
        CP TvcHeadStart+TvcLeastWork
        CALL C,TvcLostTurn
        CALL TvcOddSample

  IF Effects
        LD A,(TvcSound+TvcStatus)
        OR A
        CALL NZ,TvcEffectRow
  ENDIF
        LD HL,TvcLead+TvcTickField
        CALL TvcDacVoice
  IF Effects
        LD A,(TvcSound+TvcStatus)
        OR A
        CALL NZ,TvcDacEffect
        LD A,C
  ENDIF
        LD (TvcLeadStep),HL
        ADD HL,HL
        ADD HL,HL
        LD (TvcLeadStride),HL
        INC A                   ; the lead gets 8 of the 15 levels, the bass 7
        AND $1E
        ADD A,A
        LD (TvcLeadLevel),A
        LD HL,TvcBass+TvcTickField
        CALL TvcDacVoice
        LD (TvcBassStep),HL
        ADD HL,HL
        ADD HL,HL
        LD (TvcBassStride),HL
        AND $1E
        ADD A,A
        LD (TvcBassLevel),A

        LD A,(TvcPort3Copy)
        AND $F0
        LD D,A
        LD BC,TvcKeyRows*256+255
TvcScanRow:
        LD A,D
        OUT ($03),A
        IN A,($58)
        AND C
        LD C,A
        INC D
        DJNZ TvcScanRow
        CALL TvcEvenSample
        LD HL,TvcKeysUp
        CPL
        AND (HL)
        LD (HL),C
        LD DE,(TvcEnded)
        OR E
        JR NZ,TvcDacDone
        CALL TvcOddSample
        CALL TvcEvenSample
        LD A,(TvcDacBase)
        LD B,A
        LD A,(TvcLeadLevel)
        LD C,A
TvcLeadStepAt:
        LD DE,0
        EXX
        PUSH DE
TvcBassStepAt:
        LD DE,0
        LD A,(TvcBassLevel)
        LD C,A
        EXX
        POP HL

; HL = phase, DE = step, C = level: the lead's, and the bass's in the other set.
TvcDacLoop:
        ADD HL,DE
        LD A,H
        RLA
        SBC A,A
        AND C
        EXX
        LD B,A
        ADD HL,DE
        LD A,H
        RLA
        SBC A,A
        AND C
        ADD A,B
        EXX
        OR B
        OUT ($06),A
        IN A,($59)
        AND $10
        JP NZ,TvcDacLoop
        JP TvcDacFrame

TvcDacDone:
        LD (HL),B               ; TvcRunning = 0
  IF VolumeControl
        CALL TvcNotFading
  ENDIF
        LD A,(TvcPort6Copy)
        OR $80
        OUT ($06),A
        LD A,(TvcPort5Copy)
        OUT ($05),A
        LD A,(TvcPort3Copy)
        OUT ($03),A
        POP HL
        POP DE
        POP BC
        EXX
        POP AF
        RET PO
        EI
        RET

  IF Effects
; Runs the effect for a frame. If it is heard, it takes the lead's place.
; In and out: HL = phase step, C = volume. Changes AF, B and DE.
TvcDacEffect:
        PUSH HL
        PUSH BC
        LD HL,TvcSound+TvcTickField
        CALL TvcTick
        CALL TvcEvenSample
        CALL TvcOddSample
        LD B,255                ; no volume, so it shows that the effect is not heard
        LD A,(TvcHeard)
        AND 2
        CALL NZ,TvcEffectVoice
        LD A,B
        POP BC
        POP HL
        OR A
        RET M
        LD C,A
        JR TvcDacStep

  ENDIF
; Runs a track for a frame, in pieces.
; In: HL = channel + TvcTickField. Out: HL = phase step, A and C = the volume that is heard.
; Changes B and DE.
TvcDacVoice:
  IF PauseControl
        LD A,(TvcPaused)
        OR A
        LD A,0
        LD C,A
        RET NZ
  ENDIF
        PUSH HL
        CALL TvcTick
  IF Fills
        POP HL
        PUSH HL
        LD DE,TvcFill-TvcTickField
        ADD HL,DE
        LD A,(HL)
        CP 1
        SBC A,A
        AND C
        LD C,A
  ENDIF
        LD A,(TvcHeard)
        RRA
        SBC A,A
        AND C
  IF VolumeControl
        LD B,A
        CALL TvcScaleVolume
        LD A,B
  ENDIF
        LD C,A
        CALL TvcEvenSample
        CALL TvcOddSample       ; time to catch up: a piece more than one turn late is lost
        POP HL
        LD DE,TvcVoiceField-TvcTickField
        ADD HL,DE
        CALL TvcVoice
TvcDacStep:
        CALL TvcEvenSample
        LD A,D
        LD B,0
TvcNextOctave:
        INC B
        SUB 12
        JR NC,TvcNextOctave
  IF Fractions
        LD D,E
        PUSH DE
  ENDIF
        ADD A,A
        LD E,A
        LD D,255
        CALL TvcOddSample
        LD HL,TvcIncrements+24
        ADD HL,DE
        LD A,(HL)
        INC HL
        LD H,(HL)
        LD L,A
  IF Fractions
        LD A,6
        SUB H
        LD E,A                  ; near a 16th of a semitone, all through this octave
        POP AF
        JR TvcDacFlatter
TvcDacFlatten:
        ADD HL,DE
TvcDacFlatter:
        SUB 16
        JR NC,TvcDacFlatten
  ENDIF
        CALL TvcEvenSample
TvcHalveStep:
        SRL H
        RR L
        DJNZ TvcHalveStep
        JR NC,TvcOddSample
        INC HL
; These wait for R to enter its upper or lower half, then make a sample. Out: A = C.
TvcOddSample:
        LD A,R
        AND 64
        JR Z,TvcOddSample
        JR TvcSample
TvcEvenSample:
        LD A,R
        AND 64
        JR NZ,TvcEvenSample
        JR TvcSample

; R went right round during a row's work, which would go unseen. Makes two samples.
TvcLostTurn:
        CALL TvcSample
; Makes a sample, four steps on. Out: A = C. Changes F and BC'.
TvcSample:
        EXX
TvcBassStrideAt:
        LD BC,0
        ADD HL,BC
        LD A,H
        RLA
        SBC A,A
TvcBassLevelAt:
        AND 0
        EX DE,HL
TvcLeadStrideAt:
        LD BC,0
        ADD HL,BC
        LD C,A
        LD A,H
        EX DE,HL
        RLA
        SBC A,A
TvcLeadLevelAt:
        AND 0
        ADD A,C
TvcDacBaseAt:
        OR 0
        OUT ($06),A
        EXX
        LD A,C
        RET

; The operands that are modified.
TvcLeadStep: EQU TvcLeadStepAt+1
TvcBassStep: EQU TvcBassStepAt+1
TvcLeadStride: EQU TvcLeadStrideAt+1 ; four steps
TvcBassStride: EQU TvcBassStrideAt+1
TvcLeadLevel: EQU TvcLeadLevelAt+1
TvcBassLevel: EQU TvcBassLevelAt+1
TvcDacBase: EQU TvcDacBaseAt+1  ; the other bits of port 06h
