"""The notes that the pitch wheel makes of one key: each semitone on which it comes to rest."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

SHORTEST_NOTE = 0.075  # seconds; a scoop leaves a semitone sooner
IN_TUNE = 0.3  # semitones
_LONGEST_BEND = 0.15  # seconds; a quicker bend is heard as a note from where it sets out


class _Position(NamedTuple):
    start: float
    end: float
    semitones: float


def bent_pitches(bends: Sequence[tuple[float, float]], end: float) -> list[tuple[float, int]]:
    """(time, semitones) for each note. `bends` gives the wheel in that form, from the attack on."""
    attack = bends[0][0]
    positions = [
        _Position(start, stop, semitones)
        for (start, semitones), (stop, _) in pairwise([*bends, (end, 0)])
        if stop > start
    ]
    if len(positions) < 2:
        return [(attack, round(positions[0].semitones if positions else bends[0][1]))]
    runs = [(pitch, list(run)) for pitch, run in groupby(positions, lambda p: round(p.semitones))]
    notes: list[tuple[float, int]] = []
    left = attack  # when the wheel left the last note
    for pitch, run in runs:
        in_tune = [position for position in run if abs(position.semitones - pitch) <= IN_TUNE]
        if not _rests(in_tune):
            continue
        if not notes:
            notes.append((attack, pitch))
        elif pitch != notes[-1][1]:
            notes.append((left if run[0].start - left <= _LONGEST_BEND else run[0].start, pitch))
        left = in_tune[-1].end
    if notes:
        return notes
    # A slide that never rests keeps the pitch that it leaves, unless it is a short scoop.
    first = runs[0][1]
    longest, _ = max(runs, key=lambda run: run[1][-1].end - run[1][0].start)
    return [(attack, 0 if abs(first[0].semitones) <= IN_TUNE else longest)]


def _rests(positions: list[_Position]) -> bool:
    """Whether the wheel stays on a semitone, rather than sliding through it."""
    lengths = [position.end - position.start for position in positions]
    if sum(lengths) < SHORTEST_NOTE:
        return False
    directions = {after.semitones > before.semitones for before, after in pairwise(positions)}
    return len(directions) != 1 or max(lengths) >= SHORTEST_NOTE
