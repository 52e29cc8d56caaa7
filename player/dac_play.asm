; Five voices at once, summed into the volume bits with the tone generator off.
;
; The tone interrupt is the sample clock. Its handler plays a ring of 256 changes of
; level, and ordinary code fills the ring ahead of it, in three blocks a frame. A voice
; so costs time only at its edges, and the sequencer runs uncut between two blocks.
;
; The stage modifies its own code, and so must be in RAM. A label that ends in At is an
; instruction that is modified.

TvcDacKeyRows: EQU 10
TvcDacVector: EQU $0038
TvcDacHandlerSize: EQU 13       ; so it covers the system's card names from 0040h
TvcDacCursor: EQU 10            ; the 6845's register; its cursor is the frame interrupt
TvcDacCursorOn: EQU $03         ; as the system sets it
TvcDacCursorOff: EQU $23
TvcOpcodeRet: EQU $C9
TvcOpcodeRetZ: EQU $C8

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
        JP PE,TvcDacFlagKnown
        LD A,I                  ; an interrupt just then makes an NMOS Z80 say "off"
TvcDacFlagKnown:
        DI
        PUSH AF
        PUSH IY
        CALL TvcSetUpOnce
        LD A,B
        INC B
        CALL NZ,TvcStartStage
  IF JingleControl
        LD A,TvcOpcodeRet       ; TvcClock has no time here to end a jingle
        LD (TvcJingleEndAt),A
  ENDIF
        EXX
        PUSH BC
        PUSH HL
        LD HL,TvcDacRam
        LD B,0
        LD (HL),B
        EXX
        EX AF,AF'
        PUSH AF
        LD A,(TvcPort6Copy)
        AND $43
        OR $80                  ; the printer's strobe stays idle
        EX AF,AF'
        LD A,256-TvcSampleDivider
        OUT ($04),A
        LD A,(TvcPort5Copy)
        AND $C0
        OR $2F                  ; the tone's interrupt, but no tone
        OUT ($05),A
        LD A,TvcDacCursorOff
        CALL TvcDacExchange

; The ring is the whole page within TvcDacPages. First it serves to find the caller's
; interrupt mode, which cannot be read: as a table of vectors for mode 2 it leads to a
; bare RET, while in mode 1 the handler enables interrupts again.
        LD HL,TvcDacPages+255
        PUSH HL
        LD A,H
        LD I,A
        LD (TvcRingAt+1),A
        LD L,B
        LD B,1
        LD C,L
        CALL TvcDacFill
        LD H,A
        LD L,A
        LD (HL),TvcOpcodeRet
        OUT ($07),A             ; a stale interrupt could let a second one in before the DI
        EI
TvcModeTest:
        HALT
        LD A,I
        DI
        IM 1
        POP HL
        PUSH AF
        PUSH HL
        EXX
        POP HL
        PUSH HL
        LD L,B
        EXX
        LD HL,TvcDacRam
        LD BC,TvcDacRamEnd-TvcDacRam-1
        XOR A
        CALL TvcDacFill

; Either just below the ring or just above there is half a page, for the split edges.
        POP HL
        DEC H
        LD A,L
        LD L,128
        AND L
        JR Z,TvcTableFound
        LD L,B
        INC H
        INC H
TvcTableFound:
        CALL TvcMakeSplits
        LD A,TvcFirstSample
        LD I,A                  ; I = the place in the ring up to which it is filled
        EI

; The rows and the voices have a pause each between two blocks, as the ring could not last
; through both.
TvcDacFrame:
        LD A,(TvcPort3Copy)
        AND $F0
        LD D,A
        LD BC,TvcDacKeyRows*256+255
TvcDacKeyRow:
        LD A,D
        OUT ($03),A
        IN A,($58)
        AND C
        LD C,A
        INC D
        DJNZ TvcDacKeyRow
        LD HL,TvcDacKeysUp
        CPL
        AND (HL)                ; a key that is down already does not count
        LD (HL),C
        PUSH AF
        CALL Z,TvcClock
        CALL TvcMixBlock        ; the last of the frame before
        POP BC
  IF JingleControl
        LD A,(TvcJinglePlaying)
        CPL
        LD HL,TvcEnded
        AND (HL)
  ELSE
        LD A,(TvcEnded)
  ENDIF
        OR B
        JR NZ,TvcDacDone
        CALL TvcSetVoices
        CALL TvcMixBlock
  IF JingleControl
        LD HL,TvcJinglePlaying  ; it ends in a frame of silent tracks, which leaves the time
        LD A,(TvcEnded)
        AND (HL)
        CALL NZ,TvcEndJingle
  ENDIF
        CALL TvcMixBlock
        JR TvcDacFrame

TvcDacDone:
        CALL TvcSamplesAhead
        JR NZ,TvcDacDone
        DI
        LD (TvcRunning),A
  IF JingleControl
        LD A,TvcOpcodeRetZ
        LD (TvcJingleEndAt),A
  ENDIF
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
        LD A,TvcDacCursorOn
        CALL TvcDacExchange
        POP AF
        JP PE,TvcDacModeBack
        IM 2
TvcDacModeBack:
        POP AF
        EX AF,AF'
        EXX
        POP HL
        POP BC
        EXX
        POP IY
        POP AF
        LD I,A
        RET PO
        EI
        RET

; Fills BC + 1 bytes from HL with A. Out: BC = 0. Changes DE and HL.
TvcDacFill:
        LD (HL),A
        LD D,H
        LD E,L
        INC DE
        LDIR
        RET

; Waits for a sample, after which there is time to look at the handler's registers.
; Out: A = the samples that are mixed but not yet played, Z if none.
TvcSamplesAhead:
        LD A,I
        HALT
        EXX
        SUB L
        EXX
        RET

; Sets the cursor to A, and exchanges the code at 0038h with the other.
; Out: B = 0. Changes AF, C, DE and HL.
TvcDacExchange:
        LD BC,TvcDacCursor*256+$70
        OUT (C),B
        OUT ($71),A
        LD HL,TvcDacHandler
        LD DE,TvcDacVector
        LD B,TvcDacHandlerSize
TvcDacExchangeByte:
        LD C,(HL)
        LD A,(DE)
        LD (HL),A
        LD A,C
        LD (DE),A
        INC HL
        INC DE
        DJNZ TvcDacExchangeByte
        OUT ($07),A
        RET

; This lies at 0038h while the stage plays, and what it has displaced lies here.
; A' = the value of port 06h, HL' = the next change in the ring, B' = 0.
TvcDacHandler:
        EXX
        EX AF,AF'
        ADD A,(HL)
        OUT ($06),A
        OUT ($07),A
        LD (HL),B
        INC L
        EX AF,AF'
        EXX
        EI
        RET
TvcDacHandlerEnd:
; ASSERT TvcDacHandlerEnd=TvcDacHandler+TvcDacHandlerSize
