"""The drum track: the hit that matters most on each row."""

from collections.abc import Sequence

from tracker.importers.arrange.lines import LineNote
from tracker.importers.arrange.placing import Track, place
from tracker.importers.score import Drum
from tracker.importers.timing.row_grid import Grid

_ORDER = (Drum.SNARE, Drum.KICK, Drum.TOM, Drum.CRASH, Drum.HI_HAT)
_SOFTEST = 0.4  # against the loudest of its kind; softer ones are ghost notes
_FURTHEST = 0.45  # rows; one halfway between two belongs to neither


def place_drums(drums: Sequence[LineNote], grid: Grid, rows: int) -> Track:
    hits: dict[int, LineNote] = {}
    for kind in _ORDER:
        played = [each for each in drums if each.note.drum is kind]
        loudest = max((each.note.loudness for each in played), default=0)
        places = grid.places([each.note.start for each in played]).tolist()
        for each, at in zip(played, places, strict=True):
            if each.note.loudness >= _SOFTEST * loudest and abs(at - round(at)) < _FURTHEST:
                hits.setdefault(round(at), each)
    line = [each for row, each in sorted(hits.items()) if row >= 0]
    return tuple(hit._replace(length=1, cut=0) for hit in place(line, grid, rows))
