; Two voices at once from the tone interrupt, while the game runs on.
;
; The tone generator is a timer in step with the upper voice: it interrupts 2, 4 or 8
; times a cycle, and each interrupt writes the sum of the voices to the volume bits.
; A voice that is very high, or alone, is left to the tone generator itself.
; The lower voice's edges and the frames are found by counting the timer's periods,
; in ticks of 8 T-states. Half a cycle of a note lasts its divider in ticks.
;
; The stage keeps its state in its own operands, and so must be in RAM. A label that
; ends in At is an instruction whose operand is modified. Each handler is
; reached from 0038h, with AF pushed and the interrupt acknowledged.

TvcPageCopy: EQU $0003          ; the system's copy of port 02h
TvcVector: EQU $0038
TvcVectorSize: EQU 6
TvcDuoHandler: EQU TvcVector+TvcVectorSize-2
TvcCursorRegister: EQU 10       ; of the 6845, whose cursor is the frame interrupt
TvcCursorOn: EQU $03            ; as the system sets it
TvcCursorOff: EQU $23
TvcOpcodeCp: EQU $FE
TvcOpcodeOut: EQU $D3

; Starts a tune, takes the interrupt and returns with interrupts on.
; In: A = tune, HL = the game's frame routine or 0. The routine runs with interrupts on,
; and may change AF, BC, DE, HL, IX and IY.
; Out: carry if it is refused. Changes AF, BC, DE, HL and IX.
TvcOnPlayDuo:
        LD DE,TvcDuoPrepare-1  ; the handlers' last byte
        SLA D
        JR NC,TvcDuoReachable
        RET P                   ; from 8000h to BFFFh, the screen would hide the handlers
TvcDuoReachable:
        PUSH AF
        PUSH HL
        CALL TvcDuoStop
        POP HL
        LD A,H
        OR L
        JR NZ,TvcDuoRoutineKnown
        LD HL,TvcDuoReturn
TvcDuoRoutineKnown:
        LD (TvcDuoRoutineAt+1),HL
        CALL TvcDuoHoldOff
        LD (TvcDuoWereOnAt+1),A
        POP AF
        CALL TvcStartStage
        LD A,1
        LD (TvcDuoFree),A
        LD (TvcDuoNewWaveAt+1),A ; no such wave, so the first frame sets everything
        CALL TvcDuoPrepare
        LD HL,TvcDuoChange
        LD (TvcDuoOtherVector+TvcVectorSize-2),HL
        LD A,(TvcDuoPitchHighAt+1)
        OR $0F                  ; soon
        OUT ($05),A
        LD A,TvcCursorOff
        CALL TvcDuoExchange
        OR A
        EI
        RET

; Gives the interrupts back, if TvcPlayDuo has them. Changes AF, BC, DE, HL.
TvcDuoStop:
        LD A,(TvcDuoCursor)
        CP TvcCursorOff
        RET NZ
        CALL TvcDuoHoldOff
TvcDuoWereOnAt:
        AND 0
        PUSH AF
        LD A,(TvcDuoPitchHighAt+1)
        AND $DF                 ; no tone interrupt
        OUT ($05),A
        LD A,TvcCursorOn
        CALL TvcDuoExchange
        POP AF
        RET Z
        EI
TvcDuoReturn:
        RET

; Disables interrupts. Out: A = 255 if they were on, or 0.
TvcDuoHoldOff:
        LD A,I
        JP PE,TvcDuoStateKnown
        LD A,I                  ; an interrupt just then makes an NMOS Z80 say "off"
TvcDuoStateKnown:
        DI
        LD A,255
        RET PE
        XOR A
        RET

; Sets the cursor to A, and exchanges the code at 0038h with the other. Changes AF, BC, DE, HL.
TvcDuoExchange:
        LD HL,TvcDuoCursor
        LD (HL),A
        LD A,TvcCursorRegister
        OUT ($70),A
        LD A,(HL)
        OUT ($71),A
        LD DE,TvcVector
        LD B,TvcVectorSize
TvcDuoExchangeByte:
        INC HL
        LD C,(HL)
        LD A,(DE)
        LD (HL),A
        LD A,C
        LD (DE),A
        INC DE
        DJNZ TvcDuoExchangeByte
        OUT ($07),A
        RET

TvcDuoCursor:
        DB TvcCursorOn
; This lies at 0038h while the stage plays, and what it has displaced lies here.
TvcDuoOtherVector:
        PUSH AF
        OUT ($07),A
        JP TvcDuoChange
; ASSERT TvcDuoFree=TvcDuoOtherVector+TvcVectorSize
TvcDuoFree:
        DB 1                    ; 0 while the game's routine runs

        INCLUDE duo_interrupts.asm

        INCLUDE duo_method.asm
