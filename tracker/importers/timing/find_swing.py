"""Swing, in a source's rows or in its notes. The song plays it with no command on any row."""

from typing import NamedTuple

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrays import Floats
from tracker.importers.timing.beat_map import BeatMap
from tracker.song.model import STRAIGHT

_SLIGHTEST, _DEEPEST = 3, 25  # percent, either way from straight
_FEWEST_PAIRS, _STEADY_ROWS = 8, 0.9
# As shares of a pair.
_FIRST_HALF, _SECOND_HALF, _TRIPLET = (0.25, 0.42), (0.42, 0.74), 2 / 3
_NEAR_START, _SAME_SHARE, _LOOSE_TRIPLET = 0.15, 0.012, 0.62
_SLIGHTEST_DELAY, _LOOSENESS = 0.5 / FRAME_HZ, 0.025  # seconds
_STEADY_NOTES, _FEWEST_SWUNG = 0.7, 0.1  # shares of the notes


class Swing(NamedTuple):
    share: int = STRAIGHT  # the percentage of a pair's time that its first half gets
    rows: int = 1  # in each half

    def delays(self, times: Floats, first: int) -> Floats:
        """By how many seconds it makes each of these rows late. A pair starts on row `first`."""
        rows, pair = np.arange(len(times)), 2 * self.rows
        starts = times[first % pair :: pair]
        if len(starts) < 2:
            return np.zeros(len(times))
        lengths = np.diff(starts)[np.clip((rows - first % pair) // pair, 0, len(starts) - 2)]
        nearness = 1 - np.abs((rows - first) % pair / self.rows - 1)  # to the pair's middle
        return np.asarray(lengths * nearness * (self.share - STRAIGHT) / 100)


def swing_of_rows(times: Floats, first: int, rows: int) -> Swing | None:
    """Where rows are long and short in turn from row `first`, as a module's may be."""
    halves = times[first % (2 * rows) :: rows]
    pairs = np.diff(halves[::2])
    if len(pairs) < _FEWEST_PAIRS:
        return None
    shares = 100 * np.diff(halves)[::2][: len(pairs)] / pairs
    share = round(float(np.median(shares)))
    steady = np.mean(np.abs(shares - share) <= 1) >= _STEADY_ROWS
    deep = _SLIGHTEST <= abs(share - STRAIGHT) <= _DEEPEST
    return Swing(share, rows) if steady and deep else None


def swing_of_notes(beat_map: BeatMap, onsets: Floats) -> tuple[int, int] | None:
    """The share and the pairs in a beat, where the off-beat eighths or sixteenths come late.

    Triplets are not swing, since they get rows of their own.
    """
    beats = beat_map.beat_at(onsets)
    for pairs in (1, 2):
        phases = (beats * pairs + _NEAR_START) % 1 - _NEAR_START
        first, second = (
            phases[(phases > low) & (phases <= high)] for low, high in (_FIRST_HALF, _SECOND_HALF)
        )
        if len(second) < max(_FEWEST_PAIRS, _FEWEST_SWUNG * len(onsets)):
            continue
        seconds = float(np.median(beat_map.time_at(beats + 1 / pairs) - onsets))
        middle, on_beat = float(np.median(second)), phases[phases < _NEAR_START]
        lag = max(float(np.median(on_beat)), 0) if len(on_beat) else 0
        if (
            (middle - lag - 1 / 2) * seconds > _SLIGHTEST_DELAY
            and np.mean(np.abs(second - middle) * seconds < _LOOSENESS) >= _STEADY_NOTES
            and abs(middle - _TRIPLET) > _SAME_SHARE
            and not (middle > _LOOSE_TRIPLET and len(first) > len(second) / 2)
        ):
            return round(100 * middle), pairs
    return None
