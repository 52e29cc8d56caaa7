"""The likeliest bar lines, given each step's odds of being a downbeat (a Viterbi search).

An odd bar or a change of metre has a cost, so it is used only where the downbeats call for it.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tracker.importers.arrays import Floats, Ints
from tracker.importers.timing.bar_features import STEPS_A_BEAT

SHORTEST_BAR, LONGEST_BAR = 6, 32  # steps
# Costs, in log odds.
HALF_BAR, ODD_BAR, METRE_CHANGE = 6.0, 9.0, 20.0


class BarPath(NamedTuple):
    lines: Ints  # steps
    merit: float
    metre: int  # the steps in the bar that holds longest


def best_bars(odds: Floats, metres: Mapping[int, float], slip_cost: float) -> BarPath:
    """`metres` gives what a bar costs, by its steps; `slip_cost` is for one of broken beats."""
    usual, lengths = np.array(list(metres)), np.arange(SHORTEST_BAR, LONGEST_BAR + 1)
    extra = lengths[:, None] - usual
    costs = np.where(extra % STEPS_A_BEAT, slip_cost + np.abs(extra) / 2, ODD_BAR)
    costs[(2 * np.abs(extra) == usual) & (extra % STEPS_A_BEAT == 0)] = HALF_BAR
    costs[extra == 0] = 0
    costs += list(metres.values())
    # totals[step, metre] is the merit of the best path with a bar line there. Paths begin and
    # end in a margin that says nothing.
    odds = np.pad(odds, LONGEST_BAR)
    totals = np.zeros((len(odds), len(usual)))
    last_bar, last_metre = np.zeros((2, *totals.shape), np.int8)
    for first in range(LONGEST_BAR, len(odds), SHORTEST_BAR):
        steps = np.arange(first, min(first + SHORTEST_BAR, len(odds)))
        arrivals = totals[steps[:, None] - lengths] - costs
        last_bar[steps], kept = lengths[arrivals.argmax(1)], arrivals.max(1)
        changed = kept.max(1, keepdims=True) - METRE_CHANGE
        last_metre[steps] = np.where(kept >= changed, range(len(usual)), kept.argmax(1)[:, None])
        totals[steps] = np.maximum(kept, changed) + odds[steps, None]
    ending = totals[-LONGEST_BAR:]
    step, metre = map(int, np.unravel_index(ending.argmax(), ending.shape))
    step += len(odds) - LONGEST_BAR
    lines, held = [], np.zeros(len(usual))
    while step >= LONGEST_BAR:
        lines.append(step - LONGEST_BAR)
        metre = int(last_metre[step, metre])
        held[metre] += usual[metre]
        step -= int(last_bar[step, metre])
    return BarPath(np.array(lines[::-1]), float(ending.max()), int(usual[held.argmax()]))
