"""From a chip log to a score."""

import itertools
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from tracker.importers.arrays import Floats
from tracker.importers.chiplog import pitch_curve
from tracker.importers.chiplog.chip_log import ChipLog
from tracker.importers.chiplog.drum_detection import find_drums
from tracker.importers.chiplog.drum_sounds import drum_sound
from tracker.importers.chiplog.envelope import Envelope, frame_levels, with_own_gate
from tracker.importers.chiplog.triggers import (
    MUTED,
    NOISY,
    TONE,
    Trigger,
    split_at_triggers,
)
from tracker.importers.contour import STEADY, Contour, by_frame
from tracker.importers.score import (
    REGISTER_LOG,
    Drum,
    Note,
    Part,
    Score,
    check_limits,
)
from tracker.song.model import Instrument
from tracker.song.presets import PRESETS

_SNAP_SECONDS = 0.08  # a vague start or end this near to any voice's attack is moved onto it
_RESTART_SECONDS = 0.09  # players silence a voice for up to this long before its next attack
_DRUM_SECONDS = 0.12
_FEWEST_LINE_PITCHES = 3


class _Segment(NamedTuple):
    """A note within a trigger, timed in calls from the attack."""

    tone: pitch_curve.Tone
    end: int
    sound: Envelope | Drum


class _Curve(NamedTuple):
    """The pitched calls of a trigger, for as long as its envelope lets it be heard."""

    calls: list[int]
    pitches: pitch_curve.Curve
    end: int


def transcribe(
    log: ChipLog, kind: str, title: str = "", author: str = "", warnings: Iterable[str] = ()
) -> Score:
    duration, rate = float(log.times[-1]), log.rate
    check_limits(int(log.attack.sum()), duration)
    times = log.times.tolist()
    voices = split_at_triggers(log)
    counts = Counter(trigger for voice in voices for _, trigger in voice)
    segments = _analyse(counts, rate, log.complete)
    check_limits(sum(len(segments[trigger]) * count for trigger, count in counts.items()))
    attacks = sorted({start for voice in voices for start, _ in voice})
    parts, numbers, loudest = [], itertools.count(), float(log.level.max())
    for number, voice in enumerate(voices, 1):
        limits = [*(start for start, _ in voice[1:]), len(times) - 1]
        notes = []
        for (start, trigger), limit in zip(voice, limits, strict=False):
            if not (placed := _placed(segments[trigger], start, limit, attacks, rate)):
                continue
            calls = slice(start + trigger.delay, max(placed[-1][1], start + trigger.delay + 1))
            levels, pulses = log.level[calls, number - 1], log.pulse[calls, number - 1]
            loudness, before = float(levels.max()) / loudest, None
            for first, last, (tone, _, sound) in placed:
                if isinstance(sound, Drum):
                    drum, contour = sound, STEADY
                    instrument = drum_sound(trigger, drum, rate) if log.complete else PRESETS[drum]
                else:
                    drum, instrument = None, _named(sound.timbre)
                    bends = _bends(trigger, first - start, last - start, tone.pitch, rate)
                    contour = Contour(
                        bends if log.complete else STEADY.pitch,
                        _levels(levels.astype(np.float32).tobytes(), sound, trigger, rate),
                        by_frame(pulses, rate),
                        tone.cycle,
                    )
                notes.append(
                    Note(
                        times[first],
                        times[last],
                        tone.pitch,
                        instrument,
                        loudness,
                        drum,
                        legato=tone.cycle == before,
                        timbre=trigger.envelope.timbre,
                        contour=contour,
                        number=next(numbers),
                    )
                )
                before = tone.cycle
        if notes:
            parts.append(Part(number, log.voices[number - 1], tuple(notes), shared=True))
    muted = sum(
        n for each, n in counts.items() if segments[each] and _is_muted_note(each, segments)
    )
    muted_warning = [f"{muted:,} notes have no waveform; they are kept at their written pitch"]
    return Score(
        kind,
        title,
        author,
        tuple(parts),
        duration,
        tick=log.tick,
        warnings=(*warnings, *(muted_warning if muted else ())),
        traits=REGISTER_LOG,
    )


def _is_muted_note(trigger: Trigger, segments: Mapping[Trigger, list[_Segment]]) -> bool:
    return TONE not in trigger.kinds and not isinstance(segments[trigger][0].sound, Drum)


def _analyse(
    counts: Mapping[Trigger, int], rate: float, complete: bool
) -> dict[Trigger, list[_Segment]]:
    drums = find_drums(counts, rate)
    melodic = {each.envelope for each in counts if not drums[each] and TONE in each.kinds}
    melodic |= _muted_lines(counts)
    segments: dict[Trigger, list[_Segment]] = {}
    by_envelope: dict[Envelope, dict[Trigger, int]] = defaultdict(dict)
    for trigger, count in counts.items():
        drum = drums[trigger]
        # A player may switch a sound's waveform off and go on playing its notes.
        muted = (
            trigger.kinds[0] == MUTED and TONE not in trigger.kinds and trigger.envelope in melodic
        )
        if muted or (not drum and TONE in trigger.kinds):
            by_envelope[trigger.envelope][trigger] = count
        elif drum:
            end = trigger.delay + max(1, min(len(trigger.kinds), round(_DRUM_SECONDS * rate)))
            segments[trigger] = [
                _Segment(pitch_curve.Tone(0, round(trigger.pitches[0])), end, drum)
            ]
        else:
            segments[trigger] = []
    for family in by_envelope.values():
        segments |= _pitched(family, rate, complete)
    return segments


