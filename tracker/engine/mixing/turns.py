"""`strict` and `smart` mixing: the tracks take turns on the tone generator, as in TvcFrame."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tracker.engine import machine
from tracker.engine.mixer import MAIN_VOICES, ChannelId
from tracker.engine.mixing.mode import (
    Channels,
    Frame,
    MixingMode,
    main_voices,
    write_rows,
)
from tracker.song.model import Mix

if TYPE_CHECKING:
    from tracker.engine.chip import Integers

# The driver's three OUTs, and when they follow each other in T-states.
_PORTS = (machine.PORT_PITCH_LOW, machine.PORT_PITCH_HIGH, machine.PORT_VOLUME)
_TIMES = (0, 42, 81)


class SmartFrame(Frame):
    __slots__ = ()
    mix = Mix.SMART


class StrictFrame(Frame):
    __slots__ = ()
    mix = Mix.STRICT


class ToneWriter:
    def writes(self, frames: Sequence[Frame], start: int) -> "Integers":
        import numpy as np

        starts = start + machine.FRAME_TSTATES * np.arange(len(frames))[:, None]
        pitch, volume = np.array([(voice.pitch, voice.volume) for (voice,) in frames]).T
        values = (pitch & 0xFF, pitch >> 8 | machine.TONE_ON, volume << machine.VOLUME_SHIFT)
        return write_rows(starts + np.array(_TIMES), np.array(_PORTS), np.stack(values, axis=1))


class Smart(MixingMode):
    mix = Mix.SMART
    summary = "a lone track or a new note gets the voice"
    writer = ToneWriter
    _frame: type[Frame] = SmartFrame

    def pick(self, channels: Channels, levels: Sequence[int], effect: bool, attack: bool) -> Frame:
        lead, bass = main_voices(channels)
        mixer, track = channels.mixer, ChannelId.DRUMS
        if not (channels.paused or mixer.drum_is_heard(levels[track], levels[lead] | levels[bass])):
            alone = not channels.muted.isdisjoint(MAIN_VOICES)
            track = bass if mixer.chooses_bass(levels[lead], levels[bass], alone) else lead
        voice = channels.voice(track, levels[track])
        if effect and not (track is bass and voice.volume and _bass_keeps(channels, attack)):
            voice = channels.effect_voice()
        return self._frame((voice,))


class Strict(Smart):
    mix = Mix.STRICT
    summary = "the tracks always take turns"
    strict = True
    _frame = StrictFrame


def _bass_keeps(channels: Channels, effect_attacks: bool) -> bool:
    """Whether a bass that has the voice is heard in spite of an effect."""
    return not channels.effect_channel.level or (channels.mixer.is_bass_turn and not effect_attacks)
