"""Puts a player's calls on an even clock, where they have one."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from tracker.importers.arrays import Floats, Ints
from tracker.importers.chiplog.chip_log import MAX_CALLS, MAX_RATE, MIN_RATE, even_times

_UNHEARD_JITTER = 0.01  # seconds
_LONGEST_TICK = 1.3  # frames
_ON_THE_TICK = 0.15  # of a tick
_MOST_GAPS = 0.9


def evened(times: Floats) -> Floats:
    """Multispeed players may space their calls unevenly within each frame, which is not heard."""
    # The first call may come before the player has set its timer.
    for known in (times, times[1:] - times[1]):
        rate = round((len(known) - 1) / known[-1], 6) if known[-1] else 0
        if MIN_RATE <= rate <= MAX_RATE:
            even = even_times(len(times) - 1, rate)
            if np.abs(known - even[: len(known)]).max() < _UNHEARD_JITTER:
                return even
    return times


def with_silent_calls(
    times: Floats, periods: Sequence[float], ends_on_call: bool
) -> tuple[Ints, Floats]:
    """For a player that writes only what changes: how many calls each write lasts, and their times.

    `times` are those of the writes and then the end. `periods` are a frame's, then its timers'.
    """
    gaps = np.diff(times)
    tick = _tick(gaps[:-1], periods) if len(gaps) > 1 else periods[0]
    tick = max(tick, times[-1] / MAX_CALLS)
    calls = np.maximum(1, np.round(gaps / tick)).astype(np.int64)
    firsts = np.concatenate(([0], np.cumsum(calls)))
    end = times[-1] if ends_on_call else times[-2] + calls[-1] * tick
    return calls, np.interp(np.arange(firsts[-1] + 1), firsts, np.append(times[:-1], end))


def _tick(gaps: Floats, periods: Sequence[float]) -> float:
    """The longest time of which nearly every gap is a multiple."""
    longest = _LONGEST_TICK * periods[0]
    known = [period / ceil(period / longest) for period in periods]
    short = float(np.quantile(gaps, 1 - _MOST_GAPS))
    for tick in [*sorted(known, reverse=True), short / ceil(short / longest)]:
        ticks = gaps / tick
        whole = np.abs(ticks - np.maximum(1, np.round(ticks))) < _ON_THE_TICK
        if whole.mean() >= _MOST_GAPS and tick * MAX_RATE >= 1:
            return tick
    return periods[0]
