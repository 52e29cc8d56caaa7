"""Kicks and snares on rows where the bass is not free, played as the attack of its note."""

from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from tracker.importers.arrange.placing import Placed, Track
from tracker.importers.score import Drum
from tracker.importers.timing.grid import Grid
from tracker.song.model import Instrument
from tracker.song.sequences import parse_arpeggio

_ATTACKS = {Drum.KICK: parse_arpeggio("G-3 C-3 0"), Drum.SNARE: parse_arpeggio("?C-6 ?C-6 0")}
_SHORTEST_NOTE = 0.11  # seconds; a shorter one would be all drum, and lose its pitch


class Blend(NamedTuple):
    played: Track  # the bass as it came
    bass: Track  # as it is to be written
    drums: Track  # those that are now heard in it


def blend_drums(drums: Track, lead: Track, bass: Track, grid: Grid) -> Blend:
    """A held note is struck again for a drum. Only the usual bass sound gains the two attacks."""
    sounds = Counter(note.sound for note in bass if not note.filler)
    usual = max(sounds, key=sounds.__getitem__, default=None)
    hits = [hit for hit in drums if hit.source.drum in _ATTACKS]
    rows = [hit.row for hit in hits]
    written: list[Placed] = []
    blended: list[Placed] = []
    for note in bass:
        written.append(note)
        if note.sound == usual and not note.filler and not note.sound.is_drum:
            for hit in hits[bisect_left(rows, note.row) : bisect_left(rows, note.end)]:
                if pieces := _struck(written[-1], note.sound, hit, grid):
                    written[-1:] = pieces
                    blended.append(hit)
    # An attack of the lead covers a drum. It is written all the same, so that bass bars repeat.
    covered = {note.row for note in lead if note.sound.is_drum or not note.source.legato}
    return Blend(bass, tuple(written), tuple(hit for hit in blended if hit.row not in covered))


def _struck(note: Placed, sound: Instrument, hit: Placed, grid: Grid) -> Track:
    """The note up to the drum, if any of it is, and from there; nothing if it is too short."""
    drum = hit.source.drum
    before, after = (abs(grid.times[row] - grid.times[hit.row]) for row in (note.row, note.end))
    held = before >= _SHORTEST_NOTE and sound.volume.steps[-1] > 0
    if not drum or after < _SHORTEST_NOTE or (before and not held):
        return ()
    struck = note._replace(
        row=hit.row,
        length=note.end - hit.row,
        source=replace(note.source, legato=False),
        sound=replace(sound, name=f"{drum} + {sound.name.lower()}", arpeggio=_ATTACKS[drum]),
    )
    return (note._replace(length=hit.row - note.row), struck) if before else (struck,)
