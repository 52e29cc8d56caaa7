"""The SN76489: three square waves and a noise voice, each with an attenuator.

Not modelled: the Game Gear's stereo, and the pattern of the noise.
"""

from typing import NamedTuple

import numpy as np

from tracker.importers.chiplog.level_log import Voice
from tracker.importers.formats.psg.register_writes import (
    NOISE_BITS_A_CYCLE,
    Bytes,
    Calls,
    Writes,
    audible,
)

# The chip's eight registers, then the upper six bits of each period as one of its own.
ATTENUATORS, _NOISE, _UPPER = (1, 3, 5, 7), 6, 8
_RESET = bytes([0, 15] * 4 + [0] * 3)
_LATCH, _WHITE, _FROM_TONE_3 = 0x80, 4, 3
_AMPLITUDES = np.append(10 ** (-np.arange(15) / 10), 0).astype(np.float32)  # 2 dB a step


class Variant(NamedTuple):
    clock_hz: float
    noise_bits: int  # the length of the shift register, and so of a cycle of periodic noise
    zero_period: int  # what a period of 0 counts as


def decode(calls: Calls, data: Bytes) -> Writes:
    """A byte with its top bit set names a register; any other goes to the one last named."""
    latch = data >= _LATCH
    named = np.insert(data[latch] >> 4 & 7, 0, 0)[np.cumsum(latch)]
    upper = ~latch & (named % 2 == 0) & (named != _NOISE)
    registers = np.where(upper, _UPPER + named // 2, named)
    return Writes(calls, registers, np.where(upper, data & 0x3F, data & 0x0F))


def voices(writes: Writes, calls: int, variant: Variant) -> list[Voice]:
    table = writes.table(calls, _RESET)
    periods = table[:, _UPPER:].astype(int) << 4 | table[:, 0:_NOISE:2]
    tones = variant.clock_hz / 32 / np.where(periods, periods, variant.zero_period)
    levels = _AMPLITUDES[table[:, ATTENUATORS]]
    never, square = np.zeros(calls, bool), np.full(calls, 0.5, np.float32)
    found = [
        Voice(f"Tone {n + 1}", hz, levels[:, n] * audible(hz), never, square, never)
        for n, hz in enumerate(tones.T)
    ]
    white, source = table[:, _NOISE] & _WHITE > 0, table[:, _NOISE].astype(int) & 3
    shifts = np.where(source == _FROM_TONE_3, tones[:, 2], variant.clock_hz / (512 << source))
    hz = shifts / np.where(white, NOISE_BITS_A_CYCLE, variant.noise_bits)
    pulse = np.where(white, square, 1 / variant.noise_bits)
    return [*found, Voice("Noise", hz, levels[:, 3] * (white | audible(hz)), white, pulse, never)]
