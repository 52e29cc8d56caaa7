"""Finds the notes with which a line only follows another: second voices, chord notes and echoes."""

from collections import defaultdict
from collections.abc import Collection, Iterable

import numpy as np

from tracker.importers.arrange.lines import Line, LineNote
from tracker.importers.arrays import Floats

_MOMENTS_A_SECOND = 25
_AT_ONCE, _NEAR_ECHO = 0.05, 0.3  # seconds
_PITCH_APART = 1e5  # longer than any music, so that one sorted list holds every pitch's onsets
_THIRD_TO_SIXTH = range(3, 10)  # semitones
_SHORTEST_ECHO, _LONGEST_ECHO = 0.035, 0.8  # seconds
_OCTAVE = 12
_PHRASE = 3  # notes that must be the same


def second_voices(lines: Collection[Line]) -> dict[Line, list[bool]]:
    """For each note, whether it lies a third to a sixth under a single note struck with it."""
    struck: defaultdict[int, set[int]] = defaultdict(set)
    for line in lines:
        for each in line.notes:
            if not each.chord:
                struck[_moment(each)].add(each.note.pitch)
    return {
        line: [
            any(above - each.note.pitch in _THIRD_TO_SIXTH for above in struck[_moment(each)])
            for each in line.notes
        ]
        for line in lines
    }


def chord_notes(lines: Collection[Line]) -> dict[Line, list[bool]]:
    """For each note, whether it doubles another part's chord or makes one with other parts."""
    struck: defaultdict[int, list[LineNote]] = defaultdict(list)
    for line in lines:
        for each in line.notes:
            struck[_moment(each)].append(each)
    return {line: [_is_chord_note(n, struck[_moment(n)]) for n in line.notes] for line in lines}


def echoes(lines: Collection[Line]) -> dict[Line, list[bool]]:
    """For each note, whether it starts a phrase that another part has just started."""
    plays: defaultdict[tuple[int, ...], list[tuple[LineNote, Line, int]]] = defaultdict(list)
    for line in lines:
        pitches = [each.note.pitch for each in line.notes]
        for index, each in enumerate(line.notes):
            plays[tuple(pitches[index : index + _PHRASE])].append((each, line, index))
    found = {line: [False] * len(line.notes) for line in lines}
    for phrase in plays.values():
        phrase.sort(key=lambda play: play[0].note.start)
        for before, (each, line, index), after in zip(
            phrase, phrase[1:], [*phrase[2:], None], strict=False
        ):
            found[line][index] = _is_echo(before[0], each, after and after[0])
    return found


def struck_with(
    lines: Collection[Line], other: Iterable[LineNote], loosely: bool = False
) -> dict[Line, list[bool]]:
    """For each note, whether `other` strikes it too.

    With `loosely`, that may be in another octave, or a little earlier as before an echo.
    """

    def strikes(notes: Iterable[LineNote]) -> Floats:
        starts, pitches = np.reshape([(n.note.start, n.note.pitch) for n in notes], (-1, 2)).T
        return np.asarray((pitches % _OCTAVE if loosely else pitches) * _PITCH_APART + starts)

    played, earlier = np.sort(strikes(other)), _NEAR_ECHO if loosely else _AT_ONCE
    windows = {line: strikes(line.notes) + np.array([[-earlier], [_AT_ONCE]]) for line in lines}
    return {line: np.less(*np.searchsorted(played, it)).tolist() for line, it in windows.items()}


def _is_chord_note(each: LineNote, together: list[LineNote]) -> bool:
    near = set()
    for other in together:
        if other.part != each.part:
            intervals = [note.pitch - each.note.pitch for note in (other.note, *other.chord)]
            classes = {interval % _OCTAVE for interval in intervals}
            if 0 in classes and len(classes) > 1:
                return True
            if not other.chord and 0 < abs(intervals[0]) < _OCTAVE:
                near |= classes
    return len(near) > 1


def _is_echo(before: LineNote, each: LineNote, after: LineNote | None) -> bool:
    note = each.note
    lag = note.start - before.note.start
    if before.part == each.part or not _SHORTEST_ECHO < lag < _LONGEST_ECHO:
        return False
    if note.loudness != before.note.loudness:
        return note.loudness < before.note.loudness
    # In a figure that goes round, each part follows the other; the echo is the quicker.
    if after and after.part == before.part:
        return lag + _SHORTEST_ECHO < after.note.start - note.start
    return True


def _moment(each: LineNote) -> int:
    return round(each.note.start * _MOMENTS_A_SECOND)
