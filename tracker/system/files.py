"""Bounded reads and atomic writes. `outputs` adds the rules for what may be replaced."""

import os
import re
import shutil
import signal
import stat
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tracker.system.errors import TrackerError

_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/([0-9]{1,6})")
_STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}
_ENDING_SIGNALS = [
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]
_WINDOWS = sys.platform == "win32"
_NOT_IN_WINDOWS_NAMES = '<>:"|?*'
_RETRY_SECONDS = (0.05, 0.1, 0.2, 0.4)

_unfinished: set[Path] = set()


def read_limited(path: Path, limit: int) -> bytes:
    """The file's bytes, refusing one of more than `limit` without reading it all."""
    with wrap_os_errors(path, "read"), path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise TrackerError(f"{path}: the file is larger than the limit of {limit:,} bytes")
    return data


def write_atomically(path: Path, data: bytes) -> None:
    with atomic_output(path) as file:
        file.write(data)


@contextmanager
def atomic_output(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` only once the block has written all of it."""
    with open_draft(path) as draft:
        yield draft.file
        draft.finish()
        draft.publish()


class Draft:
    """A file's next content, kept beside it until it is whole."""

    def __init__(self, path: Path, file: BinaryIO, temporary: Path | None) -> None:
        self.path, self.file = path, file
        self.target = Path(os.path.realpath(path))
        self.temporary = temporary  # None if the path is a stream

    def finish(self) -> None:
        """Flush and close it. The old file is still in place if this fails."""
        with wrap_os_errors(self.path, "write"):
            self.file.flush()
            if self.temporary:
                os.fsync(self.file.fileno())
                self.file.close()
                with suppress(OSError):  # there is no old file, or its disk has no modes
                    shutil.copymode(self.target, self.temporary)
                if _WINDOWS and self.target.exists():
                    _rename(self.target, self.target)  # fails if another program holds it

    def publish(self) -> None:
        with wrap_os_errors(self.path, "write"):
            if self.temporary:
                _rename(self.temporary, self.target)
                return
            self.file.seek(0)
            with _open_stream(self.path) as stream:
                shutil.copyfileobj(self.file, stream)


@contextmanager
def open_draft(path: Path) -> Iterator[Draft]:
    """A draft that is removed unless the block publishes it."""
    with wrap_os_errors(path, "write"):
        if is_stream(path):
            with tempfile.TemporaryFile() as spool:  # audio encoders go back to their headers
                yield Draft(path, spool, None)
            return
        target = check_writable(path)
        temporary = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")
        with _removed_afterwards(temporary), temporary.open("x+b") as file:
            yield Draft(path, file, temporary)


def check_writable(path: Path) -> Path:
    """The file behind any links, if it may be written."""
    if _WINDOWS and set(path.name) & set(_NOT_IN_WINDOWS_NAMES):  # a colon would hide the data
        raise TrackerError(f"{path}: a name cannot hold any of {_NOT_IN_WINDOWS_NAMES}")
    with wrap_os_errors(path, "write"):
        target = Path(os.path.realpath(path))
        if os.path.lexists(target) and not target.is_file():  # a folder, or a loop of links
            raise TrackerError(f"{path}: cannot write: it is not a regular file")
        if target.exists() and not os.access(target, os.W_OK):
            raise TrackerError(f"{path}: cannot write: the file is read-only")
    return target


def is_same_file(one: Path, other: Path) -> bool:
    """However their paths are spelt, and also if there is no such file yet."""
    with suppress(OSError):
        return one.samefile(other)
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def is_stream(path: Path) -> bool:
    """Whether it is a pipe, a terminal, the null device or an open file such as /dev/stdout."""
    if descriptor_of(path) is not None:
        return True
    with suppress(OSError, ValueError):
        mode = path.stat().st_mode
        return stat.S_ISFIFO(mode) or stat.S_ISCHR(mode)
    return False


def descriptor_of(path: Path) -> int | None:
    match = _DESCRIPTOR.fullmatch(path.as_posix())
    return int(match[1]) if match else _STANDARD_STREAMS.get(path.as_posix())


@contextmanager
def wrap_os_errors(path: Path, verb: str) -> Iterator[None]:
    """Turn the system's error into one that names the file and the cause."""
    try:
        yield
    except BrokenPipeError:
        raise  # the reader closed the pipe, which is not an error
    except OSError as error:
        raise TrackerError(f"{path}: cannot {verb}: {_cause(path, error)}") from error


def _cause(path: Path, error: OSError) -> str:
    if _WINDOWS and isinstance(error, PermissionError):  # Windows gives it for several causes
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir may raise)
            return "it is a folder"
        if os.path.isfile(path):  # noqa: PTH113
            return "another program has it open, or it is protected. Close it there and try again"
    return error.strerror or str(error)


def _open_stream(path: Path) -> BinaryIO:
    descriptor = descriptor_of(path)
    # Opening /dev/stdout by name would empty the file behind a shell's >>.
    return path.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb")


def _rename(draft: Path, target: Path) -> None:
    for pause in _RETRY_SECONDS if _WINDOWS else ():  # virus scanners hold new files for a moment
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


@contextmanager
def _removed_afterwards(path: Path) -> Iterator[None]:
    """Also if a signal ends the process, which no `finally` would see."""
    is_main = threading.current_thread() is threading.main_thread()
    caught = [it for it in _ENDING_SIGNALS if is_main and signal.getsignal(it) is signal.SIG_DFL]
    _unfinished.add(path)
    try:
        for number in caught:
            signal.signal(number, _remove_drafts_and_exit)
        yield
    finally:
        with suppress(OSError):
            path.unlink()
        _unfinished.discard(path)
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


def _remove_drafts_and_exit(number: int, _: object) -> None:
    if _WINDOWS:  # an open file cannot be removed there, so unwind
        raise SystemExit(128 + number)
    for path in tuple(_unfinished):
        with suppress(OSError):
            path.unlink()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    raise SystemExit(128 + number)  # a container's first process survives that
