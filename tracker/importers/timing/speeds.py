"""The fewest speeds that make rows start when they should."""

from collections.abc import Mapping

import numpy as np

from tracker.engine.clock import TICKS_A_FRAME, speed_ticks
from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrays import Floats
from tracker.song.limits import MAX_SPEED, MIN_SPEED, SPEED_DECIMALS
from tracker.song.model import STRAIGHT
from tracker.song.swing import swing_frames

_DEEPEST_SPLIT = 48
_SLIGHTEST_SWING, _DEEPEST_SWING = 3, 25  # percent, either way from straight
_FEWEST_PAIRS, _MOSTLY = 8, 0.9


def plan_speeds(times: Floats, slack: float) -> dict[int, float]:
    """The speed from row 0 and from each change, keeping within `slack` seconds of `times`."""
    frames = times * FRAME_HZ
    frames[0] = 0
    speeds: dict[int, float] = {}
    row, elapsed, speed = 0, 0.0, 0.0
    for corner in _corners(frames, slack * FRAME_HZ):
        if not speed or abs(elapsed + speed * (corner - row) - frames[corner]) > slack * FRAME_HZ:
            wanted = float(frames[corner] - elapsed) / (corner - row)
            new_speed = round(min(max(wanted, MIN_SPEED), MAX_SPEED), SPEED_DECIMALS)
            if new_speed != speed:
                speed = speeds[row] = new_speed
        row, elapsed = corner, elapsed + speed * (corner - row)
    return speeds


def played_times(speeds: Mapping[int, float], rows: int, share: int = STRAIGHT) -> Floats:
    """When each row starts at these speeds, on a whole frame, and when the last one ends.

    `share` is the swing as the even rows have it.
    """
    runs = np.diff([*speeds, rows])
    ticks = np.repeat([speed_ticks(speed) for speed in speeds.values()], runs)
    swung = np.repeat([swing_frames(speed, share) for speed in speeds.values()], runs)
    ticks += swung * TICKS_A_FRAME * (-1) ** np.arange(rows)
    return np.asarray(np.concatenate(([0], np.cumsum(ticks))) // TICKS_A_FRAME / FRAME_HZ)


def find_swing(times: Floats, first: int) -> int:
    """The swing of rows that are long and short in turn from row `first`, as a module's may be."""
    starts = times[first % 2 :: 2]
    pairs = np.diff(starts)
    if len(pairs) < _FEWEST_PAIRS:
        return STRAIGHT
    shares = 100 * (times[first % 2 + 1 :: 2][: len(pairs)] - starts[:-1]) / pairs
    swing = round(float(np.median(shares)))
    steady = np.mean(np.abs(shares - swing) <= 1) >= _MOSTLY
    return (
        swing
        if steady and _SLIGHTEST_SWING <= abs(swing - STRAIGHT) <= _DEEPEST_SWING
        else STRAIGHT
    )


def without_swing(times: Floats, first: int) -> Floats:
    """With the second row of each such pair starting half way through it."""
    even = times.copy()
    middles = np.arange(first % 2 + 1, len(times) - 1, 2)
    even[middles] = (times[middles - 1] + times[middles + 1]) / 2
    return even


def smoothed(times: Floats, rows: int) -> Floats:
    """A moving average over `rows` on either side, which leaves a steady tempo as it is."""
    rows = min(rows, len(times) - 1)
    if not rows:
        return times
    padded = np.pad(times, rows, "reflect", reflect_type="odd")
    return np.convolve(padded, np.full(2 * rows + 1, 1 / (2 * rows + 1)), "valid")


def _corners(frames: Floats, slack: float) -> list[int]:
    """The rows between which straight lines stay within `slack` of `frames`, the last included."""
    corners = []
    spans = [(0, len(frames) - 1, 0)]
    while spans:
        start, stop, depth = spans.pop()
        if stop - start > 1:
            pace = (frames[stop] - frames[start]) / (stop - start)
            errors = np.abs(frames[start:stop] - frames[start] - pace * np.arange(stop - start))
            if errors.max() > slack:
                # Halving bounds the work on a tempo that zigzags without end.
                split = int(errors.argmax()) if depth < _DEEPEST_SPLIT else len(errors) // 2
                spans += [(start + split, stop, depth + 1), (start, start + split, depth + 1)]
                continue
        corners.append(stop)
    return corners
