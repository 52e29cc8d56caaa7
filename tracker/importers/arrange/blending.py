"""Kicks and snares on rows where the bass is not free, played as the attack of its note."""

from bisect import bisect_left
from collections import Counter
from dataclasses import replace

from tracker.importers.arrange.placing import Placed, Track
from tracker.importers.score import Drum
from tracker.importers.timing.row_grid import Grid
from tracker.song.model import Instrument
from tracker.song.sequences import parse_arpeggio

_ATTACKS = {Drum.KICK: parse_arpeggio("G-3 C-3 0"), Drum.SNARE: parse_arpeggio("?C-6 ?C-6 0")}
_SHORTEST_NOTE = 0.11  # seconds; a shorter one would be all drum, and lose its pitch


def blend_drums(drums: Track, bass: Track, others: Track, grid: Grid) -> tuple[Track, Track]:
    """The bass as it is to be written, and the drums that are now heard in it.

    A held note is struck again for a drum. Only the usual bass sound gains the two attacks.
    """
    sounds = Counter(note.sound for note in bass if not note.filler)
    usual = max(sounds, key=sounds.__getitem__, default=None)
    hits = [hit for hit in drums if hit.original.drum in _ATTACKS]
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
    covered = {note.row for note in others if note.sound.is_drum or not note.original.legato}
    return tuple(written), tuple(hit for hit in blended if hit.row not in covered)


def _struck(note: Placed, sound: Instrument, hit: Placed, grid: Grid) -> Track:
    """The note up to the drum, if any of it is, and from there; nothing if it is too short."""
    drum = hit.original.drum
    before, after = (abs(grid.times[row] - grid.times[hit.row]) for row in (note.row, note.end))
    held = before >= _SHORTEST_NOTE and sound.volume.steps[-1] > 0
    if not drum or after < _SHORTEST_NOTE or (before and not held):
        return ()
    struck = note._replace(
        row=hit.row,
        length=note.end - hit.row,
        original=replace(note.original, legato=False),
        sound=replace(sound, name=f"{drum} + {sound.name.lower()}", arpeggio=_ATTACKS[drum]),
    )
    return (note._replace(length=hit.row - note.row), struck) if before else (struck,)
