"""Puts a line's notes on rows, so that a passage which repeats comes out the same each time."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from tracker.importers.arrange.lines import Stroke
from tracker.importers.timing.grid import Grid
from tracker.song.model import Instrument

_SHORTEST_REST = 0.07  # seconds; a shorter gap is only articulation
_FURTHEST_PUSH = 0.1  # seconds that a note may be delayed to find a row of its own
_SAME_LOUDNESS = 0.2
_VOLUMES = ((0.7, 15), (0.5, 12), (0.3, 10), (0.0, 8))  # by loudness against the part's usual


@dataclass(slots=True)
class Placed:
    row: int
    length: int  # rows until it is released
    stroke: Stroke
    pitch: int
    sound: Instrument
    volume: int = 15
    filler: bool = False

    @property
    def end(self) -> int:
        return self.row + self.length


def place(strokes: Sequence[Stroke], grid: Grid, rows: int) -> list[Placed]:
    """At most one note a row, none overlapping, all within `rows` rows."""
    placed = _onsets(strokes, grid, rows)
    _set_lengths(placed, grid, rows)
    _set_volumes(placed, grid)
    return placed


def _onsets(strokes: Sequence[Stroke], grid: Grid, rows: int) -> list[Placed]:
    wanted = grid.rows([stroke.note.start for stroke in strokes]).tolist()
    attacked = {row for row, stroke in zip(wanted, strokes, strict=True) if not stroke.note.legato}
    taken: dict[int, Stroke] = {}
    for row, group in groupby(zip(wanted, strokes, strict=True), key=lambda pair: pair[0]):
        if row >= rows:
            break
        rivals = [stroke for _, stroke in group]
        if len(rivals) > 1:
            rivals = [stroke for stroke in rivals if not stroke.note.legato] or rivals[-1:]
        # The row goes to the longest, so that a grace note yields to the note that it leads to.
        best = max(range(len(rivals)), key=lambda n: round(_seconds(rivals[n]), 2))
        taken[row] = rivals[best]
        for index, spare in ((best - 1, row - 1), (best + 1, row + 1)):
            free = 0 <= index < len(rivals) and 0 <= spare < rows and spare not in attacked
            if free and abs(grid.times[spare] - rivals[index].note.start) <= _FURTHEST_PUSH:
                taken.setdefault(spare, rivals[index])
    return [
        Placed(row, 1, stroke, stroke.note.pitch, stroke.note.sound)
        for row, stroke in sorted(taken.items())
    ]


def _seconds(stroke: Stroke) -> float:
    return stroke.note.end - stroke.note.start


def _set_lengths(placed: list[Placed], grid: Grid, rows: int) -> None:
    starts = grid.places([note.stroke.note.start for note in placed])
    lengths = (grid.places([note.stroke.note.end for note in placed]) - starts).tolist()
    alike: defaultdict[tuple[int, int], list[tuple[float, int]]] = defaultdict(list)
    for index, note in enumerate(placed):
        room = (placed[index + 1].row if index + 1 < len(placed) else rows) - note.row
        alike[note.stroke.part, room].append((min(lengths[index], room), index))
    for (_, room), members in alike.items():
        for cluster in _clusters(sorted(members), max(0.5, room / 8)):
            length = median(length for length, _ in cluster)
            row = placed[cluster[0][1]].row
            rest = (room - length) * float(grid.times[row + 1] - grid.times[row])
            joined = rest < _SHORTEST_REST or (length >= 0.8 * room and rest < 3 * _SHORTEST_REST)
            for _, index in cluster:
                placed[index].length = room if joined else max(1, int(length + 0.55))


def _clusters(members: list[tuple[float, int]], width: float) -> list[list[tuple[float, int]]]:
    """Sorted values, split at the widest gaps until no group is wider than `width`."""
    done, waiting = [], [members]
    while waiting:
        group = waiting.pop()
        if group[-1][0] - group[0][0] <= width:
            done.append(group)
            continue
        low, high = group[0][0], group[-1][0]

        def gap(at: int, group: list[tuple[float, int]] = group) -> float:
            return group[at][0] - group[at - 1][0]

        inner = low + (high - low) / 4, high - (high - low) / 4
        cuts = (n for n in range(1, len(group)) if group[n][0] >= inner[0] >= low)
        cut = max((n for n in cuts if group[n - 1][0] <= inner[1]), key=gap)
        waiting += [group[:cut], group[cut:]]
    return done


def _set_volumes(placed: list[Placed], grid: Grid) -> None:
    """Keep real dynamics, but not the small differences of touch that would spoil repeats."""
    by_part: defaultdict[int, list[float]] = defaultdict(list)
    for note in placed:
        by_part[note.stroke.part].append(note.stroke.note.loudness)
    usual = {part: sorted(all_)[len(all_) * 3 // 4] or 1 for part, all_ in by_part.items()}
    first_heard: dict[object, list[float]] = {}
    for bar, group in groupby(placed, key=lambda note: bisect_right(grid.bar_rows, note.row) - 1):
        notes = list(group)
        levels = [note.stroke.note.loudness / usual[note.stroke.part] for note in notes]
        figure = tuple((n.row - grid.bar_rows[bar], n.pitch - notes[0].pitch) for n in notes)
        model = first_heard.setdefault(figure, levels)
        if abs(sum(model) - sum(levels)) <= _SAME_LOUDNESS * len(levels):
            levels = model
        for note, level in zip(notes, levels, strict=True):
            if not note.stroke.note.drum:
                note.volume = next(volume for least, volume in _VOLUMES if level >= least)
