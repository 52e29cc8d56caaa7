"""An output stage: Z80 code that plays a mode which TvcFrame cannot, and how it is proven."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, SupportsBytes

from tracker.engine.flatten import FlatTrack
from tracker.engine.machine import FRAME_TSTATES
from tracker.song.model import Instrument, Mix, Song, Tune
from tracker.song.model import Sequence as Steps

if TYPE_CHECKING:
    from tracker.engine.sequencer import Sequencer

# Gives what `Stage.settle` found for a tune. That takes a pass, so it is worked out when needed.
Settled = Callable[[], SupportsBytes | None]


class Argument(NamedTuple):
    register: str  # a, c or hl, as a Z80 source names it
    name: str
    declaration: str = "unsigned char {}"  # in C


class Entry(NamedTuple):
    """A routine or a byte of the driver that a game may use."""

    label: str  # without the prefix
    help: str
    arguments: tuple[Argument, ...] = ()
    is_byte: bool = False
    can_refuse: bool = False  # it then sets carry


TUNE_ARGUMENT = Argument("a", "tune")


class Table(NamedTuple):
    label: str
    heading: str
    values: bytes


class Z80(Protocol):
    """An export in the memory of an emulated Z80, on which a frame is always due."""

    symbols: dict[str, int]
    memory: bytearray | memoryview
    log: list[tuple[int, int]] | None  # when a list, it takes each port access: (port, value)

    def enter(self, entry: str | int, a: int = 0, hl: int = 0) -> None: ...

    def load(self, address: int, code: bytes) -> None: ...

    def stop_at(self, address: int) -> None: ...

    def run(self) -> tuple[int | None, int]:
        """Run to the next stop. Give its address, or None on the entry's return, and T-states."""


class LongestPath(Protocol):
    """The most T-states from one label of an export to another, or to the return."""

    def __call__(
        self,
        start: str,
        end: str | None = None,
        known: Mapping[str, int] | None = None,
        avoid: Collection[str] = (),
        limits: Mapping[str, int] | None = None,
    ) -> int: ...


class Mismatch(Exception):
    """The Z80 did not play what the preview does."""


class Loss(NamedTuple):
    """Something that a tune gives up in a stage."""

    text: str
    serious: bool  # whether notes are changed or missing


class Simplified(NamedTuple):
    tracks: tuple[FlatTrack, ...]
    losses: tuple[Loss, ...] = ()


class Load(NamedTuple):
    """What a stage that shares the CPU with a game takes of each frame, all interrupts included."""

    mean: int  # T-states
    worst: int
    stack: int  # bytes

    @property
    def mean_share(self) -> float:
        return self.mean / FRAME_TSTATES

    @property
    def worst_share(self) -> float:
        return self.worst / FRAME_TSTATES


class Stage(ABC):
    mix: Mix
    files: tuple[str, ...]  # in player/
    play: Entry  # starts tune A
    labels: tuple[str, ...] = ()  # others that a game may use, without the prefix
    tables: tuple[Table, ...] = ()
    constants: tuple[tuple[str, int], ...] = ()  # EQUs for the file
    shares_cpu = False  # whether a game runs on while it plays
    nested_stack = 0  # bytes that its interrupts can add to the depth which the proof sees
    needs_dividers = False  # rather than a table of port values
    handlers_end: str | None = None  # the label up to which the driver must stay paged in
    rests_after_jingle = False  # for a frame, in which it brings the interrupted tune back
    longest_chain: int | None = None  # of replays for one event, if its time limits them

    @property
    def switch(self) -> str:
        """What the Z80 sources ask with IF."""
        return self.mix.title()

    @property
    def entry(self) -> str:
        return f"Tvc{self.play.label}"

    def waves(self, instrument: Instrument) -> Steps[int]:
        """The byte that shapes a voice on each frame, in a stage that has more than squares."""
        return Steps()

    def simplify(self, song: Song, tune: Tune, tracks: Sequence[FlatTrack]) -> Simplified:
        """The tracks without what the stage has no time for."""
        return Simplified(tuple(tracks))

    def settle(
        self, song: Song, tune: Tune, tracks: Sequence[FlatTrack], volumes: Iterable[Sequence[int]]
    ) -> SupportsBytes:
        """What starts a tune's settings. `volumes` are the tracks' on each frame of a pass."""
        return b""

    def losses(self, sequencer: "Sequencer", frames: int) -> list[Loss]:
        return []

    @abstractmethod
    def prove(self, z80: Z80, sequencer: "Sequencer", tune: int, frames: int) -> Iterator[int]:
        """Play up to so many frames, giving each one's T-states, or raising Mismatch."""

    def ceiling(
        self, longest: LongestPath, known: Mapping[str, int], highest: Sequence[int]
    ) -> int:
        """What no frame exceeds, given the times of routines, and the top note by ChannelId."""
        return FRAME_TSTATES
