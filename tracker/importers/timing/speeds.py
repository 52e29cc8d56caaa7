"""The fewest speeds that make rows start when they should."""

from collections.abc import Mapping

import numpy as np

from tracker.engine.clock import TICKS_A_FRAME, speed_ticks
from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrays import Floats
from tracker.importers.timing.find_swing import Swing
from tracker.song.limits import MAX_SPEED, MIN_SPEED, SPEED_DECIMALS
from tracker.song.swing import swing_frames

_DEEPEST_SPLIT = 48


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


def played_times(speeds: Mapping[int, float], rows: int, swing: Swing, first: int) -> Floats:
    """When each row starts at these speeds, on a whole frame, and when the last one ends.

    A swung pair starts on row `first`.
    """
    runs = np.diff([*speeds, rows])
    ticks = np.repeat([speed_ticks(speed) for speed in speeds.values()], runs)
    moved = np.repeat([swing_frames(speed, *swing) for speed in speeds.values()], runs)
    halves = (np.arange(rows) - first) // swing.rows % 2
    ticks += -(-moved * TICKS_A_FRAME // swing.rows) * (-1) ** halves
    return np.asarray(np.concatenate(([0], np.cumsum(ticks))) // TICKS_A_FRAME / FRAME_HZ)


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
