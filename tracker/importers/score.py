"""Timed notes: what every reader gives, and all that the pipeline knows of the source."""

from dataclasses import dataclass, field
from enum import StrEnum

from tracker.song.model import Instrument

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
    sound: Instrument  # how it would best be played; the pipeline merges the rare ones
    loudness: float = 1.0  # 0 to 1
    drum: Drum | None = None
    legato: bool = False  # carries on from the part's last note with no new attack
    # When the player let go, if it sounds on after that, as under a sustain pedal.
    release: float | None = None
    timbre: int = 0  # which sample or envelope plays it, where instruments share the parts


@dataclass(frozen=True)
class Part:
    number: int  # MIDI channel, SID voice or MOD channel, from 1
    name: str
    notes: tuple[Note, ...]  # by start
    shared: bool = False  # instruments take turns on it, so its name and its role may not hold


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
    warnings: tuple[str, ...] = field(default=())
    # Where the source has them: the time of each bar line, and (beat, time) at each tempo change.
    bars: tuple[float, ...] = ()
    tempo_changes: tuple[tuple[float, float], ...] = ()
    ends: bool = False  # the source says that the music stops, so the song gets no loop

    @property
    def is_dump(self) -> bool:
        """Whether it is a record of a player routine's writes, which knows nothing of beats."""
        return not self.beats


@dataclass(frozen=True)
class ReadOptions:
    """What a file does not say about itself. None leaves the choice to the reader."""

    subtune: int | None = None  # from 1
    seconds: float | None = None  # stop reading after this long
    rate: float | None = None  # calls of the play routine a second
    ntsc: bool = False
