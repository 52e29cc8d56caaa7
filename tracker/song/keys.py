"""The keys of a song file: one table behind the reader and the writer."""

from collections.abc import Callable
from math import isfinite
from typing import Any, NamedTuple

from tracker.song.model import (
    QUARTER,
    Effect,
    Instrument,
    Metre,
    Mix,
    Pattern,
    Section,
    SourceLink,
    SourceSpan,
    Track,
    Tune,
)
from tracker.song.order_text import parse_track
from tracker.song.rows import checked_speed, format_speed
from tracker.song.sequences import SEQUENCE_KEYS, SequenceKey, format_sequence
from tracker.system.errors import TrackerError, located

FORMAT = 3  # the latest


class Key(NamedTuple):
    """Its name is that of the model's field."""

    read: Callable[[Any], Any]  # from the TOML value
    write: Callable[[Any], str] | None  # to TOML text; None if the writer lays it out itself
    optional: bool = False  # left out while it has its default


def quoted(text: str) -> str:
    import tomlkit  # only saving needs it

    return tomlkit.string(str(text)).as_string()


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TrackerError("must be text in quotes")
    return value


def _whole(value: object) -> int:
    if type(value) is not int or abs(value) > 10**9:
        raise TrackerError("must be a whole number of nine digits at most, without quotes")
    return value


def _seconds(value: object) -> float:
    return value if isinstance(value, float) and isfinite(value) else _whole(value)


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


def _lists(value: object, length: int, example: str) -> list[list[object]]:
    if not isinstance(value, list) or not all(
        isinstance(entry, list) and len(entry) == length for entry in value
    ):
        raise TrackerError(f"must be a list of {example}")
    return value


def _lists_text(entries: tuple[tuple[object, ...], ...]) -> str:
    texts = [f"[{', '.join(map(str, entry))}]" for entry in entries]
    lines = [", ".join(texts[start : start + 3]) for start in range(0, len(texts), 3)]
    if len(lines) <= 1:
        return f"[{''.join(lines)}]"
    return "[\n" + "".join(f"    {line},\n" for line in lines) + "]"


def _metre(value: object) -> tuple[Metre, ...]:
    if isinstance(value, list):
        value = [[*it, QUARTER] if isinstance(it, list) and len(it) == 2 else it for it in value]
    example = "[row, rows a bar] or [row, rows a bar, unit], like [[64, 12], [88, 12, 8]]"
    return tuple(Metre(*map(_whole, change)) for change in _lists(value, 3, example))


def _metre_text(changes: tuple[Metre, ...]) -> str:
    return _lists_text(tuple(each[:2] if each.unit == QUARTER else each for each in changes))


def _sections(value: object) -> tuple[Section, ...]:
    pairs = _lists(value, 2, '[row, name], like [[0, "Intro"], [64, "Verse"]]')
    return tuple(Section(_whole(row), _text(name).strip()) for row, name in pairs)


def _locked(value: object) -> tuple[tuple[int, int], ...]:
    pairs = _lists(value, 2, "[first row, row after the last], like [[0, 64]]")
    return tuple((_whole(start), _whole(stop)) for start, stop in pairs)


def _sections_text(sections: tuple[Section, ...]) -> str:
    return _lists_text(tuple((row, quoted(name)) for row, name in sections))


def _source(value: object) -> SourceLink:
    names = ("path", "checksum", "options", "spans", "unedited", "true_clock")
    if not isinstance(value, dict) or "path" not in value or not set(value) <= set(names):
        raise TrackerError(f'must be like {{ path = "tune.mid" }}; its keys are {", ".join(names)}')
    options = value.get("options", {})
    if not isinstance(options, dict) or not all(
        isinstance(each, str | int | float) for each in options.values()
    ):
        raise TrackerError("options: must be like { lead = 3, fill = false }")
    with located("spans"):
        spans = tuple(
            SourceSpan(_whole(row), _whole(rows), _seconds(start), _seconds(end))
            for row, rows, start, end in _lists(value.get("spans", []), 4, "[row, rows, from, to]")
        )
    path, checksum = _text(value["path"]), _text(value.get("checksum", ""))
    unedited = frozenset(_text(value.get("unedited", "")).split())
    if not isinstance(true_clock := value.get("true_clock", False), bool):
        raise TrackerError("true_clock: must be true or false")
    return SourceLink(path, checksum, tuple(options.items()), spans, unedited, true_clock)


def _source_text(link: SourceLink) -> str:
    import tomlkit

    options = ", ".join(tomlkit.dumps({name: value}).strip() for name, value in link.options)
    unedited = f", unedited = {quoted(' '.join(sorted(link.unedited)))}" * bool(link.unedited)
    clock = ", true_clock = true" * link.true_clock
    return (
        f"{{ path = {quoted(link.path)}, checksum = {quoted(link.checksum)},"
        f" options = {{{options}}}, spans = {_lists_text(link.spans)}{unedited}{clock} }}"
    )


def _sequence_key(sequence: SequenceKey) -> Key:
    return Key(
        lambda value: sequence.parse(_text(value)),
        lambda steps: quoted(format_sequence(steps)),
        optional=not sequence.required,
    )


_TEXT, _WHOLE, _SPEED = Key(_text, quoted), Key(_whole, str), Key(_speed, format_speed)
_NEW_WHOLE = Key(_whole, str, optional=True)

TOP_KEYS = {"title": _TEXT, "author": _TEXT, "budget": _WHOLE._replace(optional=True)}
# In the order in which they are written.
TABLES: dict[str, tuple[type[Instrument | Tune | Pattern | Effect], dict[str, Key]]] = {
    "instrument": (
        Instrument,
        {"name": _TEXT} | {each.key: _sequence_key(each) for each in SEQUENCE_KEYS},
    ),
    "tune": (
        Tune,
        {
            "name": _TEXT,
            "speed": _SPEED,
            "swing": _NEW_WHOLE,
            "swing_rows": _NEW_WHOLE,
            "mix": Key(_mix, quoted),
            "slot": _WHOLE,
            "beat": _WHOLE,
            "bar": _WHOLE,
            "unit": _NEW_WHOLE,
            "pickup": _NEW_WHOLE,
            "metre": Key(_metre, _metre_text, optional=True),
            "sections": Key(_sections, _sections_text, optional=True),
            "locked": Key(_locked, _lists_text, optional=True),
            "lead": Key(_track, None),
            "bass": Key(_track, None),
            **dict.fromkeys(("voice3", "voice4", "drums"), Key(_track, None, optional=True)),
            "source": Key(_source, _source_text, optional=True),
        },
    ),
    "pattern": (Pattern, {"name": _TEXT, "rows": Key(_text, None)}),
    "effect": (
        Effect,
        {
            "name": _TEXT,
            "speed": _SPEED,
            "priority": _WHOLE,
            "loop": _NEW_WHOLE,
            "rows": Key(_text, None),
        },
    ),
}
