"""Making a bar that nearly repeats an earlier one repeat it exactly, so that it packs."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.engine.mixer import TRACKS
from tracker.fitting.rewriting import rewrite_tracks
from tracker.song.bars import bar_lines
from tracker.song.model import NOTE_OFF, ArpeggioStep, CommandKind, Row, Song
from tracker.song.notes import clamp_note
from tracker.song.unroll import FlatRows, Rows, fixed_command, is_attack, is_note

_SILENT, _DRUM = -1000, -2000  # in a pitch's place, and beyond any transposition
_MOST_CANDIDATES = 256  # the latest distinct bars; the packer cannot reach much further back
_MOST_SEMITONES = 24
_BASS_LENIENCE = 1.5  # a wrong note is noticed sooner in the lead
# What a row that differs counts for, where a wrong, missing or added note counts 1.
_DRUM_COST, _LENGTH_COST, _SOUND_COST = 0.4, 0.1, 0.05


class _Bar(NamedTuple):
    rows: Rows
    starts: NDArray[np.int64]  # for each row: the pitch that starts on it, _DRUM or _SILENT
    sounds: NDArray[np.int64]  # a number for its instrument, volume and command
    pitches: list[int]
    chords: NDArray[np.int64]  # for each row: the chord that it plays, or its drum
    onsets: int  # a bit for each row on which a pitch starts
    hits: int  # likewise for drums


def unify_repeats(
    song: Song, tunes: Sequence[int], tolerance: float, tracks: Collection[int] = TRACKS
) -> Song:
    """`tolerance` is the share of a bar's notes that may be wrong. At 0 none may."""
    drums = {number for number, sound in enumerate(song.instruments) if sound.is_drum}
    chords = [
        -1 - n if n in drums else _chord(it.arpeggio.steps) for n, it in enumerate(song.instruments)
    ]

    def change(flat: FlatRows, tune: int, track: int) -> list[Row]:
        if track not in tracks:
            return list(flat.rows)
        bar_starts = [*bar_lines(song.tunes[tune], len(flat.rows)), len(flat.rows)]
        return _unified(
            flat, bar_starts, drums, chords, tolerance * (_BASS_LENIENCE if track else 1)
        )

    return rewrite_tracks(song, tunes, change)


def _unified(
    flat: FlatRows, bar_starts: list[int], drums: set[int], chords: list[int], tolerance: float
) -> list[Row]:
    rows = list(flat.rows)
    sounds: dict[object, int] = {}
    earlier: dict[object, dict[Rows, _Bar]] = {}  # by what two bars must have in common
    follower: dict[Rows, Rows] = {}  # what came after each bar the last time
    previous: Rows = ()
    bar_of = cache(lambda rows: _bar(rows, drums, chords, sounds))
    for start, stop in pairwise(bar_starts):
        bar = bar_of(flat.rows[start:stop])
        candidates = earlier.setdefault(_length_and_commands(bar.rows), {})
        holds_loop = flat.loop is not None and start < flat.loop < stop
        following = stop if stop < len(rows) else flat.loop
        rings_on = following is not None and not _starts_afresh(rows[following])
        best = None
        if not holds_loop and bar.rows not in candidates:
            allowed = tolerance * (len(bar.pitches) or _DRUM_COST * bar.hits.bit_count())
            for other in list(candidates.values())[-_MOST_CANDIDATES:]:
                if _rhythm_difference(bar, other) > allowed:  # most are, and this is quick
                    continue
                shift = _interval(bar, other)
                cost = _difference(bar, other, shift, allowed)
                if cost is None:
                    continue
                # Prefer the bar that followed last time: two short repeats then pack as one.
                rank = (other.rows != follower.get(previous), cost, shift != 0)
                if best is None or rank < best[0]:
                    copy = _transposed(other.rows, shift, drums)
                    if not rings_on or _ending(copy, drums) == _ending(bar.rows, drums):
                        best = rank, other, copy
        if best:
            _, bar, rows[start:stop] = best
        candidates.pop(bar.rows, None)
        candidates[bar.rows] = bar
        follower[previous] = bar.rows
        previous = bar.rows
    return rows


