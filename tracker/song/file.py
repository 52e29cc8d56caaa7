"""Loading and saving .tvcsong files."""

from pathlib import Path

from tracker.errors import TrackerError, located
from tracker.files import read_limited, write_atomically
from tracker.song.limits import MAX_FILE_BYTES
from tracker.song.model import Song
from tracker.song.reader import loads
from tracker.song.validation import validate
from tracker.song.writer import dumps

SUFFIX = ".tvcsong"


def load(path: Path) -> Song:
    data = read_limited(path, MAX_FILE_BYTES)
    with located(path):
        try:
            return loads(data.decode("utf-8"))
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise TrackerError(
                f"line {line}: this is not UTF-8 text. Save a song file as UTF-8;"
                " bring other formats in with 'tvctracker import'"
            ) from error


def file_text(song: Song) -> str:
    """What a save writes: the text that the song came from, for as long as it is unchanged."""
    if song.source and loads(song.source) == song:
        return song.source
    return dumps(song)


def save(song: Song, path: Path) -> None:
    with located(path):
        data = file_text(validate(song)).encode("utf-8", "replace")
        if len(data) > MAX_FILE_BYTES:
            raise TrackerError(f"the song is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    write_atomically(path, data)
