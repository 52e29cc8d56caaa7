"""The small network that scores each sixteenth note as a downbeat. training/bars.py trains it.

It is a stack of dilated convolutions, which sees about five bars on either side.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tracker.importers.arrays import Floats, Singles

WEIGHTS_FILE = Path(__file__).with_name("bar_model.npz")
DILATIONS = (1, 2, 4, 8, 16, 32, 12, 4)  # in steps, for each layer

_RESOLUTION = 64  # scores are rounded, so that processors that add in another order agree


class StepScores(NamedTuple):
    """Log odds, for each step."""

    downbeat: Floats
    beat: Floats
    right_tempo: Floats  # that four steps are a beat here


def score_steps(features: Singles) -> StepScores:
    outputs = forward(_weights(), features)
    return StepScores(*np.rint(outputs.T.astype(float) * _RESOLUTION) / _RESOLUTION)


def forward(
    weights: Mapping[str, Singles], features: Singles, trace: list[Singles] | None = None
) -> Singles:
    """Steps run along the first axis. `trace` collects what training needs of each layer."""
    state = np.maximum(features @ weights["input"] + weights["input_bias"], 0)
    for dilation, taps, bias in zip(DILATIONS, weights["taps"], weights["biases"], strict=True):
        change = state @ taps[1] + bias
        change[dilation:] += state[:-dilation] @ taps[0]
        change[:-dilation] += state[dilation:] @ taps[2]
        np.maximum(change, 0, out=change)
        if trace is not None:
            trace += [state, change]
        state = state + change
    if trace is not None:
        trace.append(state)
    return np.asarray(state @ weights["output"] + weights["output_bias"])


@cache
def _weights() -> dict[str, Singles]:
    with np.load(WEIGHTS_FILE) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}
