"""Instruments from contours: what the notes of one timbre have in common."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import median_low
from typing import NamedTuple

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrange.contour_sequences import (
    SOFTEST,
    pulse_sequence,
    vibrato_sequence,
    volume_sequences,
)
from tracker.importers.arrange.pitch_moves import pitch_moves
from tracker.importers.arrange.placing import Placed, Track
from tracker.song import model
from tracker.song.limits import FINE_STEPS, HIGHEST_NOTE, LOWEST_NOTE, MAX_FINE_PITCH
from tracker.song.model import Instrument
from tracker.song.presets import Vibrato

# In frames.
_LONGEST_WEIGHED = 160
_DELAY_STEP, _LONGEST_DELAY = 4, 40
_LONGEST_SCOOP = 10
_SWELL = 4

_FEW = 0.2  # of a timbre's time: so few notes are played as the others are
_OTHER_DEPTH = 2.2  # the ratio at which two vibratos need an instrument each
_BASS_BELOW = 52
_CHORDS = {(0,): "Octave", (0, 7): "Fifth", (0, 4, 7): "Major", (0, 3, 7): "Minor"}

_Phrase = list[Placed]  # a struck note, and the legato ones through which its instrument runs on


class _Scoop(NamedTuple):
    semitones: int
    frames: int


def with_contour_instruments(track: Track, own_envelopes: bool) -> Track:
    """Each note with the instrument that plays its contour, as far as one can."""
    timbres: defaultdict[tuple[int, int, str], list[_Phrase]] = defaultdict(list)
    for phrase in _phrases(track):
        first = phrase[0]
        timbres[first.part, first.original.timbre, first.sound.name].append(phrase)
    sounds = {
        note.row: sound
        for phrases in timbres.values()
        for phrase, sound in zip(phrases, _instruments(phrases, own_envelopes), strict=True)
        for note in phrase
    }
    return tuple(note._replace(sound=sounds.get(note.row, note.sound)) for note in track)


def _phrases(track: Track) -> list[_Phrase]:
    phrases: list[_Phrase] = []
    for note in track:
        if note.original.drum or note.sound.is_drum:
            continue
        if phrases and note.continues(phrases[-1][-1]):
            phrases[-1].append(note)
        else:
            phrases.append([note])
    return phrases


def _instruments(phrases: list[_Phrase], own_envelopes: bool) -> list[Instrument]:
    """One for each phrase of a timbre."""
    sound = phrases[0][0].sound
    contours = [phrase[0].original.contour for phrase in phrases]
    levels = [contour.level for contour in contours]
    pulses = [contour.pulse for contour in contours if len(contour.pulse)]
    measured = own_envelopes and all(map(len, levels))
    volumes = volume_sequences(levels) if measured else [sound.volume] * len(phrases)
    if pulses:
        sound = replace(sound, pulse=pulse_sequence(pulses))
    pitches = sorted(phrase[0].pitch for phrase in phrases)
    cycles = [contour.cycle or pitch_moves(contour).cycle for contour in contours]
    vibratos = _vibratos(phrases)
    swings = {
        vibrato: vibrato_sequence(
            vibrato,
            [it.pitch for it, own in zip(contours, vibratos, strict=True) if own == vibrato],
        )
        for vibrato in set(filter(None, vibratos))
    }
    variants = list(zip(volumes, cycles, _scoops(phrases), vibratos, strict=True))
    made = {}
    for volume, cycle, scoop, vibrato in set(variants):
        variant = replace(sound, volume=volume)
        if any(steps := _in_range(cycle, pitches)):
            variant = replace(variant, arpeggio=model.Sequence(steps, 0))
        elif scoop or vibrato:
            variant = replace(
                variant, pitch=_pitch(scoop, swings[vibrato] if vibrato else sound.pitch)
            )
        name = f"{_kind(variant, median_low(pitches))} {sound.name}" if measured else sound.name
        name += " scoop" * bool(scoop and not cycle) + " vibrato" * bool(vibrato and not cycle)
        made[volume, cycle, scoop, vibrato] = replace(variant, name=name)
    return [made[variant] for variant in variants]


def _vibratos(phrases: list[_Phrase]) -> list[Vibrato | None]:
    """A timbre has one vibrato, or two if they differ much. Short notes go with the majority."""
    found = [
        next(filter(None, (pitch_moves(note.original.contour).vibrato for note in phrase)), None)
        for phrase in phrases
    ]
    frames = [_frames(phrase) for phrase in phrases]
    heard = [(vibrato, length) for vibrato, length in zip(found, frames, strict=True) if vibrato]
    if not heard:
        return found
    usual = _typical(heard)
    unlike = [(it, length) for it, length in heard if _ratio(it, usual) >= _OTHER_DEPTH]
    time = sum(length for _, length in heard)
    choices = [usual, *([_typical(unlike)] if sum(n for _, n in unlike) >= _FEW * time else [])]
    shows = usual.delay + 1.5 * usual.period
    plain = sum(n for vibrato, n in zip(found, frames, strict=True) if not vibrato and n >= shows)
    if time < _FEW / 4 * plain:
        return [None] * len(found)
    # A note in which none was found has the usual one if that goes unheard, or if most have it.
    usual_for_long = plain < _FEW * time and time >= _FEW * sum(frames)
    usual_for_short = plain < time and time >= _FEW * sum(frames)

    def choice(vibrato: Vibrato | None, length: int) -> Vibrato | None:
        if vibrato:
            return min(choices, key=lambda each: _ratio(vibrato, each))
        unheard = length <= usual.delay + 2 and plain < time
        return (
            usual if unheard or (usual_for_long if length >= shows else usual_for_short) else None
        )

    return list(map(choice, found, frames))


def _typical(heard: list[tuple[Vibrato, int]]) -> Vibrato:
    weights = [length for _, length in heard]
    depth, period, delay = (
        _weighted_median(values, weights) for values in zip(*(it for it, _ in heard), strict=True)
    )
    return Vibrato(depth, period, min(round(delay / _DELAY_STEP) * _DELAY_STEP, _LONGEST_DELAY))


def _weighted_median(values: Sequence[int], weights: Sequence[int]) -> int:
    return int(np.median(np.repeat(values, np.minimum(weights, _LONGEST_WEIGHED))))


def _ratio(one: Vibrato, other: Vibrato) -> float:
    return max(one.depth / other.depth, other.depth / one.depth)


def _scoops(phrases: list[_Phrase]) -> list[_Scoop | None]:
    """The timbre's usual bend into a struck note, for the notes that have one like it."""
    moves = [pitch_moves(phrase[0].original.contour) for phrase in phrases]
    found = [
        _Scoop(round(it.start), it.approach)
        if 0 < it.approach <= _LONGEST_SCOOP and 0.5 < abs(it.start) <= MAX_FINE_PITCH // FINE_STEPS
        else None
        for it in moves
    ]
    counts = Counter(filter(None, found))
    if not counts:
        return found
    usual = counts.most_common(1)[0][0]
    alike = [bool(it and it.semitones * usual.semitones > 0) for it in found]
    return [usual if like or sum(alike) > (1 - _FEW) * len(found) else None for like in alike]


