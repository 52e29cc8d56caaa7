"""Decides what each sample is, from its sound, its name and how the song uses it."""

import re
from collections.abc import Mapping, Sequence
from math import inf
from statistics import median_low
from typing import NamedTuple

import numpy as np

from tracker.importers.arrays import Floats
from tracker.importers.formats.mod.gates import Gate
from tracker.importers.formats.mod.mod_playback import REFERENCE_RATE
from tracker.importers.formats.mod.waveform import Sample, Waveform, measure
from tracker.importers.pitches import detuning
from tracker.importers.score import Drum
from tracker.song import model
from tracker.song.model import Instrument
from tracker.song.presets import PRESETS

_SHORTEST_WAVE = 64  # values
_REFERENCE_PITCH = 60  # of a sample too short to measure
_TUNE_PITCHES = 5  # a sample played on this many pitches carries a tune, unless it is sheer noise
_BOOM_HZ = 70  # a drum machine's kick is a pure tone, but deeper than this
# Bounds on a Waveform's clarity and tonality.
_NOISE_CLARITY, _TOM_CLARITY, _STEADY_CLARITY, _PURE_CLARITY = 0.4, 0.7, 0.85, 0.97
_LOOPED_NOISE_TONALITY, _NOISE_TONALITY, _STEADY_TONALITY = 0.1, 0.25, 0.6
# Half-lives in seconds, as the sample is usually played.
_THUD, _BOOM, _CRASH, _STEADY = 0.1, 0.25, 0.25, 0.3
# The highest spectral centre of each drum.
_KICK_HZ, _TOM_HZ, _SNARE_HZ = 160, 400, 3_500
_FEWEST_HITS = 8
_CHORD_STEP = 2  # frames; in one, a chord sample's notes have too few cycles to take a pitch
# Sample names often hold the composer's greetings instead, so they only tip the balance.
_DRUM_NAMES = {
    Drum.KICK: r"kick|ba?ss?.?dr|\bbd(\b|\d|rum)",
    Drum.SNARE: r"snar|clap|\bsd(\b|\d)|rimshot",
    Drum.HI_HAT: r"hi.?hat|\bhat|\bhh|shaker|tambo|\bride",
    Drum.CRASH: r"crash|cymb",
    Drum.TOM: r"\btom(tom|s|\b|\d)|conga|bongo",
}


class SampleRole(NamedTuple):
    pitch: float  # at the reference rate, such that its notes fall on whole numbers
    sound: Instrument
    pulse: Floats
    drum: Drum | None


def assign_roles(
    samples: Sequence[Sample], instruments: Sequence[bytes], uses: Mapping[int, list[Gate]]
) -> dict[int, SampleRole]:
    """The role of each used sample. `instruments` are the names of those that play them."""
    waves, drums, usual = {}, {}, {}
    for number, gates in uses.items():
        sample, shifts = samples[number], [float(gate.shifts[0]) for gate in gates]
        tuning = detuning(shifts)
        steps = [round(shift - tuning) for shift in shifts]
        usual[number] = median_low(steps) + tuning
        waves[number] = (
            measure(sample, REFERENCE_RATE * 2 ** (usual[number] / 12))
            if sample.audible >= _SHORTEST_WAVE
            else Waveform(_REFERENCE_PITCH + usual[number], None, 1, 1, 260, inf, 0.5)
        )
        names = b" ".join([sample.name, *instruments[gates[0].instrument :][:1]])
        drums[number] = _drum(names.decode("latin-1").lower(), waves[number], steps)
    # Samples are tuned to each other rather than to 440 Hz, and must all be rounded the same way.
    pitched = [number for number in uses if not drums[number]]
    tuning = detuning([waves[n].pitch for n in pitched], [len(uses[n]) for n in pitched])
    roles = {}
    for number, wave in waves.items():
        drum, chord = drums[number], _arpeggio(wave.chord)
        sound = PRESETS[drum] if drum else Instrument(str(number + 1), arpeggio=chord)
        pitch = round(wave.pitch - tuning) - usual[number]
        roles[number] = SampleRole(
            pitch, sound, np.array([0.5 if wave.chord else wave.pulse]), drum
        )
    return roles


def _arpeggio(chord: str | None) -> model.Sequence[model.ArpeggioStep]:
    if chord is None:
        return model.Sequence()
    steps = PRESETS[chord].arpeggio.steps
    return model.Sequence(tuple(step for step in steps for _ in range(_CHORD_STEP)), 0)


def _drum(name: str, wave: Waveform, notes: list[int]) -> Drum | None:
    named = next((drum for drum, words in _DRUM_NAMES.items() if re.search(words, name)), None)
    pitches, half_life = len(set(notes)), wave.half_life
    noise = wave.clarity < _NOISE_CLARITY and wave.tonality < _NOISE_TONALITY
    steady = wave.clarity >= _STEADY_CLARITY or (
        wave.tonality >= _STEADY_TONALITY and half_life > _STEADY
    )
    if pitches >= _TUNE_PITCHES:
        is_drum = noise or bool(named and not steady)
    elif half_life == inf:
        is_drum = noise and wave.tonality < _LOOPED_NOISE_TONALITY
    else:
        thud = half_life < _THUD and wave.clarity < _PURE_CLARITY
        boom = half_life < _BOOM and wave.centre_hz < _BOOM_HZ
        is_drum = (
            bool(named)
            or not steady
            or (pitches == 1 and len(notes) >= _FEWEST_HITS and (thud or boom))
        )
    if not is_drum:
        return None
    return named or _drum_by_sound(wave)


def _drum_by_sound(wave: Waveform) -> Drum:
    if wave.centre_hz < _KICK_HZ:
        return Drum.KICK
    if wave.centre_hz < _TOM_HZ and wave.clarity >= _TOM_CLARITY:
        return Drum.TOM
    if wave.centre_hz < _SNARE_HZ:
        return Drum.SNARE
    return Drum.CRASH if _CRASH < wave.half_life < inf else Drum.HI_HAT
