"""Game sound effects from a few random numbers, in the manner of sfxr.

Each kind is a recipe that turns five dials, all from 0 to 1, into an instrument and one row.
"""

import random
from collections.abc import Callable
from math import ceil
from typing import NamedTuple

from tracker.song.limits import LOWEST_NOTE, MAX_VOLUME
from tracker.song.model import (
    EMPTY_ROW,
    ArpeggioStep,
    Command,
    CommandKind,
    Effect,
    FixedNote,
    Instrument,
    Row,
    Sequence,
    Song,
)
from tracker.song.notes import clamp_note
from tracker.song.sequences import HIGHEST_NOISE_NOTE

_SPEED = 2  # frames a row
_MUTATION = 0.12  # how far one mutation usually turns a dial
_NEW = Sequence[ArpeggioStep]()


class Variation(NamedTuple):
    variant: int = 1  # each is a fresh throw of the dials
    mutation: int = 0  # small random turns from there
    transpose: int = 0  # semitones
    stretch: float = 1  # of the length


class _Dials(NamedTuple):
    pitch: float
    length: float
    sweep: float
    colour: float
    punch: float


class _Sound(NamedTuple):
    note: int
    frames: int
    arpeggio: Sequence[ArpeggioStep] = _NEW
    slide: int = 0  # sixteenths of a semitone in all; down if negative
    hold: float = 0.2  # the share of the length at full volume


def _between(dial: float, lowest: int, highest: int) -> int:
    return min(lowest + int(dial * (highest - lowest + 1)), highest)


def _pick(dial: float, *choices: tuple[int, ...]) -> tuple[int, ...]:
    return choices[_between(dial, 0, len(choices) - 1)]


def _noise(note: float) -> FixedNote:
    return FixedNote(min(max(round(note), LOWEST_NOTE), HIGHEST_NOISE_NOTE), noise=True)


def _coin(dials: _Dials, shift: int, stretch: float) -> _Sound:
    """A short note, then a higher one that rings."""
    *first, last = _pick(dials.colour, (0, 5), (0, 7), (0, 4), (0, 12), (0, 4, 7), (0, 7, 12))
    steps = [step for step in first for _ in range(_between(dials.sweep, 2, 4))]
    frames = len(steps) + round(_between(dials.length, 9, 22) * stretch)
    note = _between(dials.pitch, 77, 88) + shift
    return _Sound(note, frames, Sequence((*steps, last)), hold=0.25 + dials.punch / 4)


def _jump(dials: _Dials, shift: int, stretch: float) -> _Sound:
    """A rising slide, sometimes after a blip."""
    steps = _pick(dials.colour, (), (), (7, 7, 0), (-12, 0))
    note, rise = _between(dials.pitch, 55, 70) + shift, _between(dials.sweep, 9, 22)
    frames = round(_between(dials.length, 8, 17) * stretch)
    return _Sound(note, frames, Sequence(steps), 16 * rise, 0.3 + dials.punch * 0.4)


def _shot(dials: _Dials, shift: int, stretch: float) -> _Sound:
    """A steep fall from high up, plain or buzzing between two pitches."""
    steps = _pick(dials.colour, (), (), (0, -12), (0, -5), (0, 6, -6))
    note, fall = _between(dials.pitch, 84, 98) + shift, _between(dials.sweep, 22, 42)
    frames = round(_between(dials.length, 6, 14) * stretch)
    arpeggio = Sequence[ArpeggioStep](steps, 0 if steps else None)
    return _Sound(note, frames, arpeggio, -16 * fall, 0.1 + dials.punch * 0.4)


def _hit(dials: _Dials, shift: int, stretch: float) -> _Sound:
    """A crack of noise, then a falling thud."""
    note, fall = _between(dials.pitch, 55, 69) + shift, _between(dials.sweep, 10, 20)
    crack = (_noise(note + 16),) * _between(dials.colour, 1, 3)
    frames = len(crack) + round(_between(dials.length, 4, 8) * stretch)
    return _Sound(note, frames, Sequence((*crack, 0)), -16 * fall, 0.2 + dials.punch * 0.3)


def _explosion(dials: _Dials, shift: int, stretch: float) -> _Sound:
    """Noise that sinks as it fades."""
    note, fall = _between(dials.pitch, 52, 72) + shift, _between(dials.sweep, 8, 20)
    frames, stairs = round(_between(dials.length, 22, 48) * stretch), _between(dials.colour, 3, 6)
    steps = [_noise(note - fall * (at // 3) / stairs) for at in range(3 * stairs + 1)]
    return _Sound(note, frames, Sequence(tuple(steps)), hold=0.08 + dials.punch / 5)


def _power_up(dials: _Dials, shift: int, stretch: float) -> _Sound:
    """A chord's notes in a circle, climbing."""
    chord = _pick(dials.colour, (0, 4, 7), (0, 7, 12), (0, 5, 9), (0, 4, 7, 12), (0, 2, 4, 7))
    steps = tuple(step for step in chord for _ in range(_between(dials.punch, 1, 2)))
    note, rise = _between(dials.pitch, 60, 72) + shift, _between(dials.sweep, 7, 19)
    frames = round(_between(dials.length, 20, 36) * stretch)
    return _Sound(note, frames, Sequence(steps, 0), 16 * rise, hold=0.6)


KINDS: dict[str, Callable[[_Dials, int, float], _Sound]] = {
    "coin": _coin,
    "jump": _jump,
    "shot": _shot,
    "hit": _hit,
    "explosion": _explosion,
    "power-up": _power_up,
}


def generate(kind: str, name: str, variation: Variation) -> Song:
    """A song of one effect and its instrument, to take them from. The same values give the same."""
    chance = random.Random(f"{kind} {variation.variant}")
    dials = [chance.random() for _ in _Dials._fields]
    for _ in range(variation.mutation):
        dials = [min(max(chance.gauss(dial, _MUTATION), 0), 1) for dial in dials]
    sound = KINDS[kind](_Dials(*dials), variation.transpose, variation.stretch)
    rows = max(ceil(sound.frames / _SPEED), 1)
    frames, command = rows * _SPEED, None
    if sound.slide:
        direction = CommandKind.UP if sound.slide > 0 else CommandKind.DOWN
        command = Command(direction, min(max(round(abs(sound.slide) / frames), 1), 255))
    first = Row(clamp_note(sound.note), 0, command=command)
    return Song(
        instruments=(Instrument(name, _fading(frames, sound.hold), sound.arpeggio),),
        effects=(Effect(name, (first, *[EMPTY_ROW] * (rows - 1)), _SPEED),),
    )


def _fading(frames: int, hold: float) -> Sequence[int]:
    held = max(round(frames * hold), 1)
    fall = [ceil(MAX_VOLUME * left / (frames - held + 1)) for left in range(frames - held, 0, -1)]
    return Sequence((*[MAX_VOLUME] * held, *fall, 0))
