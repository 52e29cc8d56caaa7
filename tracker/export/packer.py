"""Finds the cheapest way to write streams as tokens and replays of earlier events.

It is a shortest path over token positions. A replay must start at a token that is really written
out, and which those are depends on the path so far, so the search keeps that path at hand.
"""

from collections import defaultdict
from collections.abc import Hashable
from itertools import pairwise
from typing import NamedTuple

from tracker.errors import TrackerError
from tracker.export import codes
from tracker.export.codes import EVENTS, Token
from tracker.export.matches import Matcher

MAX_NESTING = 8  # bounds the driver's RAM
MAX_CHAIN = 3  # replays entered to reach one event; bounds its worst frame
_CANDIDATES = 12  # the latest places tried for each key
_HOPELESS_BYTES = 80_000
_UNREACHED = 1 << 30


class Replay(NamedTuple):
    source: int  # a token position
    transpose: int
    size: int


class Piece(NamedTuple):
    """The tokens from `start` to `end`: one written out, or a replay of several."""

    start: int
    end: int
    replay: Replay | None
    nesting: int


def pack(tokens: list[Token], entries: list[int], near_events: int) -> list[Piece]:
    """`entries` are the positions that need an address: streams' starts and loop points."""
    search = _Search(tokens, near_events)
    for start, end in pairwise(sorted({0, *entries, len(tokens)})):
        search.cross(start, end)
    return search.pieces()


class _Search:
    def __init__(self, tokens: list[Token], near_events: int) -> None:
        self._tokens = tokens
        self._near_events = near_events
        self._matcher = Matcher(tokens)
        positions = len(tokens) + 1
        # For each position, the cheapest way to it and the piece that ends that way.
        self._cost = [0] + [_UNREACHED] * len(tokens)
        self._via: list[tuple[int, Replay | None]] = [(0, None)] * positions
        self._nesting = [0] * positions
        self._chain = [0] * positions
        # The way to the position in hand: where each piece ends, and the pieces' starts by key.
        self._head = 0
        self._next: dict[int, int] = {}
        self._starts: defaultdict[Hashable, list[int]] = defaultdict(list)
        self._keys: dict[int, tuple[Hashable, ...]] = {}

    def cross(self, at: int, end: int) -> None:
        while at < end:
            if self._cost[at] > _HOPELESS_BYTES:
                over = self._cost[at] - 65_536
                raise TrackerError(f"the song is too large for memory by more than {over:,} bytes")
            self._arrive(at)
            self._keys[at] = self._matcher.keys(at)
            self._offer(at + 1, self._cost[at] + self._tokens[at].size, (at, None))
            at = self._offer_replays(at, end)

    def pieces(self) -> list[Piece]:
        self._arrive(len(self._tokens))
        return [
            Piece(start, end, self._via[end][1], self._nesting[end])
            for start, end in sorted(self._next.items())
        ]

    def _arrive(self, at: int) -> None:
        """Make the way to `at` the one in hand, and measure the replay that ends it."""
        branch = []
        fork = at
        while fork != self._head and fork not in self._next:
            branch.append(fork)
            fork = self._via[fork][0]
        while self._head != fork:
            self._head = self._via[self._head][0]
            del self._next[self._head]
            for key in self._keys[self._head]:
                self._starts[key].pop()
        for end in reversed(branch):
            self._next[self._head] = end
            for key in self._keys[self._head]:
                self._starts[key].append(self._head)
            self._head = end
        start, replay = self._via[at]
        if replay:
            self._chain[at] = 1 + self._chain_from(replay.source)
            self._nesting[at] = self._nesting_of(replay.source, start, at)

    def _chain_from(self, at: int) -> int:
        while True:
            end = self._next[at]
            if self._via[end][1] or self._tokens[at].kind in EVENTS:
                return self._chain[end]
            at = end

    def _nesting_of(self, source: int, start: int, end: int) -> int:
        deepest, last = 1, source + end - start
        while source < min(last, start):
            source = self._next[source]
            # An inner replay that reaches the end takes over its parent's place.
            deepest = max(deepest, self._nesting[source] + (source < last))
        return deepest

    def _within_nesting(self, source: int, at: int, length: int) -> int:
        end = source
        while end < min(source + length, at):
            end = self._next[end]
            if self._nesting[end] == MAX_NESTING:
                return min(length, end - source)
        return length

    def _offer_replays(self, at: int, end: int) -> int:
        """Return the next position worth searching from."""
        before, after = self._matcher.events_before, self._matcher.after_event
        done, covered = before[at], 0
        for size, (events, replay) in sorted(self._longest_replays(at, end).items()):
            for count in range(covered + 1, events + 1):
                self._offer(after[done + count], self._cost[at] + size, (at, replay))
            covered = max(covered, events)
        # Searching inside the longest possible replay would cost much time for next to nothing.
        return after[done + covered] if covered == codes.MAX_REPLAY else at + 1

    def _longest_replays(self, at: int, end: int) -> dict[int, tuple[int, Replay]]:
        """For each size in bytes, the replay that covers the most events."""
        before, after = self._matcher.events_before, self._matcher.after_event
        limit = after[min(before[at] + codes.MAX_REPLAY, before[end])] - at
        best: dict[int, tuple[int, Replay]] = {}
        if limit <= 0:
            return best
        sources = {start for key in self._keys[at] for start in self._starts[key][-_CANDIDATES:]}
        for source in sorted(sources):
            distance = self._cost[at] - self._cost[source]
            if distance + codes.TRANSPOSED_BYTES > codes.FAR_REACH:
                continue
            length, transpose = self._matcher.match(source, at, limit)
            if before[at + length] == before[at] or self._chain_from(source) >= MAX_CHAIN:
                continue
            events = before[at + self._within_nesting(source, at, length)] - before[at]
            forms = {codes.TRANSPOSED_BYTES if transpose else codes.FAR_BYTES: events}
            if not transpose and distance + codes.NEAR_BYTES <= codes.NEAR_REACH:
                forms[codes.NEAR_BYTES] = min(events, self._near_events)
            for size, count in forms.items():
                if size not in best or count > best[size][0]:
                    best[size] = count, Replay(source, transpose, size)
        return best

    def _offer(self, end: int, cost: int, via: tuple[int, Replay | None]) -> None:
        if cost < self._cost[end]:
            self._cost[end], self._via[end] = cost, via
