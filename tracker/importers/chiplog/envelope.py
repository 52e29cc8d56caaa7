"""How a sound's level moves, and the volume sequence that stands for it."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Protocol

from tracker.engine.machine import FRAME_HZ
from tracker.song.limits import MAX_VOLUME
from tracker.song.model import Sequence

_VOLUME_STEPS = (0, 2, 4, 6, 9, 12, 15)  # few volumes make long runs, which pack small
_SOFTEST = 4
_SOFTEST_START = 6
_LONGEST_ATTACK = 24  # frames
_LONGEST_DECAY = 160


class Envelope(Hashable, Protocol):
    """A value that the chip's reader supplies. Times are in seconds from the attack."""

    @property
    def timbre(self) -> int: ...

    @property
    def attack(self) -> float: ...

    @property
    def gate(self) -> float | None:
        """When it drops, for a sound that always drops it early."""

    def with_gate(self, gate: float) -> "Envelope": ...

    def level(self, time: float) -> float:
        """From 0 to 1."""

    def seconds_heard(self, gate: float | None) -> float:
        """How long a note lasts whose gate is up for `gate` seconds, or for good."""


@lru_cache(maxsize=1024)
def volume_sequence(envelope: Envelope) -> Sequence[int]:
    final = round(envelope.level(60) * MAX_VOLUME)
    final = final and max(final, _SOFTEST)
    volumes = [final, *(volume for volume in _VOLUME_STEPS if volume > final + 1)]
    peak_time = min(envelope.attack, envelope.gate or envelope.attack)
    # A slow attack on a chip starts from wherever the last note left off, but ours cannot.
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
