"""The port writes that the driver makes for each frame, with their times."""

from collections.abc import Sequence

import numpy as np

from tracker.engine import dac, machine
from tracker.engine.chip import Integers
from tracker.engine.machine import FRAME_TSTATES
from tracker.engine.sequencer import Frame

# When the driver's three OUTs follow each other, in T-states.
_TONE_TIMES = np.array([0, 42, 81])
_TONE_PORTS = (machine.PORT_PITCH_LOW, machine.PORT_PITCH_HIGH, machine.PORT_VOLUME)
# The beats of a frame on which the dac stage lets a sample out, and the beat of each one's phase.
_SLOW_PHASES = dac.STRIDE * (1 + np.arange(len(dac.SLOW_BEATS)))
_LOOP_BEATS = np.arange(_SLOW_PHASES[-1] + 1, FRAME_TSTATES // dac.SAMPLE_TSTATES + 1)
_DAC_SAMPLES = np.append(dac.SLOW_BEATS, _LOOP_BEATS)
_DAC_PHASES = np.append(_SLOW_PHASES, _LOOP_BEATS)


class PortWriter:
    def __init__(self) -> None:
        self.tstates = 0  # the start of the next frame
        self._phases = np.zeros(2, np.int64)

    def writes(self, frames: Sequence[Frame]) -> Integers:
        """Rows of (T-state, port, value) for frames that all have the same number of voices."""
        starts = self.tstates + FRAME_TSTATES * np.arange(len(frames))[:, None]
        self.tstates += FRAME_TSTATES * len(frames)
        return self._tone(frames, starts) if len(frames[0]) == 1 else self._dac(frames, starts)

    def _tone(self, frames: Sequence[Frame], starts: Integers) -> Integers:
        pitch, volume = np.array([(voice.pitch, voice.volume) for (voice,) in frames]).T
        values = (pitch & 0xFF, pitch >> 8 | machine.TONE_ON, volume << machine.VOLUME_SHIFT)
        return _rows(starts + _TONE_TIMES, np.array(_TONE_PORTS), np.stack(values, axis=1))

    def _dac(self, frames: Sequence[Frame], starts: Integers) -> Integers:
        settings = np.array([dac.loop_settings(frame) for frame in frames])
        steps, levels = settings[..., 0], settings[..., 1]
        # The loop keeps its own beat across frames, which do not hold a whole number of samples.
        first, after = (-(-time // dac.SAMPLE_TSTATES) for time in (starts, starts + FRAME_TSTATES))
        ends = self._phases + np.cumsum(steps * (after - first), axis=0)
        phases = ends - steps * (after - first)
        self._phases = ends[-1] % dac.PHASE_RANGE
        high = (phases[..., None] + steps[..., None] * _DAC_PHASES) >> 15 & 1
        values = (high * levels[..., None]).sum(axis=1) << machine.VOLUME_SHIFT
        times = (first + _DAC_SAMPLES) * dac.SAMPLE_TSTATES
        samples = _rows(times, np.array(machine.PORT_VOLUME), values)
        samples = samples[(first + _DAC_SAMPLES < after).ravel()]
        changes = np.append(True, np.diff(samples[:, 2]) != 0)
        tone_off = [[starts[0, 0], machine.PORT_PITCH_HIGH, 0]]
        return np.concatenate((tone_off, samples[changes]))


def _rows(times: Integers, ports: Integers, values: Integers) -> Integers:
    return np.stack(np.broadcast_arrays(times, ports, values), axis=-1).reshape(-1, 3)
