"""The port writes that the driver makes for each frame, with their times."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

import numpy as np

from tracker.engine.chip import Integers
from tracker.engine.machine import FRAME_TSTATES
from tracker.engine.mixing import MODES
from tracker.engine.mixing.mode import Frame


class PortWriter:
    """Hands each frame to the writer of its mixing mode."""

    def __init__(self) -> None:
        self.tstates = 0  # the start of the next frame
        self._writers = {mix: mode.writer() for mix, mode in MODES.items()}

    def writes(self, frames: Sequence[Frame]) -> Integers:
        """Rows of (T-state, port, value), in order of time."""
        parts = []
        for mix, alike in groupby(frames, attrgetter("mix")):
            run = list(alike)
            parts.append(self._writers[mix].writes(run, self.tstates))
            self.tstates += FRAME_TSTATES * len(run)
        return np.concatenate(parts)
