/* Plays tune 0. Space fires effect 0, higher each time, and Esc returns to BASIC. */
#include "music.h"

__sfr __at 0x03 key_row;
__sfr __at 0x58 keys_up;

enum { ESC = 0x08, SPACE = 0x20 }; /* their bits in row 7 */

void main(void)
{
    unsigned char held = 0, before;
    signed char semitones = 0;

    tvc_start(0); /* or by name, such as TVC_TUNE_TITLE */
    tvc_install();
    while (!(held & ESC)) {
        __asm__("halt"); /* a frame of your game goes here */
        before = held;
        key_row = (*(unsigned char *)0x0B11 & 0xF0) | 7;
        held = ~keys_up;
        if (held & ~before & SPACE)
            tvc_effect(0, semitones++);
    }
    tvc_remove();
}
