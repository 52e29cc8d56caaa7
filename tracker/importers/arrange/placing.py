"""Puts a line's notes on rows, so that a passage which repeats comes out the same each time."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from math import ceil
from statistics import median
from typing import NamedTuple

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrange.lines import LineNote
from tracker.importers.score import Note
from tracker.importers.timing.row_grid import Grid
from tracker.song.limits import MAX_VOLUME
from tracker.song.model import Command, Instrument

_SHORTEST_REST = 0.07  # seconds; a shorter gap is only articulation
_NEARLY_FULL = 0.8  # of the time to the next note; such a note may close a gap three times as long
_ROUND_UP = 0.55  # a length of just under half a row more gets the row
# In frames.
_SLIGHTEST_DELAY, _SLIGHTEST_LEAD = 0.5, 1.0  # a row starts up to a frame early as it is
_SLIGHTEST_CUT, _SAME_LENGTH = 1.6, 2.0
_SLIGHTEST_STACCATO = 3.5  # by which a loosely played note is shorter than its one row
_SAME_OFFSET = 0.1
_MOST_OFFSETS, _MOSTLY = 3, 0.8  # a quantised part has this share of its notes at so many offsets
_SAME_ROWS, _MOST_LENGTHS, _NEW_LENGTHS = 0.02, 32, 0.05  # the last is a share of the notes
_FEWEST_STACCATO = 4  # notes; fewer are not worth the cut's place in the driver
_FURTHEST_PUSH = 0.1  # seconds that a note may be delayed to find a row of its own
_SAME_LOUDNESS = 0.2
_VOLUMES = ((0.7, 15), (0.5, 12), (0.3, 10), (0.0, 8))  # by loudness against the part's usual


class Placed(NamedTuple):
    """A note of the source on the rows of a track."""

    row: int
    length: int  # the rows on which it is held
    original: Note  # in the score
    part: int
    chord: tuple[Note, ...]  # the other notes that were struck with it
    pitch: int
    sound: Instrument
    volume: int = MAX_VOLUME
    delay: int = 0  # frames into its first row at which it starts
    cut: int = 0  # frames into its last row at which it is released; 0 for the row's end
    out_of_range: bool = False  # it has been moved by octaves
    commands: tuple[tuple[int, Command], ...] = ()  # for its contour, each with its row
    in_doubt: bool = False  # as in its LineNote

    @property
    def end(self) -> int:
        return self.row + self.length

    def continues(self, last: "Placed") -> bool:
        """Whether it follows `last` with no new attack."""
        return (
            self.original.legato
            and last.end == self.row
            and not last.cut
            and (last.part, last.sound) == (self.part, self.sound)
            and last.original.contour.cycle == self.original.contour.cycle
            and not self.sound.is_drum
        )


Track = tuple[Placed, ...]  # by row


def place(line: Sequence[LineNote], grid: Grid, rows: int) -> Track:
    """At most one note a row, none overlapping, all within `rows` rows."""
    frames = (np.diff(grid.times) * FRAME_HZ).tolist()  # of each row
    quantised = _quantised_parts(line, grid) if grid.on_clock else set()
    onsets, delays = _delayed(_onsets(line, grid, rows), quantised, grid, frames)
    exact = quantised and quantised & _with_written_lengths(line, grid)
    lengths = _lengths(onsets, delays, exact, grid, rows)
    return tuple(
        Placed(
            row,
            length,
            note,
            part,
            chord,
            note.pitch,
            note.sound,
            volume,
            delay,
            cut,
            in_doubt=in_doubt,
        )
        for (row, (note, part, chord, in_doubt)), delay, (length, cut), volume in zip(
            onsets, delays, lengths, _volumes(onsets, grid), strict=True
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


def _quantised_parts(line: Sequence[LineNote], grid: Grid) -> set[int]:
    """Those whose notes lie at a few distinct offsets from their rows, and so are meant to."""
    attacks = [each for each in line if not each.note.legato]
    starts = np.array([each.note.start for each in attacks])
    steps = np.rint((starts - grid.times[grid.rows(starts)]) * FRAME_HZ / _SAME_OFFSET)
    offsets: defaultdict[int, Counter[float]] = defaultdict(Counter)
    for each, step in zip(attacks, steps.tolist(), strict=True):
        offsets[each.part][step] += 1
    quantised = set()
    for part, counts in offsets.items():
        usual: dict[float, int] = {}
        for step, count in counts.most_common():
            if len(usual) < _MOST_OFFSETS and all(
                abs(step - it) * _SAME_OFFSET > 1 for it in usual
            ):
                usual[step] = count
        if sum(usual.values()) >= _MOSTLY * counts.total():
            quantised.add(part)
    return quantised


def _with_written_lengths(line: Sequence[LineNote], grid: Grid) -> set[int]:
    """The parts with few different lengths. Quantising often leaves them as they were played."""
    starts = grid.places([each.note.start for each in line])
    steps = np.rint((grid.places([each.note.end for each in line]) - starts) / _SAME_ROWS)
    notes = Counter(each.part for each in line)
    different = Counter(
        part for part, _ in set(zip((it.part for it in line), steps.tolist(), strict=True))
    )
    return {part for part in notes if different[part] <= _MOST_LENGTHS + _NEW_LENGTHS * notes[part]}


def _delayed(
    onsets: list[tuple[int, LineNote]], quantised: set[int], grid: Grid, frames: list[float]
) -> tuple[list[tuple[int, LineNote]], list[int]]:
    """The onsets and their delays. An early note takes the row before, if its bar has that free."""
    moved: list[tuple[int, LineNote]] = []
    delays = []
    bar_rows, times = set(grid.bar_rows), grid.times.tolist()
    for row, each in onsets:
        late = (each.note.start - times[row]) * FRAME_HZ
        if each.part not in quantised or each.note.legato:
            late = 0
        free = row not in bar_rows and not (moved and moved[-1][0] == row - 1)
        if late < -_SLIGHTEST_LEAD and free:
            row, late = row - 1, late + frames[row - 1]
        moved.append((row, each))
        delay = min(ceil(late - _SAME_OFFSET), _last_frame(frames[row]))
        delays.append(delay if late > _SLIGHTEST_DELAY else 0)
    return moved, delays


def _last_frame(frames: float) -> int:
    return int(frames + _SAME_OFFSET) - 1


def _lengths(
    onsets: Sequence[tuple[int, LineNote]],
    delays: Sequence[int],
    exact_parts: set[int],
    grid: Grid,
    rows: int,
) -> list[tuple[int, int]]:
    """Each note's rows and cut. Those of a part with the same room and nearly one length agree."""
    starts = grid.places([each.note.start for _, each in onsets])
    ends = grid.places([each.note.end for _, each in onsets])
    played = (ends - starts).tolist()
    frames = (np.diff(grid.times) * FRAME_HZ).tolist()
    alike: defaultdict[tuple[int, int, int], list[tuple[float, int]]] = defaultdict(list)
    for index, (row, each) in enumerate(onsets):
        room = (onsets[index + 1][0] if index + 1 < len(onsets) else rows) - row
        # Notes are alike only where rows are: not across swing or changes of tempo.
        pace = round(frames[row]) if grid.on_clock else 0
        length = min(played[index] + delays[index] / frames[row], room)
        alike[each.part, room, pace].append((length, index))
    lengths = [(1, 0)] * len(onsets)
    for (part, room, pace), members in alike.items():
        exact = part in exact_parts
        width = _SAME_LENGTH / max(pace, 1) if exact else max(1 / 2, room / 8)
        for cluster in _clusters(sorted(members), width):
            length = median(length for length, _ in cluster)
            row = onsets[cluster[0][1]][0]
            last = frames[min(row + int(length), len(frames) - 1)]
            staccato = len(cluster) >= _FEWEST_STACCATO and _is_staccato(length, frames[row])
            if exact or staccato:
                written = _to_the_frame(length, last)
            else:
                written = _whole_rows(length, room, frames[row]), 0
            for _, index in cluster:
                lengths[index] = written
    return lengths


def _to_the_frame(length: float, frames: float) -> tuple[int, int]:
    """The rows and the cut for a length in rows, the last of which is `frames` long."""
    nearest = max(1, round(length))
    if abs(nearest - length) * frames <= _SLIGHTEST_CUT:
        return nearest, 0
    return int(length) + 1, min(max(round(length % 1 * frames), 1), _last_frame(frames))


def _is_staccato(length: float, frames: float) -> bool:
    return length < 1 / 2 and (1 - length) * frames > _SLIGHTEST_STACCATO


def _whole_rows(length: float, room: int, frames: float) -> int:
    rest = (room - length) * frames / FRAME_HZ
    joined = rest < _SHORTEST_REST * (3 if length >= _NEARLY_FULL * room else 1)
    return room if joined else max(1, int(length + _ROUND_UP))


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
