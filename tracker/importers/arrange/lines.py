"""A part, which may hold chords, as single lines of notes that one voice could play."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from tracker.importers.score import Note, Part

_TOGETHER = 0.04  # seconds within which overlapping notes are one chord
_TWO_HANDS = 12  # semitones between the top and bottom lines of a part that has both


class Side(StrEnum):
    TOP = "top"
    BOTTOM = "bottom"


class Stroke(NamedTuple):
    """A note of a line, with the others that were struck with it."""

    note: Note
    part: int
    others: tuple[Note, ...] = ()


@dataclass(frozen=True, eq=False)
class Line:
    part: Part
    side: Side
    strokes: tuple[Stroke, ...]


def every_onset(part: Part, side: Side) -> Line:
    """One note for each onset of the part: the highest or lowest where there is a chord."""
    pitched = [note for note in part.notes if not note.drum]
    strokes = []
    for chord in _chords(pitched or list(part.notes)):
        chord.sort(key=lambda note: note.pitch, reverse=side is Side.TOP and bool(pitched))
        strokes.append(Stroke(chord[0], part.number, tuple(chord[1:])))
    return Line(part, side, tuple(strokes))


def outer_voice(part: Part, side: Side) -> Line:
    """The part's highest or lowest voice, without the inner notes that sound against it."""
    sign = 1 if side is Side.TOP else -1
    strokes: list[Stroke] = []
    for stroke in every_onset(part, side).strokes:
        note = stroke.note
        if strokes and not note.drum:
            held = strokes[-1].note
            inside = sign * (held.pitch - note.pitch)
            overlap = _let_go(held) - note.start
            if inside > 2 and overlap > max(0.5 * (_let_go(note) - note.start), 2 * _TOGETHER):
                continue
        strokes.append(stroke)
    return Line(part, side, tuple(strokes))


def hands(part: Part) -> tuple[Line, ...]:
    """The part's upper line, then its lower one if it ever plays two notes at once.

    The two may share notes that sound alone, unless they lie as far apart as a pianist's hands.
    """
    top, bottom = outer_voice(part, Side.TOP), outer_voice(part, Side.BOTTOM)
    shared = {id(s.note) for s in top.strokes} & {id(s.note) for s in bottom.strokes}
    highs, lows = (
        sorted(stroke.note.pitch for stroke in line.strokes if id(stroke.note) not in shared)
        for line in (top, bottom)
    )
    if not highs or not lows:
        return (top,)
    high, low = highs[len(highs) // 2], lows[len(lows) // 2]
    if high - low <= _TWO_HANDS or len(lows) < 0.1 * len(bottom.strokes):
        return top, bottom
    split = (high + low) / 2
    upper = (s for s in top.strokes if id(s.note) not in shared or s.note.pitch >= split)
    lower = (s for s in bottom.strokes if id(s.note) not in shared or s.note.pitch < split)
    return replace(top, strokes=tuple(upper)), replace(bottom, strokes=tuple(lower))


def without(line: Line, other: Line) -> Line:
    taken = {id(stroke.note) for stroke in other.strokes}
    return replace(line, strokes=tuple(s for s in line.strokes if id(s.note) not in taken))


def _chords(notes: list[Note]) -> list[list[Note]]:
    chords: list[list[Note]] = []
    for note in notes:
        if chords:
            first = chords[-1][0]
            after = note.start - first.start
            if not after or (after <= _TOGETHER and first.end - note.start > after / 2):
                chords[-1].append(note)
                continue
        chords.append([note])
    return chords


def _let_go(note: Note) -> float:
    return note.end if note.release is None else note.release
