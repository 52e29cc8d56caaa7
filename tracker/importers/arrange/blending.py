"""Kicks and snares on rows where the bass is not free, played as the attack of its note."""

from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from tracker.importers.arrange.placing import Placed
from tracker.importers.score import Drum
from tracker.importers.timing.grid import Grid
from tracker.song.model import Instrument
from tracker.song.sequences import parse_arpeggio

_ATTACKS = {Drum.KICK: parse_arpeggio("G-3 C-3 0"), Drum.SNARE: parse_arpeggio("?C-6 ?C-6 0")}
_SHORTEST_NOTE = 0.11  # seconds; a shorter one would be all drum, and lose its pitch


class Blend(NamedTuple):
    bass: list[Placed]  # as it is to be written
    drums: list[Placed]  # those that are now heard in it


def blend_drums(drums: list[Placed], lead: list[Placed], bass: list[Placed], grid: Grid) -> Blend:
    """A held note is struck again for a drum. Only the usual bass sound gains the two attacks."""
    sounds = Counter(note.sound for note in bass if not note.filler)
    usual = max(sounds, key=sounds.__getitem__, default=None)
    hits = [hit for hit in drums if hit.stroke.note.drum in _ATTACKS]
    rows = [hit.row for hit in hits]
    blend = Blend([], [])
    for note in bass:
        blend.bass.append(note)
        if note.sound == usual and not note.filler and not note.sound.is_drum:
            for hit in hits[bisect_left(rows, note.row) : bisect_left(rows, note.end)]:
                _strike(blend, note.sound, hit, grid)
    # An attack of the lead covers a drum. It is written all the same, so that bass bars repeat.
    covered = {note.row for note in lead if note.sound.is_drum or not note.stroke.note.legato}
    return Blend(blend.bass, [hit for hit in blend.drums if hit.row not in covered])


def _strike(blend: Blend, sound: Instrument, hit: Placed, grid: Grid) -> None:
    note, drum = blend.bass[-1], hit.stroke.note.drum
    before, after = (abs(grid.times[row] - grid.times[hit.row]) for row in (note.row, note.end))
    held = before >= _SHORTEST_NOTE and sound.volume.steps[-1] > 0
    if not drum or after < _SHORTEST_NOTE or (before and not held):
        return
    blend.bass.pop()
    if before:
        blend.bass.append(replace(note, length=hit.row - note.row))
    blend.bass.append(
        replace(
            note,
            row=hit.row,
            length=note.end - hit.row,
            stroke=note.stroke._replace(note=replace(note.stroke.note, legato=False)),
            sound=replace(sound, name=f"{drum} + {sound.name.lower()}", arpeggio=_ATTACKS[drum]),
        )
    )
    blend.drums.append(hit)
