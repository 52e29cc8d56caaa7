"""Finds the calls of the play routine in a VGM file, which has only the time of each write.

A tracker writes a call's registers at one instant. An emulator's log spreads them out, starts
them early or late, and runs at the machine's true rate, such as 59.92 Hz.
"""

import numpy as np

from tracker.importers.arrays import Floats, Ints
from tracker.importers.formats.psg.register_writes import Calls

# Times are in samples of 1/44,100 s.
_VIDEO_FRAMES = (735, 882)
_PAUSE = 100  # writes that are closer together belong to one burst
_LONGEST_PERIOD = 1_000
_FINE_PERIOD = 220.5  # for writes that keep to no rate
_JITTER = 0.3  # of a period
_WORST_MISFIT = 0.12
_COMMON_GAPS = 4


def find_calls(times: Ints) -> tuple[Calls, float]:
    """The call of each write, and the time from one call to the next."""
    starts_burst = np.diff(times, prepend=-_PAUSE - 1) > _PAUSE
    bursts = times[starts_burst]
    if period := _period(np.diff(bursts)):
        numbers = _numbered(bursts, period)
        if numbers[-1] > numbers[0]:
            period = float((bursts[-1] - bursts[0]) / (numbers[-1] - numbers[0]))
        # A player that changes its rate with the tempo strays from any one period.
        if np.ptp(bursts - numbers * period) < 2 * period:
            own = np.cumsum(starts_burst) - 1
            calls = numbers[own] + (times - bursts[own]) // period
            return np.maximum.accumulate(calls).astype(np.int32), period
    own_start = np.maximum.accumulate(np.where(starts_burst, times, 0))
    calls = np.where(times - own_start < _FINE_PERIOD, own_start, times) // _FINE_PERIOD
    return calls.astype(np.int32), _FINE_PERIOD


def _period(gaps: Ints) -> float | None:
    """The period of which the gaps are most nearly multiples; a video frame if that will do."""
    if not len(gaps):
        return _VIDEO_FRAMES[0]
    values, counts = np.unique(gaps, return_counts=True)
    common = values[np.argsort(-counts, kind="stable")[:_COMMON_GAPS]]
    periods = [*_VIDEO_FRAMES, *(common / np.ceil(common / _LONGEST_PERIOD))]
    misfits = np.array([np.minimum(_misfit(gaps, each), _JITTER).mean() for each in periods])
    best = int(np.argmax(misfits <= misfits.min() + 0.01))
    return float(periods[best]) if misfits[best] <= _WORST_MISFIT else None


def _misfit(gaps: Ints, period: float) -> Floats:
    return np.abs(gaps / period - np.maximum(np.round(gaps / period), 1))


def _numbered(bursts: Ints, period: float) -> Ints:
    """The call of each burst, counted from the last burst that came on time."""
    call = round(bursts[0] / period)
    numbers, anchor = [], float(bursts[0])
    for time in bursts.tolist():
        later = int((time - anchor) / period + 0.5)
        call, anchor = call + later, anchor + later * period
        if later and abs(time - anchor) < _JITTER * period:
            anchor = (anchor + time) / 2
        numbers.append(call)
    return np.array(numbers)
