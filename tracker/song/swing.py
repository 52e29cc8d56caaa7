"""How much time swing moves between rows."""

from tracker.song.bars import bar_at
from tracker.song.model import STRAIGHT, Tune

_LONGEST_ROW = 127  # frames: the driver counts them in a signed byte


def swing_frames(speed: float, share: int, rows: int = 1) -> int:
    """The whole frames that `rows` rows take from as many after them. Each keeps one at least."""
    wanted = int(rows * speed * abs(share - STRAIGHT) / STRAIGHT + 0.5)
    frames = min(wanted, rows * (int(speed) - 1), rows * (_LONGEST_ROW - int(speed)))
    return frames if share > STRAIGHT else -frames


def swung_length(tune: Tune, row: int, speed: float) -> float:
    """The frames of a row of the first pass."""
    bar = bar_at(tune, row)
    offset = row - (bar.start if bar.number else bar.stop)
    each = swing_frames(speed, tune.swing, tune.swing_rows) / tune.swing_rows
    return speed - each if offset // tune.swing_rows % 2 else speed + each
