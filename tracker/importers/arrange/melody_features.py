"""What the melody model is told about each note. Nothing here depends on beats or bar lines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tracker.importers.arrange.lines import key_up_time
from tracker.importers.arrays import Floats, Ints, Singles
from tracker.importers.score import Note

# The weights were trained with these. Changing one means training again.
_TOGETHER = 0.03  # seconds between notes of one chord
_SHORTEST, _LONGEST = 0.02, 6.0  # seconds; lengths and gaps are clipped to these
_FADE, _JOIN = 0.6, 0.25  # seconds over which an earlier note, or a gap to a later one, matters
_NEAR, _OCTAVE, _FOURTH = 7, 12, 5  # semitones
_MOST_CHORDS_HELD = 24
_LOCAL = 8  # chords on either side
_ALIKE = 0.1  # the log of the ratio within which two times count as equal
_FLAT = 0.02  # a spread of loudness below this means nothing
_LARGEST_FEATURE = 4


class NoteTable(NamedTuple):
    start: Floats
    end: Floats  # when the key came up
    pitch: Ints
    loudness: Floats

    def take(self, rows: Ints) -> "NoteTable":
        return NoteTable(self.start[rows], self.end[rows], self.pitch[rows], self.loudness[rows])


def note_table(notes: Sequence[Note]) -> NoteTable:
    return NoteTable(
        np.array([note.start for note in notes], float),
        # A key that was struck again before it came up has no length of its own.
        np.array([key_up_time(n) if key_up_time(n) > n.start else n.end for n in notes], float),
        np.array([note.pitch for note in notes], np.int64),
        np.array([note.loudness for note in notes], float),
    )


def reading_order(notes: NoteTable) -> tuple[Ints, Ints]:
    """The notes chord by chord, each from the top down; and the chord's number for each."""
    by_time = np.argsort(notes.start, kind="stable")
    starts = notes.start[by_time]
    chord = np.cumsum(np.diff(starts, prepend=starts[0]) > _TOGETHER).astype(np.int64)
    return by_time[np.lexsort((-notes.pitch[by_time], chord))], chord


def note_features(notes: NoteTable, chord: Ints) -> Singles:
    """A row for each note. They must be in reading order."""
    sizes = np.bincount(chord)
    times = np.bincount(chord, notes.start) / sizes
    length = np.clip(notes.end - notes.start, _SHORTEST, _LONGEST)
    loudness = notes.loudness / max(float(notes.loudness.mean()), _FLAT)
    loudness = (loudness - loudness.mean()) / (loudness.std() + _FLAT)
    columns = [
        *_register(notes.pitch, chord, sizes),
        *_rhythm(notes.start, length, chord, times),
        *_held_notes(notes, length, chord, times),
        loudness,
        loudness - (np.bincount(chord, loudness) / sizes)[chord],
        loudness - _local_mean(loudness, 3 * _LOCAL),
        np.full(len(chord), loudness.std()),
        _mean_by(notes.pitch - notes.pitch.min(), loudness),
        _mean_by(notes.pitch - notes.pitch.min(), np.log(length)) - np.log(length).mean(),
        *_neighbours(notes, length, loudness, chord),
        *_recurrence(notes, length),
    ]
    features = np.array(columns, np.float32).T
    return np.clip(features, -_LARGEST_FEATURE, _LARGEST_FEATURE)


def _register(pitch: Ints, chord: Ints, sizes: Ints) -> list[Floats]:
    first = np.cumsum(sizes) - sizes
    rank = np.arange(len(chord)) - first[chord]
    tops = pitch[first].astype(float)
    top, bottom = rank == 0, rank == sizes[chord] - 1
    moves = np.abs(np.diff(tops, prepend=tops[0]))
    steps = ((moves > 0) & (moves <= 2)).astype(float)
    counts = np.bincount(pitch - pitch.min())
    columns = [
        (pitch - 66) / _OCTAVE,
        (pitch - np.median(pitch)) / _OCTAVE,
        (pitch - np.percentile(tops, 75)) / _NEAR,
        (pitch - _local_mean(tops, _LOCAL)[chord]) / _NEAR,
        (pitch - tops[chord]) / _NEAR,
        4 * (np.cumsum(counts) - counts / 2)[pitch - pitch.min()] / len(pitch) - 2,
        np.log(counts[pitch - pitch.min()] / counts.max()) / 2,
        _OCTAVE * np.bincount(pitch % _OCTAVE)[pitch % _OCTAVE] / len(pitch) - 1,
        top,
        bottom,
        np.log1p(rank),
        np.log(sizes[chord]),
        np.where(top, 0, -np.diff(pitch, prepend=0)) / _NEAR,
        np.where(bottom, 0, -np.diff(pitch, append=0)) / _NEAR,
        3 * _local_mean(steps, _LOCAL)[chord],
        np.full(len(chord), 3 * steps.mean()),
        np.full(len(chord), np.log(sizes.mean())),
    ]
    return [np.asarray(column, float) for column in columns]


