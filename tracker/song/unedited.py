"""Finding the user's edits of an imported tune, by checksums of what the import wrote.

There is one for each distinct bar of a track, so bars may move, and one for the whole tune.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple
from zlib import crc32

from tracker.song.annotations import is_annotated
from tracker.song.bars import bar_lines
from tracker.song.edits.parts import change_tune
from tracker.song.model import Song
from tracker.song.rows import format_row
from tracker.song.sequences import SEQUENCE_KEYS, format_sequence
from tracker.song.unroll import flat_tracks


class TrackBar(NamedTuple):
    track: int
    rows: range


def marked_unedited(song: Song, tune: int, edited: Collection[TrackBar] | None = None) -> Song:
    """Store checksums of the tune as it is now. With `edited`, only of its other bars."""
    if not (link := song.tunes[tune].source):
        return song
    starts = {(bar.track, bar.rows.start) for bar in edited or ()}
    sums = {it for bar, it in _bar_sums(song, tune) if (bar.track, bar.rows.start) not in starts}
    if edited is None:
        sums.add(_tune_sum(song, tune))
    return change_tune(song, tune, source=replace(link, unedited=frozenset(sums)))


def edited_bars(song: Song, tune: int) -> list[TrackBar]:
    """All of them, in a tune that was not imported."""
    link = song.tunes[tune].source
    return [bar for bar, it in _bar_sums(song, tune) if not link or it not in link.unedited]


def is_unedited(song: Song, tune: int) -> bool:
    link = song.tunes[tune].source
    return link is not None and _tune_sum(song, tune) in link.unedited


def has_annotations(song: Song, tune: int) -> bool:
    """Whether a person has named one of its patterns, or commented on one or on an order."""
    orders = (order for track in song.tunes[tune].tracks for order in track.orders)
    return any(it.remarks or is_annotated(song.pattern_named[it.pattern]) for it in orders)


def _bar_sums(song: Song, tune: int) -> Iterator[tuple[TrackBar, str]]:
    # Not all of an instrument: a change to its envelope would make an edit of most bars.
    chords = [format_sequence(instrument.arpeggio) for instrument in song.instruments]
    for track, (texts, _) in enumerate(_track_texts(song, tune, chords)):
        for start, stop in pairwise([*bar_lines(song.tunes[tune], len(texts)), len(texts)]):
            yield TrackBar(track, range(start, stop)), _checksum(texts[start:stop])


def _tune_sum(song: Song, tune: int) -> str:
    sounds = [
        "/".join(format_sequence(key.of(instrument)) for key in SEQUENCE_KEYS)
        for instrument in song.instruments
    ]
    it = song.tunes[tune]
    settings = f"{it.speed:.4f} {it.swing} {it.mix} {it.slot} {bar_lines(it, song.tune_rows(it))}"
    return _checksum([settings, [track for track in _track_texts(song, tune, sounds) if track[0]]])


def _track_texts(song: Song, tune: int, sounds: list[str]) -> list[tuple[list[str], int | None]]:
    """Rows and loops, with sounds in place of instruments' numbers, which change with the song."""
    tracks = []
    for rows, loop in flat_tracks(song, tune):
        texts = {
            row: format_row(row._replace(instrument=None))
            + ("" if row.instrument is None else sounds[row.instrument])
            for row in set(rows)
        }
        tracks.append(([texts[row] for row in rows], loop))
    return tracks


def _checksum(value: object) -> str:
    return f"{crc32(repr(value).encode()) & 0xFFFFFF:06x}"
