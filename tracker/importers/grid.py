"""The rows: the coarsest division of the beat that keeps the notes, and the speeds that time it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.errors import TrackerError
from tracker.importers.pulse import Pulse
from tracker.importers.score import Score
from tracker.importers.tracking import Floats, Ints
from tracker.song.limits import MAX_SPEED, MAX_TRACK_ROWS, MIN_SPEED, SPEED_DECIMALS

_FRAME = 1 / FRAME_HZ
_DIVISIONS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48)
_LONGEST_ROW = 0.3  # seconds; longer rows leave no room for rests and drums
_AUDIBLE_ERROR = 0.048  # seconds
_BEARABLE_LOSS = 0.012  # of a line's onsets
_ROW_PRICE = 0.012  # the share of onsets that doubling the rows has to save
_CLOCK_SLACK, _TRACKED_SLACK, _DUMP_SLACK = 0.008, 0.028, 0.045  # seconds that rows may stray


@dataclass(frozen=True)
class Grid:
    times: Floats  # in the source, of each row and of some rows past the end
    beat: int  # rows
    bar: int
    bar_rows: tuple[int, ...]
    origin: float  # the source's time at which the song starts
    slack: float

    def places(self, seconds: Sequence[float] | Floats) -> Floats:
        """Times as rows with fractions."""
        return np.interp(seconds, self.times, np.arange(len(self.times)))

    def rows(self, seconds: Sequence[float] | Floats) -> Ints:
        return np.floor(self.places(seconds) + 0.5).astype(np.int64)

    def speeds(self, rows: int) -> dict[int, float]:
        """The speed from row 0, and from each row at which it has to change to keep time."""
        frames = (self.times[: rows + 1] - self.origin) * FRAME_HZ
        frames[0] = 0
        speeds: dict[int, float] = {}
        row, elapsed, speed = 0, 0.0, 0.0
        for corner in _corners(frames, self.slack * FRAME_HZ):
            if not speed or abs(elapsed + speed * (corner - row) - frames[corner]) > 0.25:
                wanted = float(frames[corner] - elapsed) / (corner - row)
                speed = speeds[row] = round(min(max(wanted, MIN_SPEED), MAX_SPEED), SPEED_DECIMALS)
            row, elapsed = corner, elapsed + speed * (corner - row)
        return speeds


def fit_grid(
    score: Score, pulse: Pulse, lines: Sequence[Floats], drums: Floats, rows_a_beat: int | None
) -> Grid:
    """`lines` holds the onsets of lead and bass, which must be kept; `drums` count for less."""
    beat = rows_a_beat or _division(score, pulse, [line for line in lines if len(line)], drums)
    first, last = pulse.beat_at(np.array([0, score.duration]))
    if (last - first) * beat > MAX_TRACK_ROWS:
        raise TrackerError(
            f"the song would have {(last - first) * beat:,.0f} rows; the limit is"
            f" {MAX_TRACK_ROWS:,}. Choose fewer rows a beat with --grid, or a part with --end"
        )
    times = _row_times(score, pulse, beat)
    bar_rows = np.rint(np.interp(pulse.time_at(pulse.bars), times, np.arange(len(times))))
    slack = _DUMP_SLACK if score.is_dump else _TRACKED_SLACK if pulse.rows_a_beat else _CLOCK_SLACK
    return Grid(
        times,
        beat,
        min(beat * pulse.beats_a_bar, 256),
        tuple(sorted({0, *map(int, bar_rows)})),
        float(times[0]) if score.is_dump else 0,
        slack,
    )


def _row_times(score: Score, pulse: Pulse, beat: int) -> Floats:
    first, last = pulse.beat_at(np.array([0, score.duration]))
    rows = np.arange(np.floor(first * beat) - 1, np.ceil((last + pulse.beats_a_bar) * beat) + 2)
    times = pulse.time_at(rows / beat)
    # A player routine's first few calls are not part of the music; a MIDI file's late start is.
    start = np.searchsorted(times, -0.03) if score.is_dump else np.searchsorted(times, 0.025) - 1
    times = times[max(int(start), 0) :]
    if np.diff(times).min(initial=1) < _FRAME:
        kept = [times[0]]
        for time in times.tolist():
            if time - kept[-1] >= _FRAME * 0.999:
                kept.append(time)
        times = np.array(kept)
    times = np.append(times, max(times[-1], score.duration) + 0.1)
    pieces = np.ceil(np.diff(times) / (MAX_SPEED * _FRAME))
    ends = np.concatenate(([0], np.cumsum(pieces)))
    return np.asarray(np.interp(np.arange(ends[-1] + 1), ends, times))


def _division(score: Score, pulse: Pulse, lines: list[Floats], drums: Floats) -> int:
    if score.is_dump and pulse.rows_a_beat:
        return pulse.rows_a_beat
    first, last = pulse.beat_at(np.array([0, score.duration]))
    onsets = pulse.beat_at(np.concatenate([*lines, drums]))
    beat = float(np.median(pulse.time_at(onsets + 0.5) - pulse.time_at(onsets - 0.5)))
    unit = pulse.rows_a_beat or 1
    choices = [
        rows
        for rows in (unit * division for division in _DIVISIONS)
        if _FRAME <= beat / rows <= _LONGEST_ROW and (last - first) * rows < 0.99 * MAX_TRACK_ROWS
    ] or [unit]
    costs = {}
    for rows in choices:
        times = _row_times(score, pulse, rows)
        loss = max([_loss(times, line) for line in lines] + [_loss(times, drums) / 10])
        costs[rows] = loss + _ROW_PRICE * np.log2(rows)
        if loss <= _BEARABLE_LOSS:
            break
    return min(costs, key=costs.__getitem__)


def _loss(times: Floats, onsets: Floats) -> float:
    """The share of onsets that these rows would lose, move audibly or make limp."""
    if not len(onsets):
        return 0
    places = np.interp(onsets, times, np.arange(len(times)))
    rows = np.floor(places + 0.5).astype(np.int64)
    late = times[rows] - onsets
    # A row starts up to a frame early, since it starts on a whole frame.
    lost = np.clip((late - _AUDIBLE_ERROR) / _FRAME, 0, 1)
    lost += np.clip((_FRAME - late - _AUDIBLE_ERROR) / _FRAME, 0, 1)
    # An onset exactly on a half or third of a row was written there; it is not loose playing.
    off = np.abs(places - rows)
    written = (np.minimum(np.abs(off - 1 / 2), np.abs(off - 1 / 3)) < 0.01) & (abs(late) > _FRAME)
    lost[written] = 1
    lost[1:][np.diff(rows) == 0] = 1
    return float(lost.mean())


def _corners(frames: Floats, slack: float) -> list[int]:
    """The rows between which straight lines stay within `slack` of `frames`, the last included."""
    corners = []
    spans = [(0, len(frames) - 1, 0)]
    while spans:
        start, stop, depth = spans.pop()
        line = np.linspace(frames[start], frames[stop], stop - start + 1)
        errors = np.abs(frames[start : stop + 1] - line)
        if errors.max() <= slack:
            corners.append(stop)
            continue
        # Halving bounds the work on a tempo that zigzags without end.
        split = start + int(errors.argmax()) if depth < 48 else (start + stop) // 2
        spans += [(split, stop, depth + 1), (start, split, depth + 1)]
    return corners
