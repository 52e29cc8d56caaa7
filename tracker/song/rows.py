"""A row as text: `C-4 01 F U10` is note, instrument, volume and command."""

import re
from functools import lru_cache
from typing import NamedTuple

from tracker.song.limits import MAX_INSTRUMENTS, MAX_SPEED, MAX_VOLUME, MIN_SPEED, SPEED_DECIMALS
from tracker.song.model import NOTE_OFF, Command, CommandKind, Row
from tracker.song.notes import note_name, parse_note
from tracker.system.errors import TrackerError


class CommandInfo(NamedTuple):
    name: str
    short: str
    digits: str  # how the help calls them
    help: str


COMMANDS = {
    CommandKind.UP: CommandInfo(
        "slide up",
        "up",
        "xx",
        "Slide up by xx sixteenths of a semitone a frame, until the next note or 00",
    ),
    CommandKind.DOWN: CommandInfo("slide down", "down", "xx", "Slide down, likewise"),
    CommandKind.GLIDE: CommandInfo(
        "glide",
        "glide",
        "xx",
        "Glide to this row's note at xx sixteenths a frame, with no new attack",
    ),
    CommandKind.SPEED: CommandInfo(
        "speed", "speed", "xx", "Set the frames a row for all tracks, in decimal: S6 or S4.5"
    ),
    CommandKind.CUE: CommandInfo("cue", "cue", "xx", "Put xx in the cue byte that a game can read"),
    CommandKind.DELAY: CommandInfo("note delay", "delay", "xx", "Play this row xx frames late"),
    CommandKind.CUT: CommandInfo(
        "note cut", "cut", "xx", "Silence the track xx frames into this row, with no release"
    ),
    CommandKind.RETRIGGER: CommandInfo(
        "retrigger", "retrig", "xy", "Start the note x more times in this row, y frames apart"
    ),
    CommandKind.VOLUME_SLIDE: CommandInfo(
        "volume slide", "vol", "xy", "Slide the volume to x over the next y rows (0 is 16)"
    ),
    CommandKind.ARPEGGIO: CommandInfo(
        "arpeggio", "arp", "xy", "Cycle the note, +x and +y semitones, until the next note or 00"
    ),
    CommandKind.VIBRATO: CommandInfo(
        "vibrato",
        "vib",
        "xy",
        "Vibrato of speed x and depth y, like H84, until the next note or 00",
    ),
}
ROW_COMMENT = re.compile(r"(?:(?<!\S)#|;).*")  # a # within a word is a sharp
OFF_TEXT = "==="
LEGATO_TEXT = "~~"
LONGEST_VOLUME_SLIDE = 16  # rows; written as 0


def volume_slide(start: int, value: int) -> list[int]:
    """The volumes that a `V` with this value sets on the rows after it, the last first."""
    end, rows = divmod(value, LONGEST_VOLUME_SLIDE)
    rows = rows or LONGEST_VOLUME_SLIDE
    return [round(start + (end - start) * row / rows) for row in range(rows, 0, -1)]


def format_speed(speed: float) -> str:
    return f"{speed:.{SPEED_DECIMALS}f}".rstrip("0").rstrip(".")


def checked_speed(speed: float) -> float:
    if not MIN_SPEED <= speed <= MAX_SPEED:
        raise TrackerError(f"speed must be {MIN_SPEED} to {MAX_SPEED} frames a row, not {speed}")
    return round(speed, SPEED_DECIMALS)


def parse_speed(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,9}([.,][0-9]*)?", text):
        raise TrackerError(f"{text!r} is not a speed; write frames a row, like 6 or 4.5")
    return checked_speed(float(text.replace(",", ".")))


def format_command(command: Command) -> str:
    if command.kind is CommandKind.SPEED:
        return f"S{format_speed(command.value)}"
    return f"{command.kind}{int(command.value):02X}"


def parse_command(text: str) -> Command:
    if text[:1].upper() not in COMMANDS:
        raise TrackerError(f"{text!r} is not a command; they start with {', '.join(COMMANDS)}")
    kind = CommandKind(text[0].upper())
    if kind is CommandKind.SPEED:
        return Command(kind, parse_speed(text[1:]))
    return Command(kind, _parse_hex(text[1:], f"the value of command {kind}", 255))


def row_fields(row: Row) -> tuple[str, str, str, str]:
    note = "..." if row.note is None else OFF_TEXT if row.note == NOTE_OFF else note_name(row.note)
    instrument = ".." if row.instrument is None else f"{row.instrument:02X}"
    return (
        note,
        LEGATO_TEXT if row.legato else instrument,
        "." if row.volume is None else f"{row.volume:X}",
        "..." if row.command is None else format_command(row.command),
    )


@lru_cache(maxsize=4096)
def format_row(row: Row) -> str:
    return " ".join(row_fields(row))


@lru_cache(maxsize=4096)
def parse_row(text: str) -> Row:
    """Fields left off the end are empty, as are fields of only dots or dashes."""
    fields = [word if word.strip(".-…") else "" for word in text.split()]
    if len(fields) > 4:
        raise TrackerError(
            f"a row has four fields (note, instrument, volume, command), not {len(fields)}"
        )
    note, instrument, volume, command = fields + [""] * (4 - len(fields))
    legato = instrument in ("~", LEGATO_TEXT)
    if legato:
        instrument = ""
    return Row(
        NOTE_OFF if note.upper() in (OFF_TEXT, "OFF") else parse_note(note) if note else None,
        _parse_hex(instrument, "the instrument", MAX_INSTRUMENTS - 1) if instrument else None,
        _parse_hex(volume, "the volume", MAX_VOLUME) if volume else None,
        parse_command(command) if command else None,
        legato,
    )


def _parse_hex(text: str, what: str, highest: int) -> int:
    if not re.fullmatch(r"[0-9A-Fa-f]{1,2}", text) or int(text, 16) > highest:
        raise TrackerError(f"{what} must be hexadecimal 0 to {highest:X}, not {text!r}")
    return int(text, 16)
