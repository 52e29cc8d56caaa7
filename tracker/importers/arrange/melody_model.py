"""The melody model, two bidirectional LSTM layers over a part's notes. See training/melody.py."""

from functools import cache
from pathlib import Path

import numpy as np

from tracker.importers.arrays import Singles

WEIGHTS = Path(__file__).with_suffix(".npz")

_WINDOW, _MARGIN = 256, 40  # notes; those in a margin are only context for the others
_WINDOWS_AT_ONCE = 16  # bounds the memory
_STEPS_A_LOGIT = 64  # rounding hides most of the last-digit differences between processors


def logits(features: Singles) -> Singles:
    """Two log odds for each note.

    The first is that it is the line to play, given that the part has the melody.
    The second is that it is the melody of the whole piece, which the part may not have at all.
    """
    count = len(features)
    width, kept = min(count, _WINDOW), _WINDOW - 2 * _MARGIN
    starts = np.clip(np.arange(0, count, kept) - _MARGIN, 0, count - width)
    windows = starts[:, None] + np.arange(width)
    outputs = np.concatenate(
        [
            _network(features[windows[first : first + _WINDOWS_AT_ONCE].T]).swapaxes(0, 1)
            for first in range(0, len(windows), _WINDOWS_AT_ONCE)
        ]
    )
    window = np.arange(count) // kept
    chosen = outputs[window, np.arange(count) - starts[window]]
    return np.asarray(np.rint(chosen * _STEPS_A_LOGIT) / _STEPS_A_LOGIT, np.float32)


@cache
def _weights() -> dict[str, Singles]:
    with np.load(WEIGHTS) as stored:
        return {name: np.ascontiguousarray(stored[name].T, np.float32) for name in stored}


def _network(features: Singles) -> Singles:
    """The axes are note, window and feature."""
    notes = np.maximum(_linear("input", features), 0)
    context = _both_ways("first", notes)
    context += _both_ways("second", context)
    return _linear("output", np.maximum(_linear("head", np.concatenate((notes, context), -1)), 0))


def _linear(layer: str, inputs: Singles) -> Singles:
    return _times(inputs, _weights()[f"{layer}.weight"]) + _weights()[f"{layer}.bias"]


def _times(inputs: Singles, weights: Singles) -> Singles:
    return (inputs.reshape(-1, len(weights)) @ weights).reshape(*inputs.shape[:-1], -1)


def _both_ways(layer: str, inputs: Singles) -> Singles:
    """One LSTM forwards and one backwards, stepped together."""

    def pair(name: str) -> list[Singles]:
        return [_weights()[f"{layer}.{name}_l0{way}"] for way in ("", "_reverse")]

    ways = zip(
        (inputs, inputs[::-1]), pair("weight_ih"), pair("bias_ih"), pair("bias_hh"), strict=True
    )
    driven = np.stack([_times(way, weights) + (one + two) for way, weights, one, two in ways], 1)
    recurrent = np.stack(pair("weight_hh"))
    size = recurrent.shape[1]
    states = np.empty((*driven.shape[:-1], size), np.float32)
    state = cell = np.zeros_like(states[0])
    for step, drive in enumerate(driven):
        gates = drive + state @ recurrent  # input, forget, candidate and output, as torch has them
        opening = np.tanh(gates / 2) / 2 + 1 / 2  # the logistic function, with no overflow
        candidate = np.tanh(gates[..., 2 * size : 3 * size])
        cell = opening[..., size : 2 * size] * cell + opening[..., :size] * candidate
        state = states[step] = opening[..., 3 * size :] * np.tanh(cell)
    return np.concatenate((states[:, 0], states[::-1, 1]), -1)
