"""The SID's ADSR envelope, and the volume sequence that stands for it."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.song.limits import MAX_VOLUME
from tracker.song.model import Sequence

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
_RELEASE_OVER = 0.3  # of the level at gate-off: a TVC note cannot fade, so it is cut here
_VOLUME_STEPS = (0, 2, 4, 6, 9, 12, 15)  # few volumes make long runs, which pack small
_SOFTEST = 4
_SOFTEST_START = 6
_LONGEST_ATTACK = 24  # frames
_LONGEST_DECAY = 160


class Envelope(NamedTuple):
    adsr: int
    gate: float | None = None  # seconds, for a sound that drops the gate by itself

    @property
    def attack(self) -> float:
        return _SWEEP[self.adsr >> 12]

    @property
    def _decay(self) -> float:
        return _SWEEP[self.adsr >> 8 & 15]

    @property
    def _sustain(self) -> float:
        return (self.adsr >> 4 & 15) / 15

    @property
    def _release(self) -> float:
        return _SWEEP[self.adsr & 15]

    def level(self, time: float) -> float:
        """From 0 to 1, `time` seconds after the gate rose."""
        if self.gate is not None and time > self.gate:
            sweeps = _sweeps_to(self.level(self.gate)) + (time - self.gate) / self._release
            return _level_after(sweeps)
        if time < self.attack:
            return time / self.attack
        return max(self._sustain, _level_after((time - self.attack) / self._decay))

    def seconds_heard(self, gate: float | None) -> float:
        """How long a note lasts whose gate is up for `gate` seconds, or for good."""
        faded = self.attack + _sweeps_to(_AUDIBLE) * self._decay
        if not self._sustain and (gate is None or gate >= faded):
            return faded
        if gate is None:
            return float("inf")
        level = self.level(gate)
        last = level * _RELEASE_OVER if self.gate is None else min(level, _AUDIBLE)
        return gate + (_sweeps_to(last) - _sweeps_to(level)) * self._release


@lru_cache(maxsize=1024)
def volume_sequence(envelope: Envelope) -> Sequence[int]:
    final = round(envelope.level(60) * MAX_VOLUME)
    final = final and max(final, _SOFTEST)
    volumes = [final, *(volume for volume in _VOLUME_STEPS if volume > final + 1)]
    peak_time = min(envelope.attack, envelope.gate or envelope.attack)
    # A slow attack on the SID starts from wherever the last note left off, but ours cannot.
    rise = min(int(peak_time * FRAME_HZ), _LONGEST_ATTACK)
    peak = max(envelope.level(peak_time) * MAX_VOLUME, _SOFTEST_START)
    levels = [_SOFTEST_START + (peak - _SOFTEST_START) * frame / rise for frame in range(rise)]
    steps = [_nearest(_VOLUME_STEPS, level) for level in (*levels, peak)]
    for frame in range(1, _LONGEST_DECAY):
        level = envelope.level(peak_time + frame / FRAME_HZ) * MAX_VOLUME
        # Lead and bass take turns, so a sound of one frame might never be heard.
        steps.append(_nearest(volumes, level if frame > 1 else max(level, _SOFTEST)))
    steps.append(final)
    while len(steps) > 1 and steps[-1] == steps[-2]:
        steps.pop()
    return Sequence(tuple(steps))


def _nearest(volumes: Iterable[int], level: float) -> int:
    return min(volumes, key=lambda volume: abs(volume - level))


def _level_after(sweeps: float) -> float:
    return float(np.interp(sweeps, _SWEEPS_TO_LEVEL, _LEVELS))


def _sweeps_to(level: float) -> float:
    return float(np.interp(-level, -_LEVELS, _SWEEPS_TO_LEVEL))
