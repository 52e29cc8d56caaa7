"""The best line for each bar, by Viterbi search: few changes, and at rests where possible."""

from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np

from tracker.importers.arrange.line_features import LineFeatures
from tracker.importers.arrange.lines import Line, LineNote
from tracker.importers.arrays import Bools, Floats

_SWITCH_COST = 2.5  # of changing line
_INTERRUPT_COST = 2.5  # and more, if the line that is left plays on
_ENTRY_BARS = 2  # of rest, after which a line enters anew
_PRESENCE_BONUS = 0.5  # for a line that never rests
_LEAST_GAIN, _RULED_OUT_GAIN = 0.1, -0.01  # any line beats silence, unless it is ruled out
_LEAST_MARGIN = 2.5  # by which the best path must beat any other for a bar to be beyond doubt
_SAME_PITCH = 0.25  # semitones between the mean pitches of lines that double each other


class Continuity(NamedTuple):
    """How a role keeps to its line."""

    piece_weight: float  # the weight of the score over the whole piece, beside the score in the bar
    follows_entries: bool  # changing to a line that enters after a rest has no interrupt cost


LEAD, BASS, FURTHER = Continuity(0.7, True), Continuity(0.4, False), Continuity(0.2, True)


def best_path(
    scores: Mapping[Line, Floats], features: Mapping[Line, LineFeatures], role: Continuity
) -> tuple[LineNote, ...]:
    """The notes of each bar's chosen line. A score of minus infinity rules a line out of a bar."""
    lines = list(scores)
    if not lines:
        return ()
    playing = np.array([(features[n].onsets > 0) & np.isfinite(scores[n]) for n in lines]).T
    gains = np.array([_gains(scores[n], features[n], role.piece_weight) for n in lines]).T
    # For each bar and line: the best total up to and with that bar, and that of the bars after it.
    up_to, after = gains.copy(), np.zeros(gains.shape)
    came_from = np.zeros(gains.shape, np.int64)
    for bar in range(1, len(gains)):
        totals = up_to[bar - 1, :, None] - _switch_costs(playing, bar, role)
        stays = totals.diagonal() >= totals.max(0)
        came_from[bar] = np.where(stays, np.arange(len(lines)), totals.argmax(0))
        up_to[bar] += totals.max(0)
    for bar in reversed(range(1, len(gains))):
        after[bar - 1] = (gains[bar] + after[bar] - _switch_costs(playing, bar, role)).max(1)
    totals, column = up_to + after, int(up_to[-1].argmax())
    path: list[Line | None] = [None] * len(gains)
    in_doubt = [False] * len(gains)
    for bar in reversed(range(len(gains))):
        path[bar] = lines[column] if gains[bar, column] >= 0 else None
        close = playing[bar] & (totals[bar] > totals[bar, column] - _LEAST_MARGIN)
        in_doubt[bar] = any(
            _differ(features[lines[column]], features[rival], bar)
            for rival in compress(lines, close)
        )
        column = int(came_from[bar, column])
    return _notes_along(path, in_doubt, features)


def _switch_costs(playing: Bools, bar: int, role: Continuity) -> Floats:
    """Of going from each line in the bar before to each line in this one."""
    rested = ~playing[max(bar - _ENTRY_BARS, 0) : bar].any(0)
    enters = playing[bar] & rested & role.follows_entries
    costs = _SWITCH_COST + _INTERRUPT_COST * np.outer(playing[bar], ~enters)
    np.fill_diagonal(costs, 0)
    return np.asarray(costs)


def _differ(one: LineFeatures, other: LineFeatures, bar: int) -> bool:
    """Lines in unison or in octaves leave nothing to choose."""
    apart = abs((one.pitch[bar] - other.pitch[bar] + 6) % 12 - 6)
    return bool(one.onsets[bar] != other.onsets[bar] or apart > _SAME_PITCH)


def overall_score(score: Floats, bars: LineFeatures) -> Floats:
    """The score of each bar's instrument over the whole piece; more in a line that seldom rests."""
    presence = float(np.sqrt((bars.presence * np.isfinite(score)).mean()))
    return bars.by_timbre(score) + _PRESENCE_BONUS * presence


def _gains(score: Floats, bars: LineFeatures, piece_weight: float) -> Floats:
    allowed = np.isfinite(score)
    blend = (1 - piece_weight) * np.where(allowed, score, 0) + piece_weight * overall_score(
        score, bars
    )
    gains = np.sqrt(bars.presence) * (np.logaddexp(0, 2 * blend) + _LEAST_GAIN)
    return np.where(allowed, gains, _RULED_OUT_GAIN)


def _notes_along(
    path: list[Line | None], in_doubt: list[bool], features: Mapping[Line, LineFeatures]
) -> tuple[LineNote, ...]:
    notes = [
        each._replace(in_doubt=True) if in_doubt[bar] else each
        for line in dict.fromkeys(path)
        if line
        for each, bar in zip(line.notes, features[line].bar_of_note.tolist(), strict=True)
        if path[bar] is line
    ]
    return tuple(sorted(notes, key=lambda each: each.note.start))
