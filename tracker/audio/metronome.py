"""When the metronome clicks."""

from enum import Enum, auto
from math import ceil

from tracker.song.bars import bar_at
from tracker.song.model import Tune
from tracker.song.signatures import counted_rows


class Click(Enum):
    BAR = auto()
    BEAT = auto()


def click_on(tune: Tune, row: int) -> Click | None:
    bar, beat = bar_at(tune, row), counted_rows(tune, row)
    if not bar.number:  # a pickup's beats are counted back from the first bar line
        return None if (bar.stop - row) % beat else Click.BEAT
    if row == bar.start:
        return Click.BAR
    return None if (row - bar.start) % beat else Click.BEAT


def count_in(tune: Tune, row: int, speed: float) -> list[Click | None]:
    """A frame-by-frame count that leads to `row`: one bar, and the start of the row's own."""
    bar = bar_at(tune, row)
    length = max(bar.rows, tune.bar)
    before = row - bar.start if bar.number else (row - bar.stop) % length
    rows = length + before
    frames: list[Click | None] = [None] * ceil(rows * speed)
    for counted in range(rows):
        if not counted % length % counted_rows(tune, row):
            frames[int(counted * speed)] = Click.BEAT if counted % length else Click.BAR
    return frames
