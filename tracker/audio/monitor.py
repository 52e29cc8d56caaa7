"""Sounds of the editor that the TVC does not play: the source's notes, and the metronome."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from tracker.audio.messages import SourceNote
from tracker.audio.metronome import Click
from tracker.engine.chip import Floats

Seconds = tuple[float, float]  # the stretch of the source that one frame plays

_MOST_VOICES = 24
_TABLE_SAMPLES = 2048
_HARMONICS = (1, 0.45, 0.3, 0.15)  # enough for a bass to carry on a small loudspeaker
_LEVEL = 0.3  # of full scale, for a voice that sounds alone
_LEAST_POWER = 0.5  # limits how far a soft part is raised
_ATTACK, _DECAY, _RELEASE = 0.004, 0.35, 0.03  # seconds
_SUSTAIN = 0.45
_DRUM_DECAY, _DRUM_LENGTH = 0.035, 0.2
_SAME_MOMENT = 0.002  # seconds; a larger step between two frames is a jump
_CLICK_HZ = {Click.BAR: 2_000, Click.BEAT: 1_400}
_CLICK_LEVEL, _CLICK_DECAY = 0.5, 0.004


class Monitor:
    def __init__(self, rate: int) -> None:
        self._rate = rate
        self.load(b"")
        self._last: Seconds | None = None
        self._samples_done = 0
        self._noise = np.random.default_rng(0).uniform(-1, 1, rate)

    def load(self, packed: bytes) -> None:
        """Take the notes of a SetSourceNotes."""
        self._notes = np.frombuffer(packed).reshape(-1, len(SourceNote._fields))
        # One line and a whole band should be about as loud as each other.
        starts, ends, _, loudness, _ = self._notes.T
        reached = np.maximum.accumulate(np.concatenate(([0], ends)))
        sounding = np.clip(ends - np.maximum(starts, reached[:-1]), 0, None).sum()
        power = (loudness**2 * (ends - starts)).sum() / sounding if sounding else 1
        self._level = _LEVEL / max(power, _LEAST_POWER) ** 0.5

    def add_to(
        self, samples: NDArray[np.int16], seconds: Seconds | None, click: Click | None
    ) -> NDArray[np.int16]:
        """One frame of the chip's samples, with these sounds mixed in."""
        last, self._last, count = self._last, seconds, len(samples)
        if not (seconds or last or click):
            return samples
        sound = self._source(seconds, count)
        if not (seconds and last and abs(seconds[0] - last[1]) < _SAME_MOMENT):
            # A start, a stop or a jump is a crossfade, which does not crack.
            fading = self._source(last and (last[1], 2 * last[1] - last[0]), count)
            sound = fading + (sound - fading) * np.linspace(0, 1, count)
        if click:
            time = np.arange(count) / self._rate
            ring = np.sin(2 * np.pi * _CLICK_HZ[click] * time) * np.exp(-time / _CLICK_DECAY)
            sound = sound + _CLICK_LEVEL * ring
        self._samples_done += count
        mixed: Floats = np.clip(samples + 32767 * np.tanh(sound), -32767, 32767)
        return mixed.astype(np.int16)

    def _source(self, seconds: Seconds | None, count: int) -> Floats:
        if seconds is None:
            return np.zeros(count)
        starts, ends, _, _, noises = self._notes.T
        ends = np.where(noises, starts + _DRUM_LENGTH, ends + _RELEASE)
        sounding = np.flatnonzero((starts < seconds[1]) & (ends > seconds[0]))[-_MOST_VOICES:]
        start, _, pitch, level, noise = self._notes[sounding].T[:, :, None]
        end, drum = ends[sounding, None], noise > 0
        time = np.linspace(*seconds, count, endpoint=False)
        age = np.maximum(time - start, 0)
        clock = self._samples_done + np.arange(count)
        hertz = 440 * 2 ** ((pitch - 69) / 12)
        places = (hertz * (_TABLE_SAMPLES / self._rate) * clock).astype(np.int64)
        waves = _wave_table()[places % _TABLE_SAMPLES]
        waves += noise * (self._noise[clock % self._rate] - waves)
        sustain = np.where(drum, 0, _SUSTAIN)
        envelope = sustain + (1 - sustain) * np.exp(-age / np.where(drum, _DRUM_DECAY, _DECAY))
        envelope *= np.clip(np.minimum(age / _ATTACK, (end - time) / _RELEASE), 0, 1)
        return np.asarray(self._level * (level * (1 + drum) * envelope * waves).sum(axis=0))


@cache
def _wave_table() -> Floats:
    phase = 2 * np.pi * np.arange(_TABLE_SAMPLES) / _TABLE_SAMPLES
    return np.asarray(sum(size * np.sin(n * phase) for n, size in enumerate(_HARMONICS, 1)))
