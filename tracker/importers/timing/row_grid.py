"""The rows: the coarsest division of the beat that keeps the notes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import gcd
from typing import NamedTuple

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrays import Floats, Ints
from tracker.importers.score import Score
from tracker.importers.timing.beat_map import BeatMap
from tracker.importers.timing.find_swing import Swing, swing_of_notes, swing_of_rows
from tracker.importers.timing.speeds import plan_speeds, played_times, smoothed
from tracker.song.bars import with_bar_lines
from tracker.song.limits import MAX_PATTERN_ROWS, MAX_SPEED, MAX_TRACK_ROWS
from tracker.song.model import QUARTER, Tune
from tracker.system.errors import TrackerError, option

AUDIBLE_ERROR = 0.05  # seconds

_FRAME = 1 / FRAME_HZ
_DIVISIONS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48)
_LONGEST_ROW = 0.3  # seconds; longer rows leave no room for rests and drums
_WARM_UP = 0.1  # seconds of a play routine's first calls that may come before the music
_EARLY_ROW = 0.03  # seconds by which the first row may start before its note
_ROUNDING = _FRAME / 1000
_MOST_ROWS = 0.99 * MAX_TRACK_ROWS  # leaves room to round the end up
_NEARLY_AUDIBLE = AUDIBLE_ERROR - 0.002
_OFF_ROW, _ON_FRACTION = 0.2, 0.02  # of a row: how far off it an onset is, how near a half or third
_OFF_TIME = 0.6 * _FRAME
# Costs, as shares of a line's onsets: a finer grid is used only if it saves more than it costs.
_ACCEPTED_LOSS = 0.015
_ROW_COST, _TRACKED_ROW_COST = 0.0025, 0.005  # of each row in a second
_EDITABLE_RATE = 25  # rows a second; past it the cost climbs, unless a part was named
_SPEED_COST = 0.35  # of a speed command, in onsets
_DRUM_WEIGHT = 0.1
_QUANTISED_NOTE_LOSS = 0.25  # for a loose note that is put on the beat, in an unnamed part


class Timing(NamedTuple):
    """How closely the speeds follow the rows, in seconds."""

    smoothing: float
    slack: float
    lag: float = 0


_CLOCK_TIMING, _ROUTINE_TIMING = Timing(0, 0.008), Timing(0.5, 0.03)
# A row starts on a whole frame, half a frame early on average; loose playing needs that margin.
_LIVE_TIMINGS = tuple(
    Timing(smoothing, slack, _FRAME / 2)
    for smoothing, slack in ((4, 0.025), (1.5, 0.02), (0.5, 0.02), (0, 0.035), (0, 0.02))
)


class Onsets(NamedTuple):
    times: Floats
    exact: bool  # the user named this part, so its notes should keep their time
    weight: float = 1  # of its losses


@dataclass(frozen=True)
class Grid:
    times: Floats  # in the source, of each row and of some rows past the end
    beat: int  # rows
    bar: int
    bar_rows: tuple[int, ...]  # the first row of each bar, which is 0 for a pickup too
    skipped: float  # seconds of warm-up at the start that are not part of the song
    timing: Timing
    pickup: int = 0  # rows before the first downbeat
    swing: Swing = field(default=Swing())
    on_clock: bool = False  # the rows are the source's own, so a note may be meant to lie between
    units: tuple[tuple[int, int], ...] = ()  # each time signature's row and lower number

    @property
    def downbeats(self) -> tuple[int, ...]:
        return self.bar_rows[1:] if self.pickup else self.bar_rows

    def with_bars(self, tune: Tune, rows: int) -> Tune:
        """The tune, which is `rows` long, with this beat, swing and bar lines."""
        lines = self.downbeats[: bisect_left(self.downbeats, rows) + 1]
        starts, units = zip((-1, QUARTER), *self.units, strict=True)
        share, half = self.swing
        tune = replace(tune, beat=self.beat, bar=self.bar, swing=share, swing_rows=half)
        return with_bar_lines(tune, lines, [units[bisect_right(starts, row) - 1] for row in lines])

    def places(self, seconds: Sequence[float] | Floats) -> Floats:
        """Times as rows with fractions."""
        return np.interp(seconds, self.times, np.arange(len(self.times)))

    def rows(self, seconds: Sequence[float] | Floats) -> Ints:
        return np.floor(self.places(seconds) + 0.5).astype(np.int64)

    def speeds(self, rows: int) -> dict[int, float]:
        """The speed from row 0, and from each row at which it has to change to keep time."""
        smoothing, slack, lag = self.timing
        delays = self.swing.delays(self.times, self.pickup)
        times = (self.times - delays + delays[0])[: rows + 1] - self.skipped + lag
        if not lag and -2 * _FRAME < times[0] < _FRAME:
            times = times - times[0]  # too slight an offset to spend a speed command on
        row = (times[-1] - times[0]) / rows
        return plan_speeds(smoothed(times, round(smoothing / row)), slack)

    def played(self, speeds: dict[int, float]) -> Floats:
        """When each row would start at these speeds, in the source's time."""
        return played_times(speeds, len(self.times) - 1, self.swing, self.pickup) + self.skipped


