"""Where the beats and bar lines are: by the source's clock if the notes follow it, or by ear."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.importers.score import Note, Score
from tracker.importers.timing.beat_tracking import Floats, Ints, track_rows

_DUMP_JITTER, _LIVE_JITTER = 0.013, 0.026  # seconds
_DEFAULT_BEAT = 0.5
_FAR_FROM_ATTACKS = 0.6
_CLOCK_AGREEMENT = 0.45  # 1 when every onset is on the clock's grid, 0 when they ignore it
_ROWS_A_BEAT = {2: 0.97, 3: 0.96, 4: 1.0, 5: 0.9, 6: 0.96, 8: 1.0, 10: 0.9, 12: 0.96, 16: 1.0}
_BEATS_A_BAR = {4: 1.0, 3: 0.95}  # both with how likely they are beforehand


@dataclass(frozen=True)
class Pulse:
    """A map between beats and seconds, straight between its points, that spans the music."""

    beats: Floats
    times: Floats
    bars: Floats  # in beats
    beats_a_bar: int
    rows_a_beat: int | None = None  # set when the rows were found from the notes themselves
    usual_division: int = 1  # of the source's own beat: the one that most notes keep to

    def beat_at(self, seconds: Floats) -> Floats:
        return np.interp(seconds, self.times, self.beats)

    def time_at(self, beats: Floats) -> Floats:
        return np.interp(beats, self.beats, self.times)


def find_pulse(score: Score, speed: float | None = None) -> Pulse:
    """`speed` fixes the frames a row."""
    notes = [note for part in score.parts for note in part.notes]
    attacks = _timed_notes(notes)
    onsets = _onsets(attacks, 0.025 if score.traits.frame_timed else 0.05)
    if speed is not None:
        row = speed / FRAME_HZ
        rows = np.arange(int(score.duration / row) + 2)
        return _metrical(score, attacks, rows, onsets[0] + rows * row)
    if len(score.beats) > 1 and (pulse := _clock_pulse(score, onsets)):
        return pulse
    if len(onsets) < 3:
        row = max(np.ptp(onsets), _DEFAULT_BEAT)
        row /= np.ceil(row / _DEFAULT_BEAT) * 4
        return _metrical(score, attacks, np.arange(2), onsets[0] + np.arange(2) * row)
    rows, times = track_rows(onsets, _DUMP_JITTER if score.traits.frame_timed else _LIVE_JITTER)
    return _metrical(score, attacks, rows, times)


def _timed_notes(notes: list[Note]) -> list[Note]:
    """Legato notes may be reached by a slide, at any time, so they count only far from attacks."""
    attacks = sorted(note.start for note in notes if not note.legato)

    def alone(note: Note) -> bool:
        after = bisect_left(attacks, note.start - _FAR_FROM_ATTACKS)
        return after == len(attacks) or attacks[after] > note.start + _FAR_FROM_ATTACKS

    return [note for note in notes if not note.legato or alone(note)]


def _onsets(notes: list[Note], together: float) -> Floats:
    """The times at which notes start, with those that are struck together counted once."""
    groups: list[list[float]] = []
    for start in sorted(note.start for note in notes):
        if groups and start - groups[-1][0] <= together:
            groups[-1].append(start)
        else:
            groups.append([start])
    return np.array([group[(len(group) - 1) // 2] for group in groups])


def _clock_pulse(score: Score, onsets: Floats) -> Pulse | None:
    points = np.array(sorted(dict([*enumerate(score.beats), *score.tempo_changes]).items()))
    beats, times = _spanning(points[:, 0], points[:, 1], score.duration)
    positions = np.interp(onsets, times, beats)
    beat = float(np.median(np.diff(score.beats)))
    divisions = [rows for rows in (1, 2, 3, 4, 6, 8, 12) if rows <= 4 or beat / rows > 0.035]
    phases = {rows: np.exp(2j * np.pi * rows * positions).mean() for rows in divisions}
    strongest = max(map(abs, phases.values()))
    if strongest < _CLOCK_AGREEMENT:
        return None
    bars = np.interp(score.bars, times, beats)
    rows = next(rows for rows in divisions if abs(phases[rows]) >= 0.9 * strongest)
    late = np.angle(phases[rows]) / (2 * np.pi * rows)
    if abs(late) * beat > 0.015 and phases[rows].real < 0.8 * strongest:
        # The tempo is right but the music starts between the clock's rows.
        first = late + np.rint((positions[0] - late) * rows) / rows
        beats, bars = beats - first, bars[:0]
    if not len(bars):
        bars = _even_bars(beats, score.beats_a_bar)
    return Pulse(beats, times, bars, score.beats_a_bar, usual_division=rows)


def _metrical(score: Score, notes: list[Note], rows: Ints, times: Floats) -> Pulse:
    """Group rows into beats and bars."""
    row = float(np.median(np.diff(times) / np.diff(rows)))
    places, times = _spanning(rows.astype(float), times, score.duration)
    starts = np.rint(np.interp([note.start for note in notes], times, places)).astype(np.int64)
    pitches = np.array([0 if note.drum else 1 + note.pitch % 12 for note in notes])
    lengths = np.array([min(note.end - note.start, 1) for note in notes])
    beat, beats_a_bar = _metre(starts - starts.min(), pitches, lengths, row)
    accents = np.bincount(starts % (beat * beats_a_bar), lengths, beat * beats_a_bar)
    accents[0] *= 2  # most music starts on a bar line
    beats = (places - accents.argmax()) / beat
    return Pulse(beats, times, _even_bars(beats, beats_a_bar), beats_a_bar, beat)


def _metre(starts: Ints, pitches: Ints, lengths: Floats, row: float) -> tuple[int, int]:
    """The rows a beat and beats a bar at which the music is most like itself."""
    roll = np.zeros((starts.max() + 1, 13), bool)
    roll[starts, pitches] = True
    roll = np.column_stack((roll, roll.any(1)))

    weights = np.bincount(starts, lengths)
    stress = weights - weights.mean()
    evenness = (weights.mean() / 3) ** 2 + 1e-9  # so that slight differences are not stresses

    @cache
    def likeness(lag: int) -> float:
        notes = (roll[lag:] & roll[:-lag]).sum() / max(roll[lag:].sum(), 1)
        stresses = (stress[lag:] * stress[:-lag]).sum() / (stress[lag:] ** 2 + evenness).sum()
        return float(notes + np.clip(stresses, 0, 1) / 2)

    def merit(metre: tuple[int, int]) -> float:
        beat, bar = metre[0], metre[0] * metre[1]
        lags = [lag for lag in (beat, bar, 2 * bar, 4 * bar) if 2 * lag < len(roll)]
        alike = 0.5 + (float(np.mean([likeness(lag) for lag in lags])) if lags else 0)
        tempo = float(np.exp(-0.3 * np.log2(beat * row / _DEFAULT_BEAT) ** 2))
        return alike * tempo * _ROWS_A_BEAT[beat] * _BEATS_A_BAR[metre[1]]

    return max(((beat, beats) for beat in _ROWS_A_BEAT for beats in _BEATS_A_BAR), key=merit)


def _even_bars(beats: Floats, beats_a_bar: int) -> Floats:
    return np.arange(np.ceil(beats[0] / beats_a_bar), beats[-1] / beats_a_bar) * beats_a_bar


def _spanning(places: Floats, times: Floats, duration: float) -> tuple[Floats, Floats]:
    """The same map, carried on at its opening and closing pace to well past both ends."""
    near = min(len(places) - 1, 16)
    margin = 8.0
    before, after = min(times[0], 0) - margin, max(times[-1], duration) + margin

    def place(time: float, end: int, inner: int) -> float:
        pace = (places[end] - places[inner]) / max((times[end] - times[inner]), 1e-9, key=abs)
        return float(places[end] + (time - times[end]) * min(pace, FRAME_HZ))

    return (
        np.concatenate(([place(before, 0, near)], places, [place(after, -1, -1 - near)])),
        np.concatenate(([before], times, [after])),
    )
