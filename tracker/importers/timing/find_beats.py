"""Where the beats and bar lines are: the source's own if the notes keep to them, or found ones."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrays import Floats
from tracker.importers.options import MAX_ROWS_A_BEAT
from tracker.importers.score import Note, Score
from tracker.importers.timing.bar_options import with_asked_bars
from tracker.importers.timing.beat_map import (
    FROM_FILE,
    FROM_NOTES,
    USUAL_BEAT,
    BeatMap,
    commonest_phase,
    extrapolated,
)
from tracker.importers.timing.beat_tracking import track_rows
from tracker.importers.timing.downbeats import with_model_bars, with_model_beat
from tracker.importers.timing.repetition import group_rows
from tracker.importers.timing.whole_beats import in_whole_beats
from tracker.song.model import QUARTER

# Seconds, for a play routine and for a musician.
_FRAME_JITTER, _LIVE_JITTER = 0.013, 0.026  # the error of an onset
_FRAME_CHORD, _LIVE_CHORD = 0.025, 0.05  # within which notes are struck together
_FAR_FROM_ATTACKS = 0.6
_FEWEST_ONSETS = 3  # in which rows can be found

_DIVISIONS, _FINE_DIVISIONS = (1, 2, 3, 4), (6, 8, 12)  # of the clock's beat
_SHORTEST_DIVISION = 0.035  # seconds
_CLOCK_AGREEMENT = 0.45  # 1 when every onset is on the clock's grid, 0 when they ignore it
_NEARLY_AS_GOOD = 0.9  # of the best division's agreement
_SLIGHTEST_SHIFT, _IN_PHASE = 0.015, 0.8  # seconds, and a share of the agreement
_ON_TIME, _MANY = 0.012, 0.22  # seconds, and a share of the onsets
_LONGEST_LAG = 0.06  # seconds by which all the notes may trail bar lines that are still theirs
_DEFAULT_BAR, _SAME_LENGTH = 4, 0.05  # beats


def find_beat_map(
    score: Score,
    speed: float | None = None,
    downbeat: float | None = None,
    metre: str | None = None,
) -> BeatMap:
    """`speed` fixes the frames a row, and `downbeat` the time of a bar line in the score."""
    attacks = _timed_notes([note for part in score.parts for note in part.notes])
    onsets = _onsets(attacks, _FRAME_CHORD if score.traits.frame_timed else _LIVE_CHORD)
    row = None if speed is None else speed / FRAME_HZ
    if len(score.beats) > 1 and (beat_map := _file_beat_map(score, onsets)):
        beat_map = with_model_bars(beat_map, score) if score.traits.doubtful_bars else beat_map
        beat_map = with_asked_bars(beat_map, score, downbeat, metre)
        if row is None:
            return beat_map
        if fixed := _on_fixed_rows(beat_map, score, onsets[0], row):
            return fixed
    return with_asked_bars(
        _beat_map_from_notes(score, attacks, onsets, row), score, downbeat, metre
    )


def _on_fixed_rows(beat_map: BeatMap, score: Score, origin: float, row: float) -> BeatMap | None:
    """The same bar lines, each on the nearest of rows that are `row` seconds apart."""
    beat = round(float(np.median(np.diff(score.beats))) / row)
    if not 1 <= beat <= MAX_ROWS_A_BEAT:
        return None
    times = beat_map.times[[0, -1]]
    bars = np.unique(np.rint((beat_map.time_at(beat_map.bars) - origin) / row)) / beat
    beats = (times - origin) / row / beat
    return replace(
        beat_map,
        beats=beats,
        times=times,
        bars=bars,
        rows_a_beat=beat,
        usual_division=1,
        chosen_metre=False,
    )


def _beat_map_from_notes(
    score: Score, attacks: list[Note], onsets: Floats, row: float | None
) -> BeatMap:
    if row is not None:
        rows = np.arange(int(score.duration / row) + 2)
        return group_rows(attacks, rows, onsets[0] + rows * row, score.duration)
    if len(onsets) < _FEWEST_ONSETS:
        gap = max(np.ptp(onsets), USUAL_BEAT)
        rows, row = np.arange(2), gap / np.ceil(gap / USUAL_BEAT) / 4
        return group_rows(attacks, rows, onsets[0] + rows * row, score.duration)
    rows, times = track_rows(onsets, _FRAME_JITTER if score.traits.frame_timed else _LIVE_JITTER)
    beat_map = group_rows(attacks, rows, times, score.duration)
    if not score.traits.doubtful_bars:
        return beat_map
    return in_whole_beats(with_model_bars(with_model_beat(beat_map, score), score), onsets)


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


def _file_beat_map(score: Score, onsets: Floats) -> BeatMap | None:
    """The source's own beats and bars, if its notes keep to some division of the beat."""
    points = np.array(sorted(dict([*enumerate(score.beats), *score.tempo_changes]).items()))
    beats, times = extrapolated(points[:, 0], points[:, 1], score.duration)
    bars, reason = np.interp(score.bars, times, beats), FROM_FILE
    positions = in_bars = np.interp(onsets, times, beats)
    if len(bars):
        # Beats count from the bar lines, which a short pickup takes off the clock's own beats.
        in_bars = positions - bars[np.maximum(np.searchsorted(bars, positions, "right") - 1, 0)]
        shift = commonest_phase(bars)
        beats, bars, positions = beats - shift, bars - shift, positions - shift
    beat = float(np.median(np.diff(score.beats)))
    fine = (rows for rows in _FINE_DIVISIONS if beat / rows > _SHORTEST_DIVISION)
    phases = {rows: np.exp(2j * np.pi * rows * in_bars).mean() for rows in (*_DIVISIONS, *fine)}
    strongest = max(map(abs, phases.values()))
    if strongest < _CLOCK_AGREEMENT:
        return None
    rows = next(rows for rows in phases if abs(phases[rows]) >= _NEARLY_AS_GOOD * strongest)
    late = np.angle(phases[rows]) / (2 * np.pi * rows)
    # Swung notes pull the phase late too, but leave those on the beats where they are.
    on_eighths = np.mean(np.abs(2 * in_bars - np.rint(2 * in_bars)) * beat / 2 < _ON_TIME)
    if (
        abs(late) * beat > _SLIGHTEST_SHIFT
        and on_eighths < _MANY
        and phases[rows].real < _IN_PHASE * strongest
    ):
        # The tempo is right, but the music starts between the clock's rows.
        if not score.traits.doubtful_bars or abs(late) * beat > _LONGEST_LAG:
            late, bars = late + np.rint((positions[0] - late) * rows) / rows, bars[:0]
        beats, reason = beats - late, FROM_NOTES
    chosen_metre = not np.allclose(np.diff(bars), _DEFAULT_BAR, atol=_SAME_LENGTH)
    units = score.units if len(bars) else ()
    chosen_metre |= any(unit != QUARTER for _, unit in units)
    if not len(bars):
        bars, reason = np.zeros(1), FROM_NOTES
    last_bars = np.diff(bars[-3:])
    steady = len(last_bars) == 2 and np.isclose(*last_bars)
    length = last_bars[0] if steady else score.beats_a_bar
    earlier = np.arange(bars[0] - score.beats_a_bar, beats[0], -score.beats_a_bar)[::-1]
    bars = np.concatenate((earlier, bars, np.arange(bars[-1] + length, beats[-1], length)))
    return BeatMap(beats, times, bars, score.beats_a_bar, None, rows, reason, chosen_metre, units)
