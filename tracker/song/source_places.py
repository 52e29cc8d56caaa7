"""What this user's state folder knows of source files: where they are, and which were chosen.

A remembered path is not thereby safe to read, since someone else's song may have named it.
Each entry is a file of its own, so commands that run at once need no lock.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from tracker.system import own_files
from tracker.system.errors import TrackerError
from tracker.system.files import write_atomically


def remember(name: str, checksum: str, place: str) -> None:
    """`name` is the source's name in the song, or the path of an unrelated file of that name."""
    _store(_entry("place", name, checksum), place)


def recall(name: str, checksum: str) -> str | None:
    with suppress(OSError, UnicodeError):
        return _entry("place", name, checksum).read_text("utf-8", "surrogatepass")
    return None


def forget(name: str, checksum: str) -> None:
    with suppress(OSError):
        _entry("place", name, checksum).unlink()


def choose(path: str) -> None:
    """The user imported this file, or pointed a tune at it."""
    _store(_entry("chosen", path, _destination(path)), path)


def may_read(path: str, song_file: Path | None) -> bool:
    """Whether it is really in the song's folder, or this user chose it."""
    destination = _destination(path)
    if song_file and Path(destination).is_relative_to(song_file.resolve().parent):
        return True
    return os.path.lexists(_entry("chosen", path, destination))


def _destination(path: str) -> str:
    """Where links lead. No server is asked, since Windows would log in to it."""
    if PureWindowsPath(path).drive.startswith("\\") or not Path(path).is_absolute():
        return path
    if os.name != "nt":
        with suppress(ValueError):  # a null character
            return os.path.realpath(path)
        return ""
    for step in (*reversed(Path(path).parents), Path(path)):
        with suppress(OSError, ValueError):
            return f"link to {step.readlink()}"
    return path


def _entry(*key: str) -> Path:
    digest = hashlib.sha256(ascii([os.path.normcase(part) for part in key]).encode())
    return own_files.register_folder().with_name("sources") / digest.hexdigest()[:32]


def _store(entry: Path, text: str) -> None:
    with suppress(OSError, TrackerError):  # with a read-only home, the editor asks for the file
        entry.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(entry, text.encode("utf-8", "surrogatepass"))
