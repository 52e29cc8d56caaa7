; Sounds a pitch.
; In: B = volume, D = note, E = fraction. Changes AF, BC, DE and HL.
TvcOutput:
        LD A,B
        ADD A,A
        JR Z,TvcSilence
        ADD A,A
        LD C,A
  IF Duo
        CALL TvcDivider
  ELSE
        INCLUDE divider.asm
  ENDIF
; Falls through.

; The only way to the sound ports.
; In: DE = an entry of TvcDividers, C = volume * 4. Changes AF.
TvcWritePorts:
        LD A,E
  IF Dividers
        CPL
  ENDIF
        OUT ($04),A
        LD A,(TvcPort5Copy)
        AND $C0
  IF Dividers
        OR $1F
  ENDIF
        XOR D
        OUT ($05),A
        LD A,(TvcPort6Copy)
        AND $43
        OR $80                  ; the printer's strobe stays idle, whatever the copy holds
        OR C
        OUT ($06),A
        RET

; Silences the ports. In: A = 0. Changes AF, C and DE.
TvcSilence:
        LD C,A
        LD DE,TvcSilentDivider
        JR TvcWritePorts
  IF SharedVoice

    IF Effects
        INCLUDE effect_voice.asm
    ENDIF
        INCLUDE voice.asm
        RET
  ENDIF
  IF WholeNotes

        INCLUDE whole_notes.asm
  ENDIF
