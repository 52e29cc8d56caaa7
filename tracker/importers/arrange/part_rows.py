"""One line of one part, as rows at given times: for mending a few bars of an imported song."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tracker.engine.mixer import ChannelId
from tracker.importers.arrange.contour_commands import with_contour_commands, write_commands
from tracker.importers.arrange.drums import place_drums
from tracker.importers.arrange.instrument_choice import choose_instruments, with_sounds_among
from tracker.importers.arrange.lines import LineNote, Selection, Side, every_onset, split_lines
from tracker.importers.arrange.melody import find_voices
from tracker.importers.arrange.notation import transposed, write_rows
from tracker.importers.arrange.placing import place
from tracker.importers.score import Part, Score
from tracker.importers.timing.loop_point import Span
from tracker.importers.timing.row_grid import Grid, Timing
from tracker.song.model import Instrument, Row
from tracker.system.errors import TrackerError

_SHORTEST_ROW = 1e-6  # seconds


class PartRows(NamedTuple):
    rows: tuple[Row, ...]
    instruments: tuple[Instrument, ...]  # what the rows' instrument numbers count in


def selections(part: Part) -> tuple[Selection, ...]:
    """The ways of taking from this part that make sense."""
    drums = sum(bool(note.drum) for note in part.notes)
    found = [Selection.WHOLE] if drums < len(part.notes) else []
    if found and len(split_lines(part)) > 1:
        found += [Selection.MELODY, Selection.UPPER, Selection.LOWER]
    return (*found, Selection.DRUMS) if drums else tuple(found)


def selected_notes(part: Part, selection: Selection, track: int = 0) -> tuple[LineNote, ...]:
    """From a whole part's chords the bass takes the lowest note, and other tracks the top one."""
    if selection is Selection.DRUMS:
        return tuple(LineNote(note, part.number) for note in part.notes if note.drum)
    if selection is Selection.WHOLE:
        return every_onset(part, _side(track)).notes
    if selection is Selection.MELODY and any(not note.drum for note in part.notes):
        return find_voices(part).upper.notes
    return split_lines(part)[0 if selection is Selection.UPPER else -1].notes


def part_rows(
    score: Score,
    part_number: int,
    selection: Selection,
    row_times: Sequence[float],
    track: int,
    transpose: int = 0,
    notes: Sequence[LineNote] | None = None,
    among: Sequence[Instrument] = (),
    swung: bool = False,
) -> PartRows:
    """`row_times` has the source's seconds at each row, and at the end of the last.

    `notes` saves the work of `selected_notes`. An instrument from `among` is used wherever it is
    much like the one wanted. A note that began before the first row is left out.
    """
    part = next((part for part in score.parts if part.number == part_number), None)
    if part is None:
        raise TrackerError(f"the source has no part {part_number}")
    rows = len(row_times) - 1
    if rows < 1:
        return PartRows((), ())
    times = np.maximum.accumulate(row_times) + _SHORTEST_ROW * np.arange(rows + 1)
    grid = Grid(times, beat=rows, bar=rows, bar_rows=(0,), skipped=0, timing=Timing(0, 0))
    # The times may leave out a slight swing, which delays would then play twice.
    grid = replace(grid, on_clock=bool(score.beats) and not swung)
    line = selected_notes(part, selection, track) if notes is None else notes
    first, last = (
        bisect_left(line, time, key=lambda each: each.note.start)
        for time in (times[0] - (times[1] - times[0]) / 2, times[-2:].mean())
    )
    if selection is Selection.DRUMS:
        placed = place_drums(line[first:last], grid, rows)
    else:
        placed = place(line[first:last], grid, rows)
    placed = transposed(placed, transpose, whole_parts=False)
    (placed,) = choose_instruments([(_side(track), placed)], presets=not score.traits.own_sounds)
    placed = with_contour_commands(with_sounds_among(placed, among), grid, score.traits.own_sounds)
    instruments = tuple(dict.fromkeys(note.sound for note in placed))
    written = write_rows(placed, instruments, grid, Span(rows, None, ""))
    return PartRows(tuple(write_commands(written, placed)), instruments)


def _side(track: int) -> Side:
    return Side.BOTTOM if track == ChannelId.BASS else Side.TOP
