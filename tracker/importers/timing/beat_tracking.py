"""Finds the rows in bare onset times, for sources with no clock or one that the notes ignore.

Each gap between onsets is rounded to whole rows by itself, so a player that stalls or drifts never
puts later notes on the wrong row. A Viterbi search chooses the row length at every onset, and
which onsets are ornaments that lie between rows.
"""

import numpy as np

from tracker.importers.arrays import Floats, Ints

_SHORTEST_ROW, _LONGEST_ROW = 0.039, 0.8  # seconds
_STEP = 0.015  # between the row lengths tried, as a ratio
_LOOK_BACK = 4  # so three ornaments in a row can be passed over
# Costs, in units of log probability.
_ORNAMENT = 3.5  # of an onset between rows
_WORST_FIT = 6.0  # the most that one gap's error costs
_DRIFT, _JUMP = 0.8, 14.0  # of a change of tempo by one step, and by any amount
_STRAY = 1.0  # at each onset, for each unit of log ratio from the commonest row
_FURTHEST_STRAY = 0.55  # as such a ratio; short of double and half
_SAME_ROW = 1.03  # the ratio within which row lengths count as one
_MUCH_SHORTER, _NEAR_A_THIRD = 0.6, 0.05  # as ratios to a row
_LONGEST_COMMON_ROW = 0.3  # seconds
_ROW_PARTS = (1, 2, 3, 4, 6, 8)
_SHORT_GAP, _NEIGHBOURS = 16, 32  # rows; gaps on either side that measure the tempo
_RARE = 0.03  # the share of onsets that may need a finer grid than the one chosen


def track_rows(onsets: Floats, jitter: float) -> tuple[Ints, Floats]:
    """The row and time of each onset that lies on the grid. `jitter` is the timing error."""
    lengths = np.exp(np.arange(np.log(_SHORTEST_ROW), np.log(_LONGEST_ROW), _STEP))
    # A coarse grid that fits is better evidence than a fine one, which fits anything.
    _, found = _search(onsets, lengths, -np.log(lengths / lengths[-1]), jitter)
    row = _common_row(found)
    # Again near that length, so that a sparse passage is not taken for a slower one.
    offsets = np.arange(-_FURTHEST_STRAY, _FURTHEST_STRAY, _STEP / 2)
    kept, found = _search(onsets, row * np.exp(offsets), _STRAY * np.abs(offsets), jitter)
    gaps = np.diff(onsets[kept])
    counts = np.maximum(np.rint(gaps / found), 1)
    counts = np.maximum(np.rint(gaps / _measured_lengths(gaps, counts, found)), 1)
    return np.concatenate(([0], np.cumsum(counts))).astype(np.int64), onsets[kept]


def _search(onsets: Floats, lengths: Floats, bias: Floats, jitter: float) -> tuple[Ints, Floats]:
    """The onsets on the best path, and the row length in each gap between them."""
    count, states = len(onsets), np.arange(len(lengths))
    recent = np.full((_LOOK_BACK, len(lengths)), np.inf)  # the latest onset's costs come first
    recent[0] = 0
    steps_back = np.ones((count, len(lengths)), np.int8)
    state_before = np.tile(states.astype(np.int16), (count, 1))
    skipping = np.arange(_LOOK_BACK)[:, None] * (_ORNAMENT + bias) + bias
    padded = np.concatenate((np.full(_LOOK_BACK, onsets[0]), onsets))
    fits: dict[int, Floats] = {}  # by the gap in milliseconds
    for index in range(1, count):
        gaps = np.rint((onsets[index] - padded[index : index + _LOOK_BACK][::-1]) * 1000).tolist()
        for gap in gaps:
            if gap not in fits:
                fits[gap] = _misfit(gap / 1000, lengths, jitter)
        costs = recent + skipping + [fits[gap] for gap in gaps]
        if index < _LOOK_BACK:  # the first onsets may be ornaments too
            costs[index] = skipping[index]
        steps_back[index] = costs.argmin(0) + 1
        cost = costs.min(0)
        changed = np.empty((4, len(lengths)))
        changed[0], changed[3] = cost, cost.min() + _JUMP
        changed[1, 1:], changed[2, :-1] = cost[:-1] + _DRIFT, cost[1:] + _DRIFT
        changed[1, 0] = changed[2, -1] = np.inf
        state_before[index] = np.choose(
            changed.argmin(0), (states, states - 1, states + 1, cost.argmin())
        )
        recent[1:] = recent[:-1]
        recent[0] = changed.min(0)
    index, state = count - 1, int(recent[0].argmin())
    kept, found = [], []
    while index >= 0:
        state = int(state_before[index, state])
        kept.append(index)
        found.append(lengths[state])
        index -= int(steps_back[index, state])
    if len(kept) < 2:
        return np.array([0, count - 1]), np.array(found)
    return np.array(kept[::-1]), np.array(found[-2::-1])


def _misfit(gap: float, lengths: Floats, jitter: float) -> Floats:
    error = gap - np.maximum(np.rint(gap / lengths), 1) * lengths
    spread = np.hypot(jitter, gap * _STEP / 2)
    return np.asarray(np.minimum((error / spread) ** 2 / 2, _WORST_FIT))


def _common_row(found: Floats) -> float:
    """The commonest row length, divided until few passages need a shorter one."""
    ordered = np.sort(found)
    low, high = np.searchsorted(ordered, (ordered / _SAME_ROW, ordered * _SAME_ROW))
    usual = float(ordered[(high - low).argmax()])
    for parts in _ROW_PARTS:
        row = usual / parts
        fine_enough = np.mean(found < _MUCH_SHORTER * row) <= _RARE
        if fine_enough and row < _LONGEST_COMMON_ROW and parts != 3:
            return row
        if parts == 3 and np.mean(np.abs(found / row - 1) < _NEAR_A_THIRD) > _RARE:
            return row
    return max(float(ordered[0]), usual / _ROW_PARTS[-1])


def _measured_lengths(gaps: Floats, counts: Floats, found: Floats) -> Floats:
    """The row length at each gap as the short gaps around it give it, to count long rests by."""
    short = counts <= _SHORT_GAP
    window = np.ones(2 * _NEIGHBOURS + 1)
    seconds = np.convolve(gaps * short, window)[_NEIGHBOURS:-_NEIGHBOURS]
    rows = np.convolve(counts * short, window)[_NEIGHBOURS:-_NEIGHBOURS]
    measured = seconds / np.maximum(rows, 1)
    return np.where(~short & (np.abs(measured / found - 1) < 2 * _STEP), measured, found)