def _muted_lines(triggers: Iterable[Trigger]) -> set[Envelope]:
    """The envelopes that play a line of notes with no waveform but a tick of noise at most."""
    pitches = defaultdict(set)
    for trigger in triggers:
        if trigger.kinds[0] == MUTED and trigger.kinds.count(MUTED) > trigger.kinds.count(NOISY):
            pitches[trigger.envelope].add(round(trigger.pitches[0]))
    return {envelope for envelope, played in pitches.items() if len(played) >= _FEWEST_LINE_PITCHES}


def _pitched(
    family: Mapping[Trigger, int], rate: float, complete: bool
) -> dict[Trigger, list[_Segment]]:
    """The notes of triggers of one timbre."""
    gates = ((each.gate, len(each.kinds), count) for each, count in family.items())
    envelope = with_own_gate(next(iter(family)).envelope, gates, rate)
    curves = {trigger: _curve(trigger, envelope, rate) for trigger in family}
    counts: Counter[pitch_curve.Curve] = Counter()
    for trigger, curve in curves.items():
        counts[curve.pitches] += family[trigger]
    tones = (
        pitch_curve.tones_of_timbre(counts, rate)
        if complete
        else {pitches: [pitch_curve.Tone(0, round(pitches[0]))] for pitches in counts}
    )
    return {
        trigger: [
            _Segment(
                tone._replace(start=tone.start and curve.calls[tone.start]), curve.end, envelope
            )
            for tone in tones[curve.pitches]
        ]
        for trigger, curve in curves.items()
    }


def _curve(trigger: Trigger, envelope: Envelope, rate: float) -> _Curve:
    wanted = TONE if TONE in trigger.kinds else MUTED
    seconds = envelope.seconds_heard(None if trigger.gate is None else trigger.gate / rate)
    if trigger.hard_restart is not None:
        seconds = min(seconds, trigger.hard_restart / rate)
    shortest = trigger.kinds.index(wanted) + round(_RESTART_SECONDS * rate) + 1
    heard = round(min(len(trigger.kinds), max(shortest, seconds * rate - trigger.delay)))
    calls = [call for call in range(heard) if trigger.kinds[call] == wanted]
    # With no waveform there is only the written pitch, and some dumps show no later one.
    pitches = tuple(trigger.pitches[call if wanted == TONE else 0] for call in calls)
    return _Curve([call + trigger.delay for call in calls], pitches, trigger.delay + heard)


@cache
def _named(timbre: int) -> Instrument:
    return Instrument(f"{timbre:04X}")


@lru_cache(maxsize=1024)
def _levels(packed: bytes, envelope: Envelope, trigger: Trigger, rate: float) -> Floats:
    """No product: a chip with no envelope of its own has one measured from the logged levels."""
    logged = np.frombuffer(packed, np.float32)
    logged = logged / logged.max()
    if trigger.hard_restart is not None:
        logged[max(trigger.hard_restart - trigger.delay, 1) :] = 0
    levels = by_frame(logged, rate)
    seconds = None if trigger.gate is None else trigger.gate / rate
    return np.asarray(np.minimum(levels, frame_levels(envelope, seconds, len(levels))))


@lru_cache(maxsize=1024)
def _bends(trigger: Trigger, first: int, last: int, pitch: int, rate: float) -> Floats:
    """Semitones from `pitch` between two calls, counted from the attack. Noise has no pitch."""
    tones = np.flatnonzero(np.frombuffer(trigger.kinds, np.uint8) == TONE)
    if not len(tones):
        return STEADY.pitch
    calls = np.arange(first, last) - trigger.delay
    following = tones[np.minimum(np.searchsorted(tones, calls), len(tones) - 1)]
    return by_frame(np.array(trigger.pitches)[following] - pitch, rate)


def _placed(
    segments: list[_Segment], start: int, limit: int, attacks: list[int], rate: float
) -> list[tuple[int, int, _Segment]]:
    """The first call and the end of each segment of a trigger that runs from `start` to `limit`."""
    if not segments:
        return []
    snap = _SNAP_SECONDS * rate
    end = start + segments[0].end
    if limit - end <= _RESTART_SECONDS * rate:
        end = limit
    elif (near := _nearest(attacks, end, snap)) > start:
        end = near
    kept = {start: segments[0]}
    latest = start
    for segment in segments[1:]:
        first = start + segment.tone.start
        first = first if segment.tone.exact else _nearest(attacks, first, snap)
        if latest < first < end:
            kept[first], latest = segment, first
        elif start < first == latest:
            kept[first] = segment
    return list(zip(kept, [*list(kept)[1:], end], kept.values(), strict=True))


def _nearest(attacks: list[int], call: int, reach: float) -> int:
    after = bisect_left(attacks, call)
    nearest = min(attacks[max(0, after - 1) : after + 1], key=lambda attack: abs(attack - call))
    return nearest if abs(nearest - call) <= reach else call
