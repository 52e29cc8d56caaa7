"""Measures a sample: its pitch, how tonal it is, and the shape of its loudness."""

from dataclasses import dataclass
from functools import cached_property
from math import acos, inf, pi
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.importers.arrays import Floats
from tracker.importers.formats.mod.libxmp import RawSample
from tracker.importers.pitches import detuning, midi_pitch

_WINDOW = 8_192
_LONGEST_CYCLE = 1_024
_BLOCK = 256
_FADED = 0.08
_RUMBLE_HZ = 24
_NARROWEST_PULSE = 0.2
_CHORD_MIDDLE = 4  # semitones above its root, at least
_CLEAR = 0.75  # how alike one cycle and the next must be for the cycle to give the pitch
_NEARLY_BEST = 0.9
_FUNDAMENTAL_SHARE = 0.01  # of the power; with less, the cycle is that of a chord
# A root and its fifth count as one note, as most notes have both among their partials.
_SHAPES = (((0,), None), ((0, 7), None), ((0, 4, 7), "Major"), ((0, 3, 7), "Minor"))


class Waveform(NamedTuple):
    """A sample at the rate at which it was measured."""

    pitch: float  # a MIDI number
    chord: str | None  # the name of a preset
    clarity: float  # 1 for a wave that repeats exactly, near 0 for noise
    tonality: float  # the share of its power that lies in narrow peaks
    centre_hz: float  # half of its power lies below this
    half_life: float  # seconds until it stays under half its peak; infinite if it never does
    pulse: float  # the width of the pulse wave whose second harmonic is as strong


