"""The user's own downbeat and metre, in place of those that were found."""

from dataclasses import replace

import numpy as np

from tracker.importers.score import Score
from tracker.importers.timing.bar_features import STEPS_A_BEAT
from tracker.importers.timing.beat_map import AS_ASKED, FROM_FILE, MARGIN, BeatMap
from tracker.importers.timing.downbeats import bars_in_beats, run_bar_model
from tracker.song.signatures import parse_signature
from tracker.system.errors import TrackerError, option

_FEWEST_BEATS, _MOST_BEATS = 1, 16  # quarter notes in a bar
_EIGHTH = 8
_SAME_PLACE = 0.01  # beats


def with_asked_bars(
    beat_map: BeatMap, score: Score, seconds: float | None, metre: str | None
) -> BeatMap:
    if metre is None and seconds is None:
        return beat_map
    if metre is not None:
        length, unit = _asked_signature(metre)
        if unit == _EIGHTH and length % 1.5 == 0 and (beat_map.rows_a_beat or 1) % 3 == 0:
            beat_map = _in_quarter_notes(beat_map)
    else:
        unit = beat_map.usual_unit
        length = float(np.median(np.diff(beat_map.bars).round(3))) if len(beat_map.bars) > 1 else 4
        length = max(round(length * STEPS_A_BEAT) / STEPS_A_BEAT, _FEWEST_BEATS)
    if seconds is None:
        downbeat = _best_downbeat(beat_map, score, length)
    else:
        downbeat = _asked_downbeat(beat_map, score, seconds)
        stated = beat_map.bars_reason == FROM_FILE and metre is None
        if stated and np.abs(beat_map.bars - downbeat).min() < _SAME_PLACE:
            return beat_map  # with its changes of metre
    return beat_map.with_bars(np.array([downbeat]), length, AS_ASKED, unit)


def _in_quarter_notes(beat_map: BeatMap) -> BeatMap:
    """For a beat of three eighths, which was found from the notes."""
    rows = (beat_map.rows_a_beat or 0) * 2 // 3
    return replace(beat_map, beats=beat_map.beats * 1.5, bars=beat_map.bars * 1.5, rows_a_beat=rows)


def _asked_signature(metre: str) -> tuple[float, int]:
    """The quarter notes in a bar of "3/4", "6/8" or plain "3", and the lower number."""
    if (asked := parse_signature(metre)) and _FEWEST_BEATS <= asked.quarters <= _MOST_BEATS:
        return float(asked.quarters), asked.unit
    raise TrackerError(
        f"{option('metre')} must be a time signature such as 3/4 or 6/8, of {_FEWEST_BEATS} to"
        f" {_MOST_BEATS} quarter notes, not {metre!r}"
    )


def _asked_downbeat(beat_map: BeatMap, score: Score, seconds: float) -> float:
    """The nearest row or sixteenth note, since a typed time is not exact."""
    if seconds > score.duration:
        raise TrackerError(f"{option('downbeat')} must not be after the end of what is imported")
    if seconds < beat_map.times[0]:
        raise TrackerError(
            f"{option('downbeat')} must not be more than {MARGIN:g} s before {option('start')}"
        )
    usual = beat_map.usual_division
    division = beat_map.rows_a_beat or (usual if usual % 3 == 0 else max(usual, STEPS_A_BEAT))
    return float(np.rint(beat_map.beat_at(np.array(seconds)) * division) / division)


def _best_downbeat(beat_map: BeatMap, score: Score, length: float) -> float:
    """A bar line that was found, if even bars from it fit those found; or else the model's."""
    first, last = beat_map.beat_at(np.array([0, score.duration]))
    bars = beat_map.bars[(beat_map.bars > first - _SAME_PLACE) & (beat_map.bars < last)]
    phases, counts = np.unique(bars.round(2) % length, return_counts=True)
    if counts.sum() > 2 and counts.max() > 2 / 3 * counts.sum():
        return float(bars[bars.round(2) % length == phases[counts.argmax()]][0])
    output, steps = run_bar_model(beat_map, score), round(length * STEPS_A_BEAT)
    odds = output.odds()
    best = int(np.bincount(np.arange(len(odds)) % steps, odds).argmax())
    return float(bars_in_beats(np.arange(best, len(odds), steps), output, beat_map)[0])
