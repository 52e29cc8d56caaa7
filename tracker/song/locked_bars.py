"""A tune's locked bars, which fitting leaves alone."""

import re
from collections.abc import Iterable
from dataclasses import replace

from tracker.song.bars import bar_at, bar_lines
from tracker.song.model import Tune
from tracker.system.errors import TrackerError


def locked_rows(tune: Tune) -> set[int]:
    return {row for start, stop in tune.locked for row in range(start, stop)}


def with_locked_rows(tune: Tune, rows: Iterable[int]) -> Tune:
    locked = set(rows)
    starts = sorted(row for row in locked if row - 1 not in locked)
    stops = sorted(row + 1 for row in locked if row + 1 not in locked)
    return replace(tune, locked=tuple(zip(starts, stops, strict=True)))


def locked_bars_text(tune: Tune) -> str:
    """Like `1-4, 9`."""
    bars = ([bar_at(tune, row).number for row in (start, stop - 1)] for start, stop in tune.locked)
    return ", ".join("-".join(map(str, dict.fromkeys(pair))) for pair in bars)


def with_locked_bars(tune: Tune, rows: int, text: str) -> Tune:
    """Only the bars that `text` lists are locked. The tune is `rows` long."""
    lines, locked = [*bar_lines(tune, rows), rows], set[int]()
    lowest, highest = int(not tune.pickup), len(lines) - 1 - bool(tune.pickup)
    for part in re.sub(r" *- *", "-", text).replace(",", " ").split():
        match = re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (-1, -1)
        if not lowest <= first <= last <= highest:
            raise TrackerError(f"lock bars from {lowest} to {highest}, like 1-4, 9; not {part!r}")
        locked.update(range(lines[first - lowest], lines[last - lowest + 1]))
    return with_locked_rows(tune, locked)
