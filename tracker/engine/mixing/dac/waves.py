"""The wave byte, which tells a `dac` voice its pulse width, its sweep or its noise.

An instrument has a sequence of them, made from its `pulse` and its fixed notes. So a drum needs
no samples: it is a fifth voice, which obeys the volume column like any other.
"""

from functools import lru_cache
from math import lcm
from typing import NamedTuple

from tracker.engine.machine import CLOCK_HZ, FRAME_TSTATES, TONE_STEPS
from tracker.song.limits import MAX_SEQUENCE_STEPS, NOISE_SPREAD
from tracker.song.model import ArpeggioStep, FixedNote, Instrument, Sequence
from tracker.song.notes import note_hz

SAMPLE_DIVIDER = 12
SAMPLE_TSTATES = SAMPLE_DIVIDER * TONE_STEPS
SAMPLE_HZ = CLOCK_HZ / SAMPLE_TSTATES
BLOCKS = 3  # in a frame
BLOCK_SIZE = FRAME_TSTATES // BLOCKS // SAMPLE_TSTATES
LAP = BLOCKS * SAMPLE_TSTATES // (FRAME_TSTATES % SAMPLE_TSTATES)  # its last block is one longer

FIRST_SAMPLE = 255  # the place in the ring of the first block, which is silent

SQUARE, WIDE, SWEEP, NOISE = 0x00, 0x20, 0x40, 0x80
AMOUNT = 0x1F  # of a pulse's difference from a square, or of a sweep
NOISE_WIDTH = 0x07  # the bits above it are an offset into TvcNoises
NOISE_SIZE = 3  # bytes of an entry there


class Noise(NamedTuple):
    """Pulses with gaps of `least_gap` + (a random byte & `mask`) samples."""

    cost: int  # in the worst block, as cycles of a voice with whole edges
    mask: int
    least_gap: int


NOISES = (Noise(30, 7, 1), Noise(22, 7, 3), Noise(15, 15, 5), Noise(10, 31, 8), Noise(3, 63, 54))


def pulse_wave(percent: int) -> int:
    skew = round(percent * 64 / 100) - 32
    return min(abs(skew), AMOUNT) | WIDE * (skew > 0)


def noise_wave(note: int) -> int:
    """Noise whose power lies where that of the one-voice noise from `note` upwards does."""
    cycle = SAMPLE_HZ / note_hz(note + NOISE_SPREAD // 2)
    width = min(max(round(cycle / 5), 1), NOISE_WIDTH)
    misses = [abs(width + noise.least_gap + noise.mask / 2 - cycle) for noise in NOISES]
    return NOISE | NOISE_SIZE * misses.index(min(misses)) << 3 | width


def sweep_wave(note: int, following: int) -> int:
    """A square that falls in even steps, one a block, towards the next frame's note."""
    growth = (note_hz(note) / note_hz(following) - 1) / BLOCKS
    return SWEEP | min(round(128 * growth), AMOUNT)


def instrument_waves(instrument: Instrument) -> Sequence[int]:
    return wave_sequence(instrument.arpeggio, instrument.pulse)


@lru_cache(maxsize=256)
def wave_sequence(arpeggio: Sequence[ArpeggioStep], pulse: Sequence[int]) -> Sequence[int]:
    """An instrument's wave on each frame."""
    if not any(isinstance(step, FixedNote) for step in arpeggio.steps):
        return Sequence(tuple(map(pulse_wave, pulse.steps)), pulse.loop)
    pulse = pulse if pulse.steps else Sequence((50,))
    head = max(arpeggio.restart, pulse.restart)
    length = head + lcm(len(arpeggio.steps) - arpeggio.restart, len(pulse.steps) - pulse.restart)
    if length > MAX_SEQUENCE_STEPS:  # noise must stay in step, so the pulse takes its loop
        head, length = arpeggio.restart, len(arpeggio.steps)
    waves = (
        _wave(
            arpeggio.steps[_place(arpeggio, frame)],
            arpeggio.steps[_place(arpeggio, frame + 1)],
            pulse.steps[_place(pulse, frame)],
        )
        for frame in range(length)
    )
    return Sequence(tuple(waves), head)


def _place(sequence: Sequence[ArpeggioStep], frame: int) -> int:
    restart = sequence.restart
    return min(frame, restart + (frame - restart) % (len(sequence.steps) - restart))


def _wave(step: ArpeggioStep, following: ArpeggioStep, percent: int) -> int:
    wave = pulse_wave(percent)
    if not isinstance(step, FixedNote):
        return wave
    if step.noise:
        return noise_wave(step.note)
    if wave != SQUARE or not isinstance(following, FixedNote) or following.noise:
        return wave
    return sweep_wave(step.note, following.note) if following.note < step.note else wave
