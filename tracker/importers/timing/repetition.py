"""Groups bare rows into beats and bars, at the lengths where the music is most like itself."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from tracker.importers.arrays import Floats, Ints
from tracker.importers.score import Note
from tracker.importers.timing.beat_map import FROM_NOTES, USUAL_BEAT, BeatMap, extrapolated

# Both with how likely they are beforehand.
ROWS_A_BEAT = {2: 0.97, 3: 0.96, 4: 1.0, 5: 0.9, 6: 0.96, 8: 1.0, 10: 0.9, 12: 0.96, 16: 1.0}
_BEATS_A_BAR = {4: 1.0, 3: 0.95}
_TEMPO_PULL = 0.3  # towards the usual beat, for each octave away, squared
_LEAST_LIKENESS = 0.5  # added to all, so that the tempo counts in music that never repeats
_LONGEST_ACCENT = 1  # seconds; a longer note is no stronger
_OPENING_WEIGHT = 2  # most music starts on a bar line
_PITCH_CLASSES = 12


def group_rows(notes: Sequence[Note], rows: Ints, times: Floats, duration: float) -> BeatMap:
    """`rows` and `times` give the row of each of some onsets."""
    row = float(np.median(np.diff(times) / np.diff(rows)))
    places, times = extrapolated(rows.astype(float), times, duration)
    starts = np.rint(np.interp([note.start for note in notes], times, places)).astype(np.int64)
    pitches = np.array([0 if note.drum else 1 + note.pitch % _PITCH_CLASSES for note in notes])
    lengths = np.array([min(note.end - note.start, _LONGEST_ACCENT) for note in notes])
    beat, beats_a_bar = _metre(starts - starts.min(), pitches, lengths, row)
    accents = np.bincount(starts % (beat * beats_a_bar), lengths, beat * beats_a_bar)
    accents[0] *= _OPENING_WEIGHT
    beat_map = BeatMap((places - accents.argmax()) / beat, times, np.zeros(1), beats_a_bar, beat)
    return beat_map.with_bars(beat_map.bars, beats_a_bar, FROM_NOTES)


def _metre(starts: Ints, pitches: Ints, lengths: Floats, row: float) -> tuple[int, int]:
    """The rows a beat and the beats a bar."""
    roll = np.zeros((starts.max() + 1, 1 + _PITCH_CLASSES), bool)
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
        alike = _LEAST_LIKENESS + (float(np.mean([likeness(lag) for lag in lags])) if lags else 0)
        tempo = float(np.exp(-_TEMPO_PULL * np.log2(beat * row / USUAL_BEAT) ** 2))
        return alike * tempo * ROWS_A_BEAT[beat] * _BEATS_A_BAR[metre[1]]

    return max(((beat, beats) for beat in ROWS_A_BEAT for beats in _BEATS_A_BAR), key=merit)
