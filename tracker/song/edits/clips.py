"""The clipboard's rows: pasted into another song with their instruments, or as text."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from tracker.song import borrowing
from tracker.song.edits.fields import Field
from tracker.song.edits.instruments import renumbered
from tracker.song.edits.selections import Clip, ClipColumn
from tracker.song.model import EMPTY_ROW, TRACK_NAMES, Instrument, Song
from tracker.song.rows import ROW_COMMENT, format_row, parse_row
from tracker.system.errors import TrackerError

_BETWEEN_TRACKS = "|"


class Copied(NamedTuple):
    clip: Clip
    instruments: tuple[Instrument, ...]  # that its numbers meant when it was copied


def with_instruments(song: Song, copied: Copied, same_song: bool) -> tuple[Song, Clip]:
    """The song with any instrument that the rows lack in it, and the rows numbered for it."""
    donor, numbers = Song(instruments=copied.instruments), {}
    columns = [each for each in copied.clip if Field.INSTRUMENT in each.fields]
    rows = [row for each in columns for row in each.rows]
    for number in sorted({row.instrument for row in rows if row.instrument is not None}):
        if (found := _find(song, donor.instruments[number], number, same_song)) is None:
            song = borrowing.take_instrument(song, donor, number)
            found = len(song.instruments) - 1
        numbers[number] = found
    return song, tuple(
        each._replace(rows=renumbered(each.rows, numbers)) if each in columns else each
        for each in copied.clip
    )


def _find(song: Song, wanted: Instrument, number: int, same_song: bool) -> int | None:
    """In its own song, an instrument is still the same one after it is edited or renamed."""
    nearest_first = sorted(enumerate(song.instruments), key=lambda pair: abs(pair[0] - number))
    tests: tuple[Callable[[Instrument], bool], ...] = (
        lambda other: other == wanted,
        lambda other: same_song and other.name == wanted.name,
        lambda other: replace(other, name=wanted.name) == wanted,
    )
    return next((at for test in tests for at, other in nearest_first if test(other)), None)


def clip_text(clip: Clip) -> str:
    """Rows as a song file has them, with tracks side by side."""
    lines = zip(*(column.rows for column in clip), strict=True)
    return "".join(f" {_BETWEEN_TRACKS} ".join(map(format_row, rows)) + "\n" for rows in lines)


def parse_clip(text: str) -> Clip:
    """Empty if the text is anything but rows."""
    lines = [ROW_COMMENT.sub("", line) for line in text.splitlines()]
    try:
        table = [
            [parse_row(cell) for cell in line.split(_BETWEEN_TRACKS)]
            for line in lines
            if line.strip()
        ]
    except TrackerError:
        return ()
    tracks = min(max(map(len, table), default=0), len(TRACK_NAMES))
    return tuple(
        ClipColumn(tuple(Field), tuple((*rows[track:], EMPTY_ROW)[0] for rows in table))
        for track in range(tracks)
    )
