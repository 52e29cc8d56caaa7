"""How one row of a pattern looks."""

from typing import NamedTuple

from rich.segment import Segment

from tracker.song.edits.fields import Field
from tracker.song.model import NOTE_OFF, Row, Song
from tracker.song.rows import row_fields
from tracker.ui import theme
from tracker.ui.state.cursor import STOPS, Stop
from tracker.ui.text import Line
from tracker.ui.theme import block, ink

_FIELD_COLUMNS = {stop.field: stop.column for stop in reversed(STOPS)}


def pattern_colours(song: Song) -> dict[str, str]:
    return {each.name: theme.pattern_colour(at) for at, each in enumerate(song.patterns)}


class RowLook(NamedTuple):
    row: Row
    number: int
    note_colour: str
    on: str
    dim: bool
    commented: bool
    selected: tuple[Field, ...]
    cursor: Stop | None


def row_segments(look: RowLook) -> Line:
    row, number, note_colour, on, dim, commented, selected, cursor = look
    colours = (
        theme.MUTED if row.note == NOTE_OFF else note_colour,
        theme.GOOD,
        theme.TEXT,
        theme.COMMAND,
    )
    number_style = ink(theme.MUTED if cursor or commented else theme.DIM, on)
    segments = [Segment(f"{number:3}{'#' if commented else ' '}", number_style)]
    for field, text in zip(Field, row_fields(row), strict=True):
        colour = theme.shade(colours[field], 0.55) if dim else colours[field]
        if text.startswith("."):
            text, colour = "·" * len(text), theme.FAINT
        text = text.ljust(3) if field is Field.COMMAND else f"{text} "
        style = ink(colour, theme.SELECTED if field in selected else on)
        if cursor and cursor.field is field:
            start = cursor.column - _FIELD_COLUMNS[field]
            stop = start + cursor.width
            segments += [
                Segment(text[:start], style),
                Segment(text[start:stop], block(theme.TEXT)),
                Segment(text[stop:], style),
            ]
        else:
            segments.append(Segment(text, style))
    return list(Segment.simplify(segment for segment in segments if segment.text))
