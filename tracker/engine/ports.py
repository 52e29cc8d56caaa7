"""The port writes that the driver makes for each frame, with their times."""

from collections.abc import Sequence

import numpy as np

from tracker.engine import dac, machine
from tracker.engine.chip import Integers
from tracker.engine.sequencer import Frame

# When the driver's three OUTs follow each other, in T-states.
_TONE_TIMES = np.array([0, 42, 81])
_TONE_PORTS = (machine.PORT_PITCH_LOW, machine.PORT_PITCH_HIGH, machine.PORT_VOLUME)
_PHASE_RANGE = 1 << 16


def _sample_times() -> Integers:
    bursts = [start + dac.SAMPLE_TSTATES * np.arange(count) for start, count in dac.BURSTS]
    return np.concatenate(bursts)


class PortWriter:
    def __init__(self) -> None:
        self.tstates = 0  # the start of the next frame
        self._phases = np.zeros(2, np.int64)
        self._sample_times = _sample_times()

    def writes(self, frames: Sequence[Frame]) -> Integers:
        """Rows of (T-state, port, value) for frames that all have the same number of voices."""
        starts = self.tstates + machine.FRAME_TSTATES * np.arange(len(frames))[:, None]
        self.tstates += machine.FRAME_TSTATES * len(frames)
        return self._tone(frames, starts) if len(frames[0]) == 1 else self._dac(frames, starts)

    def _tone(self, frames: Sequence[Frame], starts: Integers) -> Integers:
        pitch, volume = np.array([(voice.pitch, voice.volume) for (voice,) in frames]).T
        values = (pitch & 0xFF, pitch >> 8 | machine.TONE_ON, volume << machine.VOLUME_SHIFT)
        return _rows(starts + _TONE_TIMES, np.array(_TONE_PORTS), np.stack(values, axis=1))

    def _dac(self, frames: Sequence[Frame], starts: Integers) -> Integers:
        settings = np.array([dac.loop_settings(frame) for frame in frames])
        increments, levels = settings[..., 0], settings[..., 1]
        # The stage sets each phase right at the start of a frame, whatever its pauses took.
        ends = self._phases + np.cumsum(increments * dac.SAMPLES_A_FRAME, axis=0)
        firsts = ends - increments * dac.SAMPLES_A_FRAME
        self._phases = ends[-1] % _PHASE_RANGE
        steps = self._sample_times // dac.SAMPLE_TSTATES + 1
        high = (firsts[..., None] + increments[..., None] * steps) >> 15 & 1
        values = (high * levels[..., None]).sum(axis=1) << machine.VOLUME_SHIFT
        samples = _rows(starts + self._sample_times, np.array(machine.PORT_VOLUME), values)
        changes = np.append(True, np.diff(samples[:, 2]) != 0)
        tone_off = [[starts[0, 0], machine.PORT_PITCH_HIGH, 0]]
        return np.concatenate((tone_off, samples[changes]))


def _rows(times: Integers, ports: Integers, values: Integers) -> Integers:
    return np.stack(np.broadcast_arrays(times, ports, values), axis=-1).reshape(-1, 3)
