"""How long the song is, and the row to which it goes back."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from tracker.importers.score import Score
from tracker.importers.timing.row_grid import Grid
from tracker.song.limits import MAX_SECONDS, MAX_TRACK_ROWS

_ROUNDING = 0.01  # the share by which an excerpt may grow so that it ends on a bar line or a beat
_SHORTEST_TUNE = 30  # seconds; a shorter repeat is more likely a phrase than the whole tune
_SHORTEST_JINGLE_REPEAT = 20  # seconds for which a shorter tune must be heard to repeat
_FEWEST_ONSETS = 6  # of the opening, heard again, that show a loop
_UNFINISHED = 0.1  # seconds at the end in which a note is cut off before it shows what it is
_OVERHANG = 0.5  # beats for which the last notes may ring past a bar line without adding a bar
_STATED, _FIRST_BAR = "as in the source", "the first bar with notes"
_WHOLE_BAR = "the first whole bar"

_Events = tuple[object, ...]


class Span(NamedTuple):
    rows: int
    loop: int | None
    reason: str


def find_span(score: Score, grid: Grid, loop: bool = True) -> Span:
    events = _events(score, grid)
    end = max(int(grid.rows([score.duration])[0]), len(events))
    span = _looped(score, grid, events, end)
    if loop:
        return span
    # With no lap to fill, a file ends where it does, also past the end of its loop.
    plain = score.traits.ragged_end or score.loop_end is not None
    return Span(end if plain else span.rows, None, "as asked")


def _looped(score: Score, grid: Grid, events: list[_Events], end: int) -> Span:
    first = next(row for row, notes in enumerate(events) if notes)
    if span := _stated(score, grid, events, first):
        return span
    if score.traits.may_repeat and not score.ends and (span := _repeat(score, grid, events, first)):
        return span
    if score.ends:
        return Span(end, None, _STATED)
    opening = grid.bar_rows[bisect_right(grid.bar_rows, first) - 1]
    if score.loop_end is not None and first < (stop := int(grid.rows([score.loop_end])[0])):
        # An excerpt that begins inside the marked loop.
        if first < grid.pickup < stop:
            return Span(stop, grid.pickup, _WHOLE_BAR)
        return Span(stop, opening, _FIRST_BAR)
    if score.traits.ragged_end:
        return _whole_bars(grid, first, opening, len(events), end)
    return Span(end if score.traits.open_ended else _rounded(grid, end), opening, _FIRST_BAR)


def _whole_bars(grid: Grid, first: int, opening: int, played: int, end: int) -> Span:
    """A lap of whole bars. The notes start on rows from `first` to just before `played`."""
    stop = _lap_end(grid, 0, played, end)
    if first >= grid.pickup:
        return Span(stop, opening, _FIRST_BAR)
    # The pickup comes round again if the last bar leaves room for it, or if it is most of a bar.
    upbeat = grid.pickup - first
    with_pickup = _lap_end(grid, upbeat, played, end)
    if with_pickup <= stop or 2 * upbeat > grid.bar or played <= grid.pickup:
        return Span(with_pickup, first, "the pickup's first note" if first else "the pickup")
    return Span(stop, grid.pickup, _WHOLE_BAR)


def _lap_end(grid: Grid, early: int, played: int, end: int) -> int:
    """The first row, `early` rows before a bar line, by which the music is over."""
    earliest = max(played, end - int(_OVERHANG * grid.beat))
    index = bisect_left(grid.downbeats, earliest + early)
    rows = grid.downbeats[index] - early if index < len(grid.downbeats) else end
    return rows if rows <= MAX_TRACK_ROWS and grid.times[rows] <= MAX_SECONDS else end


def _events(score: Score, grid: Grid) -> list[_Events]:
    """What starts on each row, up to the last on which anything does."""
    rows: defaultdict[int, list[object]] = defaultdict(list)
    for part in score.parts:
        starts = grid.rows([note.start for note in part.notes]).tolist()
        for note, row in zip(part.notes, starts, strict=True):
            rows[row].append((part.number, note.drum or note.pitch))
    return [tuple(rows.get(row, ())) for row in range(max(rows) + 1)]


def _stated(score: Score, grid: Grid, events: list[_Events], first: int) -> Span | None:
    if score.loop_start is None:
        return None
    # A dump's rows start a little after its calls do, so round the loop's length as a whole.
    start, stop = grid.places([score.loop_start, score.loop_end or score.duration])
    start -= max(grid.times[0] - score.loop_start, 0) / (grid.times[1] - grid.times[0])
    loop = max(round(start), 0)
    length = min(round(stop - start), len(grid.times) - 2 - loop)
    if length <= 0 or first >= loop + length:
        return None
    if score.traits.ragged_end and score.loop_end is None:
        early = min((line - loop for line in grid.downbeats if line >= loop), default=0)
        return Span(_lap_end(grid, early, max(len(events), loop + 1), loop + length), loop, _STATED)
    if not score.traits.open_ended:
        return Span(loop + length, loop, _STATED)
    # A player's memory may come round later than its notes do.
    heard = [*events, *[()] * (loop + length - len(events))]
    earliest = loop
    while earliest and heard[earliest - 1] == heard[earliest + length - 1]:
        earliest -= 1
    # What is left over from the end may still sound in the first beat of a lap.
    loop = _on_bar_line(grid, earliest - grid.beat + 1, loop, otherwise=loop)
    return Span(loop + length, loop, _STATED)


def _on_bar_line(grid: Grid, earliest: int, latest: int, otherwise: int) -> int:
    lines = grid.bar_rows[bisect_left(grid.bar_rows, earliest) :]
    return lines[0] if lines and lines[0] <= latest else otherwise


def _rounded(grid: Grid, end: int) -> int:
    index = bisect_left(grid.bar_rows, end)
    bar = grid.bar_rows[index - 1]
    to_beat = end + (bar - end) % grid.beat
    for rows in (*grid.bar_rows[index : index + 1], to_beat):
        if rows - end <= _ROUNDING * end and rows < len(grid.times) - 1:
            return rows
    return end


def _repeat(score: Score, grid: Grid, events: list[_Events], first: int) -> Span | None:
    """A dump just stops, so look for the earlier passage that its end repeats."""
    rows = events[: int(grid.places([score.duration - _UNFINISHED])[0])]
    onsets_before = [0, *accumulate(map(len, rows))]
    spans = []
    for period, matched in enumerate(_suffix_matches(rows)):
        start = len(rows) - period - matched
        if onsets_before[start + matched] - onsets_before[start] < _FEWEST_ONSETS:
            continue
        long = grid.times[period] - grid.times[0] >= _SHORTEST_TUNE
        heard = grid.times[len(rows)] - grid.times[len(rows) - matched]
        if start <= first + 1:  # the opening has come back
            twice = matched >= period and heard >= _SHORTEST_JINGLE_REPEAT
            sure = (long and period % grid.beat == 0) or twice
        else:
            sure = heard >= _SHORTEST_TUNE and (long or matched >= 2 * period)
        if sure:
            spans.append((start + period, start))
    if not spans:
        return None
    end, start = min(spans)
    loop = _on_bar_line(grid, start, start + len(rows) - end, otherwise=start)
    return Span(end + loop - start, loop, "where the notes start to repeat")


def _suffix_matches(rows: list[_Events]) -> list[int]:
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
