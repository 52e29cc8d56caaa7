"""Bar lines by ear, for a source whose own may be wrong: the model's odds, searched and weighed."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tracker.importers.score import Score
from tracker.importers.timing.bar_features import (
    STEPS_A_BEAT,
    bar_features,
    in_steps,
    note_table,
)
from tracker.importers.timing.bar_model import StepScores, score_steps
from tracker.importers.timing.bar_search import LONGEST_BAR, SHORTEST_BAR, BarPath, best_bars
from tracker.importers.timing.beat_map import FROM_FILE, FROM_NOTES, Pulse
from tracker.importers.timing.beat_tracking import Floats, Ints
from tracker.importers.timing.repetition import ROWS_A_BEAT

_MARGIN = 32  # silent steps that the model is shown on either side of the notes
_BEAT_SECONDS = 0.27, 1.3  # the shortest and the longest that a musician would count
_DEFAULT_METRE, _MOST_METRES = 16, 4  # steps; and how many of the file's are tried
_NEARLY_ALL = 0.85
_FAMILIAR_METRES = 8, 12, 20, 24  # steps; in other stated ones the model is no judge

# All in log odds.
_SUREST = 5.0  # of one step
_METRES = {16: 0.0, 12: 0.3, 24: 1.0, 20: 1.5, 28: 2.5}  # the cost of a bar, by its steps
_UNSTATED_METRE = 0.5
_CLOCK_SLIP, _TRACKING_SLIP = 16.0, 6.0  # the cost of a bar that is not whole beats
# What other bar lines must gain to replace the file's: in all, and for each that they replace.
_TRUST, _TRUST_A_BAR = 6.0, 1.0
_TRUST_IN_STATED = 2  # times as much, where the file is not in plain 4/4
_SAME_BEAT_BONUS = 1.0  # for the beat at which the music is most like itself


class Hearing(NamedTuple):
    """What the model makes of a score at one tempo."""

    scores: StepScores
    origin: float  # the beat of step 0
    onsets: Floats  # in steps, rising

    def odds(self) -> Floats:
        """Of a downbeat. Where nothing starts, within a bar either way, they are even."""
        struck = np.bincount(np.rint(self.onsets).astype(int), minlength=len(self.scores.downbeat))
        near = np.convolve(struck, np.ones(_MARGIN + 1), "same") > 0
        near[: round(self.onsets[0])] = near[round(self.onsets[-1]) + 1 :] = False
        return np.clip(self.scores.downbeat, -_SUREST, _SUREST) * near

    def steps(self, beats: Floats) -> Ints:
        """The steps of those of these beats that lie among the notes."""
        steps = np.rint((beats - self.origin) * STEPS_A_BEAT).astype(np.int64)
        first, last = np.rint(self.onsets[[0, -1]])
        return np.asarray(steps[(steps >= first) & (steps <= last)])


def hear(pulse: Pulse, score: Score) -> Hearing:
    notes = note_table(score.parts)
    first, last = pulse.beat_at(notes.start[[0, -1]])
    origin = float(np.floor(first)) - _MARGIN / STEPS_A_BEAT
    notes = in_steps(notes, pulse.times, (pulse.beats - origin) * STEPS_A_BEAT)
    beat = np.median(np.diff(pulse.time_at(np.arange(first, last + 2))))
    features = bar_features(notes, int(notes.start[-1]) + _MARGIN, max(float(beat), 1e-3))
    return Hearing(score_steps(features), origin, notes.start)


def with_heard_beat(pulse: Pulse, score: Score) -> Pulse:
    """For rows that were found from the notes: the number of them that makes the best beat."""
    found = pulse.rows_a_beat or 1
    row = float(np.median(np.diff(pulse.times) / np.diff(pulse.beats))) / found
    choices = {
        rows: replace(
            pulse,
            beats=pulse.beats * found / rows,
            bars=pulse.bars * found / rows,
            rows_a_beat=rows,
        )
        for rows in (1, *ROWS_A_BEAT)
        if rows == found or (rows % 5 and _BEAT_SECONDS[0] <= rows * row <= _BEAT_SECONDS[1])
    }

    def merit(rows: int) -> float:
        hearing = hear(choices[rows], score)
        odds = hearing.scores.right_tempo[np.rint(hearing.onsets).astype(int)]
        return float(odds.mean()) + _SAME_BEAT_BONUS * (rows == found)

    return choices[max(choices, key=merit)]


def with_heard_bars(pulse: Pulse, score: Score) -> Pulse:
    """The pulse as it is if the file's bar lines are about as good as any, or else with better."""
    hearing = hear(pulse, score)
    odds, own = hearing.odds(), hearing.steps(pulse.bars)
    if pulse.deliberate and (trusted := _in_stated_metre(pulse, hearing)):
        return trusted
    if pulse.rows_a_beat:
        path = best_bars(odds, _METRES, _TRACKING_SLIP)
    else:
        stated = [steps for steps, _ in Counter(np.diff(own).tolist()).most_common(_MOST_METRES)]
        path = best_bars(odds, _metre_costs(stated), _CLOCK_SLIP)
        if _hold_up(own, stated, path, odds, pulse.bars_reason == FROM_FILE):
            return pulse
    bars = bars_in_beats(path.lines, hearing, pulse)
    return pulse.with_bars(bars, path.metre / STEPS_A_BEAT, FROM_NOTES)


