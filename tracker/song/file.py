"""Loading and saving .tvcsong files."""

import re
from codecs import BOM_UTF8
from dataclasses import replace
from pathlib import Path

from tracker.errors import TrackerError, located
from tracker.files import is_stream, read_limited, replaceable, write_atomically
from tracker.outputs import SONG_ENDING, check_ending, holds_song, output_file
from tracker.song.limits import MAX_FILE_BYTES
from tracker.song.model import Effect, Pattern, Song
from tracker.song.reader import loads
from tracker.song.sources import with_absolute_sources, with_relative_sources
from tracker.song.validation import validate
from tracker.song.writer import dumps
from tracker.text import unicode_text

SUFFIX = SONG_ENDING


def load(path: Path) -> Song:
    data = read_limited(path, MAX_FILE_BYTES)
    with located(path):
        try:
            text = unicode_text(data)
        except TrackerError as error:
            raise TrackerError(f"{error}; another format has to be imported") from error
        # The mark stays in the text, so that saving an unchanged song changes no byte.
        song = loads("\ufeff" * data.startswith(BOM_UTF8) + text)
    return with_absolute_sources(song, _place_of(path))


def file_text(song: Song) -> str:
    """What a save writes: the text that the song came from, for as long as it is unchanged."""
    if song.source and loads(song.source) == song:
        return song.source
    return dumps(song)


def save(song: Song, path: Path, keep_edited: bool = False) -> tuple[str, ...]:
    """Returns a warning if the file in the way was kept under a backup name.

    That is any file but a song or, with `keep_edited`, any but one that such a save wrote.
    """
    check_name(path)
    if not is_stream(path):
        replaceable(path)
    with located(path):
        text = file_text(validate(with_relative_sources(song, _place_of(path))))
        data = text.encode("utf-8", "replace")
        if len(data) > MAX_FILE_BYTES:
            raise TrackerError(f"the song is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    warnings: list[str] = []
    if keep_edited or (path.exists() and not holds_song(path)):
        with output_file(path, warnings, song=True) as file:
            file.write(data)
    else:
        write_atomically(path, data)
    return tuple(warnings)


def check_name(path: Path) -> None:
    """Refuse another format's ending, unless a song lives under that name already."""
    if not holds_song(path):
        check_ending(path, "a song", [SUFFIX])


def as_saved(song: Song) -> Song:
    """A song that a program made, held to all the rules of the file and with its roundings."""
    blocks: list[Pattern | Effect] = [*song.patterns, *song.effects]
    try:
        for block in blocks:
            if any(row.legato and row.instrument is not None for row in block.rows):
                raise TrackerError(f"{block.name!r}: a legato row cannot name an instrument")
        return replace(loads(dumps(validate(song))), source=song.source)
    except TrackerError as error:  # its line is one of a text that nobody has seen
        raise TrackerError(re.sub(r"^line [0-9]+: ", "", str(error))) from error
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise TrackerError(f"the song holds a value of the wrong type or range: {error}") from error


def _place_of(path: Path) -> Path:
    """The paths in a song that goes through a pipe start from the working folder."""
    return Path(path.name) if is_stream(path) else path
