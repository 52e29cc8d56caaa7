"""The SID's ADSR envelope."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

# Seconds for a full attack at each of the 16 settings.
_SWEEP = (0.002, 0.008, 0.016, 0.024, 0.038, 0.056, 0.068, 0.08, 0.1, 0.25, 0.5, 0.8, 1, 3, 5, 8)
# A fall slows down as it passes each of these counter values, which makes it nearly exponential.
_KNEES = (255, 93, 54, 26, 14, 6, 0)
_SLOWDOWNS = (1, 2, 4, 8, 16, 30)
_LEVELS = np.array(_KNEES) / 255
_SWEEPS_TO_LEVEL = np.cumsum(
    [0, *((a - b) / 255 * slow for (a, b), slow in zip(pairwise(_KNEES), _SLOWDOWNS, strict=True))]
)

_AUDIBLE = 0.1


class Adsr(NamedTuple):
    timbre: int  # the two registers, as four hex digits
    gate: float | None = None  # seconds, for a sound that drops the gate by itself

    @property
    def attack(self) -> float:
        return _SWEEP[self.timbre >> 12]

    @property
    def _decay(self) -> float:
        return _SWEEP[self.timbre >> 8 & 15]

    @property
    def _sustain(self) -> float:
        return (self.timbre >> 4 & 15) / 15

    @property
    def _release(self) -> float:
        return _SWEEP[self.timbre & 15]

    def with_gate(self, gate: float) -> "Adsr":
        return self._replace(gate=gate)

    def level(self, time: float) -> float:
        if self.gate is not None and time > self.gate:
            sweeps = _sweeps_to(self.level(self.gate)) + (time - self.gate) / self._release
            return _level_after(sweeps)
        if time < self.attack:
            return time / self.attack
        return max(self._sustain, _level_after((time - self.attack) / self._decay))

    def seconds_heard(self, gate: float | None) -> float:
        faded = self.attack + _sweeps_to(_AUDIBLE) * self._decay
        if not self._sustain and (gate is None or gate >= faded):
            return faded
        if gate is None:
            return float("inf")
        level = self.level(gate)
        return gate + (_sweeps_to(min(level, _AUDIBLE)) - _sweeps_to(level)) * self._release


def _level_after(sweeps: float) -> float:
    return float(np.interp(sweeps, _SWEEPS_TO_LEVEL, _LEVELS))


def _sweeps_to(level: float) -> float:
    return float(np.interp(-level, -_LEVELS, _SWEEPS_TO_LEVEL))
