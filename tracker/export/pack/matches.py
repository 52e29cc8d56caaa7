"""How far two places in a run of tokens stay the same, as written or transposed."""

from array import array
from collections.abc import Hashable, Iterable
from itertools import accumulate

from tracker.export.pack.codes import EVENTS, Kind, Token

_WIDTH = array("I").itemsize
_QUICK_LOOK = 16  # most matches are shorter, and are settled without a long comparison


class Matcher:
    def __init__(self, tokens: list[Token]) -> None:
        self._notes = [token.note for token in tokens]
        self.events_before = list(accumulate((t.kind in EVENTS for t in tokens), initial=0))
        # after_event[n] is the position that follows the nth event, counted from 1.
        self.after_event = [0, *(at + 1 for at, t in enumerate(tokens) if t.kind in EVENTS)]
        self._next_note = [len(tokens)] * (len(tokens) + 1)
        for at in reversed(range(len(tokens))):
            self._next_note[at] = self._next_note[at + 1] if tokens[at].note is None else at

        # The last token of a stream matches nothing, so that no replay runs past it.
        unique = [
            token._replace(operand=at) if token.kind in (Kind.END, Kind.GO_TO) else token
            for at, token in enumerate(tokens)
        ]
        self._written = _numbered(unique)
        self._unpitched = _numbered(token[:3] for token in unique)
        self._intervals = _numbered(_as_intervals(unique))

    def keys(self, at: int) -> tuple[Hashable, ...]:
        """Places that share a key are worth comparing: the same start, or the same shape."""
        return (
            self._written[at * _WIDTH : (at + 2) * _WIDTH],
            self._shape(at, 4),
            self._shape(at, 12),
        )

    def match(self, origin: int, at: int, limit: int) -> tuple[int, int]:
        """How many of `limit` tokens from `at` repeat those from `origin`, and transposed how."""
        lead_in = self._next_note[at] - at
        length = _common(self._unpitched, origin, at, min(lead_in + 1, limit))
        if length <= lead_in:
            return length, 0
        note, original = self._notes[at + lead_in], self._notes[origin + lead_in]
        length += _common(self._intervals, origin + length, at + length, limit - length)
        return length, (note or 0) - (original or 0)

    def _shape(self, at: int, length: int) -> bytes:
        split = min(self._next_note[at] + 1, at + length) * _WIDTH
        return (
            self._unpitched[at * _WIDTH : split] + self._intervals[split : (at + length) * _WIDTH]
        )


def _as_intervals(tokens: list[Token]) -> Iterable[Token]:
    last = 0
    for token in tokens:
        if token.note is None:
            yield token
        else:
            yield Token(token.kind, token.value, token.operand, token.note - last)
            last = token.note


def _numbered(items: Iterable[Hashable]) -> bytes:
    numbers: dict[Hashable, int] = {}
    return array("I", (numbers.setdefault(item, len(numbers)) for item in items)).tobytes()


def _common(text: bytes, first: int, second: int, limit: int) -> int:
    """The number of equal items from two places, found by one big-number comparison."""
    first, second = first * _WIDTH, second * _WIDTH
    for length in (min(limit, _QUICK_LOOK), limit):
        size = length * _WIDTH
        one, other = text[first : first + size], text[second : second + size]
        if one != other:
            difference = int.from_bytes(one) ^ int.from_bytes(other)
            return (size * 8 - difference.bit_length()) // (8 * _WIDTH)
    return limit
