"""From a Song to the text of a .tvcsong file, with its comments put back."""

import re
from collections import defaultdict
from dataclasses import fields
from typing import Any

from tracker.song.keys import FORMAT, TABLES, TOP_KEYS, Key, quoted
from tracker.song.model import TRACK_NAMES, Effect, Pattern, Remark, Remarks, Song, Tune
from tracker.song.order_text import entry_comments, format_track
from tracker.song.outline import END
from tracker.song.rows import format_row

_LINE_WIDTH = 96
_ROWS_A_PARAGRAPH = 16
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x08\x0b-\x1f\x7f]')


def dumps(song: Song) -> str:
    top = {"format": str(FORMAT)} | _values(song, TOP_KEYS)
    tables = [_table(None, top, tuple(each for each in song.remarks if each.anchor != END))]
    for name, (_, keys) in TABLES.items():
        for part in getattr(song, f"{name}s"):
            remarks = tuple(each for each in part.remarks if not _in_order_list(each))
            tables.append(_table(name, _values(part, keys), remarks))
    tables.append("\n".join(remark.text for remark in song.remarks if remark.anchor == END))
    return "\n\n".join(filter(None, tables)) + "\n"


def _written(part: Any, keys: dict[str, Key]) -> dict[str, Key]:
    defaults = {field.name: field.default for field in fields(part)}
    return {
        name: key
        for name, key in keys.items()
        if not key.optional
        or getattr(part, name) != defaults[name]
        or any(str(remark.anchor).startswith(f"{name} ") for remark in part.remarks)
    }


def _values(part: Any, keys: dict[str, Key]) -> dict[str, str]:
    values = {}
    for name, key in _written(part, keys).items():
        if key.write:
            values[name] = key.write(getattr(part, name))
        else:
            values[name] = _orders(part, name) if name in TRACK_NAMES else _rows(part)
    return values


def _orders(tune: Tune, track: str) -> str:
    entries = format_track(getattr(tune, track))
    if remarks := entry_comments(getattr(tune, track), track, tune.remarks):
        numbered: dict[str | int, str] = {n: f"{quoted(text)}," for n, text in enumerate(entries)}
        lines = [f" {line}" for text in _commented(numbered, remarks) for line in text.split("\n")]
    else:
        lines = [""]
        for entry in map(quoted, entries):
            if lines[-1] and len(lines[-1]) + len(entry) > _LINE_WIDTH - 10:
                lines.append("")
            lines[-1] += f" {entry},"
        if len(lines) == 1:
            return f"[{lines[0].strip(' ,')}]"
    return "[\n" + "".join(f"   {line}\n" for line in lines) + "]"


def _in_order_list(remark: Remark) -> bool:
    track, _, entry = str(remark.anchor).partition(" ")
    return track in TRACK_NAMES and bool(entry)


def _rows(block: Pattern | Effect) -> str:
    lines: dict[str | int, str] = {number: format_row(row) for number, row in enumerate(block.rows)}
    remarks = tuple(remark for remark in block.remarks if isinstance(remark.anchor, int))
    text = "".join(
        "\n" * (0 < number < len(lines) and number % _ROWS_A_PARAGRAPH == 0) + f"{line}\n"
        for number, line in enumerate(_commented(lines, remarks))
    )
    escaped = _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04X}", text)
    return f'"""\n{escaped}"""'


def _table(name: str | None, values: dict[str, str], remarks: Remarks) -> str:
    lines: dict[str | int, str] = {"": f"[[{name}]]"} if name else {}
    lines |= {key: f"{key} = {value}" for key, value in values.items()}
    # A comment whose key is gone moves up to the first line, so that it stays with its table.
    first = next(iter(lines))
    kept = tuple(
        remark if remark.anchor in lines else remark._replace(anchor=first, inline=False)
        for remark in remarks
        if isinstance(remark.anchor, str)
    )
    return "\n".join(_commented(lines, kept))


def _commented(lines: dict[str | int, str], remarks: Remarks) -> list[str]:
    """Each line with its comments, then the comments that have no line."""
    above: defaultdict[str | int, str] = defaultdict(str)
    beside: defaultdict[str | int, str] = defaultdict(str)
    for anchor, text, inline in remarks:
        if inline:
            beside[anchor] += f"  {text}"
        else:
            above[anchor] += f"{text}\n"
    return [above[anchor] + line + beside[anchor] for anchor, line in lines.items()] + [
        remark.text for remark in remarks if remark.anchor not in lines
    ]
