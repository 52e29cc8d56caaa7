"""The songs that were last opened or saved. The editor does without the list if it must."""

import json
from contextlib import suppress
from pathlib import Path

from tracker.system.errors import TrackerError
from tracker.system.files import write_atomically
from tracker.ui.system import folders

_MOST = 12


def songs() -> list[Path]:
    """The latest first, and only those that still exist."""
    with suppress(OSError, ValueError, TypeError):
        return [path for path in map(Path, json.loads(_list().read_bytes())) if path.is_file()]
    return []


def add(path: Path) -> None:
    names = list(dict.fromkeys(map(str, [path.resolve(), *songs()])))
    with suppress(OSError, TrackerError):
        folders.make(_list().parent)
        write_atomically(_list(), json.dumps(names[:_MOST]).encode())


def _list() -> Path:
    return folders.autosaves().with_name("recent.json")
