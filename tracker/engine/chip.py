"""The TVC's sound hardware. It knows only port writes and their times.

Not modelled: the volume steps' slight unevenness, and the loudspeaker. The tone interrupt shows
only in the writes that its handler makes, and a read of port 5Bh is given as a write to it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.engine import machine

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

_HALF_CYCLE = machine.TONE_STEPS // 2
_ULTRASONIC_DIVIDER = 8  # 24.4 kHz; at or below this only the mean level matters


class Steps(NamedTuple):
    """The output jumps by `heights` (in volume steps) at `tstates`."""

    tstates: Integers
    heights: Floats


class Chip:
    def __init__(self) -> None:
        self._pitch = 0
        self._overflow_at = machine.PITCH_RANGE
        self._counter = 0  # four bits; the top one is the square wave
        self._time = 0
        self._wave = 0.0
        self._tone_on = 0
        self._volume = 0
        self._level = 0.0

    def run(self, writes: Integers, until: int) -> Steps:
        """Play rows of (T-state, port, value), in order of time and all before `until`."""
        times, ports, values = writes.T
        wave_times, wave = self._square(writes[ports != machine.PORT_VOLUME], until)
        switches, volumes = ports == machine.PORT_PITCH_HIGH, ports == machine.PORT_VOLUME
        tone_on = np.append(self._tone_on, values[switches] & machine.TONE_ON)
        volume = np.append(self._volume, values[volumes] >> machine.VOLUME_SHIFT & 15)
        wave = np.append(self._wave, wave)

        moments = np.sort(np.concatenate((wave_times, times)), kind="stable")
        # With the tone off the output rests at the volume level, which makes it a DAC.
        levels = volume[times[volumes].searchsorted(moments, "right")] * np.where(
            tone_on[times[switches].searchsorted(moments, "right")],
            wave[wave_times.searchsorted(moments, "right")],
            1.0,
        )
        levels = np.append(self._level, levels)
        self._tone_on, self._volume = tone_on[-1], volume[-1]
        self._wave, self._level = wave[-1], levels[-1]
        heights = np.diff(levels)
        return Steps(moments[heights != 0], heights[heights != 0])

    def _square(self, pitch_writes: Integers, until: int) -> tuple[Integers, Floats]:
        """When the square wave changes, and to what."""
        runs: list[tuple[int, int, int, float]] = []
        for time, port, value in pitch_writes.tolist():
            if port == machine.PORT_RESTART:
                runs += self._count(time)
                self._counter, self._overflow_at = 0, time + machine.PITCH_RANGE - self._pitch
                continue
            if port == machine.PORT_PITCH_LOW:
                pitch = self._pitch & 0xF00 | value
            else:
                pitch = (value & 15) << 8 | self._pitch & 0xFF
            if pitch != self._pitch:
                runs += self._count(time)
                self._pitch = pitch
        runs += self._count(until)
        first, spacing, count, level = (np.array(column) for column in zip(*runs, strict=True))
        nth = np.arange(count.sum()) - np.repeat(np.cumsum(count) - count, count)
        times = np.repeat(first, count) + nth * np.repeat(spacing, count)
        return times, np.abs(np.repeat(level, count) - (nth & 1))

    def _count(self, until: int) -> list[tuple[int, int, int, float]]:
        """Run the divider on; give its edges as runs of (first, spacing, count, first level).

        A new pitch is loaded at the next overflow, so the phase carries on.
        """
        divider = machine.PITCH_RANGE - self._pitch
        overflows = max(0, -((self._overflow_at - until) // divider))
        if divider <= _ULTRASONIC_DIVIDER:
            runs = [(self._time, 0, 1, 0.5)]
        else:
            high, into_half = divmod(self._counter, _HALF_CYCLE)
            first = self._overflow_at + (_HALF_CYCLE - 1 - into_half) * divider
            edges = (into_half + overflows) // _HALF_CYCLE
            runs = [(self._time, 0, 1, high), (first, _HALF_CYCLE * divider, edges, 1.0 - high)]
        self._counter = (self._counter + overflows) % machine.TONE_STEPS
        self._overflow_at += overflows * divider
        self._time = until
        return runs
