"""Edits on a rectangle of rows and fields, which may cross patterns and tracks."""

from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from typing import NamedTuple

from tracker.song.edits.fields import Field, is_empty, with_field, with_instrument
from tracker.song.edits.lanes import Cell, Lane, instrument_before, transposed, write
from tracker.song.edits.parts import spliced
from tracker.song.model import EMPTY_ROW, Row, Song
from tracker.song.unroll import takes_instrument
from tracker.system.errors import TrackerError


class Selection(NamedTuple):
    rows: range
    columns: range  # four fields a lane, counted across the lanes

    def fields(self, lane: int) -> tuple[Field, ...]:
        return tuple(field for field in Field if lane * len(Field) + field in self.columns)


class ClipColumn(NamedTuple):
    fields: tuple[Field, ...]
    rows: tuple[Row, ...]  # as they sound


Clip = tuple[ClipColumn, ...]  # one for each lane


def copy(lanes: Sequence[Lane], selection: Selection) -> Clip:
    return tuple(
        ClipColumn(selection.fields(number), _copied_rows(lane, selection.rows))
        for number, lane in enumerate(lanes)
        if selection.fields(number)
    )


def _copied_rows(lane: Lane, selected: range) -> tuple[Row, ...]:
    """A first note that inherits its instrument names it, since it will follow other rows."""
    rows = tuple(cell.sounding if cell else EMPTY_ROW for cell in map(lane.cell, selected))
    for at, row in enumerate(rows):
        if row.instrument is not None:
            break
        if takes_instrument(row):
            return spliced(
                rows, at, 1, with_instrument(row, instrument_before(lane, selected.start))
            )
    return rows


def repeated(clip: Clip, count: int) -> Clip:
    """The clip over and over, for exactly `count` rows."""
    return tuple(each._replace(rows=tuple(islice(cycle(each.rows), count))) for each in clip)


def paste(song: Song, lanes: Sequence[Lane], start: int, clip: Clip, mix: bool = False) -> Song:
    """Paste into `lanes` from the left, up to their ends. `mix` fills empty fields only."""
    changes = []
    for lane, (fields, rows) in zip(lanes, clip, strict=False):
        for number, copied in enumerate(rows, start):
            if not (cell := lane.cell(number)) or start < lane.length <= number:
                break
            row = cell.sounding
            # A note that stays keeps its instrument and its volume.
            occupied = mix and row.note is not None
            for field in fields:
                if not mix or (is_empty(row, field) and (field is Field.COMMAND or not occupied)):
                    row = with_field(row, field, copied)
            changes.append((cell, cell.to_written(row)))
    return write(song, changes)


def paste_over(song: Song, lanes: Sequence[Lane], selection: Selection, clip: Clip) -> Song:
    """Paste at the selection's top left corner."""
    first = selection.columns.start // len(Field)
    return paste(song, lanes[first:], selection.rows.start, clip)


def clear(song: Song, lanes: Sequence[Lane], selection: Selection) -> Song:
    def emptied(cell: Cell, fields: tuple[Field, ...]) -> Row:
        row = cell.written
        for field in fields:
            row = with_field(row, field, EMPTY_ROW)
        return row

    return _change(song, lanes, selection, emptied)


def transpose(song: Song, lanes: Sequence[Lane], selection: Selection, semitones: int) -> Song:
    def moved(cell: Cell, _: object) -> Row:
        return transposed(cell.written, semitones, cell.is_drum)

    return _change(song, lanes, selection, moved)


def set_instrument(song: Song, lanes: Sequence[Lane], selection: Selection, number: int) -> Song:
    def played_by(cell: Cell, _: object) -> Row:
        row = cell.written
        return with_instrument(row, number) if takes_instrument(row) else row

    return _change(song, lanes, selection, played_by)


def interpolate(song: Song, lanes: Sequence[Lane], selection: Selection) -> Song:
    """Draw a straight line from the first selected volume to the last, in each lane."""
    changes = []
    for cells, _ in _selected(lanes, selection):
        marks = [(at, v) for at, cell in enumerate(cells) if (v := cell.written.volume) is not None]
        if len(marks) < 2:
            continue
        (first, low), (last, high) = marks[0], marks[-1]
        for at in range(first, last + 1):
            volume = round(low + (high - low) * (at - first) / (last - first))
            changes.append((cells[at], cells[at].written._replace(volume=volume)))
    if not changes:
        raise TrackerError("select rows that start and end with a volume, then interpolate")
    return write(song, changes)


def _selected(
    lanes: Sequence[Lane], selection: Selection
) -> Iterator[tuple[list[Cell], tuple[Field, ...]]]:
    for number, lane in enumerate(lanes):
        if fields := selection.fields(number):
            yield [cell for cell in map(lane.cell, selection.rows) if cell], fields


def _change(
    song: Song,
    lanes: Sequence[Lane],
    selection: Selection,
    change: Callable[[Cell, tuple[Field, ...]], Row],
) -> Song:
    """Every change starts from the old row, so a pattern selected twice is changed once."""
    changes = [
        (cell, change(cell, fields))
        for cells, fields in _selected(lanes, selection)
        for cell in cells
    ]
    return write(song, changes)