def _in_stated_metre(pulse: Pulse, hearing: Hearing) -> Pulse | None:
    """A deliberate time signature holds, though a lone one may have left its pickup unstated.

    None if the downbeats are heard between the beats: then nobody fitted it to this music.
    """
    odds, own = hearing.odds(), hearing.steps(pulse.bars)
    lengths = np.unique(np.diff(pulse.bars).round(2)) * STEPS_A_BEAT
    if len(lengths) > 1 or lengths[0] not in _FAMILIAR_METRES or not len(own):
        return pulse
    steps = int(lengths[0])
    merits = np.bincount((np.arange(len(odds)) - own[0]) % steps, odds)
    shift = int(merits.argmax())
    if merits[shift] - merits[0] <= _TRUST_IN_STATED * (_TRUST + _TRUST_A_BAR * len(own)):
        return pulse
    if shift % STEPS_A_BEAT:
        return None
    return pulse.with_bars(pulse.bars + shift / STEPS_A_BEAT, steps / STEPS_A_BEAT, FROM_NOTES)


def _metre_costs(stated: list[int]) -> dict[int, float]:
    """A time signature other than the default was chosen by somebody."""
    possible = [steps for steps in stated if SHORTEST_BAR <= steps <= LONGEST_BAR]
    chosen = bool(possible) and possible[0] != _DEFAULT_METRE
    costs = {steps: cost + _UNSTATED_METRE * chosen for steps, cost in _METRES.items()}
    return costs | dict.fromkeys(possible, 0.0)


def _hold_up(own: Ints, stated: list[int], path: BarPath, odds: Floats, from_file: bool) -> bool:
    """Whether the bar lines `own`, with the lengths `stated`, may stay."""
    trust = _TRUST
    if from_file and stated:
        # Whether two bars of 2/4 are one of 4/4 is for the file to say.
        shared = np.isin(own, path.lines).sum()
        heard = ((path.lines >= own[0]) & (path.lines <= own[-1])).sum()
        if stated[0] != path.metre and shared >= _NEARLY_ALL * min(len(own), heard):
            return True
        trust += _TRUST_A_BAR * (len(own) - shared)
        trust *= _TRUST_IN_STATED if len(stated) > 1 or stated[0] != _DEFAULT_METRE else 1
    return bool(path.merit - odds[own].sum() <= trust)


def bars_in_beats(lines: Ints, hearing: Hearing, pulse: Pulse) -> Floats:
    """Steps are sixteenths, but the beats of a shifted clock may lie on its triplets, say."""
    division = np.lcm(pulse.rows_a_beat or pulse.usual_division, 1 if pulse.rows_a_beat else 4)
    nearest = np.rint(hearing.onsets).astype(np.int64)
    on_lines = np.isin(nearest, lines)
    errors = np.zeros(STEPS_A_BEAT)
    for phase in np.unique(nearest[on_lines] % STEPS_A_BEAT):
        chosen = on_lines & (nearest % STEPS_A_BEAT == phase)
        errors[phase] = np.median(hearing.onsets[chosen] - nearest[chosen])
    beats = hearing.origin + (lines + errors[lines % STEPS_A_BEAT]) / STEPS_A_BEAT
    return np.unique(np.rint(beats * division) / division)
