"""The best line for each bar, by Viterbi search: few changes, and at rests where possible."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tracker.importers.arrange.line_features import LineFeatures
from tracker.importers.arrange.lines import Line, LineNote
from tracker.importers.arrays import Floats

_SWITCH_COST = 2.5  # of changing line
_INTERRUPT_COST = 2.5  # and more, if the line that is left plays on
_ENTRY_BARS = 2  # of rest, after which a line enters anew
_PRESENCE_BONUS = 0.5  # for a line that never rests
_LEAST_GAIN, _RULED_OUT_GAIN = 0.1, -0.01  # any line beats silence, unless it is ruled out


class Continuity(NamedTuple):
    """How a role keeps to its line."""

    piece_weight: float  # the weight of the score over the whole piece, beside the score in the bar
    follows_entries: bool  # changing to a line that enters after a rest has no interrupt cost


LEAD, BASS = Continuity(0.7, True), Continuity(0.4, False)


def best_path(
    scores: Mapping[Line, Floats], features: Mapping[Line, LineFeatures], role: Continuity
) -> tuple[LineNote, ...]:
    """The notes of each bar's chosen line. A score of minus infinity rules a line out of a bar."""
    lines = list(scores)
    if not lines:
        return ()
    playing = np.array([(features[n].onsets > 0) & np.isfinite(scores[n]) for n in lines]).T
    gains = np.array([_gains(scores[n], features[n], role.piece_weight) for n in lines]).T
    total, columns = gains[0], np.arange(len(lines))
    came_from = np.zeros(gains.shape, np.int64)
    for bar in range(1, len(gains)):
        rested = ~playing[max(bar - _ENTRY_BARS, 0) : bar].any(0)
        enters = playing[bar] & rested & role.follows_entries
        leaving = total - _INTERRUPT_COST * playing[bar]
        best = np.where(enters, total.argmax(), leaving.argmax())
        switched = np.where(enters, total.max(), leaving.max()) - _SWITCH_COST
        came_from[bar] = np.where(total >= switched, columns, best)
        total = np.maximum(total, switched) + gains[bar]
    column = int(total.argmax())
    path: list[Line | None] = []
    for bar in reversed(range(len(gains))):
        path.append(lines[column] if gains[bar, column] >= 0 else None)
        column = int(came_from[bar, column])
    return _notes_along(path[::-1], features)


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
    path: list[Line | None], features: Mapping[Line, LineFeatures]
) -> tuple[LineNote, ...]:
    notes = [
        each
        for line in dict.fromkeys(path)
        if line
        for each, bar in zip(line.notes, features[line].bar_of_note.tolist(), strict=True)
        if path[bar] is line
    ]
    return tuple(sorted(notes, key=lambda each: each.note.start))
