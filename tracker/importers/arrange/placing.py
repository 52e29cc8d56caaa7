"""Puts a line's notes on rows, so that a passage which repeats comes out the same each time."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from tracker.importers.arrange.lines import LineNote
from tracker.importers.score import Note
from tracker.importers.timing.row_grid import Grid
from tracker.song.limits import MAX_VOLUME
from tracker.song.model import Command, Instrument

_SHORTEST_REST = 0.07  # seconds; a shorter gap is only articulation
_NEARLY_FULL = 0.8  # of the time to the next note; such a note may close a gap three times as long
_ROUND_UP = 0.55  # a length of just under half a row more gets the row
_FURTHEST_PUSH = 0.1  # seconds that a note may be delayed to find a row of its own
_SAME_LOUDNESS = 0.2
_VOLUMES = ((0.7, 15), (0.5, 12), (0.3, 10), (0.0, 8))  # by loudness against the part's usual


class Placed(NamedTuple):
    """A note of the source on the rows of a track."""

    row: int
    length: int  # rows until it is released
    original: Note  # in the score
    part: int
    chord: tuple[Note, ...]  # the other notes that were struck with it
    pitch: int
    sound: Instrument
    volume: int = MAX_VOLUME
    commands: tuple[tuple[int, Command], ...] = ()  # for its contour, each with its row

    @property
    def end(self) -> int:
        return self.row + self.length

    def continues(self, last: "Placed") -> bool:
        """Whether it follows `last` with no new attack."""
        return (
            self.original.legato
            and last.end == self.row
            and (last.part, last.sound) == (self.part, self.sound)
            and last.original.contour.cycle == self.original.contour.cycle
            and not self.sound.is_drum
        )


Track = tuple[Placed, ...]  # by row


def place(line: Sequence[LineNote], grid: Grid, rows: int) -> Track:
    """At most one note a row, none overlapping, all within `rows` rows."""
    onsets = _onsets(line, grid, rows)
    return tuple(
        Placed(row, length, note, part, chord, note.pitch, note.sound, volume)
        for (row, (note, part, chord, _)), length, volume in zip(
            onsets, _lengths(onsets, grid, rows), _volumes(onsets, grid), strict=True
        )
    )


def _onsets(line: Sequence[LineNote], grid: Grid, rows: int) -> list[tuple[int, LineNote]]:
    wanted = list(zip(grid.rows([each.note.start for each in line]).tolist(), line, strict=True))
    attacked = {row for row, each in wanted if not each.note.legato}
    taken: dict[int, LineNote] = {}
    for row, group in groupby(wanted, key=lambda pair: pair[0]):
        if row >= rows:
            break
        candidates = [each for _, each in group]
        if len(candidates) > 1:
            candidates = [each for each in candidates if not each.note.legato] or candidates[-1:]
        # The row goes to the longest, so that a grace note yields to the note that it leads to.
        best = max(range(len(candidates)), key=lambda n: round(_seconds(candidates[n].note), 2))
        taken[row] = candidates[best]
        for index, beside in ((best - 1, row - 1), (best + 1, row + 1)):
            free = 0 <= index < len(candidates) and 0 <= beside < rows and beside not in attacked
            if free and abs(grid.times[beside] - candidates[index].note.start) <= _FURTHEST_PUSH:
                taken.setdefault(beside, candidates[index])
    return sorted(taken.items())


def _seconds(note: Note) -> float:
    return note.end - note.start


def _lengths(onsets: Sequence[tuple[int, LineNote]], grid: Grid, rows: int) -> list[int]:
    """Notes of a part with the same room and nearly the same length get one length."""
    starts = grid.places([each.note.start for _, each in onsets])
    played = (grid.places([each.note.end for _, each in onsets]) - starts).tolist()
    alike: defaultdict[tuple[int, int], list[tuple[float, int]]] = defaultdict(list)
    for index, (row, each) in enumerate(onsets):
        room = (onsets[index + 1][0] if index + 1 < len(onsets) else rows) - row
        alike[each.part, room].append((min(played[index], room), index))
    lengths = [1] * len(onsets)
    for (_, room), members in alike.items():
        for cluster in _clusters(sorted(members), max(1 / 2, room / 8)):
            length = median(length for length, _ in cluster)
            row = onsets[cluster[0][1]][0]
            rest = (room - length) * float(grid.times[row + 1] - grid.times[row])
            joined = rest < _SHORTEST_REST * (3 if length >= _NEARLY_FULL * room else 1)
            for _, index in cluster:
                lengths[index] = room if joined else max(1, int(length + _ROUND_UP))
    return lengths


def _clusters(members: list[tuple[float, int]], width: float) -> list[list[tuple[float, int]]]:
    """Sorted values, split at the widest gaps until no group is wider than `width`."""
    done, waiting = [], [members]
    while waiting:
        group = waiting.pop()
        if group[-1][0] - group[0][0] <= width:
            done.append(group)
            continue
        low, high = group[0][0], group[-1][0]
        inner = low + (high - low) / 4, high - (high - low) / 4
        gaps = {
            at: after - before
            for at, ((before, _), (after, _)) in enumerate(pairwise(group), 1)
            if after >= inner[0] and before <= inner[1]
        }
        cut = max(gaps, key=gaps.__getitem__)
        waiting += [group[:cut], group[cut:]]
    return done


def _volumes(onsets: Sequence[tuple[int, LineNote]], grid: Grid) -> list[int]:
    """Keep real dynamics, but not the small differences of touch that would spoil repeats."""
    by_part: defaultdict[int, list[float]] = defaultdict(list)
    for _, each in onsets:
        by_part[each.part].append(each.note.loudness)
    usual = {part: sorted(all_)[len(all_) * 3 // 4] or 1 for part, all_ in by_part.items()}
    first_heard: dict[object, list[float]] = {}
    volumes = []
    for bar, group in groupby(onsets, key=lambda onset: bisect_right(grid.bar_rows, onset[0]) - 1):
        rows, notes = zip(*group, strict=True)
        levels = [each.note.loudness / usual[each.part] for each in notes]
        figure = tuple(
            (row - grid.bar_rows[bar], each.note.pitch - notes[0].note.pitch)
            for row, each in zip(rows, notes, strict=True)
        )
        model = first_heard.setdefault(figure, levels)
        if abs(sum(model) - sum(levels)) <= _SAME_LOUDNESS * len(levels):
            levels = model
        volumes += [
            next(volume for least, volume in _VOLUMES if each.note.drum or level >= least)
            for each, level in zip(notes, levels, strict=True)
        ]
    return volumes
