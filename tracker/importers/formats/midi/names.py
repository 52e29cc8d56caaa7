"""The title, the author, and the names of tracks and of marked places."""

from collections.abc import Collection
from typing import NamedTuple

from tracker.importers.formats.midi.events import (
    COPYRIGHT,
    INSTRUMENT_NAME,
    MARKER,
    TEXT,
    TRACK_NAME,
    Event,
    metas,
)
from tracker.importers.formats.midi.loop_marks import is_loop_text
from tracker.system.text import decoded, legacy_warning

_KARAOKE_TITLE = b"@T"  # the first is the title, and the second the artist
_LONGEST_NAME = 1000  # bytes


class Names(NamedTuple):
    title: str
    author: str
    tracks: dict[int, str]
    markers: list[tuple[int, str]]  # with their ticks
    warnings: tuple[str, ...]


def read_names(events: list[Event], playing: Collection[int], encoding: str | None) -> Names:
    """`playing` holds the tracks that have notes."""
    tracks = dict(reversed(_texts(events, TRACK_NAME)))
    texts = _texts(events, TEXT)
    karaoke = [text[len(_KARAOKE_TITLE) :] for _, text in texts if text.startswith(_KARAOKE_TITLE)]
    # The first track's name is the title, unless that track is one of several that play.
    title = tracks.pop(0, b"") if 0 not in playing or len(playing) == 1 else b""
    authors = [text for _, text in _texts(events, COPYRIGHT)] + karaoke[1:]
    tracks = dict(reversed(_texts(events, INSTRUMENT_NAME))) | tracks
    legacy = []

    def text_of(data: bytes) -> str:
        text, needed_page = decoded(data, encoding)
        if needed_page and not text.replace("©", "").isascii():  # the pages agree on that sign
            legacy.append(text)
        return text.strip("\0 ")

    return Names(
        text_of(karaoke[0] if karaoke else title),
        text_of(authors[0] if authors else b""),
        {track: text_of(tracks[track]) for track in sorted(playing) if track in tracks},
        [
            (event.tick, text_of(data[:_LONGEST_NAME]))
            for event, data in metas(events, MARKER)
            if not is_loop_text(data)
        ],
        legacy_warning(legacy[0], encoding) if legacy else (),
    )


def _texts(events: list[Event], kind: int) -> list[tuple[int, bytes]]:
    """Each text of this kind that is not blank, with its track."""
    found = metas(events, kind)
    return [(event.track, data[:_LONGEST_NAME]) for event, data in found if data.strip(b"\0 ")]
