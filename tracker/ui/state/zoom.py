"""How many rows each line of the piano roll stands for."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from math import ceil

from tracker.song.bars import bar_lines
from tracker.song.model import Tune
from tracker.song.signatures import counted_rows

LEVELS = ("rows", "beats", "bars", "four bars a line", "the whole tune")
_ROWS, _BEATS, _BARS, _FOUR_BARS, _WHOLE = range(len(LEVELS))


class RollLines:
    """A tune's rows, cut into the lines of the roll."""

    def __init__(self, edges: Sequence[int]) -> None:
        self._edges = edges  # the first row of each line, then the tune's length

    def __len__(self) -> int:
        return len(self._edges) - 1

    def rows(self, line: int) -> range:
        line = max(min(line, len(self) - 1), 0)
        return range(self._edges[line], self._edges[line + 1])

    def line_of(self, row: int) -> int:
        return bisect_right(self._edges, row) - 1


class Zoom:
    def __init__(self) -> None:
        self.level = _ROWS
        self.height = 1  # the lines that the roll had when it was last drawn
        self.beside_rows = False  # whether the Patterns view has room for the roll
        self._known: tuple[object, RollLines] | None = None

    def lines(self, tune: Tune, rows: int) -> RollLines:
        rows = max(rows, 1)
        key = (
            self.level,
            self.height,
            rows,
            tune.beat,
            tune.unit,
            tune.bar,
            tune.pickup,
            tune.metre,
        )
        if self._known is None or self._known[0] != key:
            self._known = key, RollLines(self._edges(tune, rows))
        return self._known[1]

    def shows_all(self, tune: Tune, rows: int) -> bool:
        return len(self.lines(tune, rows)) <= self.height

    def name(self, tune: Tune, rows: int) -> str:
        return LEVELS[_WHOLE if self.level and self.shows_all(tune, rows) else self.level]

    def _edges(self, tune: Tune, rows: int) -> Sequence[int]:
        """No coarser than it takes to show the whole tune."""
        if self.level == _ROWS or rows <= self.height:
            return range(rows + 1)
        bars = bar_lines(tune, rows)
        beats = [
            row
            for start, stop in pairwise([*bars, rows])
            for row in range(start, stop, counted_rows(tune, start))
        ]
        if self.level == _BEATS or len(beats) <= self.height:
            return [*beats, rows]
        stride = min({_BARS: 1, _FOUR_BARS: 4}.get(self.level, rows), ceil(len(bars) / self.height))
        return [*bars[::stride], rows]
