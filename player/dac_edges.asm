; Three times a frame: the voices' edges go into the ring.
;
; Within a block, times count up to 0 at its end, so a carry says that the block is done.
; I is the end's place in the ring, and B the ring's page.

; Mixes the next block. Changes AF, BC, DE and HL.
; It waits until the ring has room, and the handler is far enough off to finish before it.
; So after a frame that took too long the level rests for a lap, and nothing is garbled.
TvcMixBlock:
        CALL TvcSamplesAhead
        CP 255-TvcBlockSize
        JR NC,TvcMixBlock
TvcBlockTimeAt:
        CP 0
        JR C,TvcMixBlock
TvcRingAt:
        LD B,0
        LD A,I
        LD C,A
        LD HL,TvcLevelChange
        LD A,(BC)
        ADD A,(HL)
        LD (BC),A
        LD (HL),0
        LD HL,TvcShortBlocks
        INC (HL)
        LD A,(HL)
        SUB TvcBlocksALap
        LD A,TvcBlockSize
        JR NZ,TvcBlockSizeKnown
        LD (HL),0
        INC A                   ; which makes a frame 62,800 T-states on average
TvcBlockSizeKnown:
        LD (TvcBlockSizeAt+1),A
        ADD A,C
        LD I,A
        LD HL,TvcDacVoices
        CALL TvcMixVoice
        LD HL,TvcDacVoices+TvcDacVoiceSize
        CALL TvcMixVoice
        LD HL,2*TvcDacVoiceSize+TvcDacVoices
        CALL TvcMixVoice
        LD HL,3*TvcDacVoiceSize+TvcDacVoices
        CALL TvcMixVoice
        LD HL,TvcDrumVoice
        CALL TvcMixVoice
  IF Pulses
        LD DE,(TvcSweep)
        LD A,D
        OR E
        RET Z
        LD HL,(TvcDrumVoice+TvcLengths)
        ADD HL,DE
        RET C
        LD (TvcDrumVoice+TvcLengths),HL
        LD (TvcDrumVoice+TvcLengths+2),HL
  ENDIF
        RET

; In: HL = a voice. Changes AF, C, DE and HL.
TvcMixVoice:
        LD A,(HL)
        OR A
        RET Z
        LD C,A
        INC HL
; ASSERT TvcWait=TvcHeight+1
        LD A,(HL)
TvcBlockSizeAt:
        SUB 0
        LD (HL),A
        RET NC
        PUSH HL
        LD D,A
        INC HL
        LD E,(HL)
        INC HL
; ASSERT TvcIsHigh=TvcWait+2
        CALL TvcAddEdges
        EX DE,HL
        POP HL
        LD (HL),D
        INC HL
        LD (HL),E
        INC HL
        SBC A,A
        LD (HL),A
        RET

; Puts a voice's height and lengths into the loop for its method, and runs that.
; In: HL = its TvcIsHigh, C = its height, DE = the time of its first edge.
; Out: HL = the time of its next edge, carry if it is high. Changes AF, C and DE.
TvcAddEdges:
        PUSH DE
        LD A,(HL)
        RRA                     ; the carry says which edge is first, until the loop starts
        INC HL
        LD A,(HL)
        INC HL
; ASSERT TvcMethod=TvcIsHigh+1
; ASSERT TvcLengths=TvcMethod+1
        INC A
  IF Pulses
        JP Z,TvcAddNoise
  ENDIF
        DEC A
        JR Z,TvcAddWholeEdges
        LD (TvcRiseColumnAt+1),A
        LD (TvcFallColumnAt+1),A
        LD A,C
        LD (TvcSplitUpAt+1),A
        LD (TvcSplitDownAt+1),A
        LD DE,TvcSplitHighAt+1
        LDI                     ; the height is 4 at least, so B stays
        LDI
        LD DE,TvcSplitLowAt+1
        LDI
        LDI
        POP HL
        JR C,TvcSplitFall

; An edge between two samples is split between them, which takes away most of its grit.
TvcSplitRise:
        LD A,L
        RRA
        AND $70
TvcRiseColumnAt:
        OR 0
        LD E,A
