/*
$opening
 *
 * TVC Tracker music driver. It may be used in any program without notice.
 * The header describes the functions. For the driver's own source, export an .asm.
 */

#ifdef __Z88DK
#define BYTES defb
#define WORDS defw
#else
#define BYTES .db
#define WORDS .dw
#endif

#ifdef __SDCC
#pragma disable_warning 85 /* arguments that only the assembly uses */
#endif

volatile unsigned char ${tvc}_ram[$ram_size];

/* The driver and the song. It is not static, so that no compiler drops it as unused. */
void ${tvc}_driver(void) __naked
{
    __asm
$bytes
    __endasm;
}

$functions
/* The system's code at 0038h pushes AF, pages RAM in and jumps to the address kept here. */
#define HANDLER (*(volatile unsigned int *)0x003E)

unsigned int ${tvc}_next_handler;

/* Bit 4 of port 59h is 0 for the frame interrupt, and 1 for an expansion card's. */
void ${tvc}_interrupt(void) __naked
{
    __asm
    push hl
    push de
    push bc
    in a,(0x59)
    bit 4,a
    call z,_${tvc}_frame
    pop bc
    pop de
    ld hl,(_${tvc}_next_handler)
    ex (sp),hl
    ret
    __endasm;
}

void ${tvc}_install(void)
{
    __asm__("di");
    if (HANDLER != (unsigned int)${tvc}_interrupt) {
        ${tvc}_next_handler = HANDLER;
        HANDLER = (unsigned int)${tvc}_interrupt;
    }
    __asm__("ei");
}

void ${tvc}_remove(void)
{
    __asm__("di");
    ${tvc}_stop();
    if (HANDLER == (unsigned int)${tvc}_interrupt)
        HANDLER = ${tvc}_next_handler;
    __asm__("ei");
}