def fit_grid(
    score: Score, beat_map: BeatMap, lines: Sequence[Onsets], drums: Floats, rows_a_beat: int | None
) -> Grid:
    """`lines` holds each track's onsets, which must be kept; `drums` count for less."""
    frame_timed = score.traits.frame_timed
    live = bool(beat_map.rows_a_beat) and not frame_timed
    timings = _LIVE_TIMINGS if live else (_ROUTINE_TIMING if frame_timed else _CLOCK_TIMING,)
    cost_a_row = _TRACKED_ROW_COST if beat_map.rows_a_beat else _ROW_COST
    onsets = np.concatenate([*(line.times for line in lines), drums])
    exact = any(line.exact for line in lines)
    choices: list[tuple[float, Grid]] = []
    swung = None if beat_map.rows_a_beat else swing_of_notes(beat_map, onsets)
    if swung:
        beat_map = replace(beat_map, usual_division=2 * swung[1])
    for beat in [rows_a_beat] if rows_a_beat else _divisions(score, beat_map, onsets, bool(swung)):
        rate = _row_count(score, beat_map, beat) / max(score.duration, _FRAME)
        row_cost = cost_a_row * rate * (1 if exact else max(rate / _EDITABLE_RATE, 1) ** 2)
        if choices and row_cost >= min(cost for cost, _ in choices):
            break
        rows = _with_swing(_grid(score, beat_map, beat, timings[0]), score.duration, swung)
        for grid in (replace(rows, timing=timing) for timing in timings):
            speeds = grid.speeds(len(grid.times) - 1)
            played = grid.played(speeds)
            losses = [line.weight * _loss(grid, played, line) for line in lines]
            loss = max([*losses, _DRUM_WEIGHT * _loss(grid, played, Onsets(drums, False))])
            if loss <= _ACCEPTED_LOSS and not live:
                return grid
            commands = len(speeds) / len(onsets) if live else 0
            choices.append((loss + row_cost + _SPEED_COST * commands, grid))
    return min(choices, key=lambda choice: choice[0])[1]


def _divisions(score: Score, beat_map: BeatMap, onsets: Floats, swung: bool) -> Iterator[int]:
    """The rows a beat that are worth trying, coarsest first."""
    beats = beat_map.beat_at(onsets)
    beat = float(np.median(beat_map.time_at(beats + 0.5) - beat_map.time_at(beats - 0.5)))
    unit, usual = beat_map.rows_a_beat or 1, beat_map.usual_division
    possible = [
        rows
        for rows in (unit * division for division in _DIVISIONS)
        if beat / rows >= _FRAME
        and (rows % usual == 0 or (usual % rows == 0 and not swung))
        and _row_count(score, beat_map, rows) < _MOST_ROWS
    ]
    if beat_map.chosen_metre:  # a bar of 7/16 needs sixteenths, even if no note does
        possible = [rows for rows in possible if _on_rows(beat_map.bars, rows)] or possible
    # A fermata must fit its rows, or else the bar would gain some.
    possible = [
        rows for rows in possible if not _has_overlong_row(score, beat_map, rows)
    ] or possible
    yield from [rows for rows in possible if beat / rows <= _LONGEST_ROW] or possible[-1:] or [unit]


def _has_overlong_row(score: Score, beat_map: BeatMap, beat: int) -> bool:
    if (np.diff(beat_map.times) <= MAX_SPEED * _FRAME * beat * np.diff(beat_map.beats)).all():
        return False
    first, last = beat_map.beat_at(np.array([0, score.duration])) * beat
    times = beat_map.time_at(np.arange(np.floor(first), np.ceil(last) + 1) / beat)
    return bool(np.diff(times).max(initial=0) > MAX_SPEED * _FRAME)


def _on_rows(beats: Floats, rows_a_beat: int) -> bool:
    rows = beats * rows_a_beat
    return bool(np.abs(rows - np.rint(rows)).max() < _ON_FRACTION)


def _row_count(score: Score, beat_map: BeatMap, beat: int) -> int:
    return round(float(np.ptp(beat_map.beat_at(np.array([0, score.duration])))) * beat)


