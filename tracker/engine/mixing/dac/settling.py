"""What is settled for a `dac` tune beforehand: its gain and its time."""

from collections import Counter
from collections.abc import Iterable
from math import ceil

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

_MOST_LOWERING = 3  # levels; more would be heard as pumping
_LOUD_SHARE = 0.1  # of the frames that sound, which may have to lose more than one level


def level_table(top: float) -> tuple[int, ...]:
    """The level of each volume from 1 up, with the highest at `top`. None is silent."""
    return tuple(
        max(int(top * volume / MAX_VOLUME + 0.5), 1) for volume in range(1, MAX_VOLUME + 1)
    )


UNSETTLED = Settings(20, level_table(7), 0)  # for the editor, until a tune's own are known


def settle(volumes: Iterable[tuple[int, ...]], work: Work) -> Settings:
    """`volumes` are those of the five voices, on each frame of a pass."""
    chords: Counter[tuple[int, ...]] = Counter()
    for frame, count in Counter(volumes).items():
        chords[tuple(filter(None, frame))] += count
    del chords[()]
    # Lowering takes time too, so a tune that is short of it gets less gain.
    for most in range(_MOST_LOWERING, -1, -1):
        levels = _loudest_levels(chords, work.voices, most)
        lowering = lowering_tstates(levels[-1] - TOP_LEVEL // max(work.voices, 1))
        if is_in_time(work, lowering):
            break
    spare = spare_time(work, lowering) or 0  # only a tune of another mode can have none
    return Settings(spare, levels, samples_during(block_tstates(spare)))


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
