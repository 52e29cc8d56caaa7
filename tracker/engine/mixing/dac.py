"""`dac` mixing: player/dac.asm sums both tracks into the volume bits, using all of the CPU."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from tracker.engine import machine
from tracker.engine.channel import SQUARE, Channel
from tracker.engine.machine import CLOCK_HZ, FRAME_TSTATES
from tracker.engine.mixer import MAIN_VOICES, TRACKS, ChannelId
from tracker.engine.mixing.mode import (
    SILENT,
    Channels,
    Frame,
    FrameWriter,
    MixingMode,
    Voice,
    dac_levels,
    write_rows,
)
from tracker.engine.mixing.stage import TUNE_ARGUMENT, Z80, Entry, Mismatch, Stage, Table
from tracker.engine.tuning import split_pitch
from tracker.song.limits import HIGHEST_NOTE
from tracker.song.model import Mix
from tracker.song.notes import note_hz

if TYPE_CHECKING:
    from tracker.engine.chip import Integers
    from tracker.engine.sequencer import Sequencer

SAMPLE_TSTATES = 113
# Each frame starts with the sequencer's work, which lets a sample out only on these beats of the
# loop. Each moves the phases on by STRIDE beats, and looks one more ahead.
SLOW_BEATS = (*range(3, 52, 4), 58, 60, 63)
STRIDE = 4
PHASE_RANGE = 1 << 16
_MOST_WAITS = 100  # for a slow sample, in one frame


def top_octave_entry(note: int) -> int:
    """Twice the phase step, so that halving it can round."""
    return round(2 * note_hz(note) * PHASE_RANGE * SAMPLE_TSTATES / CLOCK_HZ)


@cache
def phase_step(pitch: int) -> int:
    """For a pitch in sixteenths of a semitone, in the stage's own arithmetic."""
    note, flat = split_pitch(pitch)
    octaves, semitones = divmod(HIGHEST_NOTE - note, 12)
    entry = top_octave_entry(HIGHEST_NOTE - semitones)
    entry -= flat * ((entry >> 8) - 6)
    return (entry >> octaves) + 1 >> 1


def loop_settings(frame: Frame) -> tuple[tuple[int, int], tuple[int, int]]:
    """The phase step and DAC level of each voice."""
    lead, bass = frame[: len(MAIN_VOICES)]
    lead_level, bass_level = dac_levels(lead, bass)
    return (
        (phase_step(lead.note_pitch) if lead_level else 0, lead_level),
        (phase_step(bass.note_pitch) if bass_level else 0, bass_level),
    )


class DacFrame(Frame):
    """A voice for each track, with its pulse width. An effect takes the lead's place."""

    __slots__ = ()
    mix = Mix.DAC


class DacWriter:
    def __init__(self) -> None:
        self._phases = [0, 0]

    def writes(self, frames: Sequence[Frame], start: int) -> "Integers":
        import numpy as np

        # The beats of a frame on which a sample goes out, and the beat of each one's phase.
        slow_phases = STRIDE * (1 + np.arange(len(SLOW_BEATS)))
        loop_beats = np.arange(slow_phases[-1] + 1, FRAME_TSTATES // SAMPLE_TSTATES + 1)
        beats, phase_beats = np.append(SLOW_BEATS, loop_beats), np.append(slow_phases, loop_beats)

        starts = start + FRAME_TSTATES * np.arange(len(frames))[:, None]
        settings = np.array([loop_settings(frame) for frame in frames])
        steps, levels = settings[..., 0], settings[..., 1]
        # The loop keeps its own beat across frames, which do not hold a whole number of samples.
        first, after = (-(-time // SAMPLE_TSTATES) for time in (starts, starts + FRAME_TSTATES))
        ends = self._phases + np.cumsum(steps * (after - first), axis=0)
        phases = ends - steps * (after - first)
        self._phases = (ends[-1] % PHASE_RANGE).tolist()
        high = (phases[..., None] + steps[..., None] * phase_beats) >> 15 & 1
        values = (high * levels[..., None]).sum(axis=1) << machine.VOLUME_SHIFT
        times = (first + beats) * SAMPLE_TSTATES
        samples = write_rows(times, np.array(machine.PORT_VOLUME), values)
        samples = samples[(first + beats < after).ravel()]
        changes = np.append(True, np.diff(samples[:, 2]) != 0)
        tone_off = [[start, machine.PORT_PITCH_HIGH, 0]]
        return np.concatenate((tone_off, samples[changes]))


class DacStage(Stage):
    mix, files = Mix.DAC, ("dac.asm",)
    play = Entry(
        "PlayDac",
        "Plays a tune in two voices until it ends or a key goes down; 255 carries on.",
        (TUNE_ARGUMENT,),
    )
    tables = (
        Table(
            "TvcIncrements",
            "Twice the phase step of each note of the top octave, from C-8 down",
            tuple(top_octave_entry(HIGHEST_NOTE - down) for down in range(12)),
        ),
    )

    def prove(self, z80: Z80, sequencer: "Sequencer", tune: int) -> Iterator[int]:
        """Compare each voice's phase step and level as the loop starts, until the tune ends."""
        # Setting R to what these wait for saves running their idle loops.
        waits = {z80.symbols["TvcOddSample"]: 64, z80.symbols["TvcEvenSample"]: 0}
        for address in (*waits, z80.symbols["TvcDacLoop"]):
            z80.stop_at(address)
        z80.enter(self.entry, tune)
        while not sequencer.ended or sequencer.row < 0:
            expected = loop_settings(sequencer.frame())
            for _ in range(_MOST_WAITS):
                if (stop := z80.run()[0]) not in waits:
                    break
                z80.set_refresh(waits[stop])
            else:
                raise Mismatch(f"{self.entry} does not reach its loop")
            played = None if stop is None else _loop_registers(z80)
            if played != (None if sequencer.ended else expected):
                raise Mismatch(f"the voices are {played}, not {expected}")
            yield FRAME_TSTATES


def _loop_registers(z80: Z80) -> tuple[tuple[int, int], ...]:
    """What loop_settings gives, as the Z80 holds it."""
    bc, de, alt_bc, alt_de = z80.registers()
    levels = ((pair & 0xFF) >> machine.VOLUME_SHIFT for pair in (bc, alt_bc))
    return tuple(
        (step if level else 0, level) for step, level in zip((de, alt_de), levels, strict=True)
    )


def _with_pulse(voice: Voice, channel: Channel) -> Voice:
    pulse = channel.pulse()
    return voice._replace(pulse=pulse) if pulse != SQUARE and voice.volume else voice


class Dac(MixingMode):
    mix = Mix.DAC
    summary = "both at once, using all of the CPU"
    tracks = TRACKS
    plays_pulse = True
    stage = DacStage()

    def pick(self, channels: Channels, levels: Sequence[int], effect: bool, attack: bool) -> Frame:
        voices = []
        for track, channel, level in zip(TRACKS, channels.channels, levels, strict=True):
            if channel.number is None or channels.paused:
                voices.append(SILENT)
            else:  # a fill is left out, since its own track is heard
                heard = 0 if channel.fill.softening else level
                voices.append(_with_pulse(channels.voice(track, heard), channel))
        if effect:
            voices[ChannelId.LEAD] = _with_pulse(channels.effect_voice(), channels.effect_channel)
        return DacFrame(voices)

    def writer(self) -> FrameWriter:
        return DacWriter()
