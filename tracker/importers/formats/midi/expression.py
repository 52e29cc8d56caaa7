"""A note's contour, from the pitch wheel, the modulation wheel and the volume controllers."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrays import Floats
from tracker.importers.contour import STEADY, Contour

# What General MIDI synthesizers make of a modulation wheel that is fully up.
_VIBRATO_SEMITONES, _VIBRATO_FRAMES = 0.5, 8
_MOST_FRAMES = 1_500  # of a contour; this bounds the work that a long note makes
_NOTHING = STEADY.pitch


class Controller:
    """One control's value through time."""

    def __init__(self, value: float) -> None:
        self.times, self.values = [-1.0], [value]

    def set(self, time: float, value: float) -> None:
        if time == self.times[-1]:
            self.values[-1] = value
        elif value != self.values[-1]:
            self.times.append(time)
            self.values.append(value)

    def at(self, time: float) -> float:
        return self.values[bisect_right(self.times, time) - 1]

    def frames(self, start: float, end: float) -> Floats:
        """Its value on each frame, or nothing if it does not move."""
        end = min(end, start + _MOST_FRAMES / FRAME_HZ)
        first, stop = bisect_right(self.times, start) - 1, bisect_left(self.times, end)
        if stop - first < 2:
            return _NOTHING
        times = np.arange(start, end, 1 / FRAME_HZ)
        found = np.searchsorted(self.times[first:stop], times, "right") - 1
        return np.array(self.values[first:stop])[found]


@dataclass(frozen=True)
class Expression:
    """A channel's controls."""

    wheel: Controller = field(default_factory=lambda: Controller(0))  # semitones
    modulation: Controller = field(default_factory=lambda: Controller(0))  # 0 to 1
    gain: Controller = field(default_factory=lambda: Controller(0))

    def swell(self, start: float, end: float) -> tuple[float, Floats]:
        """The highest gain while a key is down, and each frame's against it, if it moves."""
        gains = self.gain.frames(start, end)
        peak = float(gains.max()) if len(gains) else 0
        return peak, gains / peak if peak else _NOTHING

    def contour(self, start: float, end: float, bend: int, level: Floats) -> Contour:
        """For a note that the wheel holds `bend` semitones from its key."""
        pitch, depth = self.wheel.frames(start, end), self.modulation.frames(start, end)
        pitch = pitch - bend if len(pitch) else pitch
        if len(depth) or self.modulation.at(start):
            frames = np.arange(
                len(depth) or len(pitch) or min((end - start) * FRAME_HZ, _MOST_FRAMES)
            )
            wave = _VIBRATO_SEMITONES * np.sin(2 * np.pi * frames / _VIBRATO_FRAMES)
            wave *= depth if len(depth) else self.modulation.at(start)
            pitch = pitch + wave if len(pitch) else wave
        if not len(pitch) and not len(level):
            return STEADY
        return Contour(pitch, level, _NOTHING)
