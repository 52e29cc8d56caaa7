"""Bounds on the `dac` stage's time, and the most that a tune's blocks can have without being late.

T-states here leave out the interrupt's handler. The tests hold each bound against the Z80.
"""

from bisect import bisect
from functools import cache, partial
from typing import NamedTuple

from tracker.engine.mixing.dac import waves
from tracker.engine.mixing.dac.voices import TIME_SHARE, VOICE_TIME, VOICES, cycles_at
from tracker.song.limits import FINE_STEPS, HIGHEST_NOTE

HANDLER_TSTATES = 83
CYCLE_TSTATES = 137  # the unit of spare time
KEYS_TSTATES = 670

_BLOCK_TSTATES = 540  # of silence
_WAIT_TSTATES = 130  # before and after the sample for which a block waits
# Of TvcSetVoices: for five silent voices, and then what each of these adds.
SETTING_TSTATES = 2150
_SOUND_TSTATES, _FRACTION_TSTATES, _WAVE_TSTATES = 605, 305, 515
_DROP_TSTATES = 64  # for each octave
_LOWERING_TSTATES = 340  # for each level off the loudest

_FREE_TSTATES = waves.SAMPLE_TSTATES - HANDLER_TSTATES  # between two samples
MOST_AHEAD = 254 - waves.BLOCK_SIZE  # samples in the ring when a block can start
_MOST_SPARE = 60  # more than a sequencer that takes no time would leave


class RowWork(NamedTuple):
    """The T-states that the sequencer never exceeds during a row."""

    clock: tuple[int, ...]  # of TvcClock, on each frame
    tracks: int  # of TvcDacTracks on any, beyond what TvcDacVoice takes for a silent voice
    overdue: int = 0  # what the row leaves to the next one's first frame
    effect: int = 0  # what an effect can add to `tracks`


class Work(NamedTuple):
    rows: tuple[RowWork, ...]
    voices: int  # that can sound


def block_tstates(spare: int) -> int:
    return _BLOCK_TSTATES + CYCLE_TSTATES * (spare + VOICES * (TIME_SHARE + VOICE_TIME))


def lowering_tstates(levels: int) -> int:
    """Of taking the loudest voices down by as many as these."""
    return _LOWERING_TSTATES * levels


def voice_tstates(pitch: int, wave: int) -> int:
    """What a sound adds to TvcDacVoice, at any spare time."""
    if wave & waves.NOISE:
        return _SOUND_TSTATES
    down = HIGHEST_NOTE + pitch // -FINE_STEPS
    drops = 0
    while cycles_at(down + 12 * drops) > TIME_SHARE:
        drops += 1
    extras = _FRACTION_TSTATES * bool(pitch % FINE_STEPS) + _WAVE_TSTATES * bool(wave)
    return _SOUND_TSTATES + extras + _DROP_TSTATES * drops


def samples_during(tstates: int) -> int:
    return (tstates + _WAIT_TSTATES) // _FREE_TSTATES + 1


def _ahead_after(row: RowWork, overdue: int, ahead: int, setting: int, block: int) -> int | None:
    """The samples in the ring after a row whose frames take all they can. None if one is late."""
    needed = samples_during(block)
    for clock in (row.clock[0] + overdue, *row.clock[1:]):
        for pause in (0, KEYS_TSTATES + clock, setting + row.tracks + row.effect):
            ahead = min(ahead + waves.BLOCK_SIZE - samples_during(block + pause), MOST_AHEAD)
            if ahead < needed:
                return None
    return ahead


def _is_late(work: Work, setting: int, block: int) -> bool:
    """It goes round until a lap starts no further behind than an earlier one."""
    after = cache(partial(_ahead_after, setting=setting, block=block))
    ahead, overdue, starts = MOST_AHEAD, 0, set()
    while ahead not in starts:
        starts.add(ahead)
        for row in work.rows:
            if (following := after(row, overdue, ahead)) is None:
                return True
            ahead, overdue = following, row.overdue
    return False


def is_in_time(work: Work, lowering: int, spare: int = 0) -> bool:
    return not _is_late(work, SETTING_TSTATES + lowering, block_tstates(spare))


def spare_time(work: Work, lowering: int) -> int | None:
    """The most with which no block is ever late."""
    late = bisect(range(_MOST_SPARE), False, key=lambda it: not is_in_time(work, lowering, it))
    return late - 1 if late else None
