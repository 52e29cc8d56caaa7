/*
$opening
 *
 * TVC Tracker music driver. It may be used in any program without notice.
 * Any function may be called while the interrupt plays a frame.
 */
#ifndef ${TVC}_MUSIC_H
#define ${TVC}_MUSIC_H

$numbers
/* Plays a frame on each frame interrupt, and enables interrupts. The handler that was there
   runs on: the system's, or your own behind a JP at 0038h. Gives 0, and does nothing, if
   0038h holds other code, or if the music may be paged out when that handler runs. */
unsigned char ${tvc}_install(void);

/* Stops the music and leaves the interrupt as it was. Call it before returning to BASIC. */
void ${tvc}_remove(void);

$prototypes
#endif
