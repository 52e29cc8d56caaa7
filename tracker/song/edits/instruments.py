"""Adding, moving and removing instruments. Rows name them by number, so rows follow."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

from tracker.song.edits import orders, patterns
from tracker.song.edits.fields import with_instrument
from tracker.song.edits.lanes import Cell, EffectLane, Lane, TrackLane, write
from tracker.song.edits.parts import appended, moved, spliced
from tracker.song.limits import MAX_INSTRUMENTS
from tracker.song.model import TRACK_NAMES, Instrument, Row, Song
from tracker.song.unroll import is_note
from tracker.system.errors import TrackerError


def used(song: Song) -> set[int]:
    """Those that a row of a pattern or an effect names, or relies on."""
    song = with_first_named(song)
    blocks = [*(each.rows for each in song.patterns), *(each.rows for each in song.effects)]
    return {row.instrument for rows in blocks for row in rows if row.instrument is not None}


def is_used(song: Song, index: int) -> bool:
    return index in used(song)


def add(song: Song, instrument: Instrument) -> Song:
    return replace(song, instruments=appended(song.instruments, instrument, MAX_INSTRUMENTS))


def move(song: Song, index: int, to: int) -> Song:
    order = moved(tuple(range(len(song.instruments))), index, to)
    song = _renumber(song, {old: new for new, old in enumerate(order)})
    return replace(song, instruments=moved(song.instruments, index, to))


def remove(song: Song, index: int, substitute: int) -> Song:
    """Its notes go to `substitute`, which is numbered as before the removal."""
    if len(song.instruments) == 1:
        raise TrackerError("a song needs one instrument at least")
    if substitute == index:
        raise TrackerError("choose another instrument to play its notes")
    numbers = {old: old - (old > index) for old in range(len(song.instruments))}
    song = _renumber(song, numbers | {index: numbers[substitute]})
    return replace(song, instruments=spliced(song.instruments, index, 1))


def renumbered(rows: tuple[Row, ...], numbers: Mapping[int, int]) -> tuple[Row, ...]:
    return tuple(
        row if row.instrument is None else row._replace(instrument=numbers[row.instrument])
        for row in rows
    )


def with_first_named(song: Song) -> Song:
    """Write 00 on the first notes that rely on it being the default."""
    for tune, track in product(range(len(song.tunes)), range(len(TRACK_NAMES))):
        place = orders.OrderPlace(tune, track, 0)
        cell = _first_unnamed(TrackLane(song, place.track_in(song)))
        if cell and patterns.uses(song)[cell.block.name] > 1:  # its other uses may inherit another
            song = orders.make_unique(song, place._replace(order=cell.order))
        song = _named(song, TrackLane(song, place.track_in(song)))
    for index in range(len(song.effects)):
        song = _named(song, EffectLane(song, index))
    return song


def _first_unnamed(lane: Lane) -> Cell | None:
    for cell in filter(None, map(lane.cell, range(lane.length))):
        if cell.written.instrument is not None:
            break
        if is_note(cell.written):
            return cell
    return None


def _named(song: Song, lane: Lane) -> Song:
    cell = _first_unnamed(lane)
    return write(song, [(cell, with_instrument(cell.written, 0))]) if cell else song


def _renumber(song: Song, numbers: Mapping[int, int]) -> Song:
    if numbers[0]:
        song = with_first_named(song)
    return replace(
        song,
        patterns=tuple(replace(it, rows=renumbered(it.rows, numbers)) for it in song.patterns),
        effects=tuple(replace(it, rows=renumbered(it.rows, numbers)) for it in song.effects),
    )
