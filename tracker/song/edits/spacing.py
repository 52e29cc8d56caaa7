"""Expanding and shrinking: two rows for each one, or one for each two."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import accumulate, zip_longest
from typing import NamedTuple

from tracker.song.bars import bar_at
from tracker.song.edits import halving, selections
from tracker.song.edits.fields import Field
from tracker.song.edits.lanes import Lane
from tracker.song.edits.parts import change_tune, with_tune
from tracker.song.edits.selections import Selection
from tracker.song.edits.splice import rebuild
from tracker.song.edits.tempo import scale_speeds
from tracker.song.limits import MAX_PATTERN_ROWS, MAX_SWING_ROWS
from tracker.song.model import EMPTY_ROW, STRAIGHT, Row, Song
from tracker.song.swing import swing_frames, swung_length
from tracker.song.timeline import remap_timeline
from tracker.song.unroll import PlacedRow, Unrolled, is_note, row_speeds, unroll, unroll_tune
from tracker.system.errors import TrackerError, located


class Shrunk(NamedTuple):
    song: Song
    lost: int  # notes that had no row left
    changed: int  # other rows that could not keep their time or all that they had


def expand_tune(song: Song, index: int) -> Song:
    """The same music on twice as many rows of half the length, to make room for quicker notes."""
    tune = song.tunes[index]
    if 2 * max(tune.bar, tune.beat, *(metre.bar for metre in tune.metre)) > MAX_PATTERN_ROWS:
        raise TrackerError(f"a bar would have more than {MAX_PATTERN_ROWS} rows")
    speeds = row_speeds(unroll_tune(song, tune), tune.speed)
    halves = (swung_length(tune, at, speed) / 2 for at, speed in enumerate(speeds))
    frames = _pair_frames([half for half in halves for _ in range(2)])
    rows, song = song.tune_rows(tune), _retimed(song, index, speeds, 0.5)
    tune, tracks = song.tunes[index], {}
    for number, track in enumerate(tune.tracks):
        slots, loop, _ = unroll(song, track)
        doubled = []
        for at, slot in enumerate(halving.with_slides_written_out(song, slots)):
            with located(f"bar {bar_at(tune, at).number}") if slot.row.command else nullcontext():
                first, second = halving.split_row(slot.row, *frames[at])
            doubled.append(slot._replace(row=first))
            doubled.append(slot._replace(row=second, offset=slot.offset + 0.5, remarks=()))
        tracks[number] = Unrolled(doubled, None if loop is None else 2 * loop)
    return _regridded(rebuild(song, index, tracks), index, rows, 0.5)


def shrink_tune(song: Song, index: int) -> Shrunk:
    """The same music on half as many rows. A note on an odd row gets a note delay."""
    tune = song.tunes[index]
    if any(
        rows % 2 for rows in (tune.bar, *(number for metre in tune.metre for number in metre[:2]))
    ):
        raise TrackerError("a bar with an odd number of rows cannot be halved")
    speeds = row_speeds(unroll_tune(song, tune), tune.speed)
    frames = _pair_frames([swung_length(tune, at, speed) for at, speed in enumerate(speeds)])
    rows, song = song.tune_rows(tune), _retimed(song, index, speeds, 2)
    tracks, counts = {}, Counter[str]()
    for number, track in enumerate(song.tunes[index].tracks):
        slots, loop, _ = unroll(song, track)
        if loop is not None and (loop % 2 or len(slots) % 2):
            raise TrackerError("a loop that starts or ends on an odd row cannot be halved")
        halved = []
        pairs = zip_longest(slots[::2], slots[1::2], fillvalue=PlacedRow())
        for (first, second), lengths in zip(pairs, frames, strict=False):
            row = halving.with_slide_scaled(
                _merge_and_count(first.row, second.row, lengths, counts), 0.5
            )
            instrument = (first if is_note(first.row) else second).instrument
            remarks = first.remarks + second.remarks
            halved.append(first._replace(row=row, instrument=instrument, remarks=remarks))
        tracks[number] = Unrolled(halved, None if loop is None else loop // 2)
    song = _regridded(rebuild(song, index, tracks), index, rows, 2)
    return Shrunk(song, counts["lost"], counts["changed"])


def expand(song: Song, lanes: Sequence[Lane], selection: Selection, speed: float) -> Song:
    """Spread the selection over twice its rows and its time, overwriting the rows below it."""
    clip = []
    for column in selections.copy(lanes, selection):
        pairs = [(row, EMPTY_ROW) for row in column.rows]
        if Field.COMMAND in column.fields:
            pairs = [
                halving.split_row(halving.stretched(it, 2), *_frames(speed)) for it in column.rows
            ]
        clip.append(column._replace(rows=tuple(row for pair in pairs for row in pair)))
    return selections.paste_over(song, lanes, selection, tuple(clip))


def notes_below(lanes: Sequence[Lane], selection: Selection) -> int:
    """How many notes `expand` would overwrite."""
    rows = range(selection.rows.stop, selection.rows.stop + len(selection.rows))
    return sum(
        is_note(cell.written)
        for number, lane in enumerate(lanes)
        if Field.NOTE in selection.fields(number)
        for cell in map(lane.cell, range(rows.start, min(rows.stop, lane.length)))
        if cell
    )


def shrink(song: Song, lanes: Sequence[Lane], selection: Selection, speed: float) -> Shrunk:
    """Gather the selection into its upper half, and clear the lower."""
    clip, counts = [], Counter[str]()
    for column in selections.copy(lanes, selection):
        pairs = zip_longest(column.rows[::2], column.rows[1::2], fillvalue=EMPTY_ROW)
        rows = [
            halving.stretched(_merge_and_count(*pair, _frames(speed), counts), 0.5)
            for pair in pairs
        ]
        clip.append(column._replace(rows=(*rows, *[EMPTY_ROW] * (len(column.rows) // 2))))
    song = selections.paste_over(song, lanes, selection, tuple(clip))
    return Shrunk(song, counts["lost"], counts["changed"])


def _frames(speed: float) -> tuple[int, int]:
    """The length of one row, and of two."""
    return int(speed), int(2 * speed)


def _pair_frames(lengths: list[float]) -> list[tuple[int, int]]:
    """For each pair of rows, the whole frames of the first and of both. Fractions carry over."""
    starts = [int(round(time, 6)) for time in accumulate([0, *lengths, *lengths[-1:]])]
    return [
        (starts[at + 1] - starts[at], starts[at + 2] - starts[at])
        for at in range(0, len(lengths), 2)
    ]


def _merge_and_count(first: Row, second: Row, frames: tuple[int, int], counts: Counter[str]) -> Row:
    row, exact = halving.merge_rows(first, second, *frames)
    counts["lost" if is_note(first) and is_note(second) else "changed"] += not exact
    return row


def _retimed(song: Song, index: int, speeds: Sequence[float], row_length: float) -> Song:
    """The speeds and the swing for rows that are `row_length` times as long."""
    tune, song = song.tunes[index], scale_speeds(song, index, row_length)
    if tune.swing == STRAIGHT:
        return song
    rows = tune.swing_rows / row_length
    if rows % 1 or (row_length > 1 and tune.pickup % 2):
        raise TrackerError(f"the swing would fall inside the new rows; set it to {STRAIGHT} first")
    if rows > MAX_SWING_ROWS:
        raise TrackerError(f"a swung note would have more than {MAX_SWING_ROWS} rows")
    for speed in set(speeds):
        moved = swing_frames(speed * row_length, tune.swing, int(rows))
        if moved != swing_frames(speed, tune.swing, tune.swing_rows):
            raise TrackerError(f"at speed {speed:g} the new rows cannot keep this much swing")
    return change_tune(song, index, swing_rows=int(rows))


def _regridded(song: Song, index: int, old_rows: int, row_length: float) -> Song:
    tune = song.tunes[index]
    beat, bar = (max(1, round(rows / row_length)) for rows in (tune.beat, tune.bar))
    rows = [row * row_length for row in range(round(old_rows / row_length + 0.25))]
    moved = remap_timeline(tune, rows, row_length)
    is_regular = not (tune.pickup or tune.metre)
    return with_tune(song, index, replace(moved, beat=beat, bar=bar if is_regular else moved.bar))
