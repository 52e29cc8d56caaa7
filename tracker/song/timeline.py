"""What is tied to a tune's rows, not its patterns: bar lines, sections, locks and source times."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from math import ceil, inf
from statistics import median_low

from tracker.song.bars import bar_at, bar_lines, metre_at, with_bar_lines
from tracker.song.locked_bars import locked_rows, with_locked_rows
from tracker.song.model import SourceSpan, Tune
from tracker.song.sections import remapped_sections

TIME_DECIMALS = 4
_IMPORT_TOLERANCE = 0.03  # seconds: over a frame, by which a SID's player jitters
_EDIT_TOLERANCE = 0.0005  # rounding only, so that many edits add up to no drift


def spans_from(times: Iterable[float]) -> tuple[SourceSpan, ...]:
    """`times` has the source's time at the start of each row, then at the end of the last."""
    rows = list(pairwise(map(float, times)))
    usual = median_low([end - start for start, end in rows] or [0])
    return _joined(rows, min(_IMPORT_TOLERANCE, usual / 3))


def span_at(spans: Sequence[SourceSpan], row: float) -> SourceSpan | None:
    """None for a row that did not come from the source."""
    index = bisect_right(spans, row, key=lambda span: span.row) - 1
    return spans[index] if index >= 0 and row < spans[index].row + spans[index].rows else None


def remap_timeline(tune: Tune, old_rows: Sequence[float | None], row_length: float = 1) -> Tune:
    """The tune after an edit that moves rows of all tracks.

    `old_rows` says where each row of the result was before, or None for a new one. Each is
    `row_length` old rows long: 0.5 after expanding, when `old_rows` is 0, 0.5, 1 and so on.
    Bars that were all equal stay so; the caller scales `beat` and `bar`.
    """
    if tune.source:
        times = [_row_times(tune.source.spans, row, row_length) for row in old_rows]
        tune = replace(tune, source=replace(tune.source, spans=_joined(times, _EDIT_TOLERANCE)))
    if tune.pickup or tune.metre:
        lines = _remapped_lines(tune, old_rows, row_length)
        tune = with_bar_lines(tune, lines, _remapped_units(tune, old_rows, lines))
    if tune.locked:
        old = locked_rows(tune)
        tune = with_locked_rows(
            tune, (row for row, it in enumerate(old_rows) if it is not None and int(it) in old)
        )
    return replace(tune, sections=remapped_sections(tune.sections, old_rows, row_length))


def _remapped_lines(tune: Tune, old_rows: Sequence[float | None], row_length: float) -> list[int]:
    end = ceil(max((row for row in old_rows if row is not None), default=0)) + 1
    downbeats = bar_lines(tune, end)[bool(tune.pickup) :]
    lines: list[int] = []
    length = tune.bar
    for row, old in enumerate(old_rows):
        if old is None:
            if row >= (lines[-1] + length if lines else tune.pickup):
                lines.append(row)
        elif bisect_right(downbeats, old + 1e-6) > bisect_left(downbeats, old - row_length + 1e-6):
            lines.append(row)
            length = max(1, round(bar_at(tune, round(old)).rows / row_length))
    return [*lines, lines[-1] + length] if lines else []


def _remapped_units(tune: Tune, old_rows: Sequence[float | None], lines: list[int]) -> list[int]:
    """A new bar has the unit of the one before."""
    units = [tune.unit]
    for line in lines:
        old = old_rows[line] if line < len(old_rows) else None
        units.append(units[-1] if old is None else metre_at(tune, round(old)).unit)
    return units[1:]


def _row_times(
    spans: Sequence[SourceSpan], row: float | None, length: float
) -> tuple[float, float] | None:
    if row is None or (span := span_at(spans, row)) is None:
        return None
    return span.time_at(row), span.time_at(row + length)


def _joined(rows: Iterable[tuple[float, float] | None], tolerance: float) -> tuple[SourceSpan, ...]:
    """Spans that are as long as a steady pace can keep every row within `tolerance`."""
    spans: list[SourceSpan] = []
    shortest, longest = 0.0, inf  # the seconds a row that suit all rows of the last span
    for row, times in enumerate(rows):
        if times is None:
            continue
        start, end = times
        last = spans[-1] if spans else None
        if (
            last
            and last.row + last.rows == row
            and abs(start - last.end) <= tolerance
            and shortest <= (end - last.start) / (last.rows + 1) <= longest
        ):
            last = spans[-1] = last._replace(rows=last.rows + 1, end=end)
        else:
            spans.append(last := SourceSpan(row, 1, start, end))
            shortest, longest = 0, inf
        shortest = max(shortest, (end - tolerance - last.start) / last.rows)
        longest = min(longest, (end + tolerance - last.start) / last.rows)
    return tuple(
        SourceSpan(row, count, round(start, TIME_DECIMALS), round(end, TIME_DECIMALS))
        for row, count, start, end in spans
    )
