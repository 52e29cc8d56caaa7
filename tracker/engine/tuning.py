"""From a pitch in sixteenths of a semitone to port values, in the driver's arithmetic."""

from functools import cache

from tracker.engine.machine import CLOCK_HZ, PITCH_RANGE, TONE_STEPS
from tracker.song.limits import FINE_STEPS, LOWEST_NOTE
from tracker.song.notes import clamp_note, note_hz


def note_divider(note: int) -> int:
    return round(CLOCK_HZ / TONE_STEPS / note_hz(note))


def split_pitch(pitch: int) -> tuple[int, int]:
    """The note at or above a pitch, and how many sixteenths below that note the pitch is."""
    flat = -pitch % FINE_STEPS
    return (pitch + flat) // FINE_STEPS, flat


def transposed_pitch(pitch: int, semitones: int) -> int:
    note, flat = split_pitch(pitch)
    return max(clamp_note(note + semitones) * FINE_STEPS - flat, LOWEST_NOTE * FINE_STEPS)


@cache
def port_pitch(pitch: int) -> int:
    """The 12-bit PITCH value. A sixteenth of a semitone is taken as 1/256 of the divider."""
    note, flat = split_pitch(pitch)
    divider = note_divider(note)
    return PITCH_RANGE - divider - ((divider - 1) * flat + 128 >> 8)
