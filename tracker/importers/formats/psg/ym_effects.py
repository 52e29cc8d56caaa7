"""What the Atari's timers add to a YM file: sampled drums, and tones made by interrupts.

They are coded in the bits that the chip's registers do not use.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from tracker.importers.arrays import Floats, Singles
from tracker.importers.formats.psg.ay8910 import ENVELOPE_PERIOD, LEVELS, REGISTERS, SHAPE
from tracker.importers.formats.psg.register_writes import Bytes
from tracker.importers.formats.psg.ym_file import YmFile
from tracker.importers.score import Drum

NOT_WRITTEN = 0xFF  # in place of a shape

_TIMER_HZ = 2_457_600
_PRESCALERS = np.array([0, 4, 10, 16, 50, 64, 100, 200])
_SID, _SAMPLE, _SINE, _SYNC_BUZZER = range(4)
# The registers with an effect's kind and channel, its prescaler and its count; its kind in YM5.
_SLOTS = ((1, 6, 14, _SID), (3, 8, 15, _SAMPLE))
_STEPS_A_CYCLE = np.array([2, 1, 8, 1])  # for each kind
_YM2_SAMPLE, _YM2_SHAPE = 0x80, 10
_KICK_BELOW_HZ, _HAT_FROM_HZ = 250, 2_500  # the median of a sample's spectrum


class Effects(NamedTuple):
    registers: Bytes  # with each channel silent while it plays a sample
    timer_hz: Floats  # for each frame and channel; 0 where there is none
    hits: dict[int, Drum]  # by frame


def effects(file: YmFile, count: int) -> Effects:
    """Those of the first `count` frames."""
    frames = file.frames[:count]
    found = Effects(frames[:, :REGISTERS].copy(), np.zeros((count, 3)), {})
    if file.version == 2:
        _add_ym2(found)
    elif file.version >= 5:
        drum_of = cache(lambda number, hz: _drum(file.samples[number], hz))
        for frame, channel, hz in _timers(frames, file.version, found.timer_hz):
            number = frames[frame, LEVELS[channel]] & 31
            known = number < len(file.samples) and len(file.samples[number])
            length = round(len(file.samples[number]) / hz * file.rate) if known else 0
            found.registers[frame : frame + max(1, length), LEVELS[channel]] = 0
            if known:
                found.hits[frame] = drum_of(number, round(hz, -3) or hz)
    return found


def _timers(frames: Bytes, version: int, timer_hz: Floats) -> Iterator[tuple[int, int, float]]:
    """Fills in `timer_hz`, and gives the frame, the channel and the rate of each sample."""
    for code, prescaler, count, only_kind in _SLOTS:
        channels = (frames[:, code].astype(int) >> 4 & 3) - 1
        kinds = frames[:, code] >> 6 if version == 6 else np.full(len(frames), only_kind)
        periods = _PRESCALERS[frames[:, prescaler] >> 5] * frames[:, count]
        hz = _TIMER_HZ / np.maximum(periods, 1) / _STEPS_A_CYCLE[kinds]
        running = (channels >= 0) & (periods > 0)
        tones = running & (kinds != _SAMPLE)
        timer_hz[tones, channels[tones]] = hz[tones]
        for frame in np.flatnonzero(running & ~tones).tolist():
            yield frame, channels[frame], float(hz[frame])


def _add_ym2(found: Effects) -> None:
    """This version has one shape, and names samples that are in the player and not in the file."""
    registers = found.registers
    sampled = registers[:, LEVELS[2]] & _YM2_SAMPLE > 0
    frames = np.flatnonzero(sampled & (registers[:, ENVELOPE_PERIOD + 1] > 0))
    found.hits.update(dict.fromkeys(frames.tolist(), Drum.SNARE))
    registers[sampled, LEVELS[2]] = 0
    written = registers[:, SHAPE] != NOT_WRITTEN
    registers[written, SHAPE] = _YM2_SHAPE
    latest = np.maximum.accumulate(np.where(written, np.arange(len(written)), 0))
    registers[:, ENVELOPE_PERIOD] = registers[latest, ENVELOPE_PERIOD]
    registers[:, ENVELOPE_PERIOD + 1] = 0


def _drum(sample: Singles, hz: float) -> Drum:
    power = np.cumsum(np.abs(np.fft.rfft(sample - sample.mean())) ** 2)
    median_hz = np.searchsorted(power, power[-1] / 2) * hz / len(sample)
    if median_hz < _KICK_BELOW_HZ:
        return Drum.KICK
    return Drum.SNARE if median_hz < _HAT_FROM_HZ else Drum.HI_HAT
