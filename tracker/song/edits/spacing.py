"""Expanding and shrinking: two rows for each one, or one for each two."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from tracker.errors import TrackerError
from tracker.song.edits import selections
from tracker.song.edits.fields import Field
from tracker.song.edits.lanes import Lane
from tracker.song.edits.parts import with_tune
from tracker.song.edits.selections import Selection
from tracker.song.edits.splice import rebuild
from tracker.song.edits.tempo import scale_speeds
from tracker.song.edits.unrolled import Slot, Unrolled, row_speeds, unroll, unroll_tune
from tracker.song.limits import MAX_PATTERN_ROWS
from tracker.song.model import EMPTY_ROW, NOTE_OFF, STRAIGHT, Command, CommandKind, Row, Song
from tracker.song.timeline import carried

_LONGEST_SLIDE = 16  # rows of a volume slide; written as 0


class Shrunk(NamedTuple):
    song: Song
    lost: int  # notes that had no row left


def expand_tune(song: Song, index: int) -> Song:
    """The same music on twice as many rows of half the length, to make room for quicker notes."""
    tune = song.tunes[index]
    _refuse_swing(tune.swing)
    if 2 * max(tune.bar, tune.beat, *(metre.bar for metre in tune.metre)) > MAX_PATTERN_ROWS:
        raise TrackerError(f"a bar would have more than {MAX_PATTERN_ROWS} rows")
    rows, song = song.tune_rows(tune), scale_speeds(song, index, 0.5)
    tune, tracks = song.tunes[index], {}
    speeds = row_speeds(unroll_tune(song, tune), tune.speed)
    for number, track in enumerate(tune.tracks):
        slots, loop, _ = unroll(song, track)
        doubled = []
        for slot, speed in zip(slots, speeds, strict=False):
            first, second = _in_two(slot.row, int(speed))
            doubled.append(slot._replace(row=first))
            doubled.append(slot._replace(row=second, offset=slot.offset + 0.5, remarks=()))
        tracks[number] = Unrolled(doubled, None if loop is None else 2 * loop)
    return _regridded(rebuild(song, index, tracks), index, rows, 0.5)


def shrink_tune(song: Song, index: int) -> Shrunk:
    """The same music on half as many rows. A note on an odd row moves up if there is room."""
    tune = song.tunes[index]
    _refuse_swing(tune.swing)
    if any(rows % 2 for rows in (tune.bar, *(number for metre in tune.metre for number in metre))):
        raise TrackerError("a bar with an odd number of rows cannot be halved")
    rows, song = song.tune_rows(tune), scale_speeds(song, index, 2)
    tracks, lost = {}, 0
    for number, track in enumerate(song.tunes[index].tracks):
        slots, loop, _ = unroll(song, track)
        if loop is not None and (loop % 2 or len(slots) % 2):
            raise TrackerError("a loop that starts or ends on an odd row cannot be halved")
        halved = []
        for first, second in zip_longest(slots[::2], slots[1::2], fillvalue=Slot()):
            row = _in_one(first.row, second.row)
            instrument = (first if _has_note(first.row) else second).instrument
            remarks = first.remarks + second.remarks
            halved.append(first._replace(row=row, instrument=instrument, remarks=remarks))
            lost += _has_note(first.row) and _has_note(second.row)
        tracks[number] = Unrolled(halved, None if loop is None else loop // 2)
    return Shrunk(_regridded(rebuild(song, index, tracks), index, rows, 2), lost)


def expand(song: Song, lanes: Sequence[Lane], selection: Selection) -> Song:
    """Spread the selection over twice its rows, overwriting those below it."""
    clip = tuple(
        column._replace(rows=tuple(each for row in column.rows for each in (row, EMPTY_ROW)))
        for column in selections.copy(lanes, selection)
    )
    return selections.paste_over(song, lanes, selection, clip)


def notes_below(lanes: Sequence[Lane], selection: Selection) -> int:
    """How many notes `expand` would overwrite."""
    rows = range(selection.rows.stop, selection.rows.stop + len(selection.rows))
    return sum(
        _has_note(cell.written)
        for number, lane in enumerate(lanes)
        if Field.NOTE in selection.fields(number)
        for cell in map(lane.cell, range(rows.start, min(rows.stop, lane.length)))
        if cell
    )


def shrink(song: Song, lanes: Sequence[Lane], selection: Selection) -> Shrunk:
    """Gather the selection into its upper half, and clear the lower."""
    clip, lost = [], 0
    for column in selections.copy(lanes, selection):
        pairs = list(zip_longest(column.rows[::2], column.rows[1::2], fillvalue=EMPTY_ROW))
        rows = [_in_one(*pair) for pair in pairs] + [EMPTY_ROW] * (len(column.rows) // 2)
        clip.append(column._replace(rows=tuple(rows)))
        lost += sum(_has_note(first) and _has_note(second) for first, second in pairs)
    return Shrunk(selections.paste_over(song, lanes, selection, tuple(clip)), lost)


def _refuse_swing(swing: int) -> None:
    if swing != STRAIGHT:
        raise TrackerError(f"swing works on pairs of rows; set it to {STRAIGHT} first")


def _regridded(song: Song, index: int, old_rows: int, row_length: float) -> Song:
    tune = song.tunes[index]
    beat, bar = (max(1, round(rows / row_length)) for rows in (tune.beat, tune.bar))
    rows = [row * row_length for row in range(round(old_rows / row_length + 0.25))]
    moved = carried(tune, rows, row_length)
    is_regular = not (tune.pickup or tune.metre)
    return with_tune(song, index, replace(moved, beat=beat, bar=bar if is_regular else moved.bar))


def _has_note(row: Row) -> bool:
    return row.note not in (None, NOTE_OFF)


def _in_two(row: Row, frames: int) -> tuple[Row, Row]:
    """A row as two of `frames` each. What a command puts off that long goes to the second."""
    match row.command:
        case Command(CommandKind.DELAY, late) if late >= frames:
            rest = Command(CommandKind.DELAY, late - frames) if late > frames else None
            return EMPTY_ROW, row._replace(command=rest)
        case Command(CommandKind.CUT, late) if late >= frames:
            return row._replace(command=None), Row(command=Command(CommandKind.CUT, late - frames))
    return _with_slide_scaled(row, 2), EMPTY_ROW


def _in_one(first: Row, second: Row) -> Row:
    """A note wins over a note-off or a volume, and the earlier row over the later."""
    takes_second = _has_note(second) if first.note == NOTE_OFF else first.note is None
    kept, other = (second, first) if takes_second and second.note else (first, second)
    if kept.note is None and kept.volume is None:
        kept = kept._replace(volume=other.volume)
    if other.command and not kept.command and other.note is None:
        kept = kept._replace(command=other.command)
    if other.command and other.command.kind in (CommandKind.SPEED, CommandKind.CUE):
        kept = kept._replace(command=other.command)
    return _with_slide_scaled(kept, 0.5)


def _with_slide_scaled(row: Row, factor: float) -> Row:
    """A volume slide counts rows, where the other commands count frames."""
    if not row.command or row.command.kind is not CommandKind.VOLUME_SLIDE:
        return row
    volume, rows = divmod(int(row.command.value), _LONGEST_SLIDE)
    rows = min(max(round((rows or _LONGEST_SLIDE) * factor), 1), _LONGEST_SLIDE)
    value = volume * _LONGEST_SLIDE + rows % _LONGEST_SLIDE
    return row._replace(command=row.command._replace(value=value))
