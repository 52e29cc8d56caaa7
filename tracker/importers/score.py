"""Timed notes: what every reader gives, and all that the pipeline knows of the source."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import count

from tracker.engine.timing import clock_text
from tracker.importers.contour import STEADY, Contour
from tracker.song.limits import MAX_SECONDS
from tracker.song.model import Instrument
from tracker.system.errors import TrackerError, option

MAX_NOTES = 250_000


class Drum(StrEnum):
    """The values are the names of presets."""

    KICK = "Kick"
    SNARE = "Snare"
    HI_HAT = "Hi-hat"
    TOM = "Tom"
    CRASH = "Crash"


@dataclass(frozen=True, slots=True)
class Note:
    start: float  # seconds
    end: float
    pitch: int  # a MIDI number, the musical pitch; meaningless for a drum
    sound: Instrument  # a preset, or only a name; what the contour says is put over it
    loudness: float = 1.0  # 0 to 1
    drum: Drum | None = None
    legato: bool = False  # carries on from the part's last note with no new attack
    # When the player let go, if it sounds on after that, as under a sustain pedal.
    release: float | None = None
    timbre: int = 0  # which sample or envelope plays it, where instruments share the parts
    contour: Contour = field(default=STEADY, compare=False)
    channel: int = field(default=0, compare=False)  # MIDI's, from 1; its part may be another
    # Tells it from every other note of its score, also after a cut. The score sets it.
    number: int = field(default=-1, compare=False)


@dataclass(frozen=True)
class Part:
    """The notes of one channel or voice.

    `number` is the MIDI or MOD channel, or the SID voice counted on through the chips, from 1.
    A MIDI part that is not exactly one channel is 100 times its first channel plus 1, 2 and so on.
    """

    number: int
    name: str
    notes: tuple[Note, ...]  # by start
    shared: bool = False  # instruments take turns on it, so its name and its role may not hold
    not_music: str = ""  # why it is not music, as the report says it; it is used only when named


@dataclass(frozen=True)
class Traits:
    """How a source differs from a sequencer's file. Each reader declares its own."""

    frame_timed: bool = False  # a play routine starts the notes: exact onsets, but no beats
    open_ended: bool = False  # it stops where the recording did, not where the music does
    may_repeat: bool = False  # it may run on past its loop, which only the notes can show
    own_sounds: bool = False  # the contours' levels are whole envelopes, not changes to presets
    doubtful_bars: bool = False  # its bar lines may be a sequencer's default, not the music's
    ragged_end: bool = False  # it may stop with its last note, short of the bar line

    def cut_short(self) -> "Traits":
        """For a part of the source, whose end is not the music's."""
        return replace(self, ragged_end=False, may_repeat=False)


SEQUENCED = Traits()
REGISTER_LOG = Traits(frame_timed=True, open_ended=True, may_repeat=True, own_sounds=True)


@dataclass(frozen=True)
class Score:
    kind: str  # "MIDI", "PSID" and so on, for the report
    title: str
    author: str
    parts: tuple[Part, ...]
    duration: float  # seconds
    # The time of each beat by the source's own clock, which live playing may ignore.
    beats: tuple[float, ...] = ()
    beats_a_bar: int = 4
    # For register dumps, the seconds between calls of the play routine: onsets fall on these.
    tick: float | None = None
    # Where the source goes on after `duration`, when it says so.
    loop_start: float | None = None
    warnings: tuple[str, ...] = ()
    # Where the source has them: the time of each bar line, and (beat, time) at each tempo change.
    bars: tuple[float, ...] = ()
    tempo_changes: tuple[tuple[float, float], ...] = ()
    ends: bool = False  # the source says that the music stops, so the song gets no loop
    traits: Traits = SEQUENCED
    left_out: tuple[tuple[str, int], ...] = ()  # (why, how many) for notes that are in no part
    loop_end: float | None = None  # where it goes back to `loop_start`, if it says so
    assumed: tuple[str, ...] = ()  # what the result depends on and the file does not state
    # The calls a second that song lengths and dumps go by, where the C64's clock gives another.
    nominal_rate: float | None = None
    units: tuple[tuple[float, int], ...] = ()  # each time signature's time and lower number
    markers: tuple[tuple[float, str], ...] = ()  # the time and name of each marked place

    def __post_init__(self) -> None:
        numbers = [note.number for part in self.parts for note in part.notes]
        if -1 in numbers or len(set(numbers)) < len(numbers):
            object.__setattr__(self, "parts", _numbered(self.parts))

    def looped(self, start: float | None) -> "Score":
        """It goes back to `start` or, with None, ends with its last note."""
        if start is not None:
            return replace(self, loop_start=start) if start < self.duration else self
        end = max((part.notes[-1].end for part in self.parts), default=self.duration)
        return replace(self, duration=end, ends=True)

    def without_loop_search(self) -> "Score":
        """Its notes are not to be searched for a loop."""
        return replace(self, traits=replace(self.traits, may_repeat=False))


def sample_names(notes: Iterable[Note]) -> str:
    """The commonest sounds of a module's notes. They name a channel, which has no name."""
    sounds = Counter(note.drum or f"sample {note.timbre}" for note in notes)
    return ", ".join(name for name, _ in sounds.most_common(3))


def check_limits(notes: int = 0, seconds: float = 0, advice: str = "") -> None:
    advice = advice or f"Import the start of it with {option('seconds')}"
    if notes > MAX_NOTES:
        raise TrackerError(f"it has {notes:,} notes; the limit is {MAX_NOTES:,}. {advice}")
    if seconds > MAX_SECONDS:
        raise TrackerError(
            f"it lasts {clock_text(seconds)}; the limit is {clock_text(MAX_SECONDS)}. {advice}"
        )


def _numbered(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    numbers = count()
    return tuple(
        replace(part, notes=tuple(replace(note, number=next(numbers)) for note in part.notes))
        for part in parts
    )
