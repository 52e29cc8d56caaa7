"""Finds the cheapest way to write streams as tokens and replays of earlier events.

It is a shortest path over token positions. A replay must start at a token that is really written
out, and which those are depends on the path so far, so the search keeps that path at hand.
"""

from collections import defaultdict
from collections.abc import Hashable
from itertools import pairwise
from typing import NamedTuple

from tracker.export.pack import codes
from tracker.export.pack.codes import Token
from tracker.export.pack.matches import Matcher
from tracker.system.errors import TrackerError

MAX_NESTING = 8  # bounds the driver's RAM
_CANDIDATES = 12  # the latest places tried for each key
_HOPELESS_BYTES = 80_000
_UNREACHED = 1 << 30


class Limits(NamedTuple):
    near_events: int
    far_reach: int  # bytes
    chain: int  # replays that are entered for one event; bounds the worst frame


class Replay(NamedTuple):
    origin: int  # a token position
    transpose: int
    near: bool

    @property
    def size(self) -> int:
        return codes.replay_size(self.near, self.transpose)

    def moved(self, by: int) -> "Replay":
        return self._replace(origin=self.origin + by)


class Piece(NamedTuple):
    """The tokens from `start` to `end`: one written out, or a replay of several."""

    start: int
    end: int
    replay: Replay | None
    nesting: int
    size: int


class TooLargeError(TrackerError):
    """The packer has stopped, far past the size of the machine's memory."""

    bytes_a_token = 0.0


def pack(tokens: list[Token], part: range, entries: list[int], limits: Limits) -> list[Piece]:
    """Pack a part of the tokens by itself.

    `entries` are the positions that need an address: streams' starts and loop points.
    """
    first = part.start
    search = _Search(tokens[first : part.stop], limits)
    for start, end in pairwise(sorted({first, *(at for at in entries if at in part), part.stop})):
        search.cross(start - first, end - first)
    return [
        Piece(start + first, end + first, replay and replay.moved(first), nesting, size)
        for start, end, replay, nesting, size in search.pieces()
    ]


class _Search:
    def __init__(self, tokens: list[Token], limits: Limits) -> None:
        self._tokens = tokens
        self._limits = limits
        self._matcher = Matcher(tokens)
        positions = len(tokens) + 1
        # For each position, the cheapest way to it and the piece that ends that way.
        self._cost = [0] + [_UNREACHED] * len(tokens)
        self._via: list[tuple[int, Replay | None]] = [(0, None)] * positions
        self._nesting = [0] * positions
        # The way to the position in hand: where each piece ends, and the pieces' starts by key.
        self._head = 0
        self._next: dict[int, int] = {}
        self._starts: defaultdict[Hashable, list[int]] = defaultdict(list)
        self._keys: dict[int, tuple[Hashable, ...]] = {}
        # For each event on that way, the replays entered to reach it.
        self._chains = bytearray()

    def cross(self, at: int, end: int) -> None:
        while at < end:
            if self._cost[at] > _HOPELESS_BYTES:
                error = TooLargeError("the song is far too large for memory")
                error.bytes_a_token = self._cost[at] / at
                raise error
            self._arrive(at)
            self._keys[at] = self._matcher.keys(at)
            self._offer(at + 1, self._cost[at] + self._tokens[at].size, (at, None))
            at = self._offer_replays(at, end)

    def pieces(self) -> list[Piece]:
        self._arrive(len(self._tokens))
        cost = self._cost
        return [
            Piece(start, end, self._via[end][1], self._nesting[end], cost[end] - cost[start])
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
        before = self._matcher.events_before
        del self._chains[before[fork] :]
        for end in reversed(branch):
            replay, events = self._via[end][1], before[end] - before[self._head]
            self._chains += self._chains_of(replay.origin, events) if replay else bytes(events)
            self._next[self._head] = end
            for key in self._keys[self._head]:
                self._starts[key].append(self._head)
            self._head = end
        start, replay = self._via[at]
        if replay:
            self._nesting[at] = self._nesting_of(replay.origin, start, at)

    def _chains_of(self, origin: int, events: int) -> bytearray:
        """The chains of a replay from the position in hand. It may run into itself."""
        first = self._matcher.events_before[origin]
        lap = self._chains[first : first + events]
        lap[0] += 1
        return (lap * -(-events // len(lap)))[:events]

    def _within_chain(self, origin: int, events: int) -> int:
        too_long = self._chains_of(origin, events).find(self._limits.chain + 1)
        return events if too_long < 0 else too_long

    def _nesting_of(self, origin: int, start: int, end: int) -> int:
        deepest, last = 1, origin + end - start
        while origin < min(last, start):
            origin = self._next[origin]
            # An inner replay that reaches the end takes over its parent's place.
            deepest = max(deepest, self._nesting[origin] + (origin < last))
        return deepest

    def _within_nesting(self, origin: int, at: int, length: int) -> int:
        end = origin
        while end < min(origin + length, at):
            end = self._next[end]
            if self._nesting[end] == MAX_NESTING:
                return min(length, end - origin)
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
        origins = {start for key in self._keys[at] for start in self._starts[key][-_CANDIDATES:]}
        for origin in sorted(origins):
            distance = self._cost[at] - self._cost[origin]
            length, transpose = self._matcher.match(origin, at, limit)
            if before[at + length] == before[at]:
                continue
            events = before[at + self._within_nesting(origin, at, length)] - before[at]
            events = self._within_chain(origin, events)
            for near, reach, count in (
                (True, codes.NEAR_REACH, min(events, self._limits.near_events)),
                (False, self._limits.far_reach, events),
            ):
                size = codes.replay_size(near, transpose)
                if distance + size <= reach and count > (best[size][0] if size in best else 0):
                    best[size] = count, Replay(origin, transpose, near)
        return best

    def _offer(self, end: int, cost: int, via: tuple[int, Replay | None]) -> None:
        if cost <= self._cost[end]:  # the later start leaves more written out to replay from
            self._cost[end], self._via[end] = cost, via
