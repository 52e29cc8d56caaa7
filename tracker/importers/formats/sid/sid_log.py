"""The SID's registers as a chip log: what a .sid file and both text dumps give."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.importers.arrays import Bools, Floats
from tracker.importers.chiplog.chip_log import ChipLog
from tracker.importers.formats.sid.adsr import Adsr

VOICES = 3  # of one chip
GATE, TEST, PULSE, NOISE, WAVEFORMS = 0x01, 0x08, 0x40, 0x80, 0xF0  # in the control register
VOLUME, LOW_PASS, FILTER_TYPES = 0x0F, 0x10, 0x70  # in the mode register

_THIRD_VOICE_OFF = 0x80
_PULSE_STEPS = 0x1000
_SAWTOOTH = 0x20  # a pulse of 25% is the nearest to it
# Both have 0.58 of a square's RMS. These are the levels at which their pulses are as loud.
_TRIANGLE_LEVEL, _SAWTOOTH_LEVEL = 0.58, 0.67


class System(NamedTuple):
    clock_hz: int
    frame_hz: int  # rounded, as the dump tools have it
    line_cycles: int
    lines: int

    @property
    def frame_cycles(self) -> int:
        return self.line_cycles * self.lines

    @property
    def true_frame_hz(self) -> float:
        return self.clock_hz / self.frame_cycles

    @property
    def hz_a_step(self) -> float:
        """What one step of a frequency register is worth."""
        return self.clock_hz / 2**24


PAL = System(985_248, 50, 63, 312)
NTSC = System(1_022_727, 60, 65, 263)


def heard_voices(routes: NDArray[np.int32], mode: NDArray[np.int32]) -> Bools:
    """For each call, which of a chip's voices reach its output."""
    filtered = routes[:, None] >> np.arange(VOICES) & 1 > 0
    direct = np.ones_like(filtered)
    direct[:, -1] = mode & _THIRD_VOICE_OFF == 0  # it may only modulate the others
    heard = np.where(filtered, (mode & FILTER_TYPES > 0)[:, None], direct)
    return np.asarray(heard & (mode & VOLUME > 0)[:, None])


def sid_log(
    times: Floats,
    hz: Floats,
    control: NDArray[np.int32],
    pulse: NDArray[np.int32],
    adsr: NDArray[np.int32],
    attack: Bools,
    heard: Bools | bool = True,
) -> ChipLog:
    gate = control & GATE > 0
    quickest = adsr & np.where(gate, 0xFFF, 0xF) == 0
    # The wave is high for the steps from the register's value on.
    high = 1 - pulse.astype(np.float32) % _PULSE_STEPS / _PULSE_STEPS
    level = np.select(
        [control & (PULSE | NOISE) > 0, control & _SAWTOOTH > 0, control & WAVEFORMS > 0],
        [1, _SAWTOOTH_LEVEL, _TRIANGLE_LEVEL],
        1,
    )
    return ChipLog(
        tuple(map(_voice_name, range(hz.shape[1]))),
        times,
        hz,
        level=(level * ((control & TEST == 0) & heard)).astype(np.float32),
        tone=control & WAVEFORMS & ~NOISE > 0,
        noise=control & NOISE > 0,
        pulse=np.where(control & PULSE, high, np.where(control & _SAWTOOTH, 0.25, 0.5)),
        gate=gate,
        attack=attack,
        hard_restart=quickest & (np.diff(adsr, axis=0, prepend=0) != 0),
        timbre=adsr,
        envelope=Adsr,
    )


def _voice_name(index: int) -> str:
    chip, voice = divmod(index, VOICES)
    return f"SID {chip + 1} voice {voice + 1}" if chip else f"Voice {voice + 1}"
