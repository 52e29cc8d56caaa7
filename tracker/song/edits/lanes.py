"""A lane is a track or an effect as one run of rows, whatever patterns it is made of."""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeVar

from tracker.song.edits.comments import renumbered, with_comment, without_file_text
from tracker.song.edits.parts import spliced, with_patterns
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE, MAX_PATTERN_ROWS
from tracker.song.model import EMPTY_ROW, NOTE_OFF, Effect, Pattern, Row, Song, Track
from tracker.song.notes import clamp_note, note_name
from tracker.song.rows import format_row
from tracker.song.unroll import is_attack, row_in_pass, sounding
from tracker.system.errors import TrackerError

Block = Pattern | Effect
_BlockT = TypeVar("_BlockT", Pattern, Effect)


class Cell(NamedTuple):
    """Where one row of a lane is kept."""

    lane: "Lane"
    row: int  # in the lane's first pass
    block: Block
    key: str | int  # the pattern's name or the effect's number
    offset: int
    order: int = 0
    transpose: int = 0

    @property
    def written(self) -> Row:
        return self.block.rows[self.offset]

    @property
    def sounding(self) -> Row:
        """The row with its order's transposition applied."""
        return sounding(self.written, self.transpose)

    def to_written(self, sounding: Row) -> Row:
        if sounding.note == self.sounding.note:
            return sounding._replace(note=self.written.note)
        in_range = transposed(sounding, 0, self.is_drum)
        return transposed(in_range, -self.transpose, self.is_drum)

    def is_drum(self, row: Row) -> bool:
        """Whether that row's note would be a drum's here."""
        named = row.instrument
        number = instrument_before(self.lane, self.row) if named is None else named
        instruments = self.lane.song.instruments
        return is_attack(row) and number < len(instruments) and instruments[number].is_drum


class TrackLane:
    def __init__(self, song: Song, track: Track) -> None:
        self.song = song
        self.track = track
        self.starts = song.order_rows(track)
        self.length = self.starts[-1]
        self.loop_row = None if track.loop is None else self.starts[track.loop]

    def cell(self, row: int) -> Cell | None:
        """Past the track's end, this follows its loop."""
        if (at := row_in_pass(row, self.length, self.loop_row)) is None:
            return None
        index = bisect_right(self.starts, at) - 1
        name, transpose = self.track.orders[index]
        pattern = self.song.pattern_named[name]
        return Cell(self, at, pattern, name, at - self.starts[index], index, transpose)


class EffectLane:
    def __init__(self, song: Song, index: int) -> None:
        self.song = song
        self.loop_row = song.effects[index].loop
        self._effect = song.effects[index]
        self._index = index
        self.length = len(self._effect.rows)

    def cell(self, row: int) -> Cell | None:
        return Cell(self, row, self._effect, self._index, row) if row < self.length else None


Lane = TrackLane | EffectLane


def block_rows(lane: Lane, row: int) -> range:
    """The rows of the pattern or effect that plays on this row; empty past the lane's end."""
    cell = lane.cell(row)
    return range(row - cell.offset, row - cell.offset + len(cell.block.rows)) if cell else range(0)


def transposed(row: Row, semitones: int, is_drum: Callable[[Row], bool] = lambda _: False) -> Row:
    """A drum sounds the same on every note, so its note just stops at the ends of the range."""
    if row.note is None or row.note == NOTE_OFF:
        return row
    if not LOWEST_NOTE <= row.note + semitones <= HIGHEST_NOTE and not is_drum(row):
        raise TrackerError(f"notes run from {note_name(LOWEST_NOTE)} to {note_name(HIGHEST_NOTE)}")
    return row._replace(note=clamp_note(row.note + semitones))


def instrument_before(lane: Lane, row: int) -> int:
    """The instrument that a note on this row inherits."""
    earlier = (cell.written for cell in map(lane.cell, reversed(range(row))) if cell)
    return next((it.instrument for it in earlier if it.instrument is not None), 0)


def write(song: Song, changes: list[tuple[Cell, Row]]) -> Song:
    """Store rows as they are given. Of two for the same row of a shared pattern, the last wins."""
    rows: dict[str | int, list[Row]] = {}
    blocks = {cell.key: cell.block for cell, _ in changes}
    for cell, row in changes:
        if cell.key not in rows:
            rows[cell.key] = list(cell.block.rows)
        rows[cell.key][cell.offset] = row
    return store(song, {key: replace(blocks[key], rows=tuple(rows[key])) for key in rows})


def store(song: Song, blocks: Mapping[str | int, Block]) -> Song:
    for key, block in blocks.items():
        if isinstance(block, Effect):
            song = replace(song, effects=spliced(song.effects, int(key), 1, block))
    return with_patterns(song, *(block for block in blocks.values() if isinstance(block, Pattern)))


def push_down(song: Song, cell: Cell) -> Song:
    """Open an empty row. The pattern keeps its length, so that the tracks stay in step."""
    block, at = cell.block, cell.offset
    if block.rows[-1] != EMPTY_ROW:
        last = format_row(block.rows[-1]).rstrip(" .")
        raise TrackerError(
            f"no room: {last} would fall off the end of {block.name!r}; clear it or resize"
        )
    rows = spliced(block.rows, at, 0, EMPTY_ROW)[:-1]
    remarks = renumbered(block.remarks, lambda row: row + (row >= at), len(rows))
    return store(song, {cell.key: replace(block, rows=rows, remarks=remarks)})


def pull_up(song: Song, cell: Cell) -> Song:
    block, at = cell.block, cell.offset
    rows = (*spliced(block.rows, at, 1), EMPTY_ROW)
    remarks = renumbered(block.remarks, lambda row: row - (row > at), len(rows))
    return store(song, {cell.key: replace(block, rows=rows, remarks=remarks)})


def comment_row(song: Song, cell: Cell, text: str) -> Song:
    remarks = with_comment(cell.block.remarks, text, cell.offset)
    return without_file_text(store(song, {cell.key: replace(cell.block, remarks=remarks)}))


def resized(block: _BlockT, length: int) -> _BlockT:
    if not 1 <= length <= MAX_PATTERN_ROWS:
        raise TrackerError(f"the length must be 1 to {MAX_PATTERN_ROWS} rows, not {length}")
    rows = (*block.rows, *(EMPTY_ROW,) * length)[:length]
    return replace(block, rows=rows, remarks=renumbered(block.remarks, lambda row: row, length))
