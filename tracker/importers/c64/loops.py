"""Watches a tune as it plays, to stop as soon as it has looped or ended.

Notes alone cannot tell a loop from a section that is played twice, and memory alone seldom
repeats, because players keep counters that never reset. So a loop is a stretch of notes heard
before, during which all memory that moves in step with the notes is also as it was then.
"""

from array import array
from bisect import bisect_left
from collections import defaultdict
from hashlib import blake2b
from math import log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.importers.c64.machine import CONTROL, VOICE_REGISTERS, Machine
from tracker.importers.c64.recording import GATE, NOISE, VOICES, WAVEFORMS

_CHECK_SECONDS = 4
_EVIDENCE_SECONDS = 8
_EVIDENCE_EVENTS = 16
_CANDIDATES = 64
# Memory may never agree, as when a player counts its passes. Then only the notes are left.
_NOTES_ALONE_SECONDS = 150
_NOTES_ALONE_PASSES = 2
_SILENCE_SECONDS = 12
_STILLNESS_SECONDS = 40
_MAX_WATCHED_BYTES = 2_048


class Loop(NamedTuple):
    start: int | None  # a call; None when the tune just ends
    end: int


class LoopFinder:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._memory = np.frombuffer(machine.memory, np.uint8)
        self._before = self._memory.copy()
        self._changes = np.zeros(len(self._memory), np.int32)  # in how many calls, for each byte
        self._watched = np.zeros(0, np.intp)  # the bytes that have changed, by when they first did
        self._original = self._memory.copy()
        self._states: dict[bytes, int] = {}
        self._sounds = array("q")
        self._last_change = self._last_held = 0
        self._next_check: float = _CHECK_SECONDS
        # An event is a call in which some gate rises.
        self._calls: list[int] = []
        self._notes: list[int] = []
        self._snapshots: list[NDArray[np.uint8]] = []
        self._phrases: dict[int, list[int]] = defaultdict(list)

    def after_call(self) -> Loop | None:
        machine = self._machine
        call = machine.calls - 1
        self._watch_memory()
        snapshot = self._memory[self._watched]
        self._listen(call, snapshot)
        if len(self._watched) < _MAX_WATCHED_BYTES:
            state = blake2b(snapshot.tobytes() + machine.registers, digest_size=12).digest()
            if (earlier := self._states.setdefault(state, call)) != call:
                return self._exact_loop(earlier, call)
        if machine.times[-1] < self._next_check:
            return None
        self._next_check += _CHECK_SECONDS
        return self._ending() or self._loop_of_notes()

    def _watch_memory(self) -> None:
        changed = np.flatnonzero(self._memory != self._before)
        self._before[changed] = self._memory[changed]
        changed = changed[changed >> 8 != 1]  # what lies on the stack is left over from calls
        counts = self._changes[changed]
        if not counts.all():
            self._watched = np.append(self._watched, changed[counts == 0])[:_MAX_WATCHED_BYTES]
        self._changes[changed] = counts + 1

    def _listen(self, call: int, snapshot: NDArray[np.uint8]) -> None:
        machine = self._machine
        voices = [machine.registers[n * VOICE_REGISTERS :][:VOICE_REGISTERS] for n in range(VOICES)]
        self._sounds.append(hash(tuple((v[0], v[1], v[CONTROL]) for v in voices)))
        if machine.struck or (call and self._sounds[-1] != self._sounds[-2]):
            self._last_change = call
        if machine.struck or any(v[CONTROL] & GATE and v[CONTROL] & WAVEFORMS for v in voices):
            self._last_held = call
        if machine.struck:
            struck = [(n, *_note(voices[n])) for n in range(VOICES) if machine.struck >> n & 1]
            self._calls.append(call)
            self._notes.append(hash(tuple(struck)))
            self._snapshots.append(snapshot)
            self._phrases[self._latest_phrase()].append(len(self._notes) - 1)

    def _latest_phrase(self) -> int:
        return hash(tuple(self._notes[-_EVIDENCE_EVENTS:]))

    def _exact_loop(self, earlier: int, call: int) -> Loop:
        start, end = earlier + 1, call + 1
        if self._last_change < start:
            return Loop(None, end)
        while start and self._sounds[start - 1] == self._sounds[end - 1]:
            start, end = start - 1, end - 1
        # The first pass may differ in tails and tables that have no bearing on the notes.
        first = bisect_left(self._calls, earlier + 1)
        lag = len(self._calls) - first
        if lag > _EVIDENCE_EVENTS and first and self._alike(first - 1, first - 1 + lag):
            by_notes = self._earliest(first - 1, lag)
            if by_notes.end < end:
                return by_notes
        return Loop(start, end)

    def _ending(self) -> Loop | None:
        machine = self._machine
        now = machine.times[-1]
        still = now - machine.times[self._last_change] >= _STILLNESS_SECONDS
        silent = self._calls and now - machine.times[self._last_held] >= _SILENCE_SECONDS
        return Loop(None, machine.calls) if still or silent else None

    def _loop_of_notes(self) -> Loop | None:
        times, last = self._machine.times, len(self._calls) - 1
        if last < _EVIDENCE_EVENTS or times[-1] - times[self._calls[-1]] > _CHECK_SECONDS:
            return None
        now = times[self._calls[-1]]
        first = bisect_left(self._calls, bisect_left(times, now - _EVIDENCE_SECONDS))
        first = min(first, last - _EVIDENCE_EVENTS)
        earlier = self._phrases[self._latest_phrase()][:-1]
        for lag in sorted({last - e for e in earlier[:_CANDIDATES] + earlier[-_CANDIDATES:]}):
            if lag > first or not all(self._alike(e - lag, e) for e in range(first + 1, last + 1)):
                continue
            loop = self._earliest(first + 1 - lag, lag)
            heard_again = now - times[loop.end]
            passes = heard_again / (times[loop.end] - times[loop.start or 0])
            if heard_again >= _NOTES_ALONE_SECONDS and passes >= _NOTES_ALONE_PASSES:
                return loop
            if self._memory_agrees(first, lag):
                return loop
        return None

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

    def _memory_agrees(self, first: int, lag: int) -> bool:
        count = len(self._calls) - first
        then, now = self._memory_at(first - lag, count), self._memory_at(first, count)
        in_step = ((then[1:] != then[:-1]) == (now[1:] != now[:-1])).all(axis=0)
        restless = self._changes[self._watched] * 2 > self._machine.calls
        return not ((then != now).all(axis=0) & in_step & ~restless).any()

    def _memory_at(self, first: int, count: int) -> NDArray[np.uint8]:
        table = np.tile(self._original[self._watched], (count, 1))
        for row, snapshot in zip(table, self._snapshots[first : first + count], strict=True):
            row[: len(snapshot)] = snapshot
        return table


def _note(voice: bytearray) -> tuple[int, ...]:
    """What makes two attacks the same note, whatever the phase of a vibrato."""
    frequency = voice[1] << 8 | voice[0]
    pitch = 0 if voice[CONTROL] & NOISE else round(12 * log2(frequency + 1))
    return pitch, *voice[CONTROL:]
