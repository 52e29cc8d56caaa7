"""`dac` mixing: four voices and drums, summed into the volume bits with all of the CPU.

docs/internals/dac.md describes the stage, and which module models which part of it.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice
from typing import TYPE_CHECKING

from tracker.engine.channel import Channel
from tracker.engine.flatten import FlatTrack
from tracker.engine.mixer import TRACKS, ChannelId
from tracker.engine.mixing.dac import settling, simplifying, voices, waves, work
from tracker.engine.mixing.dac.losses import describe_losses
from tracker.engine.mixing.dac.voices import Settings, Sound, frame_waves
from tracker.engine.mixing.mode import SILENT, Channels, Frame, MixingMode, Voice
from tracker.engine.mixing.stage import (
    TUNE_ARGUMENT,
    Z80,
    Entry,
    Loss,
    Settled,
    Simplified,
    Stage,
    Table,
)
from tracker.song.model import Mix, Song, Tune

if TYPE_CHECKING:
    from tracker.engine.chip import Integers
    from tracker.engine.sequencer import Sequencer

_sound = lru_cache(maxsize=4096)(Sound)  # finding one is quicker than making it


class DacFrame(Frame):
    """A voice for each track. An effect takes the lead's place."""

    mix = Mix.DAC
    settled: Settled

    @property
    def sounds(self) -> tuple[Sound, ...]:
        return tuple([_sound(pitch, volume, wave) for _, pitch, volume, wave in self])


def _settings_of(settled: Settled) -> Settings:
    return found if isinstance(found := settled(), Settings) else settling.UNSETTLED


def _sounds(sequencer: "Sequencer") -> Iterator[tuple[Sound, ...]]:
    """Until the tune ends."""
    while isinstance(frame := sequencer.frame(), DacFrame) and not sequencer.ended:
        yield frame.sounds


class DacWriter:
    def __init__(self) -> None:
        from tracker.engine.mixing.dac.edges import EdgeMixer

        self._mixer = EdgeMixer()

    def writes(self, frames: Sequence[Frame], start: int) -> "Integers":
        played = []
        own = (frame for frame in frames if isinstance(frame, DacFrame))
        for settled, alike in groupby(own, lambda frame: frame.settled):
            chosen = _settings_of(settled)
            played += [frame_waves(frame.sounds, chosen) for frame in alike]
        return self._mixer.writes(played, start)


class DacStage(Stage):
    mix = Mix.DAC
    files = tuple(f"dac_{name}.asm" for name in ("layout", "play", "tracks", "voices", "edges"))
    play = Entry(
        "PlayDac",
        "Plays a tune in all its voices until it ends or a key goes down; 255 carries on.",
        (TUNE_ARGUMENT,),
    )
    nested_stack = 2  # the sample interrupt's return address
    rests_after_jingle = True
    longest_chain = work.LONGEST_CHAIN
    constants = (
        ("TvcSampleDivider", waves.SAMPLE_DIVIDER),
        ("TvcBlockSize", waves.BLOCK_SIZE),
        ("TvcBlocksALap", waves.LAP),
        ("TvcFirstSample", waves.FIRST_SAMPLE),
        ("TvcTimeShare", voices.TIME_SHARE),
        ("TvcVoiceTime", voices.VOICE_TIME),
    )
    tables = (
        Table(
            "TvcHalfCycles",
            "Half a cycle of each note from C-2 down, in 256ths of a sample",
            b"".join(half.to_bytes(2, "little") for half in voices.HALF_CYCLES),
        ),
        Table(
            "TvcCycles",
            "The most cycles in a block, of every 4th note from C-8",
            bytes(voices.CYCLES),
        ),
        Table(
            "TvcNoises",
            "Each noise's cost in cycles, the mask of its random gap, and its least gap",
            b"".join(map(bytes, waves.NOISES)),
        ),
    )
    waves = staticmethod(waves.instrument_waves)

    def simplify(self, song: Song, tune: Tune, tracks: Sequence[FlatTrack]) -> Simplified:
        return simplifying.simplify(song, tune, tuple(tracks))

    def settle(
        self, song: Song, tune: Tune, tracks: Sequence[FlatTrack], volumes: Iterable[Sequence[int]]
    ) -> Settings:
        return settling.settle(map(tuple, volumes), work.tune_work(song, tune, tracks))

    def losses(self, sequencer: "Sequencer", frames: int) -> list[Loss]:
        return describe_losses(islice(_sounds(sequencer), frames), _settings_of(sequencer.settled))

    def prove(self, z80: Z80, sequencer: "Sequencer", tune: int, frames: int) -> Iterator[int]:
        from tracker.engine.mixing.dac.sample_proof import prove_stage

        sounds = islice(_sounds(sequencer), frames)
        return prove_stage(z80, tune, sounds, _settings_of(sequencer.settled))


def _with_wave(voice: Voice, channel: Channel) -> Voice:
    wave = channel.wave(waves.instrument_waves)
    return Voice(*voice[:3], wave) if wave and voice.volume else voice


class Dac(MixingMode):
    mix = Mix.DAC
    summary = "four voices and drums at once, using all of the CPU"
    tracks = TRACKS
    stage, writer = DacStage(), DacWriter

    def pick(self, channels: Channels, levels: Sequence[int], effect: bool, attack: bool) -> Frame:
        heard = []
        for track, channel, level in zip(TRACKS, channels.channels, levels, strict=True):
            if channel.number is None or channels.paused:
                heard.append(SILENT)
            else:  # a fill is left out, since its own track is heard
                volume = 0 if channel.fill.softening else level
                heard.append(_with_wave(channels.voice(track, volume), channel))
        if effect:
            heard[ChannelId.LEAD] = _with_wave(channels.effect_voice(), channels.effect_channel)
        frame = DacFrame(heard)
        frame.settled = channels.settled
        return frame