@dataclass(frozen=True)
class Sample:
    name: bytes
    wave: Floats  # up to the end of its loop
    loop: int | None

    @classmethod
    def of(cls, raw: RawSample) -> "Sample":
        values = np.frombuffer(raw.data, np.int16 if raw.width == 2 else np.int8)
        wave = values[:: raw.channels][: raw.loop.stop or None].astype(np.float64)
        return cls(
            raw.name, wave, raw.loop.start if 0 <= raw.loop.start < len(wave) and raw.loop else None
        )

    @cached_property
    def audible(self) -> float:
        """For how many values it is heard."""
        wave = self.wave
        if not len(wave) or not np.ptp(wave):
            return 0
        faint = _FADED * np.ptp(wave) if len(wave) > _BLOCK else 0
        if self.loop is not None and np.ptp(wave[self.loop :]) > faint:
            return inf
        levels = _levels(wave)
        last = np.flatnonzero(levels >= levels.max() * _FADED)[-1]
        return float(min(len(wave), (last + 1) * _BLOCK))

    @cached_property
    def _envelope(self) -> Floats:
        """The level of each block against the loudest, without the ripple of a low note."""
        levels = np.pad(_levels(self.wave), 1, "edge")
        levels = np.maximum.reduce([levels[:-2], levels[1:-1], levels[2:]])
        if self.loop is not None:
            levels[self.loop // _BLOCK :] = levels[self.loop // _BLOCK :].mean()
        return np.asarray(np.maximum(levels / levels.max(), _FADED))

    def level_at(self, positions: NDArray[np.uint32]) -> Floats:
        """From 0 to 1."""
        if not self.audible:
            return np.zeros(len(positions))
        blocks = np.minimum(positions // _BLOCK, len(self._envelope) - 1)
        return np.asarray(self._envelope[blocks] * (positions < self.audible))


def measure(sample: Sample, rate: float) -> Waveform:
    """`rate` is in values a second."""
    wave, length = sample.wave, sample.audible
    if length == inf:
        loop = wave[sample.loop :]
        wave = np.concatenate((wave, np.tile(loop, _WINDOW // len(loop))))
        body = wave[sample.loop :][:_WINDOW]
    else:
        # The attack is often noise, whatever follows it.
        body = wave[int(length) // 16 : int(length)][:_WINDOW]
    body = body - body.mean()
    power = np.abs(np.fft.rfft(body * _taper(len(body)), 4 * _WINDOW)) ** 2 + 1e-9
    hz = np.linspace(0, rate / 2, len(power), dtype=np.float64)
    # Many samples drift about the zero line, more slowly than anything that can be heard.
    power *= (hz**2 / (hz**2 + _RUMBLE_HZ**2)) ** 4
    cycle, clarity = _cycle(body)
    notes = midi_pitch(hz[1:])
    pitch, chord = _pitch(power[1:], notes, float(midi_pitch(rate / cycle)), clarity)
    centre_hz = float(hz[np.searchsorted(np.cumsum(power), power.sum() / 2)])
    if chord:
        # A chord is heard where most of its power is, which may be octaves above its bass note.
        pitch += 12 * max((float(midi_pitch(centre_hz)) - _CHORD_MIDDLE - pitch) // 12, 0)
    first, second = (power[1:][abs(notes - pitch - step) < 2].sum() + 1e-9 for step in (0, 12))
    levels = _levels(wave)
    last_loud = np.flatnonzero(levels >= levels.max() / 2)[-1]
    lasts = length == inf and last_loud >= len(levels) - 2
    return Waveform(
        pitch,
        chord,
        clarity,
        _tonality(power, len(body)),
        centre_hz,
        half_life=inf if lasts else (last_loud + 1) * _BLOCK / rate,
        pulse=max(acos(min((second / first) ** 0.5, 1)) / pi, _NARROWEST_PULSE),
    )


def _levels(wave: Floats) -> Floats:
    blocks = np.pad(wave - wave.mean(), (0, -len(wave) % _BLOCK)).reshape(-1, _BLOCK)
    levels: Floats = np.sqrt((blocks**2).mean(axis=1))
    return levels


def _taper(length: int) -> Floats:
    return np.hanning(length + 2)[1:-1]


def _cycle(body: Floats) -> tuple[float, float]:
    """The length of one cycle in values, and how well it repeats (McLeod's normalised measure)."""
    lags = min(_LONGEST_CYCLE, len(body) // 2)
    products = np.fft.irfft(np.abs(np.fft.rfft(body, 2 * len(body))) ** 2)[:lags]
    energy = np.cumsum(body**2)
    overlap = energy[::-1][:lags] + energy[-1] - np.concatenate(([0], energy))[:lags]
    likeness = 2 * products / (overlap + 1e-9)
    left, middle, right = likeness[:-2], likeness[1:-1], likeness[2:]
    past_first_dip = np.minimum.accumulate(middle) < 0
    peaks = np.flatnonzero((middle > left) & (middle >= right) & past_first_dip)
    if not len(peaks):
        return len(body), 0
    # A parabola through each peak finds cycles that are not a whole number of values.
    slope = (right - left)[peaks] / 2
    shift = slope / (2 * middle - left - right)[peaks]
    heights = middle[peaks] + slope * shift / 2
    first = int(np.argmax(heights >= heights.max() - abs(heights.max()) * (1 - _NEARLY_BEST)))
    return float(peaks[first] + 1 + shift[first]), float(min(1, heights[first]))


def _tonality(power: Floats, length: int) -> float:
    """Noise is about as strong as its surroundings, and a partial far stronger."""
    width = min(len(power), 32 * (4 * _WINDOW // length))
    bands = power[: len(power) // width * width].reshape(-1, width)
    floor = np.median(bands, axis=1, keepdims=True)
    return float(bands[bands > 12 * floor].sum() / power.sum())


def _pitch(
    power: Floats, notes: Floats, by_cycle: float, clarity: float
) -> tuple[float, str | None]:
    """A chord repeats only at a pitch far below its notes, so there the spectrum decides."""
    fundamental = power[notes < by_cycle + 6].sum()
    if clarity >= _CLEAR and fundamental > _FUNDAMENTAL_SHARE * power.sum():
        return by_cycle, None
    tuning = detuning(notes, power)
    semitones = np.maximum(np.round(notes - tuning).astype(int), 0)
    strength = np.sqrt(np.bincount(semitones, power, minlength=132)[:132])
    classes = np.sqrt((strength.reshape(-1, 12) ** 2).sum(axis=0))
    _, root, chord = max(
        (
            (np.roll(classes, -root)[list(steps)].sum() / len(steps) ** 0.5, root, chord)
            for root in range(12)
            for steps, chord in _SHAPES
        ),
        key=lambda fit: fit[0],
    )
    octaves = strength[root::12]
    lowest = int(np.argmax(octaves >= octaves.max() / 3))
    return root + 12 * lowest + tuning, chord
