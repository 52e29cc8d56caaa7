"""Calls on which a player does nothing.

Some players reach a tempo between two whole speeds by skipping every Nth call. Left in, such a
call would stretch whichever note it fell on, and no two repeats of a phrase would be alike.
"""

import numpy as np
from numpy.typing import NDArray

from tracker.importers.c64.recording import Recording

_PERIODS = range(4, 257)
_CHAIN = 6  # evenly spaced idle calls that it takes to suspect a stall


def working_calls(recording: Recording) -> NDArray[np.intp]:
    """The numbers of the calls that are not stalls."""
    changed = np.logical_or.reduce(recording.attack, axis=1)
    onsets = np.flatnonzero(changed)
    changed[0] = True
    for register in (recording.hz, recording.control, recording.adsr, recording.pulse):
        changed[1:] |= (register[1:] != register[:-1]).any(axis=1)
    idle = ~changed
    stalled = np.zeros_like(idle)
    disorder = _gap_entropy(onsets, stalled)
    for period in _PERIODS:
        suspects = _evenly_spaced(idle, period)
        if stalled[suspects].all():
            continue
        trial = stalled.copy()
        trial[suspects] = True
        # A true stall is told from a quiet moment of the music by the rhythm getting simpler.
        if (simpler := _gap_entropy(onsets, trial)) < disorder - 0.01:
            stalled, disorder = trial, simpler
    return np.flatnonzero(~stalled)


def _evenly_spaced(idle: NDArray[np.bool_], period: int) -> NDArray[np.intp]:
    """Idle calls that lie in a chain `period` apart, with no other such chain between them."""
    room = max(0, len(idle) - (_CHAIN - 1) * period)
    links = [slice(link * period, link * period + room) for link in range(_CHAIN)]
    heads = np.logical_and.reduce([idle[link] for link in links])
    chained = np.zeros_like(idle)
    for link in links:
        chained[link] |= heads
    calls = np.flatnonzero(chained)
    apart = np.diff(calls, prepend=-period, append=len(idle) + period) >= period
    return calls[apart[:-1] & apart[1:]]


def _gap_entropy(onsets: NDArray[np.intp], stalled: NDArray[np.bool_]) -> float:
    gaps = np.diff(onsets - np.searchsorted(np.flatnonzero(stalled), onsets))
    shares = np.unique(gaps, return_counts=True)[1] / max(1, len(gaps))
    return float(-(shares * np.log2(shares)).sum())