def _pitch(scoop: _Scoop | None, rest: model.Sequence[int]) -> model.Sequence[int]:
    if not scoop:
        return rest
    depth, frames = scoop.semitones * FINE_STEPS, scoop.frames
    bend = tuple(round(depth * (frames - frame) / frames) for frame in range(frames))
    if rest.loop is None:
        return model.Sequence((*bend, 0))
    delay = (0,) * (rest.loop - frames)
    return model.Sequence((*bend, *delay, *rest.steps[rest.loop :]), frames + len(delay))


def _frames(phrase: _Phrase) -> int:
    return max(round((phrase[-1].original.end - phrase[0].original.start) * FRAME_HZ), 1)


def _in_range(cycle: Iterable[int], pitches: Sequence[int]) -> tuple[int, ...]:
    """An arpeggio whose steps are moved by octaves until the TVC can play nearly every note."""
    spare, steps = len(pitches) // 50, []
    for step in cycle:
        while step > 0 and pitches[-1 - spare] + step > HIGHEST_NOTE:
            step -= 12
        while step < 0 and pitches[spare] + step < LOWEST_NOTE:
            step += 12
        steps.append(step)
    return tuple(steps)


def _kind(sound: Instrument, usual_pitch: int) -> str:
    if steps := {step % 12 for step in sound.arpeggio.steps if isinstance(step, int)}:
        return _CHORDS.get(tuple(sorted(steps)), "Arpeggio")
    if usual_pitch < _BASS_BELOW:
        return "Bass"
    volumes = sound.volume.steps
    if volumes.index(max(volumes)) >= _SWELL:
        return "Swell"
    return "Lead" if volumes[-1] >= SOFTEST else "Pluck"
