"""The numbers of `dac` mixing, which player/dac.asm and the preview share."""

from functools import cache

from tracker.engine.machine import FRAME_HZ
from tracker.engine.sequencer import Frame
from tracker.engine.tuning import split_pitch
from tracker.song.limits import HIGHEST_NOTE
from tracker.song.notes import note_hz

SAMPLE_TSTATES = 124
SAMPLES_A_FRAME = 506  # the phases move on by this many increments, pauses included
BURSTS = ((0, 490),)  # when each run of samples starts in a frame, and its length


def top_octave_increment(note: int) -> int:
    return round(note_hz(note) * 65536 / (FRAME_HZ * SAMPLES_A_FRAME))


@cache
def increment(pitch: int) -> int:
    note, flat = split_pitch(pitch)
    octaves, semitones = divmod(HIGHEST_NOTE - note, 12)
    return top_octave_increment(HIGHEST_NOTE - semitones) >> octaves


def loop_settings(frame: Frame) -> tuple[tuple[int, int], tuple[int, int]]:
    """The phase increment and DAC level of each voice. The lead gets 8 of the 15 levels."""
    lead, bass = frame
    return (
        (increment(lead.note_pitch) if lead.volume else 0, (lead.volume + 1) // 2),
        (increment(bass.note_pitch) if bass.volume else 0, bass.volume // 2),
    )