def _grid(score: Score, beat_map: BeatMap, beat: int, timing: Timing) -> Grid:
    if (rows := _row_count(score, beat_map, beat)) > MAX_TRACK_ROWS:
        raise TrackerError(
            f"the song would have {rows:,} rows; the limit is {MAX_TRACK_ROWS:,}."
            f" Choose fewer rows a beat with {option('grid')},"
            f" or a part of the music with {option('end')}"
        )
    times = _row_times(score, beat_map, beat)
    bars = beat_map.time_at(beat_map.bars)
    bars = bars[(bars > 1.5 * times[0] - 0.5 * times[1]) & (bars <= times[-1])]
    lines = np.unique(np.rint(np.interp(bars, times, np.arange(len(times)))).astype(int)).tolist()
    rounding = 1 if beat_map.rows_a_beat else 0  # even bars may differ by a row of a fixed speed
    if len(lines) > 2 and lines[0] == 0 and lines[1] + rounding < lines[2] - lines[1]:
        del lines[0]  # a file writes a pickup as a short first bar
    signed = np.interp([time for time, _ in beat_map.units], times, np.arange(len(times)))
    return Grid(
        times,
        beat,
        min(beat * beat_map.beats_a_bar, MAX_PATTERN_ROWS),
        tuple(sorted({0, *lines})),
        float(times[0]) if score.traits.frame_timed else 0,
        timing,
        lines[0] if lines else 0,
        on_clock=not beat_map.rows_a_beat,
        units=tuple(
            zip(
                np.rint(signed).astype(int).tolist(),
                (unit for _, unit in beat_map.units),
                strict=True,
            )
        ),
    )


def _with_swing(grid: Grid, duration: float, of_notes: tuple[int, int] | None) -> Grid:
    """Pairs start afresh on each bar line, so every bar must hold whole ones."""
    common = gcd(grid.beat, *np.diff(grid.downbeats).tolist()) if grid.on_clock else 1
    for rows in (1, 2):
        times = grid.times[grid.times <= duration]
        if not common % (2 * rows) and (swing := swing_of_rows(times, grid.pickup, rows)):
            return replace(grid, swing=swing)
    if of_notes is None:
        return grid
    share, pairs = of_notes
    swing = Swing(share, grid.beat // (2 * pairs))
    if grid.beat % (2 * pairs) or common % (2 * swing.rows):
        return grid
    times = grid.times + swing.delays(grid.times, grid.pickup)
    return replace(grid, times=times, swing=swing) if np.diff(times).min() >= _FRAME else grid


def _row_times(score: Score, beat_map: BeatMap, beat: int) -> Floats:
    first, last = beat_map.beat_at(np.array([0, score.duration]))
    last += beat_map.beats_a_bar * (1 + score.traits.ragged_end)  # room to round the end up
    last = min(last, beat_map.beats[-1])
    rows = np.arange(np.floor(first * beat) - 1, np.ceil(last * beat) + 2)
    times = beat_map.time_at(rows / beat)
    if score.traits.frame_timed:
        # A player routine's first few calls are not part of the music; a longer wait is.
        opening = min(part.notes[0].start for part in score.parts if part.notes)
        start = np.searchsorted(times, (opening if opening < _WARM_UP else 0) - _EARLY_ROW)
    else:
        start = np.searchsorted(times, _FRAME) - 1
    times = times[max(int(start), 0) :]
    if np.diff(times).min(initial=1) < _FRAME:
        kept = [times[0]]
        for time in times.tolist():
            if time - kept[-1] >= _FRAME - _ROUNDING:
                kept.append(time)
        times = np.array(kept)
    row = times[-1] - times[-2] if len(times) > 1 else _FRAME
    times = np.append(times, max(times[-1], score.duration) + row * np.arange(1, 3))
    pieces = np.ceil(np.diff(times) / (MAX_SPEED * _FRAME))
    ends = np.concatenate(([0], np.cumsum(pieces)))
    return np.asarray(np.interp(np.arange(ends[-1] + 1), ends, times))


def _loss(grid: Grid, played: Floats, line: Onsets) -> float:
    """The share of onsets that this grid would lose, move audibly or make uneven."""
    if not len(line.times):
        return 0
    rows = grid.rows(line.times)
    errors = np.abs(played[rows] - line.times)
    lost = (errors > _NEARLY_AUDIBLE) * (1.0 if line.exact else _QUANTISED_NOTE_LOSS)
    lost[errors > 2 * AUDIBLE_ERROR] = 1
    # Onsets that keep to halves or thirds of a row were written there; they are not loose playing.
    off = np.abs(grid.places(line.times) - rows)
    between = (off > _OFF_ROW) & (np.abs(grid.times[rows] - line.times) > _OFF_TIME)
    written = between & (np.minimum(np.abs(off - 1 / 2), np.abs(off - 1 / 3)) < _ON_FRACTION)
    if written.sum() > between.sum() / 2:
        lost[written] = 1
    lost[1:][np.diff(rows) == 0] = 1
    return float(lost.mean())
