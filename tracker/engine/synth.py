"""Port writes to samples: a band-limited step for each jump of the chip, then AC coupling."""

from functools import cache
from math import gcd

import numpy as np
from numpy.typing import NDArray

from tracker.engine.chip import Chip, Floats, Integers
from tracker.engine.machine import CLOCK_HZ

TAPS = 32
_MAX_PHASES = 31_250  # enough to place every T-state exactly at 44,100 and 48,000 Hz
_CUTOFF = 0.39  # of the sample rate; with this window the stop band starts at a half
_KAISER_BETA = 11.0
_COUPLING_HZ = 10  # the machine's own corner is unknown; this is ep128emu's
_VOLUME_STEP = 0.75 / 15  # of full scale, leaving room for overshoot


@cache
def _impulses(phases: int) -> Floats:
    """A windowed sinc for each position of a step between two samples."""
    distance = np.arange(TAPS) + 1 - np.arange(phases)[:, None] / phases - TAPS / 2
    window = np.i0(_KAISER_BETA * np.sqrt(1 - (distance / (TAPS / 2)) ** 2))
    table = np.sinc(2 * _CUTOFF * distance) * window
    return np.asarray(table / table.sum(axis=1, keepdims=True))


class Synth:
    """Keeps its state between calls, so the block size does not change the result."""

    def __init__(self, rate: int) -> None:
        self.rate = rate
        self._chip = Chip()
        self._impulses = _impulses(min(CLOCK_HZ // gcd(CLOCK_HZ, rate), _MAX_PHASES))
        self._samples_done = 0
        self._tail = np.zeros(TAPS + 1)
        self._decay = np.exp(-2 * np.pi * _COUPLING_HZ / rate) ** np.arange(1, rate + 2)
        self._coupled = [0.0, 0.0]

    def run(self, writes: Integers, until: int) -> Floats:
        """The samples up to T-state `until`, which is at most a second after the last call's."""
        times, heights = self._chip.run(writes, until)
        count = until * self.rate // CLOCK_HZ - self._samples_done
        sample, fraction = np.divmod(times * self.rate, CLOCK_HZ)
        shapes = self._impulses[fraction * len(self._impulses) // CLOCK_HZ] * heights[:, None]
        places = (sample - self._samples_done + 1)[:, None] + np.arange(TAPS)
        slope = np.bincount(places.ravel(), shapes.ravel(), count + TAPS + 1).astype(np.float64)
        slope[: TAPS + 1] += self._tail
        self._tail = slope[count:]
        self._samples_done += count
        if not count:
            return slope[:0]
        before = self._coupled[0]
        once = self._high_pass(slope[:count], 0)
        return self._high_pass(np.diff(once, prepend=before), 1) * _VOLUME_STEP

    def _high_pass(self, slope: Floats, stage: int) -> Floats:
        """y[n] = decay * y[n - 1] + slope[n], for a whole block at once."""
        decay = self._decay[: len(slope)]
        output: Floats = decay * (self._coupled[stage] + np.cumsum(slope / decay))
        self._coupled[stage] = output[-1]
        return output


def to_pcm(samples: Floats) -> NDArray[np.int16]:
    return np.rint(np.clip(samples, -1, 1) * 32767).astype(np.int16)
