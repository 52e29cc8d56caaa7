"""What is settled for a `dac` tune beforehand: its gain, its time, and the tracks that fit."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain
from math import ceil

from tracker.engine.mixer import ChannelId
from tracker.engine.mixing.dac.bounds import (
    Work,
    block_tstates,
    is_in_time,
    lowering_tstates,
    samples_during,
    spare_time,
)
from tracker.engine.mixing.dac.voices import TOP_LEVEL, Settings
from tracker.song.limits import MAX_VOLUME

WorkWithout = Callable[[tuple[int, ...]], Work]  # the sequencer's time without some tracks

_LEAVING_OUT = ((), (ChannelId.VOICE4,), (ChannelId.VOICE4, ChannelId.VOICE3))
_MOST_LOWERING = 3  # levels; more would be heard as pumping
_LOUD_SHARE = 0.1  # of the frames that sound, which may have to lose more than one level


def level_table(top: float) -> tuple[int, ...]:
    """The level of each volume from 1 up, with the highest at `top`. None is silent."""
    return tuple(
        max(int(top * volume / MAX_VOLUME + 0.5), 1) for volume in range(1, MAX_VOLUME + 1)
    )


UNSETTLED = Settings(20, level_table(7), 0)  # for the editor, until a tune's own are known


def left_out(work: WorkWithout) -> tuple[int, ...]:
    """The fewest tracks without which the rows leave enough time, or at least the usual ones do."""
    lowering = lowering_tstates(1)  # of the lowest gain
    always = (it for it in _LEAVING_OUT if is_in_time(work(it), lowering))
    usually = (it for it in _LEAVING_OUT if is_in_time(work(it).usual(), lowering))
    return next(chain(always, usually), _LEAVING_OUT[-1])


def settle(volumes: Iterable[tuple[int, ...]], work: WorkWithout) -> Settings:
    """`volumes` are those of the five voices, on each frame of a pass."""
    missing = left_out(work)
    chords: Counter[tuple[int, ...]] = Counter()
    for frame, count in Counter(volumes).items():
        chord = tuple([it for voice, it in enumerate(frame) if it and voice not in missing])
        chords[chord] += count
    del chords[()]
    kept = work(missing)
    # Lowering takes time too, so a tune that is short of it gets less gain.
    for most in range(_MOST_LOWERING, -1, -1):
        levels = _loudest_levels(chords, kept.voices, most)
        lowering = lowering_tstates(levels[-1] - TOP_LEVEL // max(kept.voices, 1))
        if is_in_time(kept, lowering):
            break
    safe = spare_time(kept, lowering)
    spare = spare_time(kept.usual(), lowering) or 0 if safe is None else safe
    block_time = samples_during(block_tstates(spare))
    return Settings(spare, levels, block_time, missing, can_pause=safe is None)


def _loudest_levels(chords: Counter[tuple[int, ...]], voices: int, most: int) -> tuple[int, ...]:
    """One gain for the whole tune: the highest at which few frames have to be lowered."""
    even = ceil(TOP_LEVEL / max(voices, 1))
    for quarters in range(4 * min(even + most, TOP_LEVEL), 4 * even, -1):
        levels = level_table(quarters / 4)
        loud = sum(
            count
            for volumes, count in chords.items()
            if sum([levels[volume - 1] for volume in volumes]) > TOP_LEVEL + 1
        )
        if loud <= _LOUD_SHARE * chords.total():
            return levels
    return level_table(even)
