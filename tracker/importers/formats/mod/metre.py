"""A module states neither its beats nor its bars, so they are guessed from its rows."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import log2
from statistics import median
from typing import NamedTuple

from tracker.importers.formats.mod.mod_playback import PlayedRow

_USUAL_BEAT_SECONDS = 0.5
_TRIPLET_BIAS = 1.2  # how much more often the middle of six rows is played than its neighbours


class Metre(NamedTuple):
    beats: tuple[float, ...]
    bars: tuple[float, ...]
    beats_a_bar: int
    tempo_changes: tuple[tuple[float, float], ...]  # (beat, time), and the same for the end


def metre(rows: Sequence[PlayedRow]) -> Metre:
    lengths = [row.number + 1 for row, after in pairwise([*rows, rows[0]]) if not after.number]
    in_threes = 2 * sum(length for length in lengths if length % 3 == 0) > sum(lengths)
    struck = Counter(row.number % 6 for row in rows for _ in range(row.notes))
    triplets = in_threes and struck[3] > _TRIPLET_BIAS * (struck[2] + struck[4]) / 2
    row_seconds = median(row.seconds for row in rows)
    rows_a_beat = min(
        (3, 6, 12, 24) if triplets else (1, 2, 4, 8, 16),
        key=lambda count: abs(log2(count * row_seconds / _USUAL_BEAT_SECONDS)),
    )
    beats_a_bar = 3 if in_threes and not triplets else 4
    times = [row.time + n * row.seconds for row in rows for n in range(row.repeats)]
    beats = tuple(times[::rows_a_beat])
    bars = tuple(row.time for row in rows if row.number % (rows_a_beat * beats_a_bar) == 0)
    times.append(rows[-1].end)
    lengths_of_rows = [0, *(round(after - before, 5) for before, after in pairwise(times)), 0]
    changes = tuple(
        (number / rows_a_beat, time)
        for number, time in enumerate(times)
        if lengths_of_rows[number] != lengths_of_rows[number + 1]
    )
    return Metre(beats, bars, beats_a_bar, changes)
