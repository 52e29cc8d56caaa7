/*
$opening
 *
 * TVC Tracker music driver. It may be used in any program without notice.
 * The header describes the functions. For the driver's own source, export an .asm.
 */

/* z88dk defines __Z88DK only from 2.3. */
#if defined(__Z88DK) || defined(__SCCZ80) || defined(__TVC__)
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
#define BYTE_AT(address) (*(volatile unsigned char *)(address))
#define WORD_AT(address) (*(volatile unsigned int *)(address))
#define OPCODE_JP 0xC3

unsigned int ${tvc}_next_handler;
static unsigned int ${tvc}_vector; /* where the first handler's address is kept */

/* Bit 4 of port 59h is 0 for the frame interrupt, and 1 for an expansion card's. */
void ${tvc}_interrupt(void) __naked
{
    __asm
    push hl
    push de
    push bc
    push af
    in a,(0x59)
    bit 4,a
    call z,_${tvc}_frame
    pop af
    pop bc
    pop de
    ld hl,(_${tvc}_next_handler)
    ex (sp),hl
    ret
    __endasm;
}

/* Where this handler's address is kept, or 0. Other exports' handlers may come first: they
   start with the same four pushes, and name their next_handler at byte 15. */
static unsigned int ${tvc}_link(void)
{
    unsigned int link = ${tvc}_vector, handler;

    while (link && (handler = WORD_AT(link)) != (unsigned int)${tvc}_interrupt) {
        if (WORD_AT(handler) != 0xD5E5 || WORD_AT(handler + 2) != 0xF5C5
            || WORD_AT(handler + 4) != 0x59DB || BYTE_AT(handler + 14) != 0x2A)
            return 0;
        link = WORD_AT(handler + 15);
    }
    return link;
}

unsigned char ${tvc}_install(void)
{
    unsigned int vector, limit;

    if (BYTE_AT(0x38) == OPCODE_JP) { /* the game's own, which may find the screen paged in */
        vector = 0x39;
        limit = 0x8000;
    } else if (BYTE_AT(0x38) == 0xF5 && BYTE_AT(0x39) == 0x3E && BYTE_AT(0x3D) == OPCODE_JP) {
        vector = 0x3E; /* the system's code pushes AF, pages RAM in and jumps there */
        limit = 0xC000;
    } else
        return 0;
    if ((unsigned int)${tvc}_install > limit || (unsigned int)${tvc}_ram + $ram_size > limit)
        return 0;
    __asm__("di");
    ${tvc}_vector = vector;
    if (!${tvc}_link()) {
        ${tvc}_next_handler = WORD_AT(vector);
        WORD_AT(vector) = (unsigned int)${tvc}_interrupt;
    }
    __asm__("ei");
    return 1;
}

void ${tvc}_remove(void)
{
    unsigned int link;

    __asm__("di");
    ${tvc}_stop();
    link = ${tvc}_link();
    if (link)
        WORD_AT(link) = ${tvc}_next_handler;
    __asm__("ei");
}
