"""A track written out row by row, with what each row inherits from those before it."""

from collections.abc import Iterable, Sequence
from itertools import cycle, islice
from typing import NamedTuple

from tracker.song.edits.lanes import attacks, sounding
from tracker.song.edits.tempo import speed_of
from tracker.song.model import (
    EMPTY_ROW,
    NOTE_OFF,
    Effect,
    Order,
    Pattern,
    Remarks,
    Row,
    Song,
    Track,
    Tune,
)


class Slot(NamedTuple):
    """One row of a track."""

    row: Row = EMPTY_ROW  # as it sounds, transposition included
    order: Order | None = None  # where it came from; None for a new row
    visit: int = -1  # counts the orders played, laps of a loop included
    offset: float = 0  # in its pattern
    remarks: Remarks = ()
    instrument: int | None = None  # that a note here plays, whether or not the row names it
    silent: bool = False  # no note is held into this row
    past_end: bool = False  # it only makes the track as long as the tune

    @property
    def attacks(self) -> bool:
        return attacks(self.row)


class Unrolled(NamedTuple):
    slots: list[Slot]
    loop: int | None  # a row
    repeated: bool = False  # its loop was written out more than once


def unroll(song: Song, track: Track) -> Unrolled:
    slots = []
    instrument, silent = 0, True
    for visit, order in enumerate(track.orders):
        pattern = song.pattern_named[order.pattern]
        last = len(pattern.rows) - 1
        remarks: dict[int, Remarks] = {}
        for remark in pattern.remarks:
            if isinstance(remark.anchor, int):
                at = min(remark.anchor, last)
                remarks[at] = (*remarks.get(at, ()), remark)
        for offset, row in enumerate(pattern.rows):
            if row.instrument is not None:
                instrument = row.instrument
            row = sounding(row, order.transpose)
            slots.append(
                Slot(row, order, visit, offset, remarks.get(offset, ()), instrument, silent)
            )
            if row.note is not None:
                silent = row.note == NOTE_OFF
    loop = None if track.loop is None else song.order_rows(track)[track.loop]
    return Unrolled(slots, loop)


def unroll_effect(effect: Effect) -> list[Slot]:
    return unroll(Song(patterns=(Pattern("", effect.rows),)), Track((Order(""),))).slots


def unroll_tune(song: Song, tune: Tune) -> list[Unrolled]:
    """Both tracks, each as long as the tune, so that they can be cut at the same rows."""
    tracks = [unroll(song, track) for track in tune.tracks]
    longest = max(tracks, key=lambda track: len(track.slots))
    return [_lengthened(track, len(longest.slots), longest.loop) for track in tracks]


def _lengthened(track: Unrolled, rows: int, tune_loop: int | None) -> Unrolled:
    slots, loop, _ = track
    missing = rows - len(slots)
    if not missing:
        return track
    if loop is None:
        return Unrolled(slots + [Slot(silent=True, past_end=True)] * missing, None)
    lap, visits = slots[loop:], slots[-1].visit + 1
    laps = [
        slot._replace(visit=slot.visit + visits * (1 + at // len(lap)))
        for at, slot in enumerate(islice(cycle(lap), missing))
    ]
    # Looping together with the longer track keeps the two in step whatever is cut out later.
    in_step = tune_loop is not None and tune_loop >= loop and (rows - tune_loop) % len(lap) == 0
    return Unrolled(slots + laps, tune_loop if in_step else rows - len(lap), repeated=True)


def speed_set(tracks: Sequence[Unrolled], row: int) -> float | None:
    """The speed that an `S` on this row sets. The lead's wins."""
    lead, bass = (speed_of(track.slots[row].row) for track in tracks)
    return lead or bass


def row_speeds(tracks: Sequence[Unrolled], speed: float) -> list[float]:
    return [speed := speed_set(tracks, row) or speed for row in range(len(tracks[0].slots))]


def with_notes_ended(song: Song, slots: Sequence[Slot], joins: Iterable[int]) -> list[Slot]:
    """Where an edit has put a held note before what used to be silence, end the note."""
    ended, joins = list(slots), set(joins)
    instrument, held = 0, False
    for at, slot in enumerate(slots):
        if held and at in joins and slot.silent and slot.row.note is None:
            ended[at] = slot = slot._replace(row=slot.row._replace(note=NOTE_OFF))
        for number in (slot.instrument, slot.row.instrument):
            instrument = instrument if number is None else number
        if slot.row.note is not None:
            volume = song.instruments[instrument].volume
            held = slot.row.note != NOTE_OFF and any(volume.steps[volume.restart :])
    return ended
