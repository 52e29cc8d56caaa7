"""A track written out row by row, in place of its patterns and orders.

`sounding_rows` does the unrolling. `flat_rows` adds the instrument that each note inherits, and
`unroll` also where each row came from, which `edits.splice` needs to put changed rows back.
"""

from collections.abc import Iterable, Sequence
from itertools import chain, cycle, islice
from typing import NamedTuple

from tracker.song.model import (
    EMPTY_ROW,
    NOTE_OFF,
    Command,
    CommandKind,
    Effect,
    Order,
    Pattern,
    Remarks,
    Row,
    Song,
    Track,
    Tune,
)
from tracker.song.notes import clamp_note

Rows = tuple[Row, ...]


class FlatRows(NamedTuple):
    """One pass of a track as it sounds, with the instrument on every note that starts one."""

    rows: Rows
    loop: int | None  # a row


class PlacedRow(NamedTuple):
    """One row of a track, with where it came from."""

    row: Row = EMPTY_ROW  # as it sounds, transposition included
    order: Order | None = None  # where it came from; None for a new row
    visit: int = -1  # counts the orders played, laps of a loop included
    offset: float = 0  # in its pattern
    remarks: Remarks = ()
    instrument: int | None = None  # that a note here plays, whether or not the row names it
    silent: bool = False  # no note is held into this row
    past_end: bool = False  # it only makes the track as long as the tune


class Unrolled(NamedTuple):
    slots: list[PlacedRow]
    loop: int | None  # a row
    repeated: bool = False  # its loop was written out more than once


def is_note(row: Row) -> bool:
    return row.note is not None and row.note != NOTE_OFF


def takes_instrument(row: Row) -> bool:
    """Whether a row has a note that may name an instrument."""
    return is_note(row) and not row.legato


def is_attack(row: Row) -> bool:
    """Whether it starts a note whatever came before, as legato and a glide need not."""
    return takes_instrument(row) and not (row.command and row.command.kind is CommandKind.GLIDE)


def fixed_command(row: Row) -> Command | None:
    """A speed or a cue. They belong to a moment of the tune, and stay when its notes change."""
    fixed = row.command and row.command.kind in (CommandKind.SPEED, CommandKind.CUE)
    return row.command if fixed else None


def speed_of(row: Row) -> float | None:
    return row.command.value if row.command and row.command.kind is CommandKind.SPEED else None


def sounding(row: Row, transpose: int) -> Row:
    """A row as an order plays it. Notes stop at the ends of the range."""
    if not transpose or row.note is None or row.note == NOTE_OFF:
        return row
    return row._replace(note=clamp_note(row.note + transpose))


def loop_row(song: Song, track: Track) -> int | None:
    return None if track.loop is None else song.order_rows(track)[track.loop]


def row_in_pass(row: int, length: int, loop: int | None) -> int | None:
    """The row of a track's first pass that plays on a tune's row; None once the track has ended."""
    if row < length:
        return row
    return None if loop is None else loop + (row - loop) % (length - loop)


def sounding_rows(song: Song, track: Track) -> list[Row]:
    """One pass, with the orders' transpositions applied."""
    played = {
        order: [sounding(row, order.transpose) for row in rows] if order.transpose else rows
        for order in set(track.orders)
        for rows in [song.pattern_named[order.pattern].rows]
    }
    return list(chain.from_iterable(map(played.__getitem__, track.orders)))


def flat_rows(song: Song, track: Track) -> FlatRows:
    rows, instrument = sounding_rows(song, track), 0
    for at, row in enumerate(rows):
        if row.instrument is not None:
            instrument = row.instrument
        elif row.note is not None and is_attack(row):
            rows[at] = row._replace(instrument=instrument)
    return FlatRows(tuple(rows), loop_row(song, track))


def flat_tracks(song: Song, tune: int) -> list[FlatRows]:
    return [flat_rows(song, track) for track in song.tunes[tune].tracks]


def unroll(song: Song, track: Track) -> Unrolled:
    slots, rows = [], iter(sounding_rows(song, track))
    instrument, silent = 0, True
    for visit, order in enumerate(track.orders):
        pattern = song.pattern_named[order.pattern]
        remarks: dict[int, Remarks] = {}
        for remark in pattern.remarks:
            if isinstance(remark.anchor, int):
                at = min(remark.anchor, len(pattern.rows) - 1)
                remarks[at] = (*remarks.get(at, ()), remark)
        for offset, row in enumerate(islice(rows, len(pattern.rows))):
            if row.instrument is not None:
                instrument = row.instrument
            slots.append(
                PlacedRow(row, order, visit, offset, remarks.get(offset, ()), instrument, silent)
            )
            if row.note is not None:
                silent = row.note == NOTE_OFF
    return Unrolled(slots, loop_row(song, track))


def unroll_effect(effect: Effect) -> list[PlacedRow]:
    return unroll(Song(patterns=(Pattern("", effect.rows),)), Track((Order(""),))).slots


def unroll_tune(song: Song, tune: Tune) -> list[Unrolled]:
    """Every track, each as long as the tune, so that they can be cut at the same rows."""
    tracks = [unroll(song, track) for track in tune.tracks]
    longest = max(tracks, key=lambda track: len(track.slots))
    return [lengthened(track, len(longest.slots), longest.loop) for track in tracks]


def lengthened(track: Unrolled, rows: int, tune_loop: int | None) -> Unrolled:
    """At least `rows` long: with more laps of its loop, or else with rows past its end."""
    slots, loop, _ = track
    missing = rows - len(slots)
    if missing <= 0:
        return track
    if loop is None:
        return Unrolled(slots + [PlacedRow(silent=True, past_end=True)] * missing, None)
    lap, visits = slots[loop:], slots[-1].visit + 1
    laps = [
        slot._replace(visit=slot.visit + visits * (1 + at // len(lap)))
        for at, slot in enumerate(islice(cycle(lap), missing))
    ]
    # Looping together with the longest track keeps them in step whatever is cut out later.
    in_step = tune_loop is not None and tune_loop >= loop and (rows - tune_loop) % len(lap) == 0
    return Unrolled(slots + laps, tune_loop if in_step else rows - len(lap), repeated=True)


def speed_set(tracks: Sequence[Unrolled], row: int) -> float | None:
    """The speed that an `S` on this row sets. The first track's wins."""
    return next(filter(None, (speed_of(track.slots[row].row) for track in tracks)), None)


def row_speeds(tracks: Sequence[Unrolled], speed: float) -> list[float]:
    return [speed := speed_set(tracks, row) or speed for row in range(len(tracks[0].slots))]


def speed_changes(tracks: Iterable[Iterable[Row]]) -> dict[int, float]:
    """By row, what the tracks' `S` commands set. The first track's wins."""
    changes: dict[int, float] = {}
    for rows in tracks:
        for at, row in enumerate(rows):
            if row.command and (speed := speed_of(row)):
                changes.setdefault(at, speed)
    return changes
