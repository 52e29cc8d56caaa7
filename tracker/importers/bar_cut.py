"""An import of some bars, numbered as they are in an import of the whole source."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tracker.importers.excerpt import excerpt
from tracker.importers.options import ImportOptions, SourceBar
from tracker.importers.score import Score
from tracker.importers.timing.loop_point import Span
from tracker.importers.timing.row_grid import Grid
from tracker.system.errors import TrackerError, option


class BarCut(NamedTuple):
    score: Score
    grid: Grid
    span: Span
    start: float  # seconds into the whole source


def cut_by_bars(score: Score, grid: Grid, options: ImportOptions) -> BarCut:
    """`grid` is the whole source's, so the cut keeps its rows and its bar lines."""
    last_note = max(note.start for part in score.parts for note in part.notes)
    music = int(grid.rows([max(last_note, score.duration - grid.times[1] + grid.times[0])])[0])
    lines = [row for row in grid.bar_rows if row <= music]
    lines.append(next((row for row in grid.bar_rows if row > music), len(grid.times) - 1))
    lowest = 0 if grid.pickup else 1

    def row_of(place: float | SourceBar, after: bool) -> int:
        if not isinstance(place, SourceBar):
            return min(int(grid.rows([place])[0]), lines[-1])
        return lines[min(max(place.number - lowest + after, 0), len(lines) - 1)]

    first = 0 if options.start is None else row_of(options.start, after=False)
    stop = lines[-1] if options.end is None else row_of(options.end, after=True)
    if first == lines[-1]:
        raise TrackerError(
            f"{option('start')} is past the end: the last bar is {lowest + len(lines) - 2}"
        )
    if stop <= first:
        raise TrackerError(f"{option('end')} is before {option('start')}")
    start, end = max(float(grid.times[first]), 0), float(grid.times[stop])
    bars = [row - first for row in grid.downbeats if row >= first]
    cut = replace(
        grid,
        times=grid.times[first:] - start,
        bar_rows=tuple(sorted({0, *bars})),
        skipped=0,
        pickup=bars[0] if bars else 0,
    )
    early = float(np.diff(cut.times[:2])[0]) / 2  # a note this early is still on the first row
    span = Span(stop - first, cut.pickup % (stop - first) if options.loop else None, "as asked")
    return BarCut(excerpt(score, start, end, early), cut, span, start)
