"""Editing a track as a plain list of rows, and putting it back into patterns.

An edit made this way changes only the place it is aimed at. Patterns that it leaves whole stay
as they are, the others get a copy, and those that nothing plays any more are dropped, unless
a person named them or commented on them.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tracker.song.annotations import is_annotated
from tracker.song.edits.lanes import transposed
from tracker.song.edits.parts import change_effect, unique_name, with_track
from tracker.song.edits.patterns import uses
from tracker.song.limits import MAX_PATTERN_ROWS
from tracker.song.model import (
    EMPTY_ROW,
    NOTE_OFF,
    TRACK_NAMES,
    Order,
    Pattern,
    Remark,
    Row,
    Song,
    Track,
)
from tracker.song.sequences import dies_away
from tracker.song.unroll import (
    FlatRows,
    PlacedRow,
    Unrolled,
    fixed_command,
    flat_tracks,
    is_attack,
    lengthened,
    sounding,
    takes_instrument,
    unroll,
    unroll_tune,
)
from tracker.system.errors import TrackerError


class _Piece(NamedTuple):
    """What becomes one order."""

    slots: list[PlacedRow]
    whole: bool  # it is its order's pattern, unchanged


def overwrite(song: Song, tune: int, track: int, start: int, rows: Sequence[Row]) -> Song:
    """Write rows, as they sound, over one track up to the tune's end. Speeds and cues stay."""
    unrolled = unroll_tune(song, song.tunes[tune])[track]
    slots, stop = list(unrolled.slots), min(start + len(rows), len(unrolled.slots))
    for at, row in zip(range(start, stop), rows, strict=False):
        row = row._replace(command=fixed_command(slots[at].row) or row.command)
        slots[at] = slots[at]._replace(row=row, instrument=None, past_end=False)
    slots = with_notes_ended(song, slots, [stop])
    return rebuild(song, tune, {track: unrolled._replace(slots=slots)})


def with_flat_tracks(song: Song, tune: int, tracks: Sequence[FlatRows]) -> Song:
    """The tune plays these. Each row takes the place of the one that played at its moment."""
    changed = {}
    for number, (old, new) in enumerate(zip(flat_tracks(song, tune), tracks, strict=True)):
        if new != old:
            unrolled = lengthened(
                unroll(song, song.tunes[tune].tracks[number]), len(new.rows), None
            )
            changed[number] = Unrolled(
                list(map(_slot_with_row, unrolled.slots, new.rows)), new.loop
            )
    return rebuild(song, tune, changed)


def _slot_with_row(slot: PlacedRow, row: Row) -> PlacedRow:
    """A note that inherited its instrument goes on doing so where it can."""
    instrument = row.instrument if is_attack(row) else None
    if instrument is not None and slot.row.instrument is None:
        row = row._replace(instrument=None)
    return slot._replace(row=row, instrument=instrument, past_end=False)


def with_notes_ended(
    song: Song, slots: Sequence[PlacedRow], joins: Iterable[int]
) -> list[PlacedRow]:
    """Where an edit has put a held note before what used to be silence, end the note."""
    ended, joins = list(slots), set(joins)
    instrument, held = 0, False
    for at, slot in enumerate(slots):
        if held and at in joins and slot.silent and slot.row.note is None:
            ended[at] = slot = slot._replace(row=slot.row._replace(note=NOTE_OFF))
        for number in (slot.instrument, slot.row.instrument):
            instrument = instrument if number is None else number
        if slot.row.note is not None:
            held = slot.row.note != NOTE_OFF and not dies_away(song.instruments[instrument])
    return ended


def rebuild(song: Song, tune: int, tracks: Mapping[int, Unrolled]) -> Song:
    """The song with these tracks of one tune, by their numbers, cut into orders again."""
    pieces = {number: _pieces(song, unrolled) for number, unrolled in tracks.items()}
    without = song
    for number in tracks:
        without = with_track(without, tune, number, Track())
    still_played = uses(without).keys() | {
        piece.slots[0].order.pattern
        for each in pieces.values()
        for piece in each
        if piece.whole and piece.slots[0].order
    }
    pool = _PatternPool(song, free=uses(song).keys() - still_played)
    for number, unrolled in tracks.items():
        orders: list[Order] = []
        loop, row = None, 0
        # An order's comments go to the first piece that plays any of it.
        old_orders = song.tunes[tune].tracks[number].orders
        waiting = {at: order.remarks for at, order in enumerate(old_orders)}
        for piece in pieces[number]:
            if row == unrolled.loop:
                loop = len(orders)
            visits = dict.fromkeys(slot.visit for slot in piece.slots if slot.order)
            remarks = tuple(it for at in visits for it in waiting.pop(at % len(old_orders), ()))
            orders.append(pool.order_for(piece, TRACK_NAMES[number]).with_remarks(remarks))
            row += len(piece.slots)
        track = Track(tuple(orders), loop)
        song = with_track(
            song, tune, number, _shortest_orders(track) if unrolled.repeated else track
        )
    return replace(song, patterns=pool.patterns())


def rebuild_effect(song: Song, index: int, slots: Sequence[PlacedRow]) -> Song:
    return change_effect(song, index, rows=tuple(it.row for it in _with_instruments_named(slots)))


