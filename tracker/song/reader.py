"""From the text of a .tvcsong file to a Song."""

from dataclasses import replace
from typing import Any

from tracker.song import limits, typed_toml
from tracker.song.keys import FORMAT, TABLES, TOP_KEYS, Key
from tracker.song.model import TRACK_NAMES, Instrument, Remark, Row, Song
from tracker.song.order_text import with_comments
from tracker.song.outline import TableLines, outline
from tracker.song.rows import ROW_COMMENT, parse_row
from tracker.song.validation import InvalidSongError, validate
from tracker.system.errors import TrackerError, located, suggestion


def loads(text: str) -> Song:
    toml = typed_toml.with_plain_backslashes(text.removeprefix("\ufeff"))
    document = typed_toml.parse(toml)
    _check_format(document)
    version = document.pop("format")
    outlines = outline(toml)
    top = outlines["", 0]
    for table, number in list(outlines):
        if table and number == 0:
            top.lines.setdefault(table, outlines[table, 0].lines[""])
    values = _read_keys(document, top, TOP_KEYS | dict.fromkeys(TABLES, Key(_tables, None)))
    for table in TABLES:
        values[f"{table}s"] = tuple(
            _read_table(table, number, keys, outlines[table, number])
            for number, keys in enumerate(values.pop(table, ()))
        )
    if version < 3:
        values["instruments"] = tuple(map(_with_release_held, values["instruments"]))
    try:
        return validate(Song(**values, remarks=tuple(top.remarks), file_text=text))
    except InvalidSongError as error:
        table, number, anchor = error.place
        lines = outlines[table, number].lines
        line = lines.get(str(anchor)) or lines.get("")
        raise TrackerError(f"line {line}: {error}" if line else str(error)) from error


def _check_format(document: dict[str, Any]) -> None:
    if "format" not in document:
        near = [key for key in document if suggestion(key, ["format"])]
        misspelt = f" ({near[0]!r} is not a key)" if near else ""
        raise TrackerError(f"a song file starts with the line: format = {FORMAT}{misspelt}")
    version = document["format"]
    if type(version) is not int or version < 1:
        raise TrackerError(f"format must be a number from 1 to {FORMAT}")
    if version > FORMAT:
        raise TrackerError(
            f"the song has a newer format than {FORMAT}, the latest that this version reads;"
            " upgrade TVC Tracker to open it"
        )


def _with_release_held(instrument: Instrument) -> Instrument:
    """In format 2 a release held its last step without a loop mark."""
    release = instrument.release
    if instrument.played_release == release:
        return instrument
    return replace(instrument, release=replace(release, loop=release.restart))


def _read_table(table: str, number: int, keys: dict[str, Any], written: TableLines) -> object:
    make, readers = TABLES[table]
    name = keys.get("name")
    title = f"{table} {name[:60]!r}: " if isinstance(name, str) else f"{table} {number}: "
    values = _read_keys(keys, written, readers, title)
    for key in ("name", "rows"):
        if key in readers and key not in values:
            raise TrackerError(f"{_line(written, '')}{title}the key {key!r} is missing")
    if "rows" in values:
        values["rows"] = _read_rows(values["rows"], written, title)
    if table == "tune":
        for name in values.keys() & set(TRACK_NAMES):
            values[name], written.remarks = with_comments(values[name], name, written.remarks)
    return make(**values, remarks=tuple(written.remarks))


def _read_keys(
    keys: dict[str, Any], written: TableLines, readers: dict[str, Key], title: str = ""
) -> dict[str, Any]:
    values = {}
    for key, value in keys.items():
        if key not in readers:
            hint = suggestion(key.lower(), readers) or f" The keys here are {', '.join(readers)}."
            raise TrackerError(f"{_line(written, key)}{title}unknown key {key!r}.{hint}")
        with located(f"{_line(written, key)}{title}{key}"):
            values[key] = readers[key].read(value)
    return values


def _read_rows(block: str, written: TableLines, title: str) -> tuple[Row, ...]:
    """Also notes each row's line and comments in `written`."""
    rows: list[Row] = []
    first_line = written.content_lines.get("rows", written.lines.get("rows", 0))
    for line, text in enumerate(block.split("\n"), first_line):
        mark = ROW_COMMENT.search(text)
        fields = text[: mark.start() if mark else None].strip()
        if mark:
            written.remarks.append(Remark(len(rows), text[mark.start() :].rstrip(), bool(fields)))
        if not fields:
            continue
        written.lines[str(len(rows))] = line
        try:
            if len(rows) == limits.MAX_PATTERN_ROWS:
                raise TrackerError(f"a pattern has {limits.MAX_PATTERN_ROWS} rows at most")
            rows.append(parse_row(fields))
        except TrackerError as error:
            raise TrackerError(f"line {line}: {title}row {len(rows)}: {error}") from error
    return tuple(rows)


def _line(written: TableLines, key: str) -> str:
    return f"line {written.lines[key]}: " if key in written.lines else ""


def _tables(value: object) -> list[object]:
    if not isinstance(value, list) or not all(isinstance(table, dict) for table in value):
        raise TrackerError("must be a table whose header has double brackets, like [[tune]]")
    return value
