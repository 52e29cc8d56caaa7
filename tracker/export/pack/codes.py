"""The byte codes of a packed stream: one table behind the packer, the listing and the driver."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from tracker.song.limits import HIGHEST_NOTE

MAX_DURATION = 32
MAX_REPLAY = 254  # events
NEAR_REACH = 1024  # bytes back
MAX_REACH = 4096

_PAGE = 256
_NEAR_PAGES = NEAR_REACH // _PAGE


class Kind(Enum):
    HIT = "note-off or drum"
    WAIT = "wait"
    NOTE = "note"
    DURATION = "duration"
    INSTRUMENT = "instrument"
    VOLUME = "volume"
    VARIABLE = "variable"
    SLIDE = "slide"
    GO_TO = "go to"
    END = "end"


EVENTS = frozenset({Kind.HIT, Kind.WAIT, Kind.NOTE})  # the kinds that take time
_OPERAND_BYTES = {Kind.VARIABLE: 1, Kind.SLIDE: 2, Kind.GO_TO: 2}
# The order in which the driver looks for them, and its names for the size of their ranges.
_RANGES = {
    Kind.NOTE: "TvcEventCodes",
    Kind.WAIT: "TvcEventCodes",
    Kind.HIT: "TvcEventCodes",
    Kind.DURATION: "TvcDurationCodes",
    Kind.INSTRUMENT: "TvcInstrumentCodes",
    Kind.VOLUME: "TvcVolumeCodes",
    Kind.VARIABLE: "TvcVariableCodes",
    Kind.SLIDE: None,
    Kind.END: "TvcEndCodes",
    Kind.GO_TO: None,
}


class Variable(Enum):
    """What a VARIABLE code sets; the values are offsets from TvcCue."""

    CUE = 0
    SPEED_LOW = 1
    SPEED_HIGH = 2
    SPEED_FRAMES = 3


class Token(NamedTuple):
    kind: Kind
    value: int = 0  # within the kind's range of codes
    operand: int = 0  # a variable's new value, or a slide's rate
    note: int | None = None  # a note or a slide's target, which a replay can transpose

    @property
    def size(self) -> int:
        return 1 + _OPERAND_BYTES.get(self.kind, 0)


def replay_size(near: bool, transpose: int) -> int:
    return (2 if near else 3) + bool(transpose)


def driver_note(note: int) -> int:
    """The driver counts semitones down from the highest note."""
    return HIGHEST_NOTE - note


class CodeTable:
    """Gives each kind only the codes that a song needs, and the rest to replays."""

    def __init__(self, tokens: Iterable[Token], hits: int, far_reach: int) -> None:
        distinct = set(tokens)
        self._far_pages = far_reach // _PAGE
        notes = [token.note or 0 for token in distinct if token.kind is Kind.NOTE]
        self._top_note = max(notes, default=HIGHEST_NOTE)
        sizes = dict.fromkeys(_RANGES, 0) | {Kind.WAIT: 1, Kind.GO_TO: 1, Kind.HIT: hits}
        for token in distinct:
            sizes[token.kind] = max(sizes[token.kind], self._value(token) + 1)
        self._sizes = sizes
        # A replay's code is one of a pair: without a transposition, and with one.
        self.near_events = ((256 - sum(sizes.values())) // 2 - self._far_pages) // _NEAR_PAGES
        self._replay_codes = 2 * (self._far_pages + self.near_events * _NEAR_PAGES)
        self._first: dict[Kind, int] = {}
        code = 256 - self._replay_codes
        for kind, size in sizes.items():
            code -= size
            self._first[kind] = code

    def constants(self) -> dict[str, int]:
        """What the driver needs to know of the table."""
        values = {"TvcReplayCodes": self._replay_codes, "TvcFarPages": self._far_pages}
        for kind, name in _RANGES.items():
            if name:
                values[name] = values.get(name, 0) + self._sizes[kind]
        wait = self._sizes[Kind.HIT]
        to_note = (driver_note(self._top_note) - wait - 1) % 256
        return values | {"TvcWaitEvent": wait, "TvcEventToNote": to_note}

    def encode(self, token: Token) -> list[int]:
        """A token's bytes, less a GO_TO's address."""
        code = self._first[token.kind] + self._value(token)
        if token.kind is Kind.SLIDE:
            return [code, driver_note(token.note or HIGHEST_NOTE), token.operand]
        return [code, token.operand] if token.kind is Kind.VARIABLE else [code]

    def encode_replay(self, near: bool, events: int, distance: int, transpose: int) -> list[int]:
        """`distance` is counted back from the byte after the replay."""
        pair, low = divmod(-distance, _PAGE)
        if near:
            pair = -self._far_pages - events * _NEAR_PAGES + pair % _NEAR_PAGES
        code = 256 + 2 * pair + bool(transpose)
        return [code, *[transpose % 256] * bool(transpose), *[events] * (not near), low]

    def _value(self, token: Token) -> int:
        return self._top_note - (token.note or 0) if token.kind is Kind.NOTE else token.value
