"""Makes every bar of free playing a whole number of beats.

Where the player lingers or hurries, the rows that were found from the notes gain or lose a few.
That is rubato, so the tempo changes instead, and the notes and the bar lines keep their times.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrays import Floats, Ints
from tracker.importers.timing.beat_map import BeatMap

_SHORTEST_ROW = 1.05 / FRAME_HZ  # seconds


def in_whole_beats(beat_map: BeatMap, onsets: Floats) -> BeatMap:
    """Rows are added or removed in the longest gaps between the onsets. A pickup counts too."""
    beat = beat_map.rows_a_beat or 1
    lines = np.rint(beat_map.bars * beat).astype(np.int64)
    struck = np.rint(beat_map.beat_at(onsets) * beat).astype(np.int64)
    opening = int(np.ceil(beat_map.beat_at(np.array(1 / FRAME_HZ)) * beat)) - 1
    edges = np.union1d(lines[lines > opening], [opening])
    rows = np.union1d(edges, struck[(struck > opening) & (struck < edges[-1])])
    times = np.maximum(beat_map.time_at(rows / beat), 0)
    gaps, seconds = np.diff(rows), np.diff(times)
    for first, stop in pairwise(np.searchsorted(rows, edges)):
        # An upbeat of an eighth note is as it was meant.
        upbeat = first == 0 and 2 * gaps[:stop].sum() % beat == 0
        if not upbeat:
            gaps[first:stop] = _filling_beats(gaps[first:stop], seconds[first:stop], beat)
    if np.array_equal(gaps, np.diff(rows)):
        return beat_map
    places = beat_map.beat_at(times)
    moves = (opening + np.concatenate(([0], np.cumsum(gaps)))) / beat - places
    beats = np.unique(np.concatenate((beat_map.beats, places)).round(9))
    return replace(
        beat_map,
        beats=beats + np.interp(beats, places, moves),
        times=beat_map.time_at(beats),
        bars=np.rint((beat_map.bars + np.interp(beat_map.bars, places, moves)) * beat) / beat,
    )


def _filling_beats(gaps: Ints, seconds: Floats, beat: int) -> Ints:
    """The rows for each gap of a bar, if it can be done with at least one and none too short."""
    rows = int(gaps.sum())
    fewer = rows - rows % beat
    for wanted in sorted((fewer, fewer + beat), key=lambda count: abs(count - rows)):
        if wanted < len(gaps):
            continue
        new, step = gaps.copy(), 1 if wanted > rows else -1
        for _ in range(abs(wanted - rows)):
            # The row goes where it changes the tempo least.
            new[np.argmax(seconds / (new + 1)) if step > 0 else _quickest(new, seconds)] += step
        if step < 0 or (seconds / new).min() >= _SHORTEST_ROW:
            return new
    return gaps


def _quickest(gaps: Ints, seconds: Floats) -> int:
    """The gap whose rows would be the shortest with one fewer."""
    return int(np.where(gaps > 1, seconds / np.maximum(gaps - 1, 1), np.inf).argmin())
