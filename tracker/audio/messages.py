"""What passes between the client and the audio process, as pickles on a private pipe."""

import pickle
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import IO, NamedTuple

from tracker.engine.controls import WRITTEN_TEMPO
from tracker.engine.mixer import TRACKS, ChannelId
from tracker.song.limits import MAX_VOLUME
from tracker.song.model import Pattern, Song


class ChannelStatus(NamedTuple):
    instrument: int | None = None
    level: int = 0  # its volume, whether or not it has the voice
    # The step that each sequence played last, or -1 before its first.
    volume_step: int = -1
    arpeggio_step: int = -1
    pitch_step: int = -1
    release_step: int = -1
    pulse_step: int = -1  # it moves only in a mode that plays pulse widths


class Status(NamedTuple):
    """One frame of playback."""

    playing: bool = False  # a tune or a loop; a preview, an effect or one row does not count
    row: int | None = None  # on the tune's time axis, folded back where the tune loops
    positions: tuple[int | None, ...] = (None,) * len(TRACKS)  # each track's row until it ends
    frames: int = 0  # played since the last `play` or `loop`
    sounding: tuple[ChannelId, ...] = ()  # those that are heard
    channels: tuple[ChannelStatus, ...] = (ChannelStatus(),) * len(ChannelId)  # by ChannelId
    effect: int | None = None
    effect_row: int | None = None
    scope: tuple[int, ...] = ()  # 16-bit samples across the frame; empty in silence
    dropouts: int = 0
    request: int = 0  # how many Play and Stop requests have arrived
    nearest_row: int | None = None  # the row whose start is nearest to this frame
    count_in: int = 0  # beats still to be counted, the present one included
    volume: int = MAX_VOLUME  # the master volume
    jingle: bool = False  # one has interrupted the tune


class SetSong(NamedTuple):
    song: Song
    tune: int = 0


class SongChange(NamedTuple):
    """SetSong as it travels: a pattern that the last song had too is only its number there."""

    shell: Song
    patterns: tuple[Pattern | int, ...]
    tune: int

    @classmethod
    def between(cls, before: Song, after: Song, tune: int) -> "SongChange":
        numbers = {id(pattern): number for number, pattern in enumerate(before.patterns)}
        patterns = tuple(numbers.get(id(pattern), pattern) for pattern in after.patterns)
        return cls(replace(after, patterns=(), file_text=""), patterns, tune)

    def apply(self, before: Song) -> Song:
        patterns = (before.patterns[it] if isinstance(it, int) else it for it in self.patterns)
        return replace(self.shell, patterns=tuple(patterns))


class Play(NamedTuple):
    row: int = 0
    loop: range | None = None  # rows to repeat
    frames: int | None = None  # stop after this many
    one_row: bool = False  # let this row ring, and start no other
    count_in: bool = False  # the metronome counts a bar first


class MoveLoop(NamedTuple):
    rows: range


class Stop(NamedTuple):
    pass


class Mute(NamedTuple):
    tracks: frozenset[ChannelId]


class Preview(NamedTuple):
    note: int
    instrument: int
    volume: int
    frames: int


class Fire(NamedTuple):
    effect: int
    transpose: int = 0


class StopEffect(NamedTuple):
    pass


class BendEffect(NamedTuple):
    transpose: int


class Jingle(NamedTuple):
    tune: int | None  # None goes back to the music at once


class Controls(NamedTuple):
    paused: bool = False
    volume: int = MAX_VOLUME
    fade: int = 0  # frames a step on the way to that volume; 0 sets it at once
    tempo: int = WRITTEN_TEMPO


class SourceNote(NamedTuple):
    start: float  # seconds into the source
    end: float
    pitch: float
    loudness: float
    noise: float = 0  # above 0 for a drum, and 1 for one with no pitch at all


class SetSourceNotes(NamedTuple):
    """Packed, since unpickling thousands of notes would hold up the sound."""

    packed: bytes

    @classmethod
    def of(cls, notes: Iterable[SourceNote]) -> "SetSourceNotes":
        return cls(array("d", chain.from_iterable(sorted(notes))).tobytes())


class HearSource(NamedTuple):
    on: bool  # the source's notes sound in place of the tracks


class Metronome(NamedTuple):
    on: bool


# Each of these holds until the next of its kind.
Setting = Mute | SetSourceNotes | HearSource | Metronome | Controls
EffectRequest = Preview | Fire | StopEffect | BendEffect
Request = SetSong | Play | MoveLoop | Stop | Jingle | EffectRequest | Setting


class Opened(NamedTuple):
    problem: str | None  # why there is no sound


class Played(NamedTuple):
    status: Status
    delay: float  # seconds until it leaves the loudspeaker


class Crashed(NamedTuple):
    reason: str


class Device(NamedTuple):
    number: int
    name: str
    system: str  # ALSA, Core Audio, MME and the like
    default: bool


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Iterator[object]:
    """Each message, until the other end closes or dies."""
    while True:
        try:
            yield pickle.load(pipe)
        except (EOFError, OSError, pickle.UnpicklingError):
            return
