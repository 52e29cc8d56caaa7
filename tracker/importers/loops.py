"""How long the song is, and the row to which it goes back."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from tracker.importers.grid import Grid
from tracker.importers.score import Score

_ROUNDING = 0.01  # the share by which a song may grow so that it ends on a bar line or a beat
_SHORTEST_TUNE = 30  # seconds; a shorter repeat is more likely a phrase than the whole tune
_FEWEST_ONSETS = 6  # of the opening, heard again, that show a loop


class Span(NamedTuple):
    rows: int
    loop: int | None
    reason: str


def find_span(score: Score, grid: Grid) -> Span:
    onsets = grid.rows([note.start for part in score.parts for note in part.notes])
    first, last = int(onsets.min()), int(onsets.max())
    end = max(int(grid.rows([score.duration])[0]), 1)
    if score.loop_start is not None:
        # A dump's rows start a little after its calls do, so round the loop's length as a whole.
        start, stop = grid.places([score.loop_start, score.duration])
        if score.loop_start < grid.times[0]:
            start -= (grid.times[0] - score.loop_start) / (grid.times[1] - grid.times[0])
        loop = max(round(start), 0)
        length = min(round(stop - start), len(grid.times) - 2 - loop)
        if length > 0 and first < loop + length:
            rows = loop + length if score.is_dump else _rounded(grid, loop + length)
            return Span(rows, loop, "as the source does")
    if score.is_dump and not score.ends and (found := _repeat(score, grid, last)):
        return found
    end = max(end, last + 1)
    if score.ends:
        return Span(end, None, "as the source does")
    opening = grid.bar_rows[bisect_right(grid.bar_rows, first) - 1]
    return Span(end if score.is_dump else _rounded(grid, end), opening, "the first bar with notes")


def _rounded(grid: Grid, end: int) -> int:
    index = bisect_left(grid.bar_rows, end)
    bar = grid.bar_rows[index - 1]
    to_beat = end + (bar - end) % grid.beat
    for rows in (*grid.bar_rows[index : index + 1], to_beat):
        if rows - end <= _ROUNDING * end and rows < len(grid.times) - 1:
            return rows
    return end


def _repeat(score: Score, grid: Grid, last: int) -> Span | None:
    """A dump just stops, so look for the earlier passage that its end repeats."""
    events: list[list[object]] = [[] for _ in range(last + 1)]
    for part in score.parts:
        notes = [note for note in part.notes if not note.legato]
        for note, row in zip(notes, grid.rows([n.start for n in notes]).tolist(), strict=True):
            events[row].append((part.number, note.drum or note.pitch))
    # The last notes may be cut off before they show what they are.
    known = min(last + 1, int(grid.places([score.duration - 0.1])[0]))
    rows = [tuple(row) for row in events[:known]]
    first = next((row for row, notes in enumerate(rows) if notes), 0)
    spans = []
    for period, matched in enumerate(_suffix_matches(rows)):
        start = known - period - matched
        if not period or not matched or period % grid.beat:
            continue
        long = grid.times[period] - grid.times[0] >= _SHORTEST_TUNE
        heard = grid.times[known] - grid.times[known - matched]
        if start <= first + 1:
            shown = sum(map(len, rows[start : start + min(matched, 4 * grid.bar)]))
            sure = (long and shown >= _FEWEST_ONSETS) or (matched >= period and heard >= 20)
        else:
            sure = heard >= _SHORTEST_TUNE and (long or matched >= 2 * period)
        if sure:
            spans.append((start + period, start))
    if not spans:
        return None
    end, start = min(spans)
    line = grid.bar_rows[min(bisect_left(grid.bar_rows, start), len(grid.bar_rows) - 1)]
    shift = line - start if start <= line <= start + known - end else 0
    return Span(end + shift, start + shift, "where the notes start to repeat")


def _suffix_matches(rows: list[tuple[object, ...]]) -> list[int]:
    """For each distance, how many of the last rows equal those that far before (Z algorithm)."""
    backwards = rows[::-1]
    matches = [0] * len(rows)
    left = right = 0
    for distance in range(1, len(rows)):
        length = min(right - distance, matches[distance - left]) if distance < right else 0
        while distance + length < len(rows) and backwards[length] == backwards[distance + length]:
            length += 1
        matches[distance] = length
        if distance + length > right:
            left, right = distance, distance + length
    return matches
