"""How one row of a pattern looks."""

from typing import NamedTuple

from rich.segment import Segment

from tracker.song.edits.fields import Field
from tracker.song.model import NOTE_OFF, Order, Row
from tracker.song.rows import row_fields
from tracker.ui import theme
from tracker.ui.state.cursor import STOPS, Stop
from tracker.ui.styled_text import Line, fit, short_order
from tracker.ui.theme import block, ink

_FIELD_COLUMNS = {stop.field: stop.column for stop in reversed(STOPS)}
_DRUM_NAME = len("C-4 01")


class RowLook(NamedTuple):
    row: Row
    number: int
    note_colour: str
    on: str
    dim: bool
    commented: bool
    selected: tuple[Field, ...]
    cursor: Stop | None
    drum: str = ""  # the name that stands for the note and the instrument


def row_segments(look: RowLook, numbered: bool = True) -> Line:
    row, number, note_colour, on, dim, commented, selected, cursor, drum = look
    colours = (
        theme.MUTED if row.note == NOTE_OFF else note_colour,
        theme.GOOD,
        theme.TEXT,
        theme.COMMAND,
    )
    number_style = ink(theme.MUTED if cursor or commented else theme.DIM, on)
    segments = [Segment(f"{number:3}" * numbered + ("#" if commented else " "), number_style)]
    texts = dict(zip(Field, row_fields(row), strict=True))
    if drum and not (cursor and cursor.field is Field.INSTRUMENT):
        del texts[Field.INSTRUMENT]
        texts[Field.NOTE] = fit(short_order(Order(drum), _DRUM_NAME), _DRUM_NAME)
    for field, text in texts.items():
        colour = theme.shade(colours[field], theme.DIMMED) if dim else colours[field]
        if not text.strip("."):
            text, colour = "·" * len(text), theme.FAINT
        text = text.ljust(3) if field is Field.COMMAND else f"{text} "
        style = ink(colour, theme.SELECTED if field in selected else on)
        if cursor and cursor.field is field:
            start = cursor.column - _FIELD_COLUMNS[field]
            stop = len(text) - 1 if field is Field.NOTE else start + 1
            segments += [
                Segment(text[:start], style),
                Segment(text[start:stop], block(theme.TEXT)),
                Segment(text[stop:], style),
            ]
        else:
            segments.append(Segment(text, style))
    return list(Segment.simplify(segment for segment in segments if segment.text))