TvcRisePageAt:
        LD D,0
        LD A,(DE)
        LD E,A                  ; the first sample's part
        LD A,I
        ADD A,H
        LD C,A
        LD A,(BC)
        ADD A,E
        LD (BC),A
        INC C
        LD A,(BC)
        SUB E
TvcSplitUpAt:
        ADD A,0
        LD (BC),A
TvcSplitHighAt:
        LD DE,0
        ADD HL,DE
        RET C
TvcSplitFall:
        LD A,L
        RRA
        AND $70
TvcFallColumnAt:
        OR 0
        LD E,A
TvcFallPageAt:
        LD D,0
        LD A,(DE)
        LD E,A
        LD A,I
        ADD A,H
        LD C,A
        LD A,(BC)
        SUB E
        LD (BC),A
        INC C
        LD A,(BC)
        ADD A,E
TvcSplitDownAt:
        SUB 0
        LD (BC),A
TvcSplitLowAt:
        LD DE,0
        ADD HL,DE
        JP NC,TvcSplitRise
        OR A
        RET

TvcAddWholeEdges:
        LD A,C
        LD (TvcWholeUpAt+1),A
        LD (TvcWholeDownAt+1),A
        LD DE,TvcWholeHighAt+1
        LDI
        LDI
        LD DE,TvcWholeLowAt+1
        LDI
        LDI
        POP HL
        JR C,TvcWholeFall
TvcWholeRise:
        LD A,I
        ADD A,H
        LD C,A
        LD A,(BC)
TvcWholeUpAt:
        ADD A,0
        LD (BC),A
TvcWholeHighAt:
        LD DE,0
        ADD HL,DE
        RET C
TvcWholeFall:
        LD A,I
        ADD A,H
        LD C,A
        LD A,(BC)
TvcWholeDownAt:
        SUB 0
        LD (BC),A
TvcWholeLowAt:
        LD DE,0
        ADD HL,DE
        JP NC,TvcWholeRise
        OR A
        RET
  IF Pulses

; Noise is short pulses with random gaps. H = the time, L = the height, DE = TvcRandom.
TvcAddNoise:
        LD A,(HL)
        LD (TvcNoiseHighAt+1),A
        INC HL
        LD A,(HL)
        LD (TvcNoiseMaskAt+1),A
        INC HL
        LD A,(HL)
        LD (TvcNoiseLowAt+1),A
        POP HL
        LD L,C
        LD DE,(TvcRandom)
        JR C,TvcNoiseFall
TvcNoiseRise:
        LD A,I
        ADD A,H
        LD C,A
        LD A,(BC)
        ADD A,L
        LD (BC),A
        LD A,H
TvcNoiseHighAt:
        ADD A,0
        LD H,A
        JR C,TvcNoiseDone
TvcNoiseFall:
        LD A,I
        ADD A,H
        LD C,A
        LD A,(BC)
        SUB L
        LD (BC),A
        LD A,D                  ; E counts, and D is stirred with it
        RRCA
        RRCA
        RRCA
        ADD A,E
        LD D,A
        INC E
TvcNoiseMaskAt:
        AND 0
TvcNoiseLowAt:
        ADD A,0
        ADD A,H
        LD H,A
        JP NC,TvcNoiseRise
        OR A
TvcNoiseDone:
        LD (TvcRandom),DE
        LD L,0
        RET
  ENDIF

; Makes the table of split edges. A row is an eighth of a sample and a column a level,
; and an entry is the part of the edge that goes into the first of its two samples.
; In: HL = half a page. Changes AF, BC, DE and HL.
TvcMakeSplits:
        LD A,H
        LD (TvcRisePageAt+1),A
        LD (TvcFallPageAt+1),A
        LD A,L
        LD (TvcSplitsLowAt+1),A
        LD C,15                 ; the first sample's share, in 16ths
TvcMakeRow:
        LD B,16
        LD E,8                  ; to round
TvcMakeSplit:
        LD A,E
        RRA
        RRA
        AND $3C
        LD (HL),A
        INC HL
        LD A,E
        ADD A,C
        LD E,A
        DJNZ TvcMakeSplit
        DEC C
        DEC C
        JP P,TvcMakeRow
        RET
