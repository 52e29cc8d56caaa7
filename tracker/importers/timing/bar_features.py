"""What shows a downbeat, for each sixteenth note: attacks, bass, drums and changes of harmony.

No feature depends on the key, on a part's name or on where the file puts its own bar lines.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tracker.importers.arrays import Bools, Floats, Ints, Singles
from tracker.importers.score import Drum, Part

STEPS_A_BEAT = 4
PITCHED = -1  # in NoteColumns.drum

_DRUM_NUMBERS = {drum: number for number, drum in enumerate(Drum)}
_LONGEST_NOTE = 32  # steps; a longer one says no more
_HARMONY_SPANS = (2, 4, 8, 16)  # steps compared on either side of a point
_BASS_SPANS = (2, 4, 8)
_BASS_REACH = 4  # semitones above the lowest note nearby that still count as bass
_ENTRY_REST = 24  # steps of rest after which a part enters anew
_NO_BASS = 128


class NoteColumns(NamedTuple):
    """A score's notes as columns, by start. Times are in seconds or in steps."""

    start: Floats
    end: Floats
    release: Floats  # when the key was let go
    pitch: Ints
    loudness: Floats
    drum: Ints
    part: Ints


def note_columns(parts: Sequence[Part]) -> NoteColumns:
    rows = sorted(
        (
            note.start,
            note.end,
            note.end if note.release is None else max(note.release, note.start),
            note.pitch,
            note.loudness,
            _DRUM_NUMBERS[note.drum] if note.drum else PITCHED,
            part.number,
        )
        for part in parts
        for note in part.notes
    )
    start, end, release, pitch, loudness, drum, part = np.array(rows, float).T
    whole = np.array([pitch, drum, part], np.int64)
    return NoteColumns(start, end, release, whole[0], loudness, whole[1], whole[2])


def in_steps(notes: NoteColumns, times: Floats, steps: Floats) -> NoteColumns:
    start, end, release = (np.interp(column, times, steps) for column in notes[:3])
    return notes._replace(start=start, end=end, release=release)


def bar_features(notes: NoteColumns, steps: int, beat_seconds: float) -> Singles:
    """A row for each of `steps` steps, within which all the notes must start."""
    pitched = NoteColumns._make(column[notes.drum == PITCHED] for column in notes)
    columns = [
        *_attacks(pitched, steps),
        *_bass(pitched, steps),
        *_harmony(pitched, steps),
        *_drums(notes, steps),
        _highest(notes, steps, 2 * np.abs(notes.start - np.rint(notes.start))),
        np.full(steps, np.clip(np.log2(2 * beat_seconds), -1.5, 1.5)),
    ]
    return np.array(columns, np.float32).T


def _at(notes: NoteColumns) -> Ints:
    return np.rint(notes.start).astype(np.int64)


def _until(notes: NoteColumns, steps: int) -> Ints:
    return np.clip(np.rint(notes.end), _at(notes) + 1, steps).astype(np.int64)


def _highest(notes: NoteColumns, steps: int, values: Floats | Ints) -> Floats:
    """The greatest value among the notes that start on each step, or 0."""
    result = np.zeros(steps)
    np.maximum.at(result, _at(notes), values)
    return result


def _length(starts: Floats, ends: Floats) -> Floats:
    return np.asarray(np.log2(1 + np.clip(ends - starts, 0, _LONGEST_NOTE)) / 3)


