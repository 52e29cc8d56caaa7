"""Ready-made instruments, and the song that the editor starts from."""

from math import pi, sin
from typing import NamedTuple

from tracker.song.limits import MAX_SEQUENCE_STEPS, MAX_VOLUME
from tracker.song.model import EMPTY_ROW, Instrument, Order, Pattern, Sequence, Song, Track, Tune
from tracker.song.sequences import parse_arpeggio, parse_pitch, parse_pulse, parse_volume

UNTITLED = "Untitled"
FIRST_TUNE = "Main"  # the name of a new or imported song's tune
CHORDS = {
    "Major": "| 0 4 7",
    "Minor": "| 0 3 7",
    "Seventh": "| 0 4 7 10",
    "Fifth": "| 0 7 12",
    "Octave": "| 0 12",
    "Minor seventh": "| 0 3 7 10",
    "Major seventh": "| 0 4 7 11",
    "Suspended": "| 0 5 7",
    "Diminished": "| 0 3 6",
}


class Envelope(NamedTuple):
    attack: int
    decay: int
    sustain: int
    peak: int


class Vibrato(NamedTuple):
    depth: int = 4  # sixteenths of a semitone each way
    period: int = 8  # frames
    delay: int = 10


def instrument(
    name: str, volume: str, arpeggio: str = "", pitch: str = "", pulse: str = ""
) -> Instrument:
    sequences = parse_volume(volume), parse_arpeggio(arpeggio), parse_pitch(pitch)
    return Instrument(name, *sequences, pulse=parse_pulse(pulse))


def envelope(attack: int, decay: int, sustain: int, peak: int = 15) -> Sequence[int]:
    """Rise to `peak` over `attack` frames, then fall to `sustain` over `decay` frames."""
    rise = [max(1, round(peak * (frame + 1) / (attack + 1))) for frame in range(attack)]
    fall = [round(peak + (sustain - peak) * frame / decay) for frame in range(decay)]
    return Sequence((*rise, *fall, sustain))


def envelope_of(volume: Sequence[int]) -> Envelope:
    """The values that `envelope` made a sequence from or, for any other, its rough shape."""
    steps, longest = volume.steps, MAX_SEQUENCE_STEPS // 2
    last, peak = len(steps) - 1, max(*steps, 1)
    exact = [Envelope(at, last - at, steps[-1], steps[at]) for at in range(last) if steps[at]]
    exact += [Envelope(last, 0, steps[-1], top) for top in range(MAX_VOLUME, 0, -1)]
    attack = steps.index(max(steps))
    rough = Envelope(min(attack, longest), min(last - attack, longest), steps[-1], peak)
    return next((each for each in exact if envelope(*each) == volume), rough)


def fade(level: int, frames: int) -> Sequence[int]:
    """A release that falls from `level` to silence. With no frames there is none."""
    steps = [round(level * left / (frames + 1)) for left in range(frames, -1, -1)]
    return Sequence(tuple(steps) if frames else ())


def vibrato(depth: int, period: int, delay: int) -> Sequence[int]:
    """A pitch sequence. The wave is sampled between frames, so that the shortest has a swing."""
    wave = [sin(2 * pi * (frame + 0.5) / period) for frame in range(period)]
    steps = [round(depth * height / max(wave)) for height in wave]
    return Sequence((*[0] * delay, *steps), delay) if depth else Sequence()


def vibrato_of(pitch: Sequence[int]) -> Vibrato:
    """The vibrato that a pitch sequence has, or a usual one."""
    wave = () if pitch.loop is None else pitch.steps[pitch.loop :]
    if len(wave) < 2:
        return Vibrato()
    return Vibrato(max(map(abs, wave)), len(wave), len(pitch.steps) - len(wave))


_VIBRATO = "0*12 | 1 3 3 1 -1 -3 -3 -1"
_CHORD_VOLUME = "13*3 12*3 11*3 10*3 9*6 8"

PRESET_GROUPS: dict[str, tuple[Instrument, ...]] = {
    "Leads": (
        instrument("Lead", "15*2 14*2 13*4 12*8 11", pulse="25"),
        instrument("Singing lead", "13 15*3 14*4 13*8 12", pitch=_VIBRATO, pulse="37"),
        instrument("Piano", "15*2 13*2 12*3 11*4 10*5 9*6 8*8 7*10 6*12 5*16 4", pulse="25 31 37"),
        instrument("Pluck", "15*2 12*2 10*2 8*2 6*3 4*4 3*5 2*6 1*6 0", pulse="12 19 25"),
        instrument("Bell", "15*2 13*2 11*3 9*4 7*6 5*8 3*10 2*10 1*10 0", "12 0"),
        instrument("Flute", "7 10 12*6 11", pitch=_VIBRATO),
        instrument("Strings", "6 8 10 11 12*8 11", pulse="| 44*6 37*6 31*6 37*6"),
        instrument("Brass", "11 14 15*3 14*3 13*6 12", pulse="37 31 25 19"),
        instrument("Organ", "13*2 12"),
    ),
    "Basses": (
        instrument("Bass", "15*4 14*2 13*2 12*4 11*8 10"),
        instrument("Short bass", "15*4 13*2 10 7 4 0"),
        instrument("Slap bass", "15*4 13*2 12*2 11*4 10*6 9", "12 0", pulse="19 25 37 50"),
        instrument("Kick bass", "15*4 14*2 13*2 12*4 11", "D-4 F-3 0"),
    ),
    "Chords": tuple(
        instrument(name, _CHORD_VOLUME, CHORDS[name], pulse="31")
        for name in ("Major", "Minor", "Seventh", "Fifth", "Octave")
    ),
    "Drums": (
        instrument("Kick", "15*3 13 9 0", "G-3 C-3 G-2 D-2 A-1"),
        instrument("Snare", "15 14 13 11 8 5 0", "A-3 | ?C-6"),
        instrument("Hi-hat", "9 6 3 0", "| ?A-6"),
        instrument("Tom", "15 14 13 11 9 6 0", "D-4 B-3 G-3 E-3 D-3 C-3"),
        instrument("Crash", "13*2 11*2 9*2 7*3 5*3 3*4 1*4 0", "| ?F-6"),
    ),
}
PRESETS = {preset.name: preset for group in PRESET_GROUPS.values() for preset in group}


def drum_kit(song: Song) -> list[Instrument]:
    """The preset drums, each replaced by the song's drum of that name, then the song's others."""
    drums = (*PRESET_GROUPS["Drums"], *(each for each in song.instruments if each.is_drum))
    return list({drum.name: drum for drum in drums}.values())


def new_song() -> Song:
    names = ("Lead", "Bass", "Kick", "Snare", "Hi-hat", "Pluck", "Major", "Minor")
    empty = (EMPTY_ROW,) * 64
    return Song(
        title=UNTITLED,
        instruments=tuple(PRESETS[name] for name in names),
        patterns=(Pattern("lead 1", empty), Pattern("bass 1", empty)),
        tunes=(Tune(FIRST_TUNE, Track((Order("lead 1"),), 0), Track((Order("bass 1"),), 0)),),
    )
