"""Watches a tune as it plays, to stop as soon as it has looped or ended.

Notes alone cannot tell a loop from a section that is played twice, and memory alone seldom
repeats, because players keep counters that never reset. So a loop is a stretch of notes heard
before, with no byte of memory having counted on since then as a place in an order list would.
"""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Sequence
from hashlib import blake2b
from math import inf
from typing import NamedTuple

from tracker.importers.chiplog.memory_watch import MemoryWatch

_CHECK_SECONDS = 4
_MATCH_SECONDS = 8
_MATCH_EVENTS = 16
_CANDIDATES = 32
_LONGEST_PATTERN_SECONDS = 30
# Memory may never agree, as when a player counts its passes. Then only the notes are left.
_NOTES_ALONE_SECONDS = 150
_NOTES_ALONE_PASSES = 2
_SILENCE_SECONDS = 12
_LEAD_IN_SECONDS = 60
_STILLNESS_SECONDS = 40
_SAMPLES_ALONE_SECONDS = 60  # the voices may rest through a long drum break
_RING_SECONDS = 3  # for which the last notes of a tune that ends may go on


class Call(NamedTuple):
    """What one call of a play routine has left the chip doing."""

    sound: Hashable  # the voices' pitches and waveforms
    struck: tuple[Hashable, ...]  # the notes that it starts, apart from any vibrato
    held: bool  # some voice has its gate up and a waveform
    state: bytes | None  # all that the next call depends on, outside the memory; None if unknown
    samples: int = 0  # grows while the tune plays samples


class Loop(NamedTuple):
    start: int | None  # a call; None when the tune just ends
    end: int


