"""Where a tune's bar lines fall, with its pickup and its changes of metre."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, repeat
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


def metre_at(tune: Tune, row: int) -> Metre:
    """The one that holds on a row. A pickup has the first."""
    changes = bisect_right(tune.metre, row, key=lambda metre: metre.row)
    return tune.metre[changes - 1] if changes else Metre(tune.pickup, tune.bar, tune.unit)


def with_bar_lines(tune: Tune, lines: Sequence[int], units: Sequence[int] = ()) -> Tune:
    """The tune with a downbeat on each of these rising rows. The rows before them are a pickup.

    `units` has the time signature's lower number from each, if it is not the tune's throughout.
    """
    lengths = [min(stop - start, MAX_PATTERN_ROWS) for start, stop in pairwise(lines)]
    bars = list(zip(lengths, units or repeat(tune.unit), strict=False))
    usual = Counter(bars).most_common(1)[0][0] if bars else (tune.bar, [*units, tune.unit][0])
    changes: list[Metre] = []
    held, on_time = usual, True
    for line, bar, following in zip(lines, bars, [*bars[1:], None], strict=False):
        # One short bar needs no change of its own: the change after it cuts it short.
        wanted = held if bar[0] < held[0] and following == held and bar[1] == held[1] else bar
        if wanted != held or not on_time:
            changes.append(Metre(line, *wanted))
        held, on_time = wanted, wanted == bar
    pickup = lines[0] % usual[0] if lines else 0
    return replace(tune, bar=usual[0], unit=usual[1], pickup=pickup, metre=tuple(changes))


def _stretches(tune: Tune, end: int) -> Iterator[tuple[int, int, int]]:
    """The start, stop and bar length of each run of equal bars."""
    start, length = tune.pickup, tune.bar
    for row, bar, _ in tune.metre:
        yield start, row, length
        start, length = row, bar
    yield start, max(start, end), length
