"""What a track plays on each row of a tune: a note that starts, one that is held, or a drum."""

from functools import lru_cache
from itertools import chain, cycle
from typing import NamedTuple

from tracker.song.edits.lanes import TrackLane
from tracker.song.model import NOTE_OFF, Pattern
from tracker.song.notes import clamp_note

DRUM = -1000  # in place of a pitch


class TrackMark(NamedTuple):
    pitch: int
    starts: bool
    instrument: int


class TrackMarks(NamedTuple):
    rows: list[TrackMark | None]
    pitches: set[int]
    basis: object  # what they were worked out from


class _PatternMarks(NamedTuple):
    rows: list[TrackMark | None]
    pitches: set[int]
    held: TrackMark | None  # at its end
    instrument: int


def track_marks(lane: TrackLane, rows: int, earlier: TrackMarks | None) -> TrackMarks:
    """For `rows` rows, with laps of a shorter loop. `earlier` is returned if it still holds."""
    song, orders, loop = lane.song, lane.track.orders, lane.track.loop
    drums = frozenset(at for at, each in enumerate(song.instruments) if each.is_drum)
    played = [song.pattern_named[name] for name in {order.pattern: None for order in orders}]
    basis = (lane.track, rows, drums, played, [pattern.remarks for pattern in played])
    if earlier and earlier.basis == basis:
        return earlier
    marks, last = TrackMarks([], set(), basis), _PatternMarks([], set(), None, 0)
    for name, transpose in chain(orders, cycle(() if loop is None else orders[loop:])):
        if len(marks.rows) >= rows:
            break
        pattern = song.pattern_named[name]
        last = _pattern_marks(pattern, transpose, drums, last.held, last.instrument)
        marks.rows.extend(last.rows)
        marks.pitches.update(last.pitches)
    marks.rows[rows:] = [None] * (rows - len(marks.rows))
    return marks


@lru_cache(maxsize=4096)
def _pattern_marks(
    pattern: Pattern, transpose: int, drums: frozenset[int], held: TrackMark | None, number: int
) -> _PatternMarks:
    marks: list[TrackMark | None] = []
    for row in pattern.rows:
        number = number if row.instrument is None else row.instrument
        if row.note is None:
            marks.append(held)
        elif row.note == NOTE_OFF or number in drums:
            marks.append(None if row.note == NOTE_OFF else TrackMark(DRUM, True, number))
            held = None
        else:
            marks.append(mark := TrackMark(clamp_note(row.note + transpose), True, number))
            held = mark._replace(starts=False)
    return _PatternMarks(marks, {mark.pitch for mark in marks if mark} - {DRUM}, held, number)