class _PatternPool:
    """The song's patterns during a rebuild. A new pattern may reuse the name of a `free` one."""

    def __init__(self, song: Song, free: set[str]) -> None:
        self._song, self._free = song, free
        self._patterns = dict(song.pattern_named)
        played = uses(song).keys() - free
        self._by_rows: dict[object, str] = {
            each.rows: each.name for each in song.patterns if each.name in played
        }

    def patterns(self) -> tuple[Pattern, ...]:
        patterns = self._patterns.values()
        return tuple(it for it in patterns if it.name not in self._free or is_annotated(it))

    def order_for(self, piece: _Piece, track_name: str) -> Order:
        origin = next((slot.order for slot in piece.slots if slot.order), None)
        if piece.whole and origin:
            return origin
        rows, transpose = _as_written(piece.slots, origin.transpose if origin else 0)
        remarks = tuple(
            Remark(offset, text, inline)
            for offset, slot in enumerate(piece.slots)
            for _, text, inline in slot.remarks
        )
        # Empty patterns are not merged: typing into one would change the others.
        is_own = bool(remarks) or all(row == EMPTY_ROW for row in rows)
        key = (origin.pattern if origin else object(), rows, remarks) if is_own else rows
        # A pattern that a person named is not given up for another with the same rows.
        name = origin.pattern if origin else f"{track_name} 1"
        is_free = origin and name in self._free
        if key not in self._by_rows or (is_free and is_annotated(self._song.pattern_named[name])):
            if is_free:
                self._free.remove(name)
                old = self._song.pattern_named[name].remarks
                remarks = (*(each for each in old if isinstance(each.anchor, str)), *remarks)
            else:
                name = unique_name(name, self._patterns)
            self._patterns[name], self._by_rows[key] = Pattern(name, rows, remarks), name
        return Order(self._by_rows[key], transpose)


def _as_written(slots: Sequence[PlacedRow], transpose: int) -> tuple[tuple[Row, ...], int]:
    """The rows under that transposition, or under none if it would put a note out of range."""
    try:
        return tuple(transposed(slot.row, -transpose) for slot in slots), transpose
    except TrackerError:
        return tuple(slot.row for slot in slots), 0


def _pieces(song: Song, unrolled: Unrolled) -> list[_Piece]:
    slots = list(_with_instruments_named(unrolled.slots))
    while unrolled.loop is None and slots and slots[-1].past_end:
        slots.pop()
    pieces = []
    for part in (slots[: unrolled.loop or 0], slots[unrolled.loop or 0 :]):
        for run, whole in _joined_pieces(
            song, (_Piece(run, _is_whole(song, run)) for run in _runs(part))
        ):
            starts = range(0, len(run), MAX_PATTERN_ROWS)
            pieces += [_Piece(run[at : at + MAX_PATTERN_ROWS], whole) for at in starts]
    return pieces


def _with_instruments_named(slots: Iterable[PlacedRow]) -> Iterator[PlacedRow]:
    """Name the instrument on each note that would now inherit another than it did."""
    playing = 0
    for slot in slots:
        if (
            slot.row.instrument is None
            and takes_instrument(slot.row)
            and slot.instrument not in (None, playing)
        ):
            slot = slot._replace(row=slot.row._replace(instrument=slot.instrument))
        if slot.row.instrument is not None:
            playing = slot.row.instrument
        yield slot


def _runs(slots: Iterable[PlacedRow]) -> list[list[PlacedRow]]:
    """Stretches that go forwards through one playing of one pattern, or that are all new."""
    runs: list[list[PlacedRow]] = []
    for slot in slots:
        last = runs[-1][-1] if runs else None
        if last and last.visit == slot.visit and (slot.order is None or last.offset < slot.offset):
            runs[-1].append(slot)
        else:
            runs.append([slot])
    return runs


def _is_whole(song: Song, run: Sequence[PlacedRow]) -> bool:
    if (order := run[0].order) is None:
        return False
    rows = song.pattern_named[order.pattern].rows
    return len(rows) == len(run) and all(
        slot.row == sounding(row, order.transpose) for slot, row in zip(run, rows, strict=True)
    )


def _joined_pieces(song: Song, pieces: Iterable[_Piece]) -> list[_Piece]:
    """Keep the parts of one pattern together, with what was put between them unless it is a
    pattern of its own.
    """
    merged: list[_Piece] = []
    for piece in pieces:
        for back in (1, 2):
            first = merged[-back] if len(merged) >= back else None
            if back > 1 and first and _covers_pattern(song, merged[-1], first):
                break
            if first and not (first.whole or piece.whole) and _same_visit(first, piece):
                slots = [slot for each in (*merged[-back:], piece) for slot in each.slots]
                if len(slots) <= MAX_PATTERN_ROWS:
                    del merged[-back:]
                    piece = _Piece(slots, whole=False)
                break
        merged.append(piece)
    return merged


def _covers_pattern(song: Song, piece: _Piece, around: _Piece) -> bool:
    """Whether it has all rows of another pattern, even if an instrument or a `===` was added."""
    order = piece.slots[0].order
    if order is None or _same_visit(around, piece):
        return False
    return len(piece.slots) >= len(song.pattern_named[order.pattern].rows)


def _same_visit(one: _Piece, other: _Piece) -> bool:
    return one.slots[0].order is not None and one.slots[0].visit == other.slots[0].visit


def _shortest_orders(track: Track) -> Track:
    """The shortest order list that plays the same, for a loop that was written out."""
    if track.loop is None:
        return track
    orders, loop = track.orders, track.loop
    lap = orders[loop:]
    commented = max((at for at, order in enumerate(lap) if order.remarks), default=0)
    periods = range(commented + 1, len(lap) + 1)
    orders = orders[: loop + next(n for n in periods if lap[:n] * (len(lap) // n) == lap)]
    while loop and orders[loop - 1] == orders[-1] and not orders[-1].remarks:
        orders, loop = orders[:-1], loop - 1
    return Track(orders, loop)
