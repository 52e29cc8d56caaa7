; SDCC's start-up code for a TVC program that BASIC calls with USR(6659), and returns to.
; Link it first, with --no-std-crt0 --code-loc 0x1A03 --data-loc 0.
; It may be used in any program without notice.

        .globl _main
        .globl s__DATA, l__DATA, s__INITIALIZED, s__INITIALIZER, l__INITIALIZER

; The order of the areas in memory: all that is loaded, and then the variables.
        .area _CODE
        .area _HOME
        .area _INITIALIZER
        .area _GSINIT
        .area _GSFINAL
        .area _DATA
        .area _INITIALIZED
        .area _BSEG
        .area _BSS
        .area _HEAP

; Runs main, keeping the registers that BASIC needs back. Gives HL = 0.
        .area _CODE
        push ix
        push iy
        exx
        push bc
        push de
        push hl
        call set_variables
        call _main
        pop hl
        pop de
        pop bc
        exx
        pop iy
        pop ix
        ld hl,#0
        ret

; Gives C's variables their first values. Changes AF, BC, DE and HL.
        .area _GSINIT
set_variables:
        ld hl,#s__DATA
        ld bc,#l__DATA
zero:
        ld a,b
        or a,c
        jr z,copy
        ld (hl),#0
        inc hl
        dec bc
        jr zero
copy:
        ld bc,#l__INITIALIZER
        ld a,b
        or a,c
        jr z,done
        ld hl,#s__INITIALIZER
        ld de,#s__INITIALIZED
        ldir
done:

        .area _GSFINAL
        ret
