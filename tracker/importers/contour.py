"""How a note moves while it sounds, frame by frame, in no format's terms."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrays import Floats

_NEARLY_A_FRAME = 0.02


class Contour(NamedTuple):
    """Each array's last value holds. An empty one means that the source does not say.

    Level and pulse start at the attack, which legato notes share, and pitch with the note.
    """

    pitch: Floats  # semitones from the note
    level: Floats  # against the note's loudness, 0 to 1
    pulse: Floats  # the share of a cycle that is high
    # The arpeggio that the pitch runs through, as the reader found it in choosing the note.
    cycle: tuple[int, ...] = ()


STEADY = Contour(np.empty(0), np.empty(0), np.empty(0))


def by_frame(values: NDArray[np.floating], rate: float) -> Floats:
    """Values that come `rate` times a second, as one for each TVC frame."""
    stride = rate / FRAME_HZ
    if abs(stride - 1) > _NEARLY_A_FRAME:
        values = values[np.arange(0, len(values) - 1e-6, stride).astype(int)]
    return np.asarray(values, np.float64)
