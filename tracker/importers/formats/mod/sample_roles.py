"""Decides what each sample is, from its sound, its name and how the song uses it."""

import re
from collections.abc import Mapping, Sequence
from math import inf
from statistics import median, median_low
from typing import NamedTuple

import numpy as np

from tracker.importers.formats.mod.mod_channel import REFERENCE_RATE, PlayedNote
from tracker.importers.formats.mod.module import Sample
from tracker.importers.formats.mod.waveform import Waveform, audible_bytes, measure
from tracker.importers.score import Drum
from tracker.song.model import Instrument
from tracker.song.presets import PRESETS

_UNKNOWN = Waveform(60, None, 1, 1, 260, swells=False, half_life=inf)
_SHORTEST_WAVE = 64  # bytes
_TUNE_PITCHES = 5  # a sample played on this many pitches carries a tune, unless it is sheer noise
_BASS_BELOW = 48
_BOOM_HZ = 70  # a drum machine's kick is a pure tone, but deeper than this
# Bounds on a Waveform's clarity and tonality.
_NOISE_CLARITY, _TOM_CLARITY, _STEADY_CLARITY, _PURE_CLARITY = 0.4, 0.7, 0.85, 0.97
_LOOPED_NOISE_TONALITY, _NOISE_TONALITY, _STEADY_TONALITY = 0.1, 0.25, 0.6
# Half-lives in seconds, as the sample is usually played.
_THUD, _BOOM, _CRASH, _STEADY = 0.1, 0.25, 0.25, 0.3
_SHORT_BASS, _PLUCK, _PIANO = 0.12, 0.2, 0.7
# The highest spectral centre of each drum.
_KICK_HZ, _TOM_HZ, _SNARE_HZ = 160, 400, 3_500
_FEWEST_HITS = 8
# Sample names often hold the composer's greetings instead, so they only tip the balance.
_DRUM_NAMES = {
    Drum.KICK: r"kick|ba?ss?.?dr|\bbd(\b|\d|rum)",
    Drum.SNARE: r"snar|clap|\bsd(\b|\d)|rimshot",
    Drum.HI_HAT: r"hi.?hat|\bhat|\bhh|shaker|tambo|\bride",
    Drum.CRASH: r"crash|cymb",
    Drum.TOM: r"\btom(tom|s|\b|\d)|conga|bongo",
}


class SampleRole(NamedTuple):
    pitch: int  # at the reference period
    sound: Instrument
    drum: Drum | None = None


def assign_roles(
    samples: Sequence[Sample], uses: Mapping[int, list[PlayedNote]]
) -> dict[int, SampleRole]:
    """The role of each used sample, by its number from 1."""
    waves = {
        number: measure(sample) if audible_bytes(sample) >= _SHORTEST_WAVE else _UNKNOWN
        for number, sample in enumerate(samples, 1)
        if number in uses
    }
    drums = {number: _drum(samples[number - 1], waves[number], uses[number]) for number in uses}
    # Samples are tuned to each other rather than to 440 Hz, and must all be rounded the same way.
    turns = [len(uses[n]) * np.exp(2j * np.pi * waves[n].pitch) for n in uses if not drums[n]]
    tuning = float(np.angle(sum(turns)) / (2 * np.pi))
    roles = {}
    for number, wave in waves.items():
        pitch, drum = round(wave.pitch - tuning), drums[number]
        preset = drum or _preset(wave, pitch, uses[number])
        roles[number] = SampleRole(pitch, PRESETS[preset], drum)
    return roles


def _speed(notes: list[PlayedNote]) -> float:
    """How much faster than at the reference period the sample is usually played."""
    return float(2 ** (median_low(note.shift for note in notes) / 12))


def _drum(sample: Sample, wave: Waveform, notes: list[PlayedNote]) -> Drum | None:
    name = sample.name.lower()
    named = next((drum for drum, words in _DRUM_NAMES.items() if re.search(words, name)), None)
    pitches = len({note.shift for note in notes if not note.legato})
    speed = _speed(notes)
    half_life = wave.half_life / (REFERENCE_RATE * speed)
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
        boom = half_life < _BOOM and wave.centre_hz * speed < _BOOM_HZ
        is_drum = (
            bool(named)
            or not steady
            or (pitches == 1 and len(notes) >= _FEWEST_HITS and (thud or boom))
        )
    if not is_drum:
        return None
    return named or _drum_by_sound(wave, wave.centre_hz * speed, half_life)


def _drum_by_sound(wave: Waveform, centre_hz: float, half_life: float) -> Drum:
    if centre_hz < _KICK_HZ:
        return Drum.KICK
    if centre_hz < _TOM_HZ and wave.clarity >= _TOM_CLARITY:
        return Drum.TOM
    if centre_hz < _SNARE_HZ:
        return Drum.SNARE
    return Drum.CRASH if _CRASH < half_life < inf else Drum.HI_HAT


def _preset(wave: Waveform, pitch: int, notes: list[PlayedNote]) -> str:
    half_life = wave.half_life / (REFERENCE_RATE * _speed(notes))
    if wave.chord:
        return wave.chord
    if pitch + median(note.shift for note in notes) < _BASS_BELOW:
        return "Short bass" if half_life < _SHORT_BASS else "Bass"
    if wave.swells:
        return "Strings"
    if half_life < _PIANO:
        return "Pluck" if half_life < _PLUCK else "Piano"
    sung = sum(note.end - note.start for note in notes if note.vibrato)
    return "Singing lead" if sung * 2 > sum(note.end - note.start for note in notes) else "Lead"
