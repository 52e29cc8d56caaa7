"""Game sound effects from a few random numbers, in the manner of sfxr.

Each kind turns five parameters, all from 0 to 1, into an instrument and one row.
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
_MUTATION = 0.12  # the standard deviation of one mutation
_NO_ARPEGGIO = Sequence[ArpeggioStep]()


class Variation(NamedTuple):
    variant: int = 1  # the seed of the random parameters
    mutation: int = 0  # how many small random changes follow
    transpose: int = 0  # semitones
    stretch: float = 1  # of the length


class _Params(NamedTuple):
    pitch: float
    length: float
    sweep: float
    colour: float
    punch: float


class _Sound(NamedTuple):
    note: int
    frames: int
    arpeggio: Sequence[ArpeggioStep] = _NO_ARPEGGIO
    slide: int = 0  # sixteenths of a semitone in all; down if negative
    hold: float = 0.2  # the share of the length at full volume


def _between(param: float, lowest: int, highest: int) -> int:
    return min(lowest + int(param * (highest - lowest + 1)), highest)


def _pick(param: float, *choices: tuple[int, ...]) -> tuple[int, ...]:
    return choices[_between(param, 0, len(choices) - 1)]


def _noise(note: float) -> FixedNote:
    return FixedNote(min(max(round(note), LOWEST_NOTE), HIGHEST_NOISE_NOTE), noise=True)


def _coin(params: _Params, shift: int, stretch: float) -> _Sound:
    """A short note, then a higher one that rings."""
    *first, last = _pick(params.colour, (0, 5), (0, 7), (0, 4), (0, 12), (0, 4, 7), (0, 7, 12))
    steps = [step for step in first for _ in range(_between(params.sweep, 2, 4))]
    frames = len(steps) + round(_between(params.length, 9, 22) * stretch)
    note = _between(params.pitch, 77, 88) + shift
    return _Sound(note, frames, Sequence((*steps, last)), hold=0.25 + params.punch / 4)


def _jump(params: _Params, shift: int, stretch: float) -> _Sound:
    """A rising slide, sometimes after a blip."""
    steps = _pick(params.colour, (), (), (7, 7, 0), (-12, 0))
    note, rise = _between(params.pitch, 55, 70) + shift, _between(params.sweep, 9, 22)
    frames = round(_between(params.length, 8, 17) * stretch)
    return _Sound(note, frames, Sequence(steps), 16 * rise, 0.3 + params.punch * 0.4)


def _shot(params: _Params, shift: int, stretch: float) -> _Sound:
    """A steep fall from high up, plain or buzzing between two pitches."""
    steps = _pick(params.colour, (), (), (0, -12), (0, -5), (0, 6, -6))
    note, fall = _between(params.pitch, 84, 98) + shift, _between(params.sweep, 22, 42)
    frames = round(_between(params.length, 6, 14) * stretch)
    arpeggio = Sequence[ArpeggioStep](steps, 0 if steps else None)
    return _Sound(note, frames, arpeggio, -16 * fall, 0.1 + params.punch * 0.4)


def _hit(params: _Params, shift: int, stretch: float) -> _Sound:
    """A crack of noise, then a falling thud."""
    note, fall = _between(params.pitch, 55, 69) + shift, _between(params.sweep, 10, 20)
    crack = (_noise(note + 16),) * _between(params.colour, 1, 3)
    frames = len(crack) + round(_between(params.length, 4, 8) * stretch)
    return _Sound(note, frames, Sequence((*crack, 0)), -16 * fall, 0.2 + params.punch * 0.3)


def _explosion(params: _Params, shift: int, stretch: float) -> _Sound:
    """Noise that sinks as it fades."""
    note, fall = _between(params.pitch, 52, 72) + shift, _between(params.sweep, 8, 20)
    frames, stairs = round(_between(params.length, 22, 48) * stretch), _between(params.colour, 3, 6)
    steps = [_noise(note - fall * (at // 3) / stairs) for at in range(3 * stairs + 1)]
    return _Sound(note, frames, Sequence(tuple(steps)), hold=0.08 + params.punch / 5)


def _power_up(params: _Params, shift: int, stretch: float) -> _Sound:
    """A chord's notes in a circle, climbing."""
    chord = _pick(params.colour, (0, 4, 7), (0, 7, 12), (0, 5, 9), (0, 4, 7, 12), (0, 2, 4, 7))
    steps = tuple(step for step in chord for _ in range(_between(params.punch, 1, 2)))
    note, rise = _between(params.pitch, 60, 72) + shift, _between(params.sweep, 7, 19)
    frames = round(_between(params.length, 20, 36) * stretch)
    return _Sound(note, frames, Sequence(steps, 0), 16 * rise, hold=0.6)


KINDS: dict[str, Callable[[_Params, int, float], _Sound]] = {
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
    params = [chance.random() for _ in _Params._fields]
    for _ in range(variation.mutation):
        params = [min(max(chance.gauss(param, _MUTATION), 0), 1) for param in params]
    sound = KINDS[kind](_Params(*params), variation.transpose, variation.stretch)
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
