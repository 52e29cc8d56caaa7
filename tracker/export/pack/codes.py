"""The byte codes of a packed stream: one table behind the packer, the listing and the driver."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple
from zlib import crc32

from tracker.song.limits import FINE_STEPS, HIGHEST_NOTE

MAX_DURATION = 32
MAX_REPLAY = 254  # events
NEAR_REACH = 1024  # bytes back
MAX_REACH = 4096

_PAGE = 256
_NEAR_PAGES = NEAR_REACH // _PAGE


class Kind(Enum):
    """In the order of their codes, from the top down, which is how the driver looks for them."""

    NOTE = "note"
    HIT = "cut or drum"
    RELEASE = "release"
    WAIT = "wait"
    DURATION = "duration"
    INSTRUMENT = "instrument"
    VOLUME = "volume"
    FILL = "fill"
    CUT_IN = "cut-in"
    SLIDE = "slide"
    SPEED = "speed"
    COUNTERS = "counters"
    CUE = "cue"
    DELAY = "delay"
    END = "end"
    GO_TO = "go to"


EVENTS = frozenset({Kind.NOTE, Kind.HIT, Kind.RELEASE, Kind.WAIT})  # the kinds that take time
_COPIED = (Kind.SPEED, Kind.COUNTERS)  # the driver copies their bytes, as many as the song needs
_OPERAND_BYTES = {Kind.SLIDE: 2, Kind.CUE: 1, Kind.DELAY: 1, Kind.GO_TO: 2}
# The driver's names for the size of a range. The other kinds have one code, if they are used.
_RANGES = dict.fromkeys(EVENTS, "TvcEventCodes") | {
    Kind.DURATION: "TvcDurationCodes",
    Kind.INSTRUMENT: "TvcInstrumentCodes",
    Kind.VOLUME: "TvcVolumeCodes",
    Kind.FILL: "TvcFillCodes",
    Kind.CUT_IN: "TvcCutInCodes",
    Kind.END: "TvcEndCodes",
}


class Token(NamedTuple):
    kind: Kind
    value: int = 0  # within the kind's range of codes; for a speed or counters, their bytes
    operand: int = 0  # a slide's rate, a speed, counters, a cue or a delay's frames
    note: int | None = None  # a note or a slide's target, which a replay can transpose

    @property
    def size(self) -> int:
        return 1 + (self.value if self.kind in _COPIED else _OPERAND_BYTES.get(self.kind, 0))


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
        sizes = dict.fromkeys(Kind, 0) | {Kind.WAIT: 1, Kind.GO_TO: 1, Kind.HIT: hits}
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
        for kind, size in self._sizes.items():
            if name := _RANGES.get(kind):
                values[name] = values.get(name, 0) + size
        # An event's value counts up from the wait.
        release, cut, note = (
            self._first[kind] - self._first[Kind.WAIT]
            for kind in (Kind.RELEASE, Kind.HIT, Kind.NOTE)
        )
        if self._sizes[Kind.RELEASE]:
            values["TvcReleaseEvent"] = release
        to_note = (driver_note(self._top_note) - note) % 256
        return values | {"TvcCutEvent": cut, "TvcFirstNoteEvent": note, "TvcEventToNote": to_note}

    def mark(self) -> int:
        """A byte, never 0, that tells most streams made for another table from this one's."""
        return 1 + crc32(repr((self._top_note, [*self._first.values()])).encode()) % 255

    def encode(self, token: Token) -> list[int]:
        """A token's bytes, less a GO_TO's address."""
        code = self._first[token.kind] + self._value(token)
        if token.kind is Kind.SLIDE:
            semitones, sixteenths = divmod(token.operand, FINE_STEPS)
            return [code, driver_note(token.note or HIGHEST_NOTE), sixteenths << 4 | semitones]
        if token.kind is Kind.GO_TO:
            return [code]
        return [code, *token.operand.to_bytes(token.size - 1, "little")]

    def encode_replay(self, near: bool, events: int, distance: int, transpose: int) -> list[int]:
        """`distance` is counted back from the byte after the replay."""
        pair, low = divmod(-distance, _PAGE)
        if near:
            pair = -self._far_pages - events * _NEAR_PAGES + pair % _NEAR_PAGES
        code = 256 + 2 * pair + bool(transpose)
        return [code, *[transpose % 256] * bool(transpose), *[events] * (not near), low]

    def _value(self, token: Token) -> int:
        if token.kind is Kind.NOTE:
            return self._top_note - (token.note or 0)
        return 0 if token.kind in _COPIED else token.value
