"""How alike two recordings are in their pitch classes and in their onsets."""

from itertools import product
from typing import NamedTuple

import numpy as np

HOP = 0.02  # seconds
LOWEST_NOTE, OCTAVES, THIRDS = 33, 6, 3  # from A1, in thirds of a semitone
_CLASSES = 12 * THIRDS
_FINE, _COARSE, _TOP_HZ = 4096 / 22_050, 1024 / 22_050, 11_025  # the windows are in seconds
_FURTHEST = 50  # hops between the two recordings' starts
_TEMPOS = (1, 1.0025, 0.9971, 1.005, 0.995)  # players round their frame rates
_TUNINGS = (0, 1, -1, 2, -2)  # an import is retuned by up to half a semitone


class Features(NamedTuple):
    """Each has a row for every hop."""

    roll: np.ndarray  # the strength of each pitch
    classes: np.ndarray
    onsets: np.ndarray


class Likeness(NamedTuple):
    pitch: float
    rhythm: float
    song: Features  # in the original's time


def features(sound, rate):
    hz = 440 * 2 ** ((LOWEST_NOTE - 69 + np.arange(OCTAVES * _CLASSES) / THIRDS) / 12)
    roll = _band_power(sound, rate, _FINE, hz, 2 / _CLASSES) ** 0.25
    around = abs(np.arange(len(hz))[:, None] - np.arange(len(hz))) <= 3 * THIRDS
    partials = (roll - roll @ around / around.sum(axis=0)).clip(0)
    classes = sum(np.split(partials, OCTAVES, axis=1))
    classes -= classes.mean(axis=1, keepdims=True)
    classes /= np.linalg.norm(classes, axis=1, keepdims=True) + 1e-9

    power = _band_power(sound, rate, _COARSE, 80 * np.sqrt(2) ** np.arange(14), 0.7)
    level = np.sqrt(power.sum(axis=1))
    loud = max(np.percentile(level, 95), 1e-4)
    classes[level <= loud / 20] = 0
    bands = np.log1p(20 * np.sqrt(power) / loud)
    flux = np.append(np.zeros(5), (bands[5:] - bands[3:-2]).clip(0).sum(axis=1))
    return Features(roll, classes, np.convolve(flux, [1, 2, 1], "same"))


def likeness(original, song):
    """Two correlations, under the one tempo, delay and tuning at which the song fits best."""
    hops = np.arange(len(original.onsets))
    fits = {}
    for tempo in _TEMPOS:
        paced = _taken_at(song, hops * tempo)
        rhythm = _correlations(original.onsets, paced.onsets)
        for tuning in _TUNINGS:
            pitch = _correlations(original.classes, np.roll(paced.classes, tuning, axis=1))
            fits[tempo, tuning] = pitch + rhythm / 2
    (tempo, tuning), delay = max(
        product(fits, range(-_FURTHEST, _FURTHEST + 1)),
        key=lambda choice: round(fits[choice[0]][choice[1]], 9),
    )
    song = _taken_at(song, (hops + delay) * tempo)
    pitch = _correlations(original.classes, np.roll(song.classes, tuning, axis=1))[0]
    return Likeness(pitch, _correlations(original.onsets, song.onsets)[0], song)


def _band_power(sound, rate, window, centres, octaves):
    size = round(window * rate)
    middles = np.rint(np.arange(int(len(sound) / rate / HOP)) * HOP * rate).astype(int)
    padded = np.pad(sound.astype(np.float32), (size // 2, size))
    pieces = np.lib.stride_tricks.sliding_window_view(padded, size)[middles]
    pieces -= pieces.mean(axis=1, keepdims=True)
    pieces *= np.hanning(size) / size
    hz = np.arange(round(_TOP_HZ * window)) * rate / size
    widths = (centres * (2**octaves - 1)).clip(hz[1])
    triangles = (1 - abs(hz[:, None] - centres) / widths).clip(0).astype(np.float32)
    return abs(np.fft.rfft(pieces)[:, : len(hz)]) ** 2 @ triangles


def _taken_at(song, hops):
    """Silence before its start and after its end."""
    index = np.rint(hops).astype(int).clip(-1, len(song.onsets))
    return Features(*(np.concatenate((it, 0 * it[:1]))[index] for it in song))


def _correlations(one, other):
    """Indexed by the hops by which `other` is late, which may be negative."""
    one, other = (np.atleast_2d((it - it.mean(axis=0)).T) for it in (one, other))
    size = 2 ** (one.shape[1] + _FURTHEST).bit_length()
    cross = (np.fft.rfft(one, size).conj() * np.fft.rfft(other, size)).sum(axis=0)
    return np.fft.irfft(cross) / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-12)
