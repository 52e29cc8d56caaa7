"""Writing files that belong together."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from tracker.errors import TrackerError
from tracker.files import atomic_output


def write_together(contents: Sequence[tuple[Path, bytes]]) -> dict[Path, int]:
    """Replace no file until all are safely on the disk. Returns their sizes."""
    targets = [os.path.normcase(os.path.realpath(path)) for path, _ in contents]
    with ExitStack() as drafts:
        for (path, data), target in zip(contents, targets, strict=True):
            if targets.count(target) > 1:
                raise TrackerError(f"{path}: two of the export's files would have this name")
            file = drafts.enter_context(atomic_output(path))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    return {path: len(data) for path, data in contents}
