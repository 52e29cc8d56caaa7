"""A tune's tracks as plain lists of rows, and such lists put back into its patterns."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, cycle
from typing import NamedTuple

from tracker.song.edits.parts import change_tune, unique_name
from tracker.song.model import NOTE_OFF, CommandKind, Order, Pattern, Row, Song, Track
from tracker.song.notes import clamp_note

Rows = tuple[Row, ...]


class Line(NamedTuple):
    """One pass of a track, transposed, with the instrument on every note that starts one."""

    rows: Rows
    loop: int | None  # a row


def is_note(row: Row) -> bool:
    return row.note is not None and row.note != NOTE_OFF


def is_attack(row: Row) -> bool:
    glides = row.command is not None and row.command.kind is CommandKind.GLIDE
    return is_note(row) and not row.legato and not glides


def lines_of(song: Song, tune: int) -> list[Line]:
    lines = []
    for track in song.tunes[tune].tracks:
        rows: list[Row] = []
        instrument = 0
        for name, transpose in track.orders:
            played, instrument = _played(song.pattern_named[name].rows, transpose, instrument)
            rows += played
        loop = None if track.loop is None else song.order_rows(track)[track.loop]
        lines.append(Line(tuple(rows), loop))
    return lines


def rewritten(
    song: Song, tunes: Iterable[int], change: Callable[[Line, int, int], Iterable[Row]]
) -> Song:
    """`change` is given each line with its tune's and its track's number, and gives new rows."""
    for tune in tunes:
        old = lines_of(song, tune)
        new = [Line(tuple(change(line, tune, track)), line.loop) for track, line in enumerate(old)]
        if new != old:
            song = with_lines(song, tune, new)
    return song


def with_lines(song: Song, tune: int, lines: Sequence[Line]) -> Song:
    """The tune plays these. It keeps its orders' lengths, and its patterns' names and comments."""
    old_tracks = song.tunes[tune].tracks
    parts = [list(_parts(song, old, line)) for old, line in zip(old_tracks, lines, strict=True)]
    others = (other for number, other in enumerate(song.tunes) if number != tune)
    needed = {order.pattern for other in others for it in other.tracks for order in it.orders}
    needed |= {part.order.pattern for part in chain(*parts) if part.unchanged}
    spare = {order.pattern for track in old_tracks for order in track.orders} - needed
    patterns = dict(song.pattern_named)
    orders = {part.rows: part.order for part in chain(*parts) if part.unchanged and part.explicit}
    made: dict[Rows, str] = {}
    for part in chain(*parts):
        if part.unchanged or part.rows in orders:
            continue
        name, transpose = part.order
        rows, _ = _played(part.rows, -transpose, 0)
        if _played(rows, transpose, 0)[0] != part.rows:  # a note would leave the range
            rows, transpose = part.rows, 0
        if rows not in made:
            if name in spare:
                spare.remove(name)
                patterns[name] = _with_rows(patterns[name], rows)
            else:
                name = unique_name(name, patterns)
                patterns[name] = Pattern(name, rows)
            made[rows] = name
        orders[part.rows] = Order(made[rows], transpose)
    lead, bass = (
        Track(
            tuple(part.order if part.unchanged else orders[part.rows] for part in track),
            None if line.loop is None else [part.start for part in track].index(line.loop),
        )
        for track, line in zip(parts, lines, strict=True)
    )
    kept = tuple(pattern for name, pattern in patterns.items() if name not in spare)
    return change_tune(replace(song, patterns=kept), tune, lead=lead, bass=bass)


class _Part(NamedTuple):
    start: int
    rows: Rows
    order: Order  # what played here before
    unchanged: bool
    explicit: bool  # its pattern plays these rows whatever instrument came before


def _parts(song: Song, track: Track, line: Line) -> Iterator[_Part]:
    start = instrument = 0
    for order in chain(track.orders, cycle(track.orders[track.loop or 0 :])):
        if start >= len(line.rows):
            return
        written = song.pattern_named[order.pattern].rows
        end = min(start + len(written), len(line.rows))
        stops = [line.loop, end] if line.loop and start < line.loop < end else [end]
        for stop in stops:
            rows = line.rows[start:stop]
            played, after = _played(written, order.transpose, instrument)
            explicit = _played(written, order.transpose, -1)[0] == played
            yield _Part(start, rows, order, played == rows, explicit)
            start, instrument = stop, after if played == rows else _played(rows, 0, instrument)[1]


def _played(rows: Iterable[Row], transpose: int, instrument: int) -> tuple[Rows, int]:
    """The rows as they play after `instrument`, and the instrument that they leave."""
    played = []
    for row in rows:
        if row.instrument is not None:
            instrument = row.instrument
        if transpose and row.note is not None and row.note != NOTE_OFF:
            row = row._replace(note=clamp_note(row.note + transpose))
        if row.instrument is None and is_attack(row):
            row = row._replace(instrument=instrument)
        played.append(row)
    return tuple(played), instrument


def _with_rows(pattern: Pattern, rows: Rows) -> Pattern:
    remarks = (it for it in pattern.remarks if isinstance(it.anchor, str) or it.anchor < len(rows))
    return replace(pattern, rows=rows, remarks=tuple(remarks))
