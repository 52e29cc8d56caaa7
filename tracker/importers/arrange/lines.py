"""A part, which may hold chords, as single lines of notes that one voice could play."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from tracker.importers.score import Note, Part

_PITCH = attrgetter("pitch")
_TOGETHER = 0.04  # seconds within which overlapping notes are one chord
_TWO_HANDS = 12  # semitones between the top and bottom lines of a part that has both
_FEWEST_LOW_NOTES = 0.1  # the share of the lower line that is its own, if it is a left hand
_STEP = 2  # semitones; a note this near to a held one is the same voice, played legato


class Side(StrEnum):
    TOP = "top"
    BOTTOM = "bottom"
    INNER = "inner"  # of a further voice


class Selection(StrEnum):
    """What a user can take from a part."""

    WHOLE = "whole part"
    MELODY = "melody"
    UPPER = "upper line"
    LOWER = "lower line"
    DRUMS = "drums"


class LineNote(NamedTuple):
    note: Note
    part: int
    chord: tuple[Note, ...] = ()  # the other notes that were struck with it
    in_doubt: bool = False  # the line search nearly chose another line for its bar


Notes = tuple[LineNote, ...]  # by start


@dataclass(frozen=True, eq=False)
class Line:
    part: Part
    side: Side
    notes: Notes


def every_onset(part: Part, side: Side) -> Line:
    """One note for each onset of the part: the highest or lowest where there is a chord."""
    pitched = [note for note in part.notes if not note.drum]
    down = side is Side.TOP and bool(pitched)
    groups = chords(pitched or part.notes)
    struck = (sorted(it, key=_PITCH, reverse=down) if len(it) > 1 else it for it in groups)
    return Line(part, side, tuple(LineNote(it[0], part.number, tuple(it[1:])) for it in struck))


def outer_voice(part: Part, side: Side) -> Line:
    """The part's highest or lowest voice, without the inner notes that sound against it."""
    sign = 1 if side is Side.TOP else -1
    voice: list[LineNote] = []
    for each in every_onset(part, side).notes:
        note = each.note
        if voice and not note.drum:
            held = voice[-1].note
            inside = sign * (held.pitch - note.pitch) > _STEP
            overlap = key_up_time(held) - note.start
            if inside and overlap > max((key_up_time(note) - note.start) / 2, 2 * _TOGETHER):
                continue
        voice.append(each)
    return Line(part, side, tuple(voice))


def split_lines(part: Part) -> tuple[Line, ...]:
    """The part's upper line, then its lower one if it ever plays two notes at once.

    The two may share notes that sound alone, unless they lie as far apart as a pianist's hands.
    """
    top = outer_voice(part, Side.TOP)
    if all(note.end <= after.start > note.start for note, after in pairwise(part.notes)):
        return (top,)
    bottom = outer_voice(part, Side.BOTTOM)
    shared = numbers(top.notes) & numbers(bottom.notes)
    highs, lows = (
        sorted(each.note.pitch for each in line.notes if each.note.number not in shared)
        for line in (top, bottom)
    )
    if not highs or not lows:
        return (top,)
    high, low = highs[len(highs) // 2], lows[len(lows) // 2]
    if high - low <= _TWO_HANDS or len(lows) < _FEWEST_LOW_NOTES * len(bottom.notes):
        return top, bottom
    split = (high + low) / 2
    upper = (n for n in top.notes if n.note.number not in shared or n.note.pitch >= split)
    lower = (n for n in bottom.notes if n.note.number not in shared or n.note.pitch < split)
    return replace(top, notes=tuple(upper)), replace(bottom, notes=tuple(lower))


def split_without(part: Part, taken: Iterable[LineNote]) -> tuple[Line, ...]:
    """The `split_lines` of the pitched notes that are left, if any are."""
    gone = numbers(taken)
    rest = tuple(note for note in part.notes if not note.drum and note.number not in gone)
    return split_lines(replace(part, notes=rest)) if rest else ()


def without(line: Line, other: Line) -> Line:
    taken = numbers(other.notes)
    return replace(line, notes=tuple(n for n in line.notes if n.note.number not in taken))


def numbers(notes: Iterable[LineNote]) -> set[int]:
    return {each.note.number for each in notes}


def chords(notes: Sequence[Note]) -> list[list[Note]]:
    """Notes in order of time, grouped by onset."""
    groups: list[list[Note]] = []
    for note in notes:
        if groups:
            first = groups[-1][0]
            after = note.start - first.start
            if not after or (after <= _TOGETHER and first.end - note.start > after / 2):
                groups[-1].append(note)
                continue
        groups.append([note])
    return groups


def key_up_time(note: Note) -> float:
    """When the key came up, which under a pedal is before the sound ends."""
    return note.end if note.release is None else note.release
