"""Finds the melody inside a part: the model's odds for each note, decoded to one singable line."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tracker.importers.arrange.lines import (
    Line,
    LineNote,
    Side,
    every_onset,
    split_lines,
    split_without,
)
from tracker.importers.arrange.melody_features import (
    NoteTable,
    note_features,
    note_table,
    reading_order,
)
from tracker.importers.arrange.melody_model import logits
from tracker.importers.arrays import Floats, Ints
from tracker.importers.score import Note, Part

_THRESHOLD = 0.3  # the chance above which a note is worth playing
_LEAST_CHANCE = 0.1
_OVERLAP_COST = 0.2  # of a note that starts while the last one is held throughout
_LEAP_COST, _FREE_LEAP = 0.02, 9  # for each semitone beyond so many
_PHRASE_REST = 1.0  # seconds of rest after which a line may go on anywhere
_LOOK_BACK = 8  # earlier notes that a note may follow
# The share of a part's notes in its top voice that makes it one voice: alone, and accompanied.
_NEARLY_ALL, _MOST = 0.9, 0.75
_LEAST_COVER = 0.25  # the share of a part's seconds in which a real melody has notes


class Voices(NamedTuple):
    """A part's lines. Only the first is always there."""

    upper: Line  # the melody, wherever it lies; failing that, the top voice
    lower: Line | None  # the bottom voice of what the melody leaves
    chances: Floats | None = None  # for each upper note, that it is the whole piece's melody
    separated: bool = False  # the upper line is the model's, and may hold the part's lowest notes


def outer_voices(part: Part) -> Voices:
    """With no help from the model."""
    upper, *lower = split_lines(part)
    return Voices(upper, lower[0] if lower else None)


def find_voices(part: Part, accompanied: bool = False) -> Voices:
    """The part must have pitched notes. It is `accompanied` if other parts have some too."""
    pitched = [note for note in part.notes if not note.drum]
    table = note_table(pitched)
    order, chord = reading_order(table)
    table, notes = table.take(order), [pitched[index] for index in order.tolist()]
    in_line, in_piece = (1 / (1 + np.exp(-logits(note_features(table, chord)).astype(float)))).T
    voices = outer_voices(part)
    if not _is_one_voice(voices.upper, len(notes), accompanied):
        path = best_line(table, chord, in_line)
        if _seconds_with_notes(table.start[path]) >= _LEAST_COVER * _seconds_with_notes(
            table.start
        ):
            voices = _around(part, _line_notes(part, notes, chord, path))
    chances = dict(zip((note.number for note in notes), in_piece.tolist(), strict=True))
    return voices._replace(chances=np.array([chances[n.note.number] for n in voices.upper.notes]))


def best_line(notes: NoteTable, chord: Ints, chances: Floats) -> list[int]:
    """Viterbi search for the likeliest notes, one a chord at most, with few overlaps and leaps."""
    candidates = np.flatnonzero(chances > _LEAST_CHANCE).tolist()
    start, end, pitch, chance = (each.tolist() for each in (*notes[:3], chances))
    totals: dict[int, float] = {-1: 0}  # of the best line that ends on each note; -1 is no note
    before: dict[int, int] = {}
    recent: list[int] = []
    settled = -1  # the best ending among the notes that are no longer recent

    def total_after(last: int, note: int) -> float:
        if last < 0 or start[note] - end[last] > _PHRASE_REST:
            return totals[last]
        overlap = (end[last] - start[note]) / max(end[note] - start[note], 1e-3)
        leap = max(abs(pitch[note] - pitch[last]) - _FREE_LEAP, 0)
        return float(totals[last] - _OVERLAP_COST * min(max(overlap, 0), 1) - _LEAP_COST * leap)

    for _, together in groupby(candidates, key=chord.tolist().__getitem__):
        struck = list(together)
        for note in struck:
            total, before[note] = max((total_after(n, note), n) for n in (settled, *recent))
            totals[note] = total + chance[note] - _THRESHOLD
        recent += struck
        settled = max([settled, *recent[:-_LOOK_BACK]], key=totals.__getitem__)
        recent = recent[-_LOOK_BACK:]
    path = [max(totals, key=totals.__getitem__)]
    while path[-1] >= 0:
        path.append(before[path[-1]])
    return path[-2::-1]


def _is_one_voice(top: Line, notes: int, accompanied: bool) -> bool:
    """Whether the part is a single line, or a line harmonised note for note."""
    if len(top.notes) >= (_MOST if accompanied else _NEARLY_ALL) * notes:
        return True
    onsets = len(every_onset(top.part, Side.TOP).notes)
    return sum(bool(each.chord) for each in top.notes) >= _NEARLY_ALL * onsets


def _seconds_with_notes(starts: Floats) -> int:
    return len(np.unique(np.floor(starts)))


def _line_notes(
    part: Part, notes: list[Note], chord: Ints, path: list[int]
) -> tuple[LineNote, ...]:
    firsts, lasts = (
        np.searchsorted(chord, chord[path], side).tolist() for side in ("left", "right")
    )
    return tuple(
        LineNote(notes[index], part.number, (*notes[first:index], *notes[index + 1 : last]))
        for index, first, last in zip(path, firsts, lasts, strict=True)
    )


def _around(part: Part, melody: tuple[LineNote, ...]) -> Voices:
    upper = Line(part, Side.TOP, melody)
    lines = split_without(part, melody)
    if not lines:
        return Voices(upper, None)
    return Voices(upper, replace(lines[-1], side=Side.BOTTOM), separated=True)