class LoopFinder:
    """`times` is the player's own growing list: when each call is made, then the last one's end."""

    def __init__(self, memory: MemoryWatch, times: Sequence[float]) -> None:
        self._memory, self._times = memory, times
        self._states: dict[bytes, int] = {}
        self._sounds = array("q")
        self._last_change = self._last_held = 0
        self._samples, self._sampled_at = 0, -inf
        self._next_check: float = _CHECK_SECONDS
        # An event is a call in which some note starts.
        self._calls: list[int] = []
        self._notes: list[int] = []
        self._matches: dict[int, tuple[int, int]] = {}  # for a lag, the events known to repeat
        self._phrases: dict[int, list[int]] = defaultdict(list)

    def after_call(self, made: Call) -> Loop | None:
        call = len(self._sounds)
        memory = self._memory.state()
        self._record(made, call)
        if memory is not None and made.state is not None:
            digest = blake2b(memory + made.state, digest_size=12).digest()
            if (earlier := self._states.setdefault(digest, call)) != call:
                return self._exact_loop(earlier, call)
        if self._times[-1] < self._next_check:
            return None
        self._next_check += _CHECK_SECONDS
        return self._ending(made.samples) or self._loop_of_notes()

    def _record(self, made: Call, call: int) -> None:
        self._sounds.append(hash(made.sound))
        if made.struck or (call and self._sounds[-1] != self._sounds[-2]):
            self._last_change = call
        if made.struck or made.held:
            self._last_held = call
        if made.struck:
            self._calls.append(call)
            self._notes.append(hash(made.struck))
            self._memory.mark()
            self._phrases[self._latest_phrase()].append(len(self._notes) - 1)

    def _latest_phrase(self) -> int:
        return hash(tuple(self._notes[-_MATCH_EVENTS:]))

    def _exact_loop(self, earlier: int, call: int) -> Loop | None:
        start, end = earlier + 1, call + 1
        if (last_heard := min(self._last_change, self._last_held)) < start:
            return self._ended_on(last_heard, _RING_SECONDS)
        while start and self._sounds[start - 1] == self._sounds[end - 1]:
            start, end = start - 1, end - 1
        # The first pass may differ in tails and tables that have no bearing on the notes.
        first = bisect_left(self._calls, earlier + 1)
        lag = len(self._calls) - first
        if lag > _MATCH_EVENTS and first and self._alike(first - 1, first - 1 + lag):
            by_notes = self._earliest(first - 1, lag)
            if by_notes.end < end:
                return by_notes
        return Loop(start, end)

    def _ending(self, samples: int) -> Loop | None:
        silence = _SILENCE_SECONDS if self._calls else _LEAD_IN_SECONDS
        stillness = _STILLNESS_SECONDS
        if samples > self._samples:
            self._samples, self._sampled_at = samples, self._times[-1]
        if self._times[-1] - self._sampled_at < _SILENCE_SECONDS:
            silence = stillness = _SAMPLES_ALONE_SECONDS
        return self._ended_on(self._last_held, silence) or self._ended_on(
            self._last_change, stillness
        )

    def _ended_on(self, call: int, after_seconds: float) -> Loop | None:
        times = self._times
        if times[-1] - times[call] <= after_seconds:
            return None
        return Loop(None, bisect_left(times, times[call] + _RING_SECONDS))

    def _loop_of_notes(self) -> Loop | None:
        times, last = self._times, len(self._calls) - 1
        if last < _MATCH_EVENTS or times[-1] - times[self._calls[-1]] > _CHECK_SECONDS:
            return None
        now = times[self._calls[-1]]
        first = bisect_left(self._calls, bisect_left(times, now - _MATCH_SECONDS))
        first = min(first, last - _MATCH_EVENTS)
        earlier = self._phrases[self._latest_phrase()][:-1]
        lags = sorted({last - event for event in earlier[:_CANDIDATES] + earlier[-_CANDIDATES:]})
        loops = {
            lag: Loop(self._calls[since - lag], self._calls[since])
            for lag in lags
            if lag <= first and (since := self._repeating_since(lag)) <= first
        }
        certain = [lag for lag, loop in loops.items() if self._is_certain(loop, first, lag)]
        if not certain:
            return None
        # A tune that opens with a phrase played twice seems at first to go back to either one.
        best = min(certain, key=lambda lag: self._differences(first, lag))
        start = loops[best].start
        return next(loop for lag, loop in loops.items() if not best % lag and loop.start == start)

    def _repeating_since(self, lag: int) -> int:
        """The event from which every one is like the one `lag` before it."""
        since, checked = self._matches.get(lag, (0, -1))
        event = last = len(self._calls) - 1
        while event > checked and event >= lag and self._alike(event - lag, event):
            event -= 1
        since = since if event == checked else event + 1
        self._matches[lag] = since, last - 1
        return since

    def _differences(self, first: int, lag: int) -> int:
        return int((self._memory.differs(lag) & self._memory.in_step(first, lag)).sum())

    def _is_certain(self, loop: Loop, first: int, lag: int) -> bool:
        times = self._times
        length, heard_again = times[loop.end] - times[loop.start or 0], times[-1] - times[loop.end]
        if heard_again >= max(_NOTES_ALONE_SECONDS, _NOTES_ALONE_PASSES * length):
            return True
        # An order list is stepped through once a pattern at least; a flag or a setting is not.
        counting = self._memory.counted(lag) >= max(1, length / _LONGEST_PATTERN_SECONDS)
        if length < _LONGEST_PATTERN_SECONDS:
            return heard_again >= _LONGEST_PATTERN_SECONDS and not counting.any()
        # Clocks count too, but take no notice of the notes.
        return not (counting & self._memory.in_step(first, lag)).any()

    def _alike(self, one: int, other: int) -> bool:
        """Whether two events have the same notes and, but for stalls, the same wait after them."""
        if self._notes[one] != self._notes[other]:
            return False
        if other + 1 == len(self._calls):
            return True
        gap, other_gap = (self._calls[e + 1] - self._calls[e] for e in (one, other))
        return abs(gap - other_gap) <= 1 + gap // 50

    def _earliest(self, event: int, lag: int) -> Loop:
        while event and self._alike(event - 1, event - 1 + lag):
            event -= 1
        return Loop(self._calls[event], self._calls[event + lag])
