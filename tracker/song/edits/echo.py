"""Writing an echo: quieter repeats of notes, in the rows that are free."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.song.edits.splice import rebuild
from tracker.song.limits import MAX_VOLUME
from tracker.song.model import NOTE_OFF, Row, Song
from tracker.song.unroll import PlacedRow, is_note, unroll_tune
from tracker.system.errors import TrackerError


class Echo(NamedTuple):
    delay: int  # rows between repeats
    repeats: int
    fade: int  # what each repeat takes off the volume


def write_echo(song: Song, tune: int, track: int, rows: range, echo: Echo, into: int) -> Song:
    """Echo the notes of `rows`, drums apart, into track `into`. No written note is replaced.

    In their own track the repeats cut held notes short. In another they only fill its rests.
    """
    tracks = unroll_tune(song, song.tunes[tune])
    played, before = tracks[track].slots, tracks[into].slots
    slots, lengths = list(before), {}
    for start in rows:
        original = played[start]
        if not is_note(original.row) or song.instruments[original.instrument or 0].is_drum:
            continue
        volume = MAX_VOLUME if original.row.volume is None else original.row.volume
        for at in range(start + echo.delay, len(slots), echo.delay)[: echo.repeats]:
            volume -= echo.fade
            is_free = not is_note(before[at].row) and (
                into == track or before[at].silent or before[at].row.note == NOTE_OFF
            )
            rival = slots[at].row.volume if at in lengths else 0
            if is_free and volume > (rival or 0):
                row = Row(original.row.note, original.instrument, volume, before[at].row.command)
                slots[at] = slots[at]._replace(row=row, past_end=False)
                lengths[at] = _length(played, start)
    if not lengths:
        raise TrackerError("there is no note here with a free row for its echo")
    for at, length in lengths.items():
        end = at + length
        if end < min(at + _length(slots, at), len(slots)) and before[end].silent:
            slots[end] = slots[end]._replace(
                row=slots[end].row._replace(note=NOTE_OFF), past_end=False
            )
    return rebuild(song, tune, {into: tracks[into]._replace(slots=slots)})


def _length(slots: Sequence[PlacedRow], start: int) -> int:
    """The rows until the next note or note-off."""
    later = (at for at in range(start + 1, len(slots)) if slots[at].row.note is not None)
    return next(later, len(slots)) - start
