"""Bounded reads and atomic writes."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tracker.errors import TrackerError


def read_limited(path: Path, limit: int) -> bytes:
    """The file's bytes, refusing one of more than `limit` without reading it all."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise TrackerError(f"{path}: cannot read: {error.strerror}") from error
    if len(data) > limit:
        raise TrackerError(f"{path}: the file is larger than the limit of {limit:,} bytes")
    return data


@contextmanager
def atomic_output(path: Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` only once the block has written all of it."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise TrackerError(f"{path}: cannot write: it is not a regular file")
    if target.exists() and not os.access(target, os.W_OK):
        raise TrackerError(f"{path}: cannot write: the file is read-only")
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise TrackerError(f"{path}: cannot write: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomically(path: Path, data: bytes) -> None:
    with atomic_output(path) as file:
        file.write(data)
