"""Instruments from contours: what the notes of one timbre have in common."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import median_low
from typing import NamedTuple

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrange.pitch_moves import pitch_moves
from tracker.importers.arrange.placing import Placed, Track
from tracker.importers.arrays import Floats
from tracker.song import model, presets
from tracker.song.limits import FINE_STEPS, HIGHEST_NOTE, LOWEST_NOTE, MAX_FINE_PITCH, MAX_VOLUME
from tracker.song.model import Instrument
from tracker.song.presets import Vibrato

_VOLUME_STEPS = np.array((0, 2, 4, 6, 9, 12, 15))  # few volumes make long runs, which pack small
_SOFTEST, _SOFTEST_START = 4, 6
_FADED, _STEADY = 3, 0.1  # a volume, and a change of one
_PULSE_STEP, _NARROWEST_PULSE, _SQUARE = 5, 10, 50  # per cent
# In frames.
_LONGEST_ATTACK, _LONGEST_ENVELOPE, _LONGEST_SWEEP = 24, 160, 96
_PULSE_RUN = 3
_DELAY_STEP, _LONGEST_DELAY = 4, 40
_LONGEST_SCOOP = 10
_SWELL = _CUT = 4

_MOST_NOTES = 48  # of a timbre, that are compared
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
    levels = [contour.level for contour in contours if len(contour.level)]
    pulses = [contour.pulse for contour in contours if len(contour.pulse)]
    measured = bool(own_envelopes and levels)
    if measured:
        sound = replace(sound, volume=_volume(levels))
    if pulses:
        sound = replace(sound, pulse=_pulse(pulses))
    pitches = sorted(phrase[0].pitch for phrase in phrases)
    cycles = [contour.cycle or pitch_moves(contour).cycle for contour in contours]
    variants = list(zip(cycles, _scoops(phrases), _vibratos(phrases), strict=True))
    made = {}
    for cycle, scoop, vibrato in set(variants):
        variant = sound
        if any(steps := _in_range(cycle, pitches)):
            variant = replace(variant, arpeggio=model.Sequence(steps, 0))
        elif scoop or vibrato:
            variant = replace(variant, pitch=_pitch(scoop, vibrato, sound.pitch))
        name = f"{_kind(variant, median_low(pitches))} {sound.name}" if measured else sound.name
        name += " scoop" * bool(scoop and not cycle) + " vibrato" * bool(vibrato and not cycle)
        made[cycle, scoop, vibrato] = replace(variant, name=name)
    return [made[variant] for variant in variants]


def _common(curves: Sequence[Floats], frames: int, quantile: float) -> Floats:
    """On each frame, a quantile of the curves that last so long. Longer ones count for more."""
    curves = [curve[:frames] for curve in curves]
    lengths = np.array([len(curve) for curve in curves])
    order = np.argsort(lengths, kind="stable")
    time = np.cumsum(lengths[order])
    picks = np.searchsorted(time, np.linspace(0, time[-1], _MOST_NOTES + 2)[1:-1])
    table = np.full((_MOST_NOTES, lengths[order[picks[-1]]]), np.nan)
    for row, index in enumerate(order[picks]):
        table[row, : lengths[index]] = curves[index]
    ranks = np.round((np.isfinite(table).sum(axis=0) - 1) * quantile).astype(int)
    return np.asarray(np.sort(table, axis=0)[ranks, np.arange(table.shape[1])])


def _volume(curves: Sequence[Floats]) -> model.Sequence[int]:
    """It errs on the loud side, since a `V` command can only take away."""
    levels = _common(curves, _LONGEST_ENVELOPE, 0.6) * MAX_VOLUME
    if len(levels) > 3 * _CUT and levels[-1] < levels[-_CUT] / 2:
        levels = levels[:-_CUT]  # the longest notes end there, but a longer one must not
    peak = int(np.argmax(levels >= 0.9 * levels.max()))
    # A slow attack on a chip starts from wherever the last note left off, but ours cannot.
    rise = np.maximum(np.maximum.accumulate(levels[:peak]), _SOFTEST_START)
    if peak > _LONGEST_ATTACK:
        rise = rise[np.linspace(0, peak - 1, _LONGEST_ATTACK).astype(int)]
    levels = np.concatenate((rise, np.maximum.accumulate(levels[peak:][::-1])[::-1]))
    # Lead and bass take turns, so a sound of one frame might never be heard.
    levels[:2] = np.maximum(levels[:2], (_SOFTEST_START, _SOFTEST)[: len(levels)])
    if np.ptp(levels[-_CUT:]) < _STEADY and levels[-1] >= _VOLUME_STEPS[1]:
        levels = np.maximum(levels, _SOFTEST)
    elif levels[-1] < _FADED:
        levels = np.append(levels, 0)
    return _held(_VOLUME_STEPS[np.abs(levels[:, None] - _VOLUME_STEPS).argmin(axis=1)].tolist())


def _pulse(curves: Sequence[Floats]) -> model.Sequence[int]:
    """A wave and its mirror image sound the same, so widths are taken up to a half."""
    widths = _common(
        [0.5 - abs(curve[:_LONGEST_SWEEP] - 0.5) for curve in curves], _LONGEST_SWEEP, 0.5
    )
    steps: list[int] = []
    for start in range(0, len(widths), _PULSE_RUN):
        width = max(float(np.median(widths[start : start + _PULSE_RUN])) * 100, _NARROWEST_PULSE)
        moved = not steps or abs(width - steps[-1]) >= _PULSE_STEP
        steps += [round(width / _PULSE_STEP) * _PULSE_STEP if moved else steps[-1]] * _PULSE_RUN
    return model.Sequence() if set(steps) == {_SQUARE} else _held(steps)


def _held(steps: list[int]) -> model.Sequence[int]:
    while len(steps) > 1 and steps[-1] == steps[-2]:
        steps.pop()
    return model.Sequence(tuple(steps))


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
    return int(np.median(np.repeat(values, np.minimum(weights, _LONGEST_ENVELOPE))))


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


def _pitch(
    scoop: _Scoop | None, vibrato: Vibrato | None, preset: model.Sequence[int]
) -> model.Sequence[int]:
    rest = presets.vibrato(*vibrato) if vibrato else preset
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
    return "Lead" if volumes[-1] >= _SOFTEST else "Pluck"