def _attacks(notes: NoteColumns, steps: int) -> list[Floats]:
    at = _at(notes)
    count = np.bincount(at, minlength=steps)
    order = np.lexsort((at, notes.part))
    rests = np.empty(len(at))
    rests[order] = np.where(np.diff(notes.part[order], prepend=-1), steps, 0)
    rests[order] += np.diff(at[order], prepend=0)
    parts = np.unique(notes.part, return_inverse=True)[1]
    usual = np.bincount(parts, notes.loudness) / np.bincount(parts)
    accents = notes.loudness / np.maximum(usual[parts], 0.01) - 1
    top = _highest(notes, steps, notes.pitch)
    tops = notes.pitch == top[at]
    last_top = _held(top, count > 0)
    return [
        np.minimum(count, 1.0),
        np.log1p(count / max(len(at) / max(int(np.count_nonzero(count)), 1), 1)),
        np.log1p(np.bincount(_until(notes, steps - 1), minlength=steps)) / 2,
        _highest(notes, steps, _length(notes.start, notes.end)),
        _highest(notes, steps, tops * _length(notes.start, notes.release)),
        np.log1p(np.bincount(at, _length(notes.start, notes.release), steps)),
        np.where(count, top - 66, 0) / 16,
        np.tanh(np.diff(last_top, prepend=0) / 4),
        np.tanh(4 * np.bincount(at, accents, steps) / np.maximum(count, 1)),
        np.log1p(np.bincount(at, rests >= _ENTRY_REST, steps)),
    ]


def _held(values: Floats, given: Bools) -> Floats:
    """Each step's value, or the last one that was given."""
    return values[np.maximum.accumulate(np.where(given, np.arange(len(values)), 0))]


def _bass(notes: NoteColumns, steps: int) -> list[Floats]:
    at = _at(notes)
    lowest = _NO_BASS - _highest(notes, steps, _NO_BASS - notes.pitch)
    struck = lowest < _NO_BASS
    columns = [
        np.where(struck, 54 - lowest, 0) / 16,
        _highest(notes, steps, (notes.pitch == lowest[at]) * _length(notes.start, notes.end)),
    ]
    for span in _BASS_SPANS:
        windows = sliding_window_view(np.pad(lowest, span, constant_values=_NO_BASS), span).min(1)
        before, after = windows[:steps], windows[span : span + steps]
        starts_window = struck & (lowest == after)
        columns += [1.0 * starts_window, 1.0 * (starts_window & ((before - after) % 12 != 0))]
    is_bass = struck & (lowest <= np.minimum(before, after) + _BASS_REACH)
    moves = np.diff(_held(lowest, is_bass), prepend=0) % 12
    return [*columns, 1.0 * is_bass, 1.0 * (moves != 0), 1.0 * (moves == 5)]


def _harmony(notes: NoteColumns, steps: int) -> list[Floats]:
    at, classes = _at(notes), notes.pitch % 12
    weights = np.interp(notes.pitch, (40, 80), (2.0, 0.7))  # low notes define the chord
    changes, struck = np.zeros((2, steps + 1, 12))
    np.add.at(changes, (at, classes), weights)
    np.add.at(changes, (_until(notes, steps), classes), -weights)
    np.add.at(struck, (at, classes), weights)
    sounding = np.sqrt(np.maximum(changes.cumsum(0).round(6), 0))[:steps]
    attacks = np.sqrt(struck[:steps])
    columns = []
    for span in _HARMONY_SPANS:
        totals = np.pad(sounding + attacks, ((span + 1, span), (0, 0))).cumsum(0)
        windows = totals[span:] - totals[:-span]
        windows /= np.linalg.norm(windows, axis=1, keepdims=True) + 1e-3
        before, after = windows[:steps], windows[span : span + steps]
        columns.append(((before - after) ** 2).sum(1))
    fresh = (attacks > 0) & (np.roll(sounding, 1, 0) + np.roll(sounding, 2, 0) == 0)
    key = attacks.sum(0)
    commonness = key / max(key.max(), 1e-3)  # the tonic and the dominant are the commonest
    return [
        *columns,
        np.log1p(fresh.sum(1)),
        np.log1p((sounding > 0).sum(1)) / 2,
        attacks @ commonness / np.maximum(attacks.sum(1), 1e-3),
    ]


def _drums(notes: NoteColumns, steps: int) -> list[Floats]:
    hits = [_highest(notes, steps, (notes.drum == n) * notes.loudness) for n in range(len(Drum))]
    return [drum / max(drum.max(), 0.01) for drum in hits]