def _chord(arpeggio: Sequence[ArpeggioStep]) -> int:
    """A bit for each interval, other than octaves."""
    return sum({1 << it % 12 for it in arpeggio if isinstance(it, int) and it % 12})


def _row_chord(row: Row, chords: list[int]) -> int:
    if row.command and row.command.kind is CommandKind.ARPEGGIO and row.command.value:
        return _chord(divmod(int(row.command.value), 16))
    return 0 if row.instrument is None else chords[row.instrument]


def _bar(rows: Rows, drums: set[int], chords: list[int], sounds: dict[object, int]) -> _Bar:
    starts = [
        _SILENT if not is_note(row) else _DRUM if row.instrument in drums else row.note or 0
        for row in rows
    ]
    marks = (row._replace(note=None) if is_note(row) else row for row in rows)
    numbers = [sounds.setdefault(mark, len(sounds)) for mark in marks]
    played = [_row_chord(row, chords) for row in rows]
    onsets = sum(1 << at for at, it in enumerate(starts) if it > 0)
    hits = sum(1 << at for at, it in enumerate(starts) if it == _DRUM)
    pitches = [it for it in starts if it > 0]
    return _Bar(rows, np.array(starts), np.array(numbers), pitches, np.array(played), onsets, hits)


def _length_and_commands(rows: Rows) -> object:
    return len(rows), tuple((at, row.command) for at, row in enumerate(rows) if fixed_command(row))


def _rhythm_difference(bar: _Bar, other: _Bar) -> float:
    """The least that `_difference` can find."""
    notes = bar.onsets ^ other.onsets
    return notes.bit_count() + _DRUM_COST * ((bar.hits ^ other.hits) & ~notes).bit_count()


def _interval(bar: _Bar, other: _Bar) -> int:
    """The transposition of `other` that gets the most notes right."""
    both = (bar.starts > 0) & (other.starts > 0)
    votes = Counter((bar.starts - other.starts)[both].tolist())
    shift = max(votes, key=lambda it: (votes[it], it == 0), default=0)
    return int(shift) if abs(shift) <= _MOST_SEMITONES else 0


def _difference(bar: _Bar, other: _Bar, shift: int, allowed: float) -> float | None:
    """How audible the exchange is, or None if more notes would be wrong than are allowed."""
    moved = np.where(other.starts > 0, other.starts + shift, other.starts)
    differs = (moved != bar.starts) | (other.chords != bar.chords)
    notes = int((differs & ((moved > 0) | (bar.starts > 0))).sum())
    wrong = notes + _DRUM_COST * (int(differs.sum()) - notes)
    if wrong > allowed:
        return None
    marks = ~differs & (bar.sounds != other.sounds)
    lengths = int((marks & (bar.starts == _SILENT)).sum())
    return wrong + _LENGTH_COST * lengths + _SOUND_COST * (int(marks.sum()) - lengths)


def _transposed(rows: Rows, shift: int, drums: set[int]) -> Rows:
    return tuple(
        row._replace(note=clamp_note((row.note or 0) + shift))
        if is_note(row) and row.instrument not in drums
        else row
        for row in rows
    )


def _starts_afresh(row: Row) -> bool:
    return is_attack(row) or row.note == NOTE_OFF


def _ending(rows: Rows, drums: set[int]) -> object:
    """What a bar leaves sounding: its last note, with the commands that act on it from there."""
    last = max((number for number, row in enumerate(rows) if row.note is not None), default=0)
    if rows[last].note == NOTE_OFF or rows[last].instrument in drums:
        return NOTE_OFF
    muted = any(row.volume == 0 for row in rows[last:])
    return rows[last].note, muted, [row.command for row in rows[last:] if row.command]
