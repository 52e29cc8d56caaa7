"""Where the user is in the song."""

from dataclasses import dataclass, field
from enum import Flag, auto
from typing import NamedTuple

from tracker.song.edits.fields import Field
from tracker.song.edits.selections import Selection
from tracker.song.model import TRACK_NAMES


class Focus(Flag):
    """The part of the screen that takes the keys. A union is a view, or where a command works."""

    PATTERNS = auto()
    ORDERS = auto()
    INSTRUMENT_LIST = auto()
    STEPS = auto()
    EFFECT_LIST = auto()
    EFFECT_ROWS = auto()
    TUNE_LIST = auto()
    SHEET = auto()
    SOURCE = auto()

    INSTRUMENTS = INSTRUMENT_LIST | STEPS
    EFFECTS = EFFECT_LIST | EFFECT_ROWS
    TUNES = TUNE_LIST | SHEET

    ROWS = PATTERNS | EFFECT_ROWS
    TIMELINE = PATTERNS | SOURCE
    GRIDS = ROWS | SOURCE
    TRACKS = PATTERNS | ORDERS | SOURCE
    LISTS = INSTRUMENT_LIST | EFFECT_LIST | TUNE_LIST
    BANKS = INSTRUMENTS | EFFECTS | TUNES
    ANYWHERE = TRACKS | BANKS

    @property
    def first(self) -> "Focus":
        return Focus(self.value & -self.value)

    @property
    def view(self) -> "Focus":
        return next(view for view in VIEWS if self in view)


VIEWS = {
    Focus.PATTERNS: "Patterns",
    Focus.ORDERS: "Orders",
    Focus.INSTRUMENTS: "Instruments",
    Focus.EFFECTS: "Effects",
    Focus.TUNES: "Tunes",
    Focus.SOURCE: "Source",
}


class Stop(NamedTuple):
    """A place in a row where the cursor can stand."""

    field: Field
    column: int  # in the text `C-4 01 F U10`
    high: bool = False  # the first of two digits


STOPS = (
    Stop(Field.NOTE, 0),
    Stop(Field.INSTRUMENT, 4, high=True),
    Stop(Field.INSTRUMENT, 5),
    Stop(Field.VOLUME, 7),
    Stop(Field.COMMAND, 9),
    Stop(Field.COMMAND, 10, high=True),
    Stop(Field.COMMAND, 11),
)
COMMAND_LETTER = 4
ALL_TRACKS = range(len(TRACK_NAMES) * len(Field))  # as a selection's columns


def first_stop(field: int) -> int:
    return next(at for at, stop in enumerate(STOPS) if stop.field == field)


@dataclass
class Spot:
    """The cursor in a grid of rows. In a tune, a lane is a track, numbered as in `Tune.tracks`."""

    row: int = 0
    lane: int = 0
    stop: int = 0
    marked: Selection | None = None
    anchor: tuple[int, int] = (0, 0)  # the row and column where the marking began
    overrun: tuple[int, int] | None = None  # the lane and row that typing reached past the end

    @property
    def field(self) -> Field:
        return STOPS[self.stop].field

    @property
    def column(self) -> int:
        return self.lane * len(Field) + self.field

    @property
    def selection(self) -> Selection:
        """What is marked, or else the whole row of this lane."""
        return self.marked or Selection(range(self.row, self.row + 1), lane_columns(self.lane))

    def begin_marking(self) -> None:
        if self.marked is None:
            self.anchor = (self.row, self.column)

    def mark(self) -> None:
        """Mark from the anchor to here. Moving straight up or down notes takes whole rows."""
        (top, bottom), (left, right) = map(
            sorted, zip(self.anchor, (self.row, self.column), strict=True)
        )
        if right % len(Field) == Field.NOTE:
            right += Field.COMMAND
        self.marked = Selection(range(top, bottom + 1), range(left, right + 1))


def lane_columns(lane: int) -> range:
    return range(lane * len(Field), (lane + 1) * len(Field))


@dataclass
class Cursor:
    focus: Focus = Focus.PATTERNS
    tune: int = 0
    music: Spot = field(default_factory=Spot)
    instrument: int = 0
    sequence: int = 0
    step: int = 0
    effect: int = 0
    effect_spot: Spot = field(default_factory=Spot)
    setting: int = 0


def overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def clamp(value: int, lowest: int, highest: int) -> int:
    return max(min(value, highest), lowest)
