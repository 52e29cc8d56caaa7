"""The AY-3-8910 and the YM2149: three square waves, one noise and one envelope that they share.

Not modelled: the YM2149's finer envelope steps, and the beating of a tone with a fast envelope.
"""

import numpy as np
from numpy.typing import NDArray

from tracker.importers.arrays import Bools, Floats, Singles
from tracker.importers.chiplog.level_log import Voice
from tracker.importers.formats.psg.register_writes import NOISE_BITS_A_CYCLE, Bytes, audible

REGISTERS = 14
NOISE_PERIOD, MIXER, LEVELS, ENVELOPE_PERIOD, SHAPE = 6, 7, (8, 9, 10), 11, 13
USES_ENVELOPE = 0x10  # in a level
MASKS = bytes([0xFF, 0x0F] * 3 + [0x1F, 0xFF, 0x1F, 0x1F, 0x1F, 0xFF, 0xFF, 0x0F])

_HOLD, _ALTERNATE, _RISE, _CONTINUE = 1, 2, 4, 8  # in the shape
AMPLITUDES: Singles = np.append(0, 2 ** (np.arange(-14, 1) / 2)).astype(np.float32)  # 3 dB a step
_BUZZ_FROM_HZ = 20  # a slower envelope is heard as changes of level
_BUZZ_LEVEL, _BUZZ_PULSE = 0.6, 0.25  # the pulse wave that is most like it
_SAME_NOTE = 0.06  # octaves
_HELD_SECONDS, _LONG_SECONDS = 0.035, 0.3


def voices(
    table: Bytes, restarts: Bools, times: Floats, clock_hz: float, timer_hz: Floats | None = None
) -> list[Voice]:
    """Channels A, B and C, and the noise that is added to their notes.

    `table` has the registers after each call, and `restarts` the calls that write the shape.
    `timer_hz` is the pitch at which an interrupt restarts each channel or switches its level.
    """
    registers = (table[:, :REGISTERS] & np.frombuffer(MASKS, np.uint8)).astype(np.int32)
    shape, rate = registers[:, SHAPE], len(table) / float(times[-1])
    ramps_hz = clock_hz / 256 / _period(registers, ENVELOPE_PERIOD)
    buzz_hz = ramps_hz / np.where(shape & _ALTERNATE, 2, 1)
    fast = (shape & (_CONTINUE | _HOLD) == _CONTINUE) & (buzz_hz >= _BUZZ_FROM_HZ)
    slow_level = _envelope_levels(shape, ramps_hz * np.diff(times), restarts)
    noise_hz = clock_hz / 16 / np.maximum(registers[:, NOISE_PERIOD], 1) / NOISE_BITS_A_CYCLE
    # Some players write the shape on every call.
    struck = restarts & ~np.insert(restarts[:-1], 0, False)
    found, added_noise = [], np.zeros(len(table), np.float32)
    for channel, name in enumerate("ABC"):
        volume, off = registers[:, LEVELS[channel]], registers[:, MIXER] >> channel
        hz = clock_hz / 16 / _period(registers, 2 * channel)
        tone, noise = (off & 1 == 0) & audible(hz), off & 8 == 0
        enveloped = volume & USES_ENVELOPE > 0
        buzz = enveloped & fast
        hz = np.where(buzz, _buzz_pitch(buzz_hz, hz, tone), hz)
        if timer_hz is not None:
            timed = (timer_hz[:, channel] > 0) & (enveloped | ~tone)
            hz = np.where(timed, timer_hz[:, channel], hz)
            tone, buzz = tone | timed, buzz | (timed & enveloped)
        tone = (tone | buzz) & audible(hz)
        level = np.where(enveloped, slow_level, AMPLITUDES[volume & 15])
        level = np.where(buzz, np.float32(_BUZZ_LEVEL), level) * (tone | noise)
        beside = noise & _is_note(hz, tone & (level > 0), noise, rate)
        added_noise = np.maximum(added_noise, level * beside)
        noise &= ~beside
        pulse = np.where(buzz & ~noise, _BUZZ_PULSE, 0.5).astype(np.float32)
        hz = np.where(noise, noise_hz, hz)
        found.append(Voice(f"Channel {name}", hz, level, noise, pulse, struck & enveloped))
    always, square = np.ones(len(table), bool), np.full(len(table), 0.5, np.float32)
    return [*found, Voice("Noise", noise_hz, added_noise, always, square, ~always)]


def _period(registers: NDArray[np.int32], low: int) -> Floats:
    return np.maximum(registers[:, low + 1] * 256.0 + registers[:, low], 1)


def _envelope_levels(shape: NDArray[np.int32], ramps: Floats, restarts: Bools) -> Singles:
    """The amplitude early in each call, given how many ramps long each call is."""
    before = np.cumsum(ramps) - ramps
    phase = before - np.maximum.accumulate(np.where(restarts, before, 0)) + ramps / 4
    ramp, step = np.divmod((phase * 16).astype(np.int64), 16)
    rises, alternates = shape & _RISE > 0, shape & _ALTERNATE > 0
    moving = np.where(rises ^ (alternates & (ramp % 2 == 1)), step, 15 - step)
    steps = np.select(
        [ramp == 0, shape & _CONTINUE == 0, shape & _HOLD > 0],
        [moving, 0, 15 * (rises ^ alternates)],
        moving,
    )
    return AMPLITUDES.take(steps)


def _buzz_pitch(buzz_hz: Floats, tone_hz: Floats, tone: Bools) -> Floats:
    """The lower of the two. The envelope's period is coarse, so a tone in octaves tunes it."""
    octaves = np.log2(tone_hz / buzz_hz)
    whole = np.round(octaves)
    tuned = np.where(np.abs(octaves - whole) < _SAME_NOTE, tone_hz / 2**whole, buzz_hz)
    return np.where(tone, np.minimum(tuned, tone_hz), buzz_hz)


def _is_note(hz: Floats, tone: Bools, noise: Bools, rate: float) -> Bools:
    """Where a tone is a note and no part of a drum: it is also heard without noise, or is long."""
    moved = np.abs(np.diff(np.log2(hz), prepend=0)) > _SAME_NOTE / 2
    runs = np.cumsum(moved | np.diff(tone, prepend=False))
    clean = np.bincount(runs, ~noise) >= _HELD_SECONDS * rate
    held: Bools = (clean | (np.bincount(runs) >= _LONG_SECONDS * rate))[runs]
    return tone & held
