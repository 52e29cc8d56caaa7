"""From a Song to the text of a .tvcsong file, with its comments put back."""

import re
from collections import defaultdict

import tomli_w

from tracker.song.model import Effect, Instrument, Pattern, Remarks, Song, Track, Tune
from tracker.song.orders import format_track
from tracker.song.outline import END
from tracker.song.reader import FORMAT
from tracker.song.rows import format_row, format_speed
from tracker.song.sequences import format_sequence

_LINE_WIDTH = 96
_ROWS_A_PARAGRAPH = 16
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x08\x0b-\x1f\x7f]')


def dumps(song: Song) -> str:
    top = {"format": str(FORMAT), "title": _quoted(song.title), "author": _quoted(song.author)}
    if song.budget is not None:
        top["budget"] = str(song.budget)
    ending = [remark.text for remark in song.remarks if remark.anchor == END]
    tables = [
        _table(None, top, tuple(remark for remark in song.remarks if remark.anchor != END)),
        *(_table("instrument", _instrument(part), part.remarks) for part in song.instruments),
        *(_table("tune", _tune(part), part.remarks) for part in song.tunes),
        *(_table("pattern", _pattern(part), part.remarks) for part in song.patterns),
        *(_table("effect", _effect(part), part.remarks) for part in song.effects),
        "\n".join(ending),
    ]
    return "\n\n".join(filter(None, tables)) + "\n"


def _instrument(instrument: Instrument) -> dict[str, str]:
    sequences = {key: getattr(instrument, key) for key in ("volume", "arpeggio", "pitch")}
    return {"name": _quoted(instrument.name)} | {
        key: _quoted(format_sequence(value)) for key, value in sequences.items() if value.steps
    }


def _tune(tune: Tune) -> dict[str, str]:
    return {
        "name": _quoted(tune.name),
        "speed": format_speed(tune.speed),
        "mix": _quoted(str(tune.mix)),
        "slot": str(tune.slot),
        "beat": str(tune.beat),
        "bar": str(tune.bar),
        "lead": _orders(tune.lead),
        "bass": _orders(tune.bass),
    }


def _pattern(pattern: Pattern) -> dict[str, str]:
    return {"name": _quoted(pattern.name), "rows": _rows(pattern)}


def _effect(effect: Effect) -> dict[str, str]:
    return {
        "name": _quoted(effect.name),
        "speed": format_speed(effect.speed),
        "priority": str(effect.priority),
        "rows": _rows(effect),
    }


def _orders(track: Track) -> str:
    entries = [_quoted(entry) for entry in format_track(track)]
    lines = [""]
    for entry in entries:
        if lines[-1] and len(lines[-1]) + len(entry) > _LINE_WIDTH - 10:
            lines.append("")
        lines[-1] += f" {entry},"
    if len(lines) == 1:
        return f"[{', '.join(entries)}]"
    return "[\n" + "".join(f"   {line}\n" for line in lines) + "]"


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


def _quoted(text: str) -> str:
    return tomli_w.dumps({"k": text}).removeprefix("k = ").removesuffix("\n")
