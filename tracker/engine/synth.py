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
_STEPS_AT_ONCE = 384  # so that their impulses stay in the processor's cache
_TAP_NUMBERS = np.tile(np.arange(TAPS), _STEPS_AT_ONCE)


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
        self._growth = 1 / self._decay
        self._coupled = [0.0, 0.0]

    def run(self, writes: Integers, until: int) -> Floats:
        """The samples up to T-state `until`, which is at most a second after the last call's."""
        times, heights = self._chip.run(writes, until)
        count = until * self.rate // CLOCK_HZ - self._samples_done
        sample, fraction = np.divmod(times * self.rate, CLOCK_HZ)
        phases = fraction * len(self._impulses) // CLOCK_HZ
        slope = self._slope(sample - self._samples_done + 1, phases, heights, count + TAPS + 1)
        slope[: TAPS + 1] += self._tail
        self._tail = slope[count:]
        self._samples_done += count
        if not count:
            return slope[:0]
        before = self._coupled[0]
        once = self._high_pass(slope[:count], 0)
        return self._high_pass(np.diff(once, prepend=before), 1) * _VOLUME_STEP

    def _slope(self, places: Integers, phases: Integers, heights: Floats, length: int) -> Floats:
        """The sum of an impulse at each place. The places are in order."""
        slope = np.zeros(length)
        for first in range(0, len(places), _STEPS_AT_ONCE):
            part = slice(first, first + _STEPS_AT_ONCE)
            shapes = self._impulses.take(phases[part], axis=0)
            shapes *= heights[part, None]
            spread = (places[part] - places[first]).repeat(TAPS)
            spread += _TAP_NUMBERS[: len(spread)]
            summed = np.bincount(spread, shapes.ravel())
            slope[places[first] : places[first] + len(summed)] += summed
        return slope

    def _high_pass(self, slope: Floats, stage: int) -> Floats:
        """y[n] = decay * y[n - 1] + slope[n], for a whole block at once."""
        output: Floats = slope * self._growth[: len(slope)]
        output[0] += self._coupled[stage]
        np.cumsum(output, out=output)
        output *= self._decay[: len(slope)]
        self._coupled[stage] = output[-1]
        return output


def to_pcm(samples: Floats) -> NDArray[np.int16]:
    return np.rint(np.clip(samples, -1, 1) * 32767).astype(np.int16)
