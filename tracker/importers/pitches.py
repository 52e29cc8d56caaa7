"""Measures of pitch that every format needs: notes from hertz, tuning, and a vibrato's peaks."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from tracker.importers.arrays import Floats


def midi_pitch(hz: Floats | float) -> Floats:
    return np.asarray(69 + 12 * np.log2(hz / 440))


def detuning(pitches: ArrayLike, weights: ArrayLike = 1) -> float:
    """How far the pitches lie from whole semitones, as a circular mean."""
    circle = np.exp(2j * np.pi * np.asarray(pitches))
    return float(np.angle(np.multiply(weights, circle).sum()) / (2 * np.pi))


def turning_points(curve: Sequence[float], least_swing: float) -> Iterator[int]:
    """Where the curve turns back, at the top and at the bottom in turn."""
    peak, direction = 0, 0
    for index, value in enumerate(curve):
        move = value - curve[peak]
        if move * direction > 0:
            peak = index
        elif abs(move) >= least_swing:
            if direction:
                yield peak
            peak, direction = index, 1 if move > 0 else -1
