"""Changing one field of a row, as typing does."""

from enum import IntEnum

from tracker.song.model import EMPTY_ROW, NOTE_OFF, Command, CommandKind, Row
from tracker.system.errors import TrackerError


class Field(IntEnum):
    NOTE = 0
    INSTRUMENT = 1  # legato is written here too
    VOLUME = 2
    COMMAND = 3


def with_field(row: Row, field: Field, other: Row) -> Row:
    """`row` with one field taken from `other`."""
    match field:
        case Field.NOTE:
            return row._replace(note=other.note)
        case Field.INSTRUMENT:
            return row._replace(instrument=other.instrument, legato=other.legato)
        case Field.VOLUME:
            return row._replace(volume=other.volume)
        case Field.COMMAND:
            return row._replace(command=other.command)


def is_empty(row: Row, field: Field) -> bool:
    return with_field(EMPTY_ROW, field, row) == EMPTY_ROW


def cleared(row: Row, field: Field) -> Row:
    """A note takes its instrument with it."""
    if field is Field.NOTE:
        row = with_field(row, Field.INSTRUMENT, EMPTY_ROW)
    return with_field(row, field, EMPTY_ROW)


def with_note(row: Row, note: int, instrument: int) -> Row:
    """A legato note stays one when its pitch is corrected."""
    if note == NOTE_OFF:
        return row._replace(note=NOTE_OFF, instrument=None, legato=False)
    return row._replace(note=note, instrument=None if row.legato else instrument)


def with_instrument(row: Row, instrument: int) -> Row:
    return row._replace(instrument=instrument, legato=False)


def with_legato_toggled(row: Row, instrument: int) -> Row:
    if row.legato:
        return with_instrument(row, instrument)
    return row._replace(instrument=None, legato=True)


def with_command_kind(row: Row, kind: CommandKind) -> Row:
    """Keeps the digits, which a speed cannot share as they are decimal."""
    keeps = row.command is not None and row.command.kind is not CommandKind.SPEED
    return row._replace(command=Command(kind, row.command.value if keeps and row.command else 0))


def with_digit(row: Row, field: Field, digit: int, high: bool) -> Row:
    """Overwrite one hexadecimal digit."""

    def overwritten(value: int) -> int:
        return value & 0x0F | digit << 4 if high else value & 0xF0 | digit

    if field is Field.VOLUME:
        return row._replace(volume=digit)
    if field is Field.INSTRUMENT:
        return with_instrument(row, overwritten(row.instrument or 0))
    if row.command is None or row.command.kind is CommandKind.SPEED:
        raise TrackerError(f"type the command's letter first: {', '.join(CommandKind)}")
    return row._replace(command=Command(row.command.kind, overwritten(int(row.command.value))))
