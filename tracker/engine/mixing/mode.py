"""What every mixing mode provides. Only a port writer at work loads numpy."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol

from tracker.engine.channel import Channel
from tracker.engine.mixer import FURTHER_VOICES, MAIN_VOICES, ChannelId, Mixer
from tracker.engine.mixing.stage import Settled, Stage
from tracker.engine.tuning import port_pitch
from tracker.song.model import Mix

if TYPE_CHECKING:
    from tracker.engine.chip import Integers


class Voice(NamedTuple):
    channel: ChannelId | None  # None when silent
    note_pitch: int  # sixteenths of a semitone: 16 times the MIDI note
    volume: int
    wave: int = 0  # see Stage.waves

    @property
    def pitch(self) -> int:
        """The 12-bit port value; 0 when silent."""
        return port_pitch(self.note_pitch) if self.volume else 0


SILENT = Voice(None, 0, 0)


class Frame(tuple[Voice, ...]):
    """The voices that sound during one frame. Each mode has a subclass, which names it."""

    __slots__ = ()
    mix: ClassVar[Mix]


class Channels(Protocol):
    """The sequencer, once it has played the frame's rows and envelopes.

    Asking for a voice steps its arpeggio, so a mode asks only for those that the driver reads.
    """

    mixer: Mixer
    muted: frozenset[ChannelId]
    paused: bool
    channels: tuple[Channel, ...]
    effect_channel: Channel
    settled: Settled

    def voice(self, track: ChannelId, volume: int) -> Voice: ...

    def effect_voice(self) -> Voice: ...


class FrameWriter(Protocol):
    def writes(self, frames: Sequence[Frame], start: int) -> "Integers":
        """Rows of (T-state, port, value) for frames that follow each other from T-state `start`."""


class MixingMode(ABC):
    mix: Mix
    summary: str  # for help texts
    strict = False  # whether the turns take no notice of attacks and rests
    tracks: tuple[ChannelId, ...] = (*MAIN_VOICES, ChannelId.DRUMS)  # the others are only fills
    writer: type[FrameWriter]  # of the ports, for the preview
    stage: Stage | None = None

    @property
    def one_voice(self) -> Mix:
        """How TvcFrame plays a tune of this mode."""
        return Mix.SMART if self.stage else self.mix

    @abstractmethod
    def pick(self, channels: Channels, levels: Sequence[int], effect: bool, attack: bool) -> Frame:
        """The frame's voices.

        `levels` are the tracks' volumes. `effect` is whether an effect is to be heard,
        and `attack` whether it starts a note on this frame.
        """


def main_voices(channels: Channels) -> tuple[ChannelId, ChannelId]:
    """Lead and bass. If both are muted the further voices take their places, so a solo is whole."""
    muted = channels.muted.issuperset
    return FURTHER_VOICES if muted(MAIN_VOICES) and not muted(FURTHER_VOICES) else MAIN_VOICES


def write_rows(times: "Integers", ports: "Integers", values: "Integers") -> "Integers":
    """Rows of (T-state, port, value) from arrays that broadcast together."""
    import numpy as np

    return np.stack(np.broadcast_arrays(times, ports, values), axis=-1).reshape(-1, 3)
