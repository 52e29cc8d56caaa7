"""The sizes of a song's drafts. Packing a long song takes seconds, so most of its are estimated."""

import zlib
from array import array
from collections import defaultdict
from itertools import count, pairwise

import numpy as np

from tracker.engine.mixing import MODES
from tracker.export.build import measure
from tracker.song.model import EMPTY_ROW, Row, Song
from tracker.song.unroll import Rows, flat_tracks

_LONG = 6_000  # rows that are not empty; about five minutes of five tracks
_LEAST_SAVING = 4  # bytes; less is not worth a change that can be heard
_WEIGHT_NOISE = 0.01
_FILL_SHARE = 0.2  # of a further voice, that a mode without it plays in the rests of the others


class DraftSizes:
    def __init__(self, song: Song) -> None:
        # By identity, since hashing a long song is slow. Holding the songs keeps those apart.
        self._measured: dict[int, tuple[int, Song]] = {}
        self._weights: dict[int, tuple[float, Song]] = {}
        self._fixed = self.exact(song) - sum(measure(song).tunes)
        tracks = (flat for tune in range(len(song.tunes)) for flat in flat_tracks(song, tune))
        self.is_long = sum(len(it.rows) - it.rows.count(EMPTY_ROW) for it in tracks) > _LONG

    def is_measured(self, song: Song) -> bool:
        return id(song) in self._measured

    def smallest(self) -> Song:
        return min(self._measured.values(), key=lambda it: it[0])[1]

    def exact(self, song: Song) -> int:
        if not self.is_measured(song):
            self._measured[id(song)] = measure(song).total, song
        return self._measured[id(song)][0]

    def estimate(self, song: Song) -> int:
        """Between the measured drafts that are nearest in weight. Exact for a short song."""
        if not self.is_long or self.is_measured(song):
            return self.exact(song)
        known = sorted((self.weight(it), size) for size, it in self._measured.values())
        weights, sizes = zip((0, self._fixed), *known, strict=True)
        return round(float(np.interp(self.weight(song), weights, sizes)))

    def is_worthwhile(self, before: Song, after: Song) -> bool:
        """Weights miss what instruments and driver save, so any step that adds none may be."""
        if self.is_long:
            return self.weight(after) <= self.weight(before) * (1 + _WEIGHT_NOISE)
        return self.exact(before) - self.exact(after) >= _LEAST_SAVING

    def weight(self, song: Song) -> float:
        """What zlib makes of its rows, which rises and falls with what the packer does."""
        if id(song) not in self._weights:
            weight = sum(
                _zipped_size(flat.rows) * (1 if track in MODES[tune.mix].tracks else _FILL_SHARE)
                for number, tune in enumerate(song.tunes)
                for track, flat in enumerate(flat_tracks(song, number))
            )
            self._weights[id(song)] = weight, song
        return self._weights[id(song)][0]


def _zipped_size(rows: Rows) -> int:
    starts = [at for at, row in enumerate(rows) if row != EMPTY_ROW]
    events = ((rows[at], stop - at) for at, stop in pairwise([*starts, len(rows)]))
    numbers: defaultdict[tuple[Row, int], int] = defaultdict(count().__next__)
    return len(zlib.compress(array("I", map(numbers.__getitem__, events)), 9))
