"""Locks that end with their process, however it ends."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform == "win32":
    import msvcrt

    def _lock(file: BinaryIO) -> None:
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(file: BinaryIO) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def hold(path: Path) -> BinaryIO:
    """Until the file is closed. On a file system without locks, it is merely open."""
    file = path.open("wb")
    with suppress(OSError):
        _lock(file)
    return file


def is_held(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        try:
            _lock(file)
        except (BlockingIOError, PermissionError):
            return True
    return False
