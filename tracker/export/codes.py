"""The byte codes of a packed stream: one table behind the packer, the listing and the driver."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from tracker.song.limits import HIGHEST_NOTE

MAX_DURATION = 32
MAX_REPLAY = 254  # events
NEAR_REACH = 1024  # bytes back
FAR_REACH = 4096
NEAR_BYTES, FAR_BYTES, TRANSPOSED_BYTES = 2, 3, 4

_PAGE = 256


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
    NEAR = "near replay"
    FAR = "far replay"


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
    Kind.GO_TO: None,
    Kind.END: "TvcEndCodes",
    Kind.NEAR: "TvcNearCodes",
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


def driver_note(note: int) -> int:
    """The driver counts semitones down from the highest note."""
    return HIGHEST_NOTE - note


class CodeTable:
    """Gives each kind only the codes that a song needs, and the rest to near replays."""

    def __init__(self, tokens: Iterable[Token], hits: int) -> None:
        distinct = set(tokens)
        notes = [token.note or 0 for token in distinct if token.kind is Kind.NOTE]
        self._top_note = max(notes, default=HIGHEST_NOTE)
        sizes = dict.fromkeys(_RANGES, 0) | {Kind.WAIT: 1, Kind.GO_TO: 1, Kind.HIT: hits}
        for token in distinct:
            sizes[token.kind] = max(sizes[token.kind], self._value(token) + 1)
        far_codes = 2 * FAR_REACH // _PAGE
        self.near_events = (256 - far_codes - sum(sizes.values())) // (NEAR_REACH // _PAGE)
        sizes[Kind.NEAR] = self.near_events * (NEAR_REACH // _PAGE)
        self._sizes = sizes
        self._first: dict[Kind, int] = {}
        code = 256
        for kind, size in sizes.items():
            code -= size
            self._first[kind] = code

    def constants(self) -> dict[str, int]:
        """What the driver needs to know of the table."""
        values = {name: 0 for name in _RANGES.values() if name}
        for kind, name in _RANGES.items():
            if name:
                values[name] += self._sizes[kind]
        wait = self._sizes[Kind.HIT]
        to_note = (driver_note(self._top_note) - wait - 1) % 256
        return values | {"TvcWaitEvent": wait, "TvcEventToNote": to_note}

    def encode(self, token: Token) -> list[int]:
        """A token's bytes, less a GO_TO's address."""
        code = self._first[token.kind] + self._value(token)
        if token.kind is Kind.SLIDE:
            return [code, driver_note(token.note or HIGHEST_NOTE), token.operand]
        return [code, token.operand] if token.kind is Kind.VARIABLE else [code]

    def encode_replay(self, size: int, events: int, distance: int, transpose: int) -> list[int]:
        """`distance` is counted back from the byte after the replay."""
        page, low = divmod(-distance, _PAGE)
        if size == NEAR_BYTES:
            return [self._first[Kind.NEAR] + (events - 1) * 4 + page % 4, low]
        code = self._first[Kind.NEAR] + page * 2
        if size == TRANSPOSED_BYTES:
            return [code + 1, transpose % 256, events, low]
        return [code, events, low]

    def _value(self, token: Token) -> int:
        return self._top_note - (token.note or 0) if token.kind is Kind.NOTE else token.value
