/*
$opening
 *
 * TVC Tracker music driver. It may be used in any program without notice.
 * Any function may be called while the interrupt plays a frame.
 */
#ifndef ${TVC}_MUSIC_H
#define ${TVC}_MUSIC_H

$numbers
/* Plays a frame on each frame interrupt, and enables interrupts. Start a tune first.
   The system's handler runs on, so its keyboard and clock still work. */
void ${tvc}_install(void);

/* Stops the music and leaves the interrupt as it was. Call it before returning to BASIC. */
void ${tvc}_remove(void);

$prototypes
#endif
