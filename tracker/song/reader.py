"""From the text of a .tvcsong file to a Song."""

import re
import tomllib
from collections.abc import Callable
from typing import Any

from tracker.errors import TrackerError, located, suggestion
from tracker.song import limits, sequences
from tracker.song.model import Effect, Instrument, Mix, Pattern, Remark, Row, Song, Track, Tune
from tracker.song.orders import parse_track
from tracker.song.outline import Section, outline
from tracker.song.rows import checked_speed, parse_row
from tracker.song.validation import InvalidSongError, validate

FORMAT = 1

_ROW_COMMENT = re.compile(r"(?<!\S)#|;")
_Readers = dict[str, Callable[[Any], Any]]


def loads(text: str) -> Song:
    document = _parse_toml(text.removeprefix("\ufeff"))
    _check_format(document)
    sections = outline(text.removeprefix("\ufeff"))
    top = sections["", 0]
    for table, number in list(sections):
        if table and number == 0:
            top.lines.setdefault(table, sections[table, 0].lines[""])
    values = _read_keys(document, top, _TOP_KEYS | dict.fromkeys(_TABLES, _tables))
    del values["format"]
    for table in _TABLES:
        values[f"{table}s"] = tuple(
            _read_table(table, number, keys, sections[table, number])
            for number, keys in enumerate(values.pop(table, ()))
        )
    try:
        return validate(Song(**values, remarks=tuple(top.remarks), source=text))
    except InvalidSongError as error:
        table, number, anchor = error.place
        lines = sections[table, number].lines
        line = lines.get(str(anchor)) or lines.get("")
        raise TrackerError(f"line {line}: {error}" if line else str(error)) from error


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise TrackerError(f"not a valid song file (TOML): {error}") from error


def _check_format(document: dict[str, Any]) -> None:
    if "format" not in document:
        near = [key for key in document if suggestion(key, ["format"])]
        misspelt = f" ({near[0]!r} is not a key)" if near else ""
        raise TrackerError(f"a song file starts with the line: format = {FORMAT}{misspelt}")
    version = document["format"]
    if type(version) is not int or version < 1:
        raise TrackerError(f"format must be the number {FORMAT}")
    if version > FORMAT:
        raise TrackerError(
            f"the song has a newer format than {FORMAT}, the latest that this version reads;"
            " upgrade TVC Tracker to open it"
        )


def _read_table(table: str, number: int, keys: dict[str, Any], section: Section) -> object:
    make, readers = _TABLES[table]
    name = keys.get("name")
    title = f"{table} {name[:60]!r}: " if isinstance(name, str) else f"{table} {number}: "
    values = _read_keys(keys, section, readers, title)
    for key in ("name", "rows"):
        if key in readers and key not in values:
            raise TrackerError(f"{_line(section, '')}{title}the key {key!r} is missing")
    if "rows" in values:
        values["rows"] = _read_rows(values["rows"], section, title)
    return make(**values, remarks=tuple(section.remarks))


def _read_keys(
    keys: dict[str, Any], section: Section, readers: _Readers, title: str = ""
) -> dict[str, Any]:
    values = {}
    for key, value in keys.items():
        if key not in readers:
            hint = suggestion(key.lower(), readers) or f" The keys here are {', '.join(readers)}."
            raise TrackerError(f"{_line(section, key)}{title}unknown key {key!r}.{hint}")
        with located(f"{_line(section, key)}{title}{key}"):
            values[key] = readers[key](value)
    return values


def _read_rows(block: str, section: Section, title: str) -> tuple[Row, ...]:
    """Also notes each row's line and comments in `section`."""
    rows: list[Row] = []
    first_line = section.content_lines.get("rows", section.lines.get("rows", 0))
    for line, text in enumerate(block.split("\n"), first_line):
        mark = _ROW_COMMENT.search(text)
        fields = text[: mark.start() if mark else None].strip()
        if mark:
            section.remarks.append(Remark(len(rows), text[mark.start() :].rstrip(), bool(fields)))
        if not fields:
            continue
        section.lines[str(len(rows))] = line
        try:
            if len(rows) == limits.MAX_PATTERN_ROWS:
                raise TrackerError(f"a pattern has {limits.MAX_PATTERN_ROWS} rows at most")
            rows.append(parse_row(fields))
        except TrackerError as error:
            raise TrackerError(f"line {line}: {title}row {len(rows)}: {error}") from error
    return tuple(rows)


def _line(section: Section, key: str) -> str:
    return f"line {section.lines[key]}: " if key in section.lines else ""


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TrackerError("must be text in quotes")
    return value


def _whole(value: object) -> int:
    if type(value) is not int or abs(value) > 10**9:
        raise TrackerError("must be a whole number of nine digits at most, without quotes")
    return value


def _speed(value: object) -> float:
    return checked_speed(value if isinstance(value, float) else _whole(value))


def _mix(value: object) -> Mix:
    name = _text(value).strip().lower()
    if name not in tuple(Mix):
        raise TrackerError(f"must be one of {', '.join(Mix)}, not {value!r}")
    return Mix(name)


def _track(value: object) -> Track:
    if not isinstance(value, list) or not all(isinstance(entry, str) for entry in value):
        raise TrackerError('must be a list of pattern names, like ["intro", "|", "verse +5"]')
    return parse_track(value)


def _tables(value: object) -> list[object]:
    if not isinstance(value, list) or not all(isinstance(table, dict) for table in value):
        raise TrackerError("must be a table whose header has double brackets, like [[tune]]")
    return value


_TOP_KEYS: _Readers = {"format": _whole, "title": _text, "author": _text, "budget": _whole}
_TABLES: dict[str, tuple[Callable[..., object], _Readers]] = {
    "instrument": (
        Instrument,
        {
            "name": _text,
            "volume": lambda value: sequences.parse_volume(_text(value)),
            "arpeggio": lambda value: sequences.parse_arpeggio(_text(value)),
            "pitch": lambda value: sequences.parse_pitch(_text(value)),
        },
    ),
    "tune": (
        Tune,
        {
            "name": _text,
            "speed": _speed,
            "mix": _mix,
            "slot": _whole,
            "beat": _whole,
            "bar": _whole,
            "lead": _track,
            "bass": _track,
        },
    ),
    "pattern": (Pattern, {"name": _text, "rows": _text}),
    "effect": (Effect, {"name": _text, "speed": _speed, "priority": _whole, "rows": _text}),
}
