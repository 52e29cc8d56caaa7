"""Locks that end with their process, however it ends."""

from contextlib import ExitStack
from pathlib import Path


def hold(path: Path) -> ExitStack:
    """Until the result is closed, by any thread. Raises OSError if the lock cannot be had."""
    from filelock import FileLock

    held = ExitStack()
    try:
        held.enter_context(FileLock(path, blocking=False, thread_local=False))
    except NotImplementedError as error:
        raise OSError("the file system has no locks") from error
    return held


def is_held(path: Path) -> bool:
    try:
        if path.exists():
            hold(path).close()
    except OSError as error:
        return isinstance(error, TimeoutError)
    return False
