"""Autosaves. They live in the user's state folder, so a read-only song folder does not matter.

Each is a song file whose first line is a comment that says where the song belongs. A lock
beside it tells other editors that this one is still running.
"""

import json
import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from tracker.song.limits import MAX_FILE_BYTES
from tracker.song.model import Song
from tracker.song.reader import loads
from tracker.song.writer import dumps
from tracker.system.errors import TrackerError, located
from tracker.system.files import is_same_file, read_limited, write_atomically
from tracker.system.outputs import SONG_ENDING
from tracker.ui.state.document import Document
from tracker.ui.system import folders, process_locks

INTERVAL = 1.0  # seconds: the most work that a kill can take
_HEADER = "# Autosave of "
_DISCARDED = "discarded-"  # starts the name of work that the user threw away
MOST_DISCARDED = 20


class SavedWork(NamedTuple):
    """An autosave whose editor is no longer running, or work that was discarded."""

    file: Path
    path: Path | None
    stem: str
    checksum: int | None  # of the file that the work started from
    time: float

    @property
    def discarded(self) -> bool:
        return self.file.name.startswith(_DISCARDED)

    def belongs_to(self, document: Document) -> bool:
        """By any spelling of its path, and after its folder was moved or renamed."""
        if not (self.path and document.path):
            return (self.path, self.stem) == (document.path, document.stem)
        unchanged = self.checksum is not None and self.checksum == document.checksum
        moved = unchanged and self.stem == document.stem and not os.path.lexists(self.path)
        return moved or is_same_file(self.path, document.path)

    def song(self) -> Song:
        text = read_limited(self.file, 2 * MAX_FILE_BYTES).decode(errors="replace")
        with located(self.file):
            return loads(text.partition("\n")[2])

    def delete(self) -> None:
        _delete(self.file)


class Autosave:
    def __init__(self) -> None:
        self.folder = folders.autosaves()
        self._file = self.folder / f"{os.urandom(6).hex()}{SONG_ENDING}"
        self._writer = ThreadPoolExecutor(1)  # one, so that a removal cannot overtake a write
        self._writing: Future[None] | None = None
        self._written: Song | None = None
        self._lock: ExitStack | None = None
        self._due = 0.0
        self.failing = False  # until a write succeeds, or there is nothing unsaved

    def poll(self, document: Document) -> None:
        """Keep the file in step. Raises TrackerError on the first failure of a series."""
        if self._writing:
            if not self._writing.done():
                return
            error, self._writing = self._writing.exception(), None
            failed_before, self.failing = self.failing, error is not None
            if error:
                self._written = None
                if not failed_before:
                    raise TrackerError(f"autosave failed, so save your work: {error}")
        if not document.dirty:
            self.clear()
        elif document.song is not self._written and monotonic() >= self._due:
            self.write(document)

    def write(self, document: Document) -> Future[None]:
        self._written, self._due = document.song, monotonic() + INTERVAL
        self._writing = self._writer.submit(self._write, _header(document), document.song)
        return self._writing

    def keep_discarded(self, document: Document) -> None:
        """Put work aside that is about to be dropped. Only the latest of these are kept."""
        file = folders.make(self.folder) / f"{_DISCARDED}{os.urandom(6).hex()}{SONG_ENDING}"
        _store(file, _header(document), document.song)
        for old in [each for each in self.recoverable() if each.discarded][MOST_DISCARDED:]:
            old.delete()

    def clear(self) -> None:
        if self._written or self.failing:
            self._written, self.failing = None, False
            self._writer.submit(self._remove)

    def close(self, unsaved: Document | None) -> None:
        """Leave an autosave behind only if there is unsaved work."""
        if unsaved:
            self.write(unsaved)
        else:
            self.clear()
        self._writer.shutdown()
        self._unlock()

    def recoverable(self) -> list[SavedWork]:
        """The newest first."""
        found = []
        for file in self.folder.glob(f"*{SONG_ENDING}"):
            with suppress(OSError, ValueError, TypeError), file.open("rb") as lines:
                path, stem, checksum = json.loads(
                    lines.readline(65536).removeprefix(_HEADER.encode())
                )
                if file != self._file and not process_locks.is_held(_lock_of(file)):
                    time = file.stat().st_mtime
                    found.append(SavedWork(file, path and Path(path), stem, checksum, time))
        return sorted(found, key=lambda work: -work.time)

    def _write(self, header: str, song: Song) -> None:
        folders.make(self.folder)
        with suppress(OSError):  # the write below says what is wrong
            self._lock = self._lock or process_locks.hold(_lock_of(self._file))
        _store(self._file, header, song)

    def _remove(self) -> None:
        self._unlock()
        _delete(self._file)

    def _unlock(self) -> None:
        if self._lock:
            self._lock.close()
        self._lock = None


def _header(document: Document) -> str:
    place = json.dumps([document.path and str(document.path), document.stem, document.checksum])
    return f"{_HEADER}{place}\n"


def _store(file: Path, header: str, song: Song) -> None:
    write_atomically(file, (header + dumps(song)).encode("utf-8", "replace"))


def _lock_of(file: Path) -> Path:
    return file.with_suffix(".lock")


def _delete(file: Path) -> None:
    file.unlink(missing_ok=True)
    _lock_of(file).unlink(missing_ok=True)