def _rhythm(start: Floats, length: Floats, chord: Ints, times: Floats) -> list[Floats]:
    gaps = np.log(np.clip(np.diff(times, prepend=-np.inf, append=np.inf), _SHORTEST, _LONGEST))
    usual, held = np.median(gaps), np.log(length)
    before, after = gaps[chord], gaps[chord + 1]
    return [
        held + 1,
        held - usual,
        held - after,
        held - _mean_by(chord, held),
        held - _local_mean(held, 3 * _LOCAL),
        before + 1,
        before - usual,
        after - usual,
        (start - times[chord]) / _TOGETHER * 2,
    ]


def _held_notes(notes: NoteTable, length: Floats, chord: Ints, times: Floats) -> list[Floats]:
    """Where the note lies among all that sound as it starts."""
    last = np.searchsorted(times, notes.start + length - 2 * _TOGETHER)
    spans = np.clip(last - chord, 1, _MOST_CHORDS_HELD)
    holder = np.repeat(np.arange(len(chord)), spans)
    during = chord[holder] + np.arange(len(holder)) - (np.cumsum(spans) - spans)[holder]
    pitches = notes.pitch[holder]
    highest, lowest = np.full(len(times), pitches.min()), np.full(len(times), pitches.max())
    np.maximum.at(highest, during, pitches)
    np.minimum.at(lowest, during, pitches)
    on_top = (pitches == highest[during]).astype(float)
    return [
        (highest[chord] - notes.pitch) / _NEAR,
        (highest[chord] == notes.pitch).astype(float),
        (notes.pitch - lowest[chord]) / _OCTAVE,
        np.log(np.bincount(during))[chord],
        np.log(spans),
        np.bincount(holder, on_top) / spans,
    ]


def _neighbours(notes: NoteTable, length: Floats, loudness: Floats, chord: Ints) -> list[Floats]:
    """For each interval: whether that pitch sounds, has just sounded, or follows this note."""
    start, end, pitch = notes.start, notes.start + length, notes.pitch
    stride = len(chord) + 1
    by_pitch = np.lexsort((chord, pitch))
    keys = (pitch * stride + chord)[by_pitch]
    own_key = pitch * stride + chord
    columns: list[Floats] = []
    # The closest earlier and later note within a fourth, and how close each is.
    closest, closeness = np.tile(np.arange(len(chord)), (2, 1)), np.zeros((2, len(chord)))
    for interval in range(-_OCTAVE, _OCTAVE + 1):
        at = np.empty_like(by_pitch)
        at[by_pitch] = np.searchsorted(keys, keys + interval * stride)
        earlier = by_pitch[np.maximum(at - 1, 0)]
        was = (pitch[earlier] == pitch + interval) & (chord[earlier] < chord)
        struck = keys[np.minimum(at, len(keys) - 1)] == own_key + interval * stride
        held = was & (end[earlier] > start + 2 * _TOGETHER)
        if interval:
            columns.append(np.where(struck, 1.0, held / 2))
        if abs(interval) > _NEAR:
            continue
        later = by_pitch[np.minimum(at + struck, len(keys) - 1)]
        will = (pitch[later] == pitch + interval) & (chord[later] > chord)
        before = was * np.exp(-np.abs(start - start[earlier]) / _FADE)
        after = will * np.exp(-np.abs(start[later] - end) / _JOIN)
        columns += [before, after]
        if abs(interval) <= _FOURTH:
            closer = np.array([before, after]) > closeness
            closest = np.where(closer, [earlier, later], closest)
            closeness = np.maximum(closeness, [before, after])
    for other in closest:
        columns += [np.abs(loudness - loudness[other]), np.log(length / length[other])]
    return [*columns, *closeness]


def _recurrence(notes: NoteTable, length: Floats) -> list[Floats]:
    """How evenly the note's pitch comes round, as it does in an ostinato."""
    by_pitch = np.lexsort((notes.start, notes.pitch))
    same = np.diff(notes.pitch[by_pitch], prepend=np.inf, append=np.inf) == 0
    waits = np.where(same, np.diff(notes.start[by_pitch], prepend=0, append=0), np.inf)
    waits = np.log(np.clip(waits, _SHORTEST, _LONGEST))
    even = (np.abs(np.diff(waits)) < _ALIKE) & (waits[1:] < np.log(_LONGEST))
    as_long = same[:-1] & (np.abs(np.diff(np.log(length[by_pitch]), prepend=0)) < _ALIKE)
    columns = np.empty((6, len(by_pitch)))
    columns[:, by_pitch] = [
        waits[:-1] / 2,
        waits[1:] / 2,
        even,
        as_long,
        2 * _local_mean(even.astype(float), _LOCAL // 2),
        2 * _local_mean(as_long.astype(float), _LOCAL // 2),
    ]
    return list(columns)


def _mean_by(group: Ints, values: Floats) -> Floats:
    return np.asarray(np.bincount(group, values)[group] / np.bincount(group)[group])


def _local_mean(values: Floats, reach: int) -> Floats:
    sums = np.concatenate(([0], np.cumsum(values)))
    index = np.arange(len(values))
    first, last = np.maximum(index - reach, 0), np.minimum(index + reach + 1, len(values))
    return np.asarray((sums[last] - sums[first]) / (last - first))
