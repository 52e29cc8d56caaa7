"""Every import option, declared once, for the flags, the editor's form and `import_song`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from tracker.importers.option_types import Kind, Option, Value
from tracker.song.limits import MAX_SPEED, MAX_TRANSPOSE, MIN_SPEED
from tracker.system.errors import TrackerError, option, suggestion

__all__ = [
    "MAX_ROWS_A_BEAT",
    "OPTIONS",
    "ImportOptions",
    "Kind",
    "Option",
    "ReadOptions",
    "option_pairs",
    "split_options",
]

MAX_ROWS_A_BEAT = 48
_METAVARS = {Kind.WHOLE: "N", Kind.TIME: "TIME", Kind.PART: "PART", Kind.TEXT: "NAME"}


def _option(
    kind: Kind,
    help: str,
    lowest: int | None = None,
    highest: int | None = None,
    *,
    default: Value = None,
    label: str = "",
    metavar: str = "",
    if_empty: str = "auto",
) -> Any:
    details = {
        "kind": kind,
        "help": help,
        "label": label,
        "metavar": metavar or _METAVARS.get(kind, ""),
        "if_empty": if_empty if default is None else "",
        "lowest": lowest,
        "highest": highest,
    }
    return field(default=default, metadata=details)


@dataclass(frozen=True)
class ImportOptions:
    """How to arrange the notes. None leaves a choice to the importer."""

    lead: int | str | None = _option(Kind.PART, "The part for the lead", 1)
    bass: int | str | None = _option(Kind.PART, "The part for the bass", 1)
    fill: bool = _option(Kind.SWITCH, "Put drums and other voices in the gaps", default=True)
    grid: int | None = _option(Kind.WHOLE, "Rows a beat", 1, MAX_ROWS_A_BEAT)
    speed: float | None = _option(
        Kind.NUMBER,
        "Instead of a grid: rows of this many frames, whatever the beat",
        MIN_SPEED,
        MAX_SPEED,
        metavar="FRAMES",
    )
    transpose: int = _option(
        Kind.WHOLE, "Semitones up or down", -MAX_TRANSPOSE, MAX_TRANSPOSE, default=0
    )
    bass_octave: int = _option(
        Kind.WHOLE, "Octaves up or down for the bass alone", -4, 4, default=0
    )
    start: float | None = _option(Kind.TIME, "Begin here: seconds, or M:SS", if_empty="0:00")
    end: float | None = _option(Kind.TIME, "Stop here: seconds, or M:SS", if_empty="the end")
    loop: bool = _option(Kind.SWITCH, "Loop the song, or let it end", default=True)
    downbeat: float | None = _option(Kind.TIME, "A bar line falls here in the source: seconds")
    metre: str | None = _option(
        Kind.TEXT, "The time signature throughout, like 3/4 or 6/8", metavar="N/N"
    )


@dataclass(frozen=True)
class ReadOptions:
    """What a file does not say about itself. None leaves the choice to the reader."""

    subtune: int | None = _option(Kind.WHOLE, "Which tune of a .sid or MOD", 1, if_empty="default")
    seconds: float | None = _option(
        Kind.TIME, "Read no more than this much: seconds, or M:SS", label="Read", if_empty="all"
    )
    rate: float | None = _option(
        Kind.NUMBER,
        "Calls of the play routine a second, for siddump text",
        1,
        2000,
        label="Call rate",
        metavar="HZ",
    )
    ntsc: bool = _option(Kind.SWITCH, "The dump is of an NTSC tune", default=False, label="NTSC")
    encoding: str | None = _option(
        Kind.TEXT, "The code page of names that are not Unicode, like cp1250", if_empty="cp1252"
    )


def _declared(group: type[ImportOptions | ReadOptions]) -> dict[str, Option]:
    options = {}
    for each in fields(group):
        label = each.metadata["label"] or each.name.replace("_", " ").capitalize()
        details: dict[str, Any] = {**each.metadata, "label": label, "default": each.default}
        options[each.name] = Option(each.name, **details)
    return options


OPTIONS = _declared(ImportOptions) | _declared(ReadOptions)


def split_options(values: Mapping[str, object]) -> tuple[ReadOptions, ImportOptions]:
    """Checks options given by name, as values or as text, and sorts them by who needs them."""
    checked: dict[str, Any] = {name: _checked(name, value) for name, value in values.items()}
    if checked.get("grid") and checked.get("speed"):
        raise TrackerError(f"set the rows by {option('grid')} or by {option('speed')}, not both")
    if checked.get("seconds") == 0:
        raise TrackerError(f"{option('seconds')} must be more than 0")
    reading = {each.name for each in fields(ReadOptions)}
    return (
        ReadOptions(**{name: value for name, value in checked.items() if name in reading}),
        ImportOptions(**{name: value for name, value in checked.items() if name not in reading}),
    )


def option_pairs(*groups: ReadOptions | ImportOptions) -> tuple[tuple[str, str], ...]:
    """The name and text of each option that is not at its default."""
    return tuple(
        (name, OPTIONS[name].text(value))
        for group in groups
        for name, value in vars(group).items()
        if value != OPTIONS[name].default
    )


def _checked(name: str, value: object) -> Value:
    if name not in OPTIONS:
        raise TrackerError(f"there is no import option {name!r}.{suggestion(name, OPTIONS)}")
    try:
        return OPTIONS[name].checked(value)
    except TrackerError as error:
        raise TrackerError(f"{option(name)} {error}, not {value!r}") from None
