"""Where a tune's bar lines fall, with its pickup and its changes of metre."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from tracker.song.limits import MAX_PATTERN_ROWS
from tracker.song.model import Metre, Tune


class Bar(NamedTuple):
    number: int  # from 1; a pickup is bar 0
    start: int  # a row
    rows: int

    @property
    def stop(self) -> int:
        return self.start + self.rows


def bar_lines(tune: Tune, rows: int) -> list[int]:
    """The first row of each bar of a tune that is `rows` long. A pickup starts on row 0."""
    lines = [0] if tune.pickup and rows else []
    for start, stop, length in _stretches(tune, rows):
        lines += range(start, min(stop, rows), length)
    return lines


def bar_at(tune: Tune, row: int) -> Bar:
    """The bar that holds a row. A change of metre cuts the bar before it short."""
    if row < tune.pickup:
        return Bar(0, 0, tune.pickup)
    number = 1
    for start, stop, length in _stretches(tune, row + MAX_PATTERN_ROWS):
        if row < stop:
            bars = (row - start) // length
            first = start + bars * length
            return Bar(number + bars, first, min(length, stop - first))
        number += len(range(start, stop, length))
    raise AssertionError("the last stretch reaches past the row")


def with_bar_lines(tune: Tune, lines: Sequence[int]) -> Tune:
    """The tune with a downbeat on each of these rising rows. The rows before them are a pickup."""
    lengths = [min(stop - start, MAX_PATTERN_ROWS) for start, stop in pairwise(lines)]
    usual = Counter(lengths).most_common(1)[0][0] if lengths else tune.bar
    changes: list[Metre] = []
    length, on_time = usual, True
    for line, rows, following in zip(lines, lengths, [*lengths[1:], None], strict=False):
        # One short bar needs no change of its own: the change after it cuts it short.
        wanted = length if rows < length and following == length else rows
        if wanted != length or not on_time:
            changes.append(Metre(line, wanted))
        length, on_time = wanted, wanted == rows
    pickup = lines[0] % usual if lines else 0
    return replace(tune, bar=usual, pickup=pickup, metre=tuple(changes))


def _stretches(tune: Tune, end: int) -> Iterator[tuple[int, int, int]]:
    """The start, stop and bar length of each run of equal bars."""
    start, length = tune.pickup, tune.bar
    for row, bar in tune.metre:
        yield start, row, length
        start, length = row, bar
    yield start, max(start, end), length
