"""Loading and saving .tvcsong files."""

import os
import re
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tracker.song.field_types import type_faults
from tracker.song.limits import MAX_FILE_BYTES
from tracker.song.model import Effect, Pattern, Song
from tracker.song.reader import loads
from tracker.song.sources import with_absolute_sources, with_relative_sources
from tracker.song.validation import validate
from tracker.song.writer import dumps
from tracker.system.errors import TrackerError, located
from tracker.system.files import check_writable, is_stream, read_limited, write_atomically
from tracker.system.outputs import SONG_ENDING, check_ending, holds_song, output_file
from tracker.system.text import unicode_text

# By file: hashes of the text that a song was loaded from, and of what saving it there wrote.
_updates: dict[str, tuple[int, int]] = {}


def load(path: Path) -> Song:
    data = read_limited(path, MAX_FILE_BYTES)
    with located(path):
        song = loads(_text_of(data))
    return with_absolute_sources(song, _base_for_sources(path))


def _text_of(data: bytes) -> str:
    """A byte order mark stays in it, so that saving an unchanged song changes no byte."""
    try:
        return "\ufeff" * data.startswith(BOM_UTF8) + unicode_text(data)
    except TrackerError as error:
        raise TrackerError(f"{error}; another format has to be imported") from error


def file_text(song: Song) -> str:
    """What a save writes: the text that the song came from, for as long as it is unchanged."""
    if song.file_text and loads(song.file_text) == song:
        return song.file_text
    return dumps(song)


def save(
    song: Song, path: Path, keep_edited: bool = False, by_hand: bool = False
) -> tuple[str, ...]:
    """Returns a warning if the file in the way was kept under a backup name.

    That is any file but a song. With `keep_edited` it is a song too, unless it is our own
    unedited output, or the one that `song` was loaded from. A song that is updated so, or was
    made `by_hand` in the editor, is the user's work from then on.
    """
    check_name(path)
    if not is_stream(path):
        check_writable(path)
    with located(path):
        text = file_text(validate(with_relative_sources(song, _base_for_sources(path))))
        data = text.encode("utf-8", "replace")
        if len(data) > MAX_FILE_BYTES:
            raise TrackerError(f"the song is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    warnings: list[str] = []
    if keep_edited and not by_hand and _was_loaded_from(song, path):
        write_atomically(path, data)
        _updates[os.path.realpath(path)] = hash(song.file_text), hash(text)
    elif keep_edited or (path.exists() and not holds_song(path)):
        with output_file(path, warnings, song=True, claim=not by_hand) as file:
            file.write(data)
    else:
        write_atomically(path, data)
    return tuple(warnings)


def _was_loaded_from(song: Song, path: Path) -> bool:
    """And nobody else has changed the file since."""
    if song.file_text and holds_song(path):
        with suppress(TrackerError):
            text = _text_of(read_limited(path, MAX_FILE_BYTES))
            update = _updates.get(os.path.realpath(path))
            return text == song.file_text or update == (hash(song.file_text), hash(text))
    return False


def check_name(path: Path) -> None:
    """Refuse another format's ending, unless a song lives under that name already."""
    if not holds_song(path):
        check_ending(path, "a song", [SONG_ENDING])


def as_saved(song: Song) -> Song:
    """A song that a program made, held to all the rules of the file and with its roundings."""
    try:
        blocks: list[Pattern | Effect] = [*song.patterns, *song.effects]
        for block in blocks:
            if any(row.legato and row.instrument is not None for row in block.rows):
                raise TrackerError(f"{block.name!r}: a legato row cannot name an instrument")
        return replace(loads(dumps(validate(song))), file_text=song.file_text)
    except TrackerError as error:  # its line number refers to text that was never saved
        raise TrackerError(re.sub(r"^line [0-9]+: ", "", str(error))) from error
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        faults = type_faults(song, Song, "song")
        raise TrackerError(next(faults, f"the song has a value out of range: {error}")) from error


def _base_for_sources(path: Path) -> Path:
    """The paths in a song that goes through a pipe start from the working folder."""
    return Path(path.name) if is_stream(path) else path
