"""The song, as immutable values: an edit makes a new Song that shares what did not change."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import accumulate
from typing import Any, Generic, NamedTuple, TypeVar

NOTE_OFF = -1
STRAIGHT = 50  # no swing
QUARTER = 4  # the unit of a time signature whose beats are `Tune.beat` rows long
TRACK_NAMES = ("lead", "bass", "voice3", "voice4", "drums")


class Mix(StrEnum):
    STRICT = "strict"
    SMART = "smart"
    DAC = "dac"
    DUO = "duo"


class CommandKind(StrEnum):
    UP = "U"
    DOWN = "D"
    GLIDE = "G"
    SPEED = "S"
    CUE = "C"
    DELAY = "N"
    CUT = "K"
    RETRIGGER = "R"
    VOLUME_SLIDE = "V"
    ARPEGGIO = "A"
    VIBRATO = "H"


class Command(NamedTuple):
    kind: CommandKind
    value: float  # whole, except for a speed


class Row(NamedTuple):
    note: int | None = None  # a MIDI number or NOTE_OFF
    instrument: int | None = None
    volume: int | None = None
    command: Command | None = None
    legato: bool = False  # written in the instrument's place, so never set together with one


EMPTY_ROW = Row()


class Remark(NamedTuple):
    """A comment that a person wrote in the file, kept so that a save can put it back."""

    anchor: str | int  # a key, "lead |" in an order list, a row, or "" for the part itself
    text: str
    inline: bool  # after its anchor on the same line, rather than above it


Remarks = tuple[Remark, ...]


class FixedNote(NamedTuple):
    """An arpeggio step that ignores the played note. With `noise` it is randomly raised."""

    note: int
    noise: bool = False


ArpeggioStep = int | FixedNote
StepT = TypeVar("StepT", bound=ArpeggioStep, covariant=True)


@dataclass(frozen=True)
class Sequence(Generic[StepT]):
    """One value a frame. After the last it goes back to `loop`, or holds if there is none."""

    steps: tuple[StepT, ...] = ()
    loop: int | None = None

    @cached_property
    def restart(self) -> int:
        """The step that follows the last."""
        return len(self.steps) - 1 if self.loop is None else self.loop


@dataclass(frozen=True)
class Instrument:
    name: str
    volume: Sequence[int] = field(default=Sequence((15,)))  # never empty
    arpeggio: Sequence[ArpeggioStep] = field(default=Sequence())
    pitch: Sequence[int] = field(default=Sequence())
    release: Sequence[int] = field(default=Sequence())  # the volumes from a note-off onwards
    pulse: Sequence[int] = field(default=Sequence())  # percent of a cycle that is high; 50 if empty
    remarks: Remarks = field(default=(), compare=False)

    def __hash__(self) -> int:
        """Of two fields only, since an import looks up every note's instrument many times."""
        return hash((self.name, self.volume.steps))

    @cached_property
    def played_release(self) -> Sequence[int]:
        """It ends in silence, unless a loop mark asks otherwise."""
        steps = self.release.steps
        falls_short = steps and steps[-1] and self.release.loop is None
        return Sequence((*steps, 0)) if falls_short else self.release

    @cached_property
    def is_drum(self) -> bool:
        """Whether it sounds the same on every note."""
        steps = self.arpeggio.steps
        return bool(steps) and all(isinstance(step, FixedNote) for step in steps)


@dataclass(frozen=True)
class Pattern:
    name: str
    rows: tuple[Row, ...]
    remarks: Remarks = field(default=(), compare=False)


class _OrderFields(NamedTuple):
    pattern: str
    transpose: int = 0


class Order(_OrderFields):
    """An entry of an order list. Its comments go wherever it goes, and are not compared."""

    remarks: Remarks = ()

    def with_remarks(self, remarks: Remarks) -> "Order":
        order = Order(*self)
        order.remarks = remarks
        return order

    def _replace(self, **changes: Any) -> "Order":
        return super()._replace(**changes).with_remarks(self.remarks)


@dataclass(frozen=True)
class Track:
    orders: tuple[Order, ...] = ()
    loop: int | None = None  # the order that follows the last; None ends the track


class Metre(NamedTuple):
    row: int  # a bar line falls here
    bar: int  # rows a bar, from there on
    unit: int = QUARTER  # the time signature's lower number


class Section(NamedTuple):
    row: int  # its first
    name: str


class SourceSpan(NamedTuple):
    """Rows that follow the source at a steady pace."""

    row: int
    rows: int
    start: float  # seconds into the source
    end: float

    def time_at(self, row: float) -> float:
        return self.start + (self.end - self.start) * (row - self.row) / self.rows


@dataclass(frozen=True)
class SourceLink:
    """The file that a tune was imported from."""

    path: str  # from the song file's folder, with forward slashes
    checksum: str = ""
    options: tuple[tuple[str, str | float | bool], ...] = ()  # of the import, by name
    spans: tuple[SourceSpan, ...] = ()  # by row
    unedited: frozenset[str] = frozenset()  # checksums of what the import wrote
    true_clock: bool = False  # the spans of a C64 tune follow its clock, not the nominal rate


@dataclass(frozen=True)
class Tune:
    name: str
    lead: Track = Track()
    bass: Track = Track()
    speed: float = 6  # frames a row
    mix: Mix = Mix.SMART
    slot: int = 2  # frames for which a track keeps the voice
    beat: int = 4  # rows a beat
    bar: int = 16  # rows a bar
    remarks: Remarks = field(default=(), compare=False)
    swing: int = STRAIGHT  # the percentage of a pair's time that its first half gets
    pickup: int = 0  # rows before the first bar line
    metre: tuple[Metre, ...] = ()  # its changes, by row
    source: SourceLink | None = None
    swing_rows: int = 1  # in each half of a swung pair: 2 swings eighths where rows are sixteenths
    voice3: Track = Track()
    voice4: Track = Track()
    drums: Track = Track()
    sections: tuple[Section, ...] = ()  # by row
    locked: tuple[tuple[int, int], ...] = ()  # rows from and up to, that fitting leaves alone
    unit: int = QUARTER  # the time signature's lower number, until `metre` changes it

    @property
    def tracks(self) -> tuple[Track, ...]:
        """All of them, empty or not, in the order of TRACK_NAMES."""
        return self.lead, self.bass, self.voice3, self.voice4, self.drums


@dataclass(frozen=True)
class Effect:
    name: str
    rows: tuple[Row, ...]
    speed: float = 2
    priority: int = 0  # it interrupts effects of the same or a lower priority
    loop: int | None = None  # the row that follows the last, until the game stops the effect
    remarks: Remarks = field(default=(), compare=False)


@dataclass(frozen=True)
class Song:
    title: str = ""
    author: str = ""
    instruments: tuple[Instrument, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    tunes: tuple[Tune, ...] = ()
    effects: tuple[Effect, ...] = ()
    budget: int | None = None  # bytes that the export should fit in
    remarks: Remarks = field(default=(), compare=False)
    # The text it was read from, so that saving it unchanged changes no byte.
    file_text: str = field(default="", compare=False, repr=False)

    @cached_property
    def pattern_named(self) -> Mapping[str, Pattern]:
        return {pattern.name: pattern for pattern in self.patterns}

    def order_rows(self, track: Track) -> list[int]:
        """The row on which each order starts, then the track's length."""
        patterns = self.pattern_named
        return [0, *accumulate([len(patterns[order.pattern].rows) for order in track.orders])]

    def tune_rows(self, tune: Tune) -> int:
        """The rows of one pass, which lasts as long as the longest track."""
        return max(self.order_rows(track)[-1] for track in tune.tracks)
