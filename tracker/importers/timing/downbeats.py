"""Bar lines from the bar model, for a source whose own may be wrong."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tracker.importers.arrays import Floats, Ints
from tracker.importers.score import Score
from tracker.importers.timing.bar_features import (
    STEPS_A_BEAT,
    bar_features,
    in_steps,
    note_columns,
)
from tracker.importers.timing.bar_model import StepScores, score_steps
from tracker.importers.timing.bar_search import LONGEST_BAR, SHORTEST_BAR, BarPath, best_bars
from tracker.importers.timing.beat_map import FROM_FILE, FROM_NOTES, BeatMap
from tracker.importers.timing.repetition import ROWS_A_BEAT

_MARGIN = 32  # silent steps that the model is shown on either side of the notes
_BEAT_SECONDS = 0.27, 1.3  # the shortest and the longest that a musician would count
_DEFAULT_METRE, _MOST_METRES = 16, 4  # steps; and how many of the file's are tried
_NEARLY_ALL = 0.85
_FAMILIAR_METRES = 8, 12, 20, 24  # steps; the model was not trained on other metres

# All in log odds.
_LARGEST_ODDS = 5.0  # of one step
_METRES = {16: 0.0, 12: 0.3, 24: 1.0, 20: 1.5, 28: 2.5}  # the cost of a bar, by its steps
_UNSTATED_METRE = 0.5
_CLOCK_SLIP, _TRACKING_SLIP = 16.0, 6.0  # the cost of a bar that is not whole beats
# What other bar lines must gain to replace the file's: in all, and for each that they replace.
_LEAST_GAIN, _LEAST_GAIN_A_BAR = 6.0, 1.0
# More for each that moves by half a bar, the model's commonest mistake: with no signature, and one.
_HALF_BAR_GAIN = 2.0, 5.0
_STATED_METRE_FACTOR = 2  # times as much, where the file is not in plain 4/4
_SAME_BEAT_BONUS = 1.0  # for the beat at which the music is most like itself


class ModelOutput(NamedTuple):
    """The model's scores for some notes at one tempo."""

    scores: StepScores
    origin: float  # the beat of step 0
    onsets: Floats  # in steps, rising

    def odds(self) -> Floats:
        """Of a downbeat. Where nothing starts, within a bar either way, they are even."""
        struck = np.bincount(np.rint(self.onsets).astype(int), minlength=len(self.scores.downbeat))
        near = np.convolve(struck, np.ones(_MARGIN + 1), "same") > 0
        near[: round(self.onsets[0])] = near[round(self.onsets[-1]) + 1 :] = False
        return np.clip(self.scores.downbeat, -_LARGEST_ODDS, _LARGEST_ODDS) * near

    def steps(self, beats: Floats) -> Ints:
        """The steps of those of these beats that lie among the notes."""
        steps = np.rint((beats - self.origin) * STEPS_A_BEAT).astype(np.int64)
        first, last = np.rint(self.onsets[[0, -1]])
        return np.asarray(steps[(steps >= first) & (steps <= last)])


def run_bar_model(beat_map: BeatMap, score: Score) -> ModelOutput:
    notes = note_columns(score.parts)
    first, last = beat_map.beat_at(notes.start[[0, -1]])
    origin = float(np.floor(first)) - _MARGIN / STEPS_A_BEAT
    notes = in_steps(notes, beat_map.times, (beat_map.beats - origin) * STEPS_A_BEAT)
    beat = np.median(np.diff(beat_map.time_at(np.arange(first, last + 2))))
    features = bar_features(notes, int(notes.start[-1]) + _MARGIN, max(float(beat), 1e-3))
    return ModelOutput(score_steps(features), origin, notes.start)


def with_model_beat(beat_map: BeatMap, score: Score) -> BeatMap:
    """For rows that were found from the notes: the number of them that makes the best beat."""
    found = beat_map.rows_a_beat or 1
    row = float(np.median(np.diff(beat_map.times) / np.diff(beat_map.beats))) / found
    choices = {
        rows: replace(
            beat_map,
            beats=beat_map.beats * found / rows,
            bars=beat_map.bars * found / rows,
            rows_a_beat=rows,
        )
        for rows in (1, *ROWS_A_BEAT)
        if rows == found or (rows % 5 and _BEAT_SECONDS[0] <= rows * row <= _BEAT_SECONDS[1])
    }

    def merit(rows: int) -> float:
        output = run_bar_model(choices[rows], score)
        odds = output.scores.right_tempo[np.rint(output.onsets).astype(int)]
        return float(odds.mean()) + _SAME_BEAT_BONUS * (rows == found)

    return choices[max(choices, key=merit)]


