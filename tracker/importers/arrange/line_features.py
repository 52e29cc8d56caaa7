"""What a line does in each bar: the measurements by which lead and bass are chosen."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from tracker.importers.arrange.lines import Line, Notes
from tracker.importers.arrays import Floats, Ints

_EARLY = 0.05  # seconds by which a note may come before the bar that it belongs to
_STEP, _SKIP, _LEAP = 2, 5, 7  # semitones: the widest step and skip, and what a leap exceeds
_SKIP_AS_STEP = 0.4
_OTHER_LENGTH = 0.3  # the log of the ratio at which two notes differ in length
_INSTANT = 0.01  # seconds; keeps ratios of times finite
_TINY = 1e-9


@dataclass(frozen=True)
class LineFeatures:
    """Each measure of a bar takes in the bars on either side, unless it says otherwise."""

    bar_of_note: Ints
    onsets: Floats  # in the bar alone
    presence: Floats  # 0 to 1: how much of the bar alone it fills
    timbre: Ints  # from 0: which of the line's instruments has most of the bar alone
    pitch: Floats
    rate: Floats  # onsets a second
    variety: Floats  # 0 to 1: how many different notes
    steps: Floats  # the share of moves that are small but not repeats
    leaps: Floats
    chords: Floats
    rhythm: Floats  # the share of notes whose length differs from the last one's
    loudness: Floats
    novelty: float  # the share of its bars that are not repeats

    def overall(self, values: Floats) -> float:
        """The mean over the bars in which the line plays and the value is finite."""
        weighted, weights = self._weighted(values)
        return float(weighted.sum() / max(weights.sum(), _TINY))

    def by_timbre(self, values: Floats) -> Floats:
        """For each bar, that mean over the bars of the same instrument."""
        weighted, weights = (np.bincount(self.timbre, each) for each in self._weighted(values))
        return np.asarray(weighted / np.maximum(weights, _TINY))[self.timbre]

    def share(self, marked: list[bool]) -> Floats:
        """How many of each bar's notes are marked, from 0 to 1."""
        counts = np.bincount(self.bar_of_note, marked, len(self.onsets))
        return np.asarray(counts / np.maximum(self.onsets, 1))

    def mean(self, values: Floats) -> Floats:
        """Of a value for each note, over each bar and those on either side."""
        return _mean_around(self.bar_of_note, self.onsets, values)

    def _weighted(self, values: Floats) -> tuple[Floats, Floats]:
        weights = self.presence * np.isfinite(values)
        return np.where(weights > 0, values, 0) * weights, weights


def line_features(line: Line, bar_times: Floats) -> LineFeatures:
    bars = len(bar_times) - 1
    notes = [each.note for each in line.notes]
    starts = np.array([note.start for note in notes])
    ends = np.minimum([note.end for note in notes], np.append(starts[1:], np.inf))
    pitches = np.array([note.pitch for note in notes])
    bar = bars_of(line.notes, bar_times)
    onsets = np.bincount(bar, minlength=bars).astype(float)
    lengths = np.maximum(np.diff(bar_times), _INSTANT)

    mean = partial(_mean_around, bar, onsets)
    sounded = np.concatenate(([0], np.cumsum(np.maximum(ends - starts, 0))))
    edges = np.column_stack((starts, np.maximum(ends, starts))).ravel()
    cover = np.diff(np.interp(bar_times, edges, np.repeat(sounded, 2)[1:-1])) / lengths
    moves = np.abs(np.diff(pitches, prepend=pitches[0]))
    gaps = np.maximum(np.diff(starts, append=ends[-1]), _INSTANT)
    used = np.zeros((bars + 2, 12), bool)
    used[bar + 1, pitches % 12] = True
    chord_sizes = [len({(n.pitch - s.note.pitch) % 12 for n in s.chord} - {0}) for s in line.notes]
    return LineFeatures(
        bar_of_note=bar,
        onsets=onsets,
        presence=np.minimum(np.maximum(2 * cover, onsets / 3), 1),
        timbre=_main_timbres(bar, [note.timbre for note in notes], bars),
        # A bar that only holds a note from before has that note's pitch.
        pitch=np.where(_around(onsets) > 0, mean(pitches), pitches[_latest(bar, bars)]),
        rate=_around(onsets) / np.maximum(_around(lengths * (onsets > 0)), _INSTANT),
        variety=np.minimum(((used[:-2] | used[1:-1] | used[2:]).sum(1) - 1) / 4, 1),
        steps=mean((moves > 0) & (moves <= _STEP))
        + _SKIP_AS_STEP * mean((moves > _STEP) & (moves <= _SKIP)),
        leaps=mean(moves > _LEAP),
        chords=mean(np.minimum(chord_sizes, 2) / 2),
        rhythm=mean(np.abs(np.diff(np.log(gaps), prepend=np.log(gaps[0]))) > _OTHER_LENGTH),
        loudness=mean([note.loudness for note in notes]),
        novelty=_novelty(bar, pitches),
    )


def bars_of(notes: Notes, bar_times: Floats) -> Ints:
    after = np.searchsorted(bar_times, [each.note.start + _EARLY for each in notes])
    return np.clip(after - 1, 0, len(bar_times) - 2)


def _around(values: Floats) -> Floats:
    return np.convolve(values, (1, 2, 1))[1:-1]


def _mean_around(bar_of_note: Ints, onsets: Floats, values: ArrayLike) -> Floats:
    sums = np.bincount(bar_of_note, np.asarray(values, float), len(onsets))
    return _around(sums.astype(float)) / np.maximum(_around(onsets), 1)


def _latest(bar_of_note: Ints, bars: int) -> Ints:
    """For each bar, the last note that has started by its end, or else the first of all."""
    return np.maximum(np.searchsorted(bar_of_note, np.arange(bars), "right") - 1, 0)


def _main_timbres(bar_of_note: Ints, timbres: list[int], bars: int) -> Ints:
    counts: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for bar, timbre in zip(bar_of_note.tolist(), timbres, strict=True):
        counts[bar][timbre] += 1
    commonest = {bar: counted.most_common(1)[0][0] for bar, counted in counts.items()}
    heard = [commonest[bar] for bar in bar_of_note[_latest(bar_of_note, bars)].tolist()]
    return np.unique(heard, return_inverse=True)[1]


def _novelty(bar_of_note: Ints, pitches: Ints) -> float:
    figures: defaultdict[int, list[int]] = defaultdict(list)
    for bar, pitch in zip(bar_of_note.tolist(), pitches.tolist(), strict=True):
        figures[bar].append(pitch)
    shapes = {tuple(pitch - figure[0] for pitch in figure) for figure in figures.values()}
    return len(shapes) / len(figures)
