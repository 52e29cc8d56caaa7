"""Bars, beats and sections as the screen shows them."""

from rich.cells import set_cell_size
from rich.segment import Segment

from tracker.song.bars import bar_at
from tracker.song.model import Tune
from tracker.song.sections import first_name, section_index
from tracker.song.signatures import counted_rows
from tracker.ui import theme
from tracker.ui.styled_text import plain
from tracker.ui.theme import block, ink

TIME_CELLS = 5


def row_shade(tune: Tune, row: int) -> str:
    """The background that marks bar lines and beats."""
    _, beat, off_beat = _place(tune, row)
    return theme.BACKGROUND if off_beat else theme.BEAT if beat else theme.BAR


def time_label(tune: Tune, row: int, on: str) -> Segment:
    """`12.3` on the third beat of bar 12, and blank between beats but for a locked bar's mark."""
    bar, beat, off_beat = _place(tune, row)
    locked = any(start <= row < stop for start, stop in tune.locked)
    if locked and off_beat == 1:
        return Segment("lock".rjust(TIME_CELLS), ink(theme.ACCENT, on))
    text = "" if off_beat else f"{bar}.{beat + 1}"
    if len(text) > TIME_CELLS:
        text = "" if beat else str(bar)[-TIME_CELLS:]
    colour = theme.ACCENT if locked else theme.MUTED if beat else theme.TEXT
    return Segment(text.rjust(TIME_CELLS), ink(colour, on))


def section_label(tune: Tune, rows: range) -> Segment | None:
    """The name of the first section that starts on one of these rows."""
    index = section_index(tune.sections, rows.start - 1) + 1
    if index == len(tune.sections) or tune.sections[index].row not in rows:
        return None
    name = plain(first_name(tune.sections[index].name))
    return Segment(set_cell_size(name.rjust(TIME_CELLS), TIME_CELLS), block(theme.ACCENT))


def _place(tune: Tune, row: int) -> tuple[int, int, int]:
    """The bar's number, then the beat in it and the row in that, from 0. A pickup ends its bar."""
    bar = bar_at(tune, row)
    within = row - bar.start if bar.number else (row - tune.pickup) % tune.bar
    return bar.number, *divmod(within, counted_rows(tune, row))