def with_model_bars(beat_map: BeatMap, score: Score) -> BeatMap:
    """The file's bar lines are replaced only if the model finds clearly better ones."""
    output = run_bar_model(beat_map, score)
    odds, own = output.odds(), output.steps(beat_map.bars)
    if beat_map.chosen_metre and (kept := _in_stated_metre(beat_map, output)):
        return kept
    if beat_map.rows_a_beat:
        path = best_bars(odds, _METRES, _TRACKING_SLIP)
    else:
        stated = [steps for steps, _ in Counter(np.diff(own).tolist()).most_common(_MOST_METRES)]
        path = best_bars(odds, _metre_costs(stated), _CLOCK_SLIP)
        if _keep_file_bars(beat_map, output, stated, path):
            return beat_map
    bars = bars_in_beats(path.lines, output, beat_map)
    return beat_map.with_bars(bars, path.metre / STEPS_A_BEAT, FROM_NOTES)


def _in_stated_metre(beat_map: BeatMap, output: ModelOutput) -> BeatMap | None:
    """A chosen time signature is kept; a lone one may be shifted by a pickup that it left out.

    None if the model's downbeats fall between its beats, so that it cannot be this music's.
    """
    odds, own = output.odds(), output.steps(beat_map.bars)
    lengths = np.unique(np.diff(beat_map.bars).round(2)) * STEPS_A_BEAT
    if len(lengths) > 1 or lengths[0] not in _FAMILIAR_METRES or not len(own):
        return beat_map
    steps = int(lengths[0])
    merits = np.bincount((np.arange(len(odds)) - own[0]) % steps, odds)
    shift = int(merits.argmax())
    if merits[shift] - merits[0] <= _STATED_METRE_FACTOR * (
        _LEAST_GAIN + _LEAST_GAIN_A_BAR * len(own)
    ):
        return beat_map
    if shift % STEPS_A_BEAT:
        return None
    return beat_map.with_bars(
        beat_map.bars + shift / STEPS_A_BEAT, steps / STEPS_A_BEAT, FROM_NOTES, beat_map.usual_unit
    )


def _metre_costs(stated: list[int]) -> dict[int, float]:
    """A time signature other than the default was chosen by somebody."""
    possible = [steps for steps in stated if SHORTEST_BAR <= steps <= LONGEST_BAR]
    chosen = bool(possible) and possible[0] != _DEFAULT_METRE
    costs = {steps: cost + _UNSTATED_METRE * chosen for steps, cost in _METRES.items()}
    return costs | dict.fromkeys(possible, 0.0)


def _keep_file_bars(
    beat_map: BeatMap, output: ModelOutput, stated: list[int], path: BarPath
) -> bool:
    """Whether the map's own bar lines, with the lengths `stated`, may stay."""
    odds, own = output.odds(), output.steps(beat_map.bars)
    least_gain = _LEAST_GAIN
    if beat_map.bars_reason == FROM_FILE and stated:
        # Whether two bars of 2/4 are one of 4/4 is for the file to say.
        shared = np.isin(own, path.lines).sum()
        heard = ((path.lines >= own[0]) & (path.lines <= own[-1])).sum()
        if stated[0] != path.metre and shared >= _NEARLY_ALL * min(len(own), heard):
            return True
        least_gain += _LEAST_GAIN_A_BAR * (len(own) - shared)
        opening = round(output.onsets[0])
        # Rounded to sixteenths, triplets and sextuplets look like accents between the beats.
        off_beat = np.mean((path.lines - own[0]) % STEPS_A_BEAT > 0) > 0.5
        if beat_map.units and beat_map.usual_division % 3 == 0 and opening in own and off_beat:
            return True
        if opening in own or opening not in path.lines:
            halfway = np.isin(own + stated[0] // 2, path.lines) & ~np.isin(own, path.lines)
            least_gain += _HALF_BAR_GAIN[bool(beat_map.units)] * halfway.sum()
        least_gain *= _STATED_METRE_FACTOR if len(stated) > 1 or stated[0] != _DEFAULT_METRE else 1
    return bool(path.merit - odds[own].sum() <= least_gain)


def bars_in_beats(lines: Ints, output: ModelOutput, beat_map: BeatMap) -> Floats:
    """Steps are sixteenths, but the beats of a shifted clock may lie on its triplets, say."""
    division = np.lcm(
        beat_map.rows_a_beat or beat_map.usual_division, 1 if beat_map.rows_a_beat else 4
    )
    nearest = np.rint(output.onsets).astype(np.int64)
    on_lines = np.isin(nearest, lines)
    errors = np.zeros(STEPS_A_BEAT)
    for phase in np.unique(nearest[on_lines] % STEPS_A_BEAT):
        chosen = on_lines & (nearest % STEPS_A_BEAT == phase)
        errors[phase] = np.median(output.onsets[chosen] - nearest[chosen])
    beats = output.origin + (lines + errors[lines % STEPS_A_BEAT]) / STEPS_A_BEAT
    return np.unique(np.rint(beats * division) / division)
