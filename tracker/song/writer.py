"""From a Song to the text of a .tvcsong file, with its comments put back."""

import re
from collections import defaultdict
from dataclasses import fields
from difflib import SequenceMatcher
from typing import Any

from tracker.song.keys import TABLES, TOP_KEYS, Key, quoted
from tracker.song.model import TRACK_NAMES, Effect, Mix, Pattern, Remark, Remarks, Song, Tune
from tracker.song.orders import format_track
from tracker.song.outline import END
from tracker.song.rows import COMMANDS, format_row

_LINE_WIDTH = 96
_ROWS_A_PARAGRAPH = 16
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x08\x0b-\x1f\x7f]')
_MIX_SINCE = {Mix.DUO: 2}


def dumps(song: Song) -> str:
    top = {"format": str(format_needed(song))} | _values(song, TOP_KEYS)
    tables = [_table(None, top, tuple(each for each in song.remarks if each.anchor != END))]
    for name, (_, keys) in TABLES.items():
        for part in getattr(song, f"{name}s"):
            remarks = tuple(each for each in part.remarks if _entry_of(each) is None)
            tables.append(_table(name, _values(part, keys), remarks))
    tables.append("\n".join(remark.text for remark in song.remarks if remark.anchor == END))
    return "\n\n".join(filter(None, tables)) + "\n"


def format_needed(song: Song) -> int:
    """The oldest format that can hold the song, so that older copies open what they can."""
    formats = {1, *(_MIX_SINCE.get(tune.mix, 1) for tune in song.tunes)}
    for name, (_, keys) in TABLES.items():
        for part in getattr(song, f"{name}s"):
            formats.update(key.since for key in _written(part, keys).values())
            rows = getattr(part, "rows", ())
            formats.update(COMMANDS[row.command.kind].since for row in rows if row.command)
    return max(formats)


def _written(part: Any, keys: dict[str, Key]) -> dict[str, Key]:
    defaults = {field.name: field.default for field in fields(part)}
    return {
        name: key
        for name, key in keys.items()
        if not key.optional or getattr(part, name) != defaults[name]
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
    if remarks := _order_comments(tune, track, entries):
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


def _entry_of(remark: Remark) -> tuple[str, int] | None:
    """The order list and the entry of a comment inside one."""
    track, _, entry = str(remark.anchor).partition(" ")
    return (track, int(entry)) if track in TRACK_NAMES and entry else None


def _order_comments(tune: Tune, track: str, entries: list[str]) -> Remarks:
    """Each comment at the place that its entry has now, or above the place of one that is gone."""
    places = [
        (place[1], each)
        for each in tune.remarks
        if (place := _entry_of(each)) and place[0] == track
    ]
    if not places:
        return ()
    before = tune.commented_orders[TRACK_NAMES.index(track)] if tune.commented_orders else entries
    moved: dict[int, tuple[int, bool]] = {}
    for _, old, old_end, new, new_end in SequenceMatcher(
        None, before, entries, False
    ).get_opcodes():
        for offset in range(old_end - old):
            moved[old + offset] = min(new + offset, new_end), new + offset < new_end
    comments = []
    for entry, remark in places:
        now, kept = moved.get(entry, (len(entries), False))
        comments.append(Remark(now, remark.text, remark.inline and kept))
    return tuple(comments)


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
