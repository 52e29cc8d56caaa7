"""Follows a player's memory, to see whether it is still counting its way through the tune."""

import numpy as np
from numpy.typing import NDArray

from tracker.importers.arrays import Bools

MAX_WATCHED = 1_024
_BULK = 200  # bytes that first change in one call are being copied or unpacked
_MARKS_AT_ONCE = 256
_WIDEST_STEP = 16  # a byte that moves further at once is being set, not counted


class MemoryWatch:
    def __init__(self, memory: bytearray | memoryview, stack: slice) -> None:
        self._stack = stack
        self._memory = np.frombuffer(memory, np.uint8)
        self._original = self._memory.copy()
        self._bytes, self._expected_bytes = memory, bytearray(memory)
        self._expected = np.frombuffer(self._expected_bytes, np.uint8)
        self._watched = np.zeros(0, np.intp)  # the bytes that have changed, by when they first did
        self._copies = self._followed = 0
        self._marks: list[bytes] = []
        # For each watched byte, the last mark at which it counted up, counted down or was set.
        self._rose, self._fell, self._leapt = np.full((3, MAX_WATCHED), -1)

    def state(self) -> bytes | None:
        """Every byte that has ever changed, or None if there are too many to follow."""
        if len(self._watched) == MAX_WATCHED:
            return None
        self._expected[self._watched] = values = self._memory[self._watched]
        # What lies on the stack is left over from calls.
        self._expected_bytes[self._stack] = self._bytes[self._stack]
        if self._expected_bytes == self._bytes:
            return self._copies.to_bytes(4) + values.tobytes()
        fresh = np.flatnonzero(self._memory != self._expected)
        if len(fresh) > _BULK:
            self._original[fresh] = self._expected[fresh] = self._memory[fresh]
            self._copies += 1
        else:
            self._watched = np.append(self._watched, fresh)[:MAX_WATCHED]
        return self.state()

    def mark(self) -> None:
        """Remember the memory as it is now."""
        self._marks.append(self._memory[self._watched].tobytes())
        if len(self._marks) - self._followed >= _MARKS_AT_ONCE:
            self._follow_marks()

    def _follow_marks(self) -> None:
        """Note which bytes rose, fell and leapt. It is quicker for many marks at once."""
        first, self._followed = self._followed, len(self._marks)
        if first == self._followed:
            return
        marks = np.arange(first, self._followed)
        steps = np.diff([self._at(mark) for mark in (max(0, first - 1), *marks)], axis=0)
        kinds = steps > 0, steps < 0, np.abs(steps) > _WIDEST_STEP
        for latest, kind in zip((self._rose, self._fell, self._leapt), kinds, strict=True):
            watched = latest[: steps.shape[1]]
            np.maximum(watched, np.where(kind, marks[:, None], -1).max(axis=0), out=watched)

    def counted(self, lag: int) -> NDArray[np.int16]:
        """How far each byte has moved in the last `lag` marks, if it only counted one way."""
        self._follow_marks()
        now, size = len(self._marks) - 1, len(self._watched)
        turned = np.maximum(np.minimum(self._rose, self._fell), self._leapt)[:size] > now - lag
        return np.where(turned, 0, np.abs(self._at(now) - self._at(now - lag))).astype(np.int16)

    def differs(self, lag: int) -> Bools:
        now = len(self._marks) - 1
        return np.not_equal(self._at(now), self._at(now - lag))

    def in_step(self, first: int, lag: int) -> Bools:
        """Which bytes have changed, from mark `first` on, just where they did `lag` marks ago."""
        marks = range(first, len(self._marks))
        then, now = (np.diff([self._at(m - back) for m in marks], axis=0) != 0 for back in (lag, 0))
        same: Bools = (then == now).all(axis=0)
        return same

    def _at(self, mark: int) -> NDArray[np.int16]:
        values = self._original[self._watched].astype(np.int16)
        values[: len(self._marks[mark])] = np.frombuffer(self._marks[mark], np.uint8)
        return values
