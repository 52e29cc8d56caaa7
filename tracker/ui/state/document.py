"""A song with its history and its file."""

from pathlib import Path
from zlib import crc32

from tracker.song import demos, file, source_places
from tracker.song.edits.history import History
from tracker.song.limits import MAX_FILE_BYTES
from tracker.song.model import Song
from tracker.song.presets import new_song
from tracker.system.errors import TrackerError
from tracker.system.files import is_same_file, read_limited
from tracker.system.outputs import SONG_ENDING, file_lock
from tracker.ui.state.cursor import Cursor

UNTITLED = "untitled"


def with_song_suffix(path: Path) -> Path:
    return path if path.suffix.lower() == SONG_ENDING else path.with_name(path.name + SONG_ENDING)


class Document:
    """`path` is None until the song has a file of the user's own; `stem` then suggests a name."""

    def __init__(self, song: Song, path: Path | None = None, stem: str = UNTITLED) -> None:
        self.history: History[Cursor] = History(song)
        self.path = path
        self.stem = path.stem if path else stem
        self.is_demo = False
        self.saved: Song | None = song  # None for work that no file holds
        self.checksum: int | None = None  # of the file, when it was last read or written here

    @classmethod
    def open(cls, path: Path) -> "Document":
        """A missing file is a new song. The name's ending may be left out."""
        path = demos.locate(path).absolute()
        if not path.exists():
            path = with_song_suffix(path)
        if not path.exists():
            return cls(new_song(), path)
        if not demos.is_demo(path):
            checksum = _checksum(path)  # first, so that a change in between counts as one
            document = cls(file.load(path), path)
            document.checksum = checksum
            return document
        document = cls(file.load(path), stem=path.stem)
        document.is_demo = True
        return document

    @property
    def song(self) -> Song:
        return self.history.song

    @property
    def dirty(self) -> bool:
        return self.song is not self.saved

    @property
    def name(self) -> str:
        return self.path.name if self.path else demos.PREFIX * self.is_demo + self.stem

    @property
    def changed_on_disk(self) -> bool:
        """Whether saving would destroy something that another program wrote."""
        if self.path is None or not self.path.is_file():
            return False
        try:
            return _checksum(self.path) != self.checksum
        except TrackerError:
            return True

    def save(self, path: Path) -> tuple[str, ...]:
        """Returns a warning if another file of that name was kept as a backup."""
        if demos.is_demo(path):
            raise TrackerError(f"{path} is a bundled demo; save your copy somewhere else")
        with file_lock(path):
            is_ours = self.path and is_same_file(self.path, path) and not self.changed_on_disk
            warnings = file.save(self.song, path, keep_edited=not is_ours, by_hand=True)
            self.checksum = _checksum(path)
        if path != self.path:  # a source that was beside the song stays readable
            for link in (tune.source for tune in self.song.tunes):
                if link and source_places.may_read(link.path, self.path):
                    source_places.choose(link.path)
        self.path, self.stem, self.is_demo, self.saved = path, path.stem, False, self.song
        return warnings


def _checksum(path: Path) -> int:
    return crc32(read_limited(path, MAX_FILE_BYTES))
