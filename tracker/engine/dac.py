"""The numbers of `dac` mixing, which player/dac.asm and the preview share."""

from functools import cache

from tracker.engine.machine import CLOCK_HZ
from tracker.engine.sequencer import Frame
from tracker.engine.tuning import split_pitch
from tracker.song.limits import HIGHEST_NOTE
from tracker.song.notes import note_hz

SAMPLE_TSTATES = 113
# Each frame starts with the sequencer's work, which lets a sample out only on these beats of the
# loop. Each moves the phases on by STRIDE beats, and looks one more ahead.
SLOW_BEATS = (*range(3, 52, 4), 58, 60, 63)
STRIDE = 4
PHASE_RANGE = 1 << 16


def top_octave_entry(note: int) -> int:
    """Twice the phase step, so that halving it can round."""
    return round(2 * note_hz(note) * PHASE_RANGE * SAMPLE_TSTATES / CLOCK_HZ)


@cache
def phase_step(pitch: int) -> int:
    """For a pitch in sixteenths of a semitone, in the stage's own arithmetic."""
    note, flat = split_pitch(pitch)
    octaves, semitones = divmod(HIGHEST_NOTE - note, 12)
    entry = top_octave_entry(HIGHEST_NOTE - semitones)
    entry -= flat * ((entry >> 8) - 6)
    return (entry >> octaves) + 1 >> 1


def loop_settings(frame: Frame) -> tuple[tuple[int, int], tuple[int, int]]:
    """The phase step and DAC level of each voice. The lead gets 8 of the 15 levels."""
    lead, bass = frame
    lead_level, bass_level = (lead.volume + 1) // 2, bass.volume // 2
    return (
        (phase_step(lead.note_pitch) if lead_level else 0, lead_level),
        (phase_step(bass.note_pitch) if bass_level else 0, bass_level),
    )
