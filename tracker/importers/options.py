"""Every import option, declared once, for the flags, the editor's form and `import_song`."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from tracker.song.limits import MAX_SPEED, MAX_TRANSPOSE, MIN_SPEED
from tracker.song.model import Mix, Tune
from tracker.system import option_kinds as kinds
from tracker.system.errors import TrackerError, option
from tracker.system.option_tables import declare, option_table, read_options

MAX_ROWS_A_BEAT = 48


def _part(text: str) -> int | str:
    name = kinds.matched(".+", text)[0]
    return kinds.whole(1).parse(name) if name.lstrip("+-").isdecimal() else name


_PART = kinds.Kind("a part's name, or its number from 1 up", _part, "PART")


@dataclass(frozen=True)
class SourceBar:
    number: int  # as in an import of the whole source

    def __str__(self) -> str:
        return f"bar {self.number}"


def _place(text: str) -> float | SourceBar:
    if text.strip()[:1].lower() == "b":
        return SourceBar(int(kinds.matched(r"b(?:ar)?\s*([0-9]{1,6})", text)[1]))
    return float(kinds.TIME.parse(text))


_PLACE = kinds.Kind("seconds, like 90.5, a time like 1:30, or a bar like bar9", _place, "PLACE")


@dataclass(frozen=True)
class ImportOptions:
    """How to arrange the notes. None leaves a choice to the importer."""

    lead: int | str | None = declare(_PART, "The part for the lead")
    bass: int | str | None = declare(_PART, "The part for the bass")
    fill: bool = declare(kinds.SWITCH, "Write the further voices and the drums", default=True)
    voices: int = declare(kinds.whole(2, 4), "Pitched tracks at most", default=4)
    mix: Mix = declare(kinds.choice(*Mix), "How the tune's tracks are mixed", default=Tune.mix)
    grid: int | None = declare(kinds.whole(1, MAX_ROWS_A_BEAT), "Rows a beat")
    speed: float | None = declare(
        kinds.number(MIN_SPEED, MAX_SPEED, "FRAMES"),
        "Instead of a grid: rows of this many frames, whatever the beat",
    )
    transpose: int = declare(
        kinds.whole(-MAX_TRANSPOSE, MAX_TRANSPOSE), "Semitones up or down", default=0
    )
    bass_octave: int = declare(
        kinds.whole(-4, 4), "Octaves up or down for the bass alone", default=0
    )
    start: float | SourceBar | None = declare(
        _PLACE, "Begin at a bar (bar9), at seconds (9) or at M:SS", if_empty="the start"
    )
    end: float | SourceBar | None = declare(
        _PLACE, "Stop after a bar (bar16), at seconds (16) or at M:SS", if_empty="the end"
    )
    loop: bool = declare(kinds.SWITCH, "Loop the song, or let it end", default=True)
    downbeat: float | None = declare(kinds.TIME, "A bar line falls here in the source: seconds")
    metre: str | None = declare(kinds.text("N/N"), "The time signature throughout, like 3/4 or 6/8")


@dataclass(frozen=True)
class ReadOptions:
    """What a file does not say about itself. None leaves the choice to the reader."""

    subtune: int | None = declare(kinds.whole(1), "Which of the file's tunes", if_empty="default")
    seconds: float | None = declare(
        kinds.LENGTH, "Read no more than this much: seconds, or M:SS", label="Read", if_empty="all"
    )
    rate: float | None = declare(
        kinds.number(1, 2000, "HZ"),
        "Calls of the play routine a second, for siddump text",
        label="Call rate",
    )
    ntsc: bool = declare(kinds.SWITCH, "The dump is of an NTSC tune", default=False, label="NTSC")
    encoding: str | None = declare(
        kinds.text("NAME"),
        "The code page of names that are not Unicode, like cp1250",
        if_empty="cp1252",
    )


OPTIONS = option_table(ImportOptions, ReadOptions)


def split_options(values: Mapping[str, object]) -> tuple[ReadOptions, ImportOptions]:
    """Checks options given by name, as values or as text, and sorts them by who needs them."""
    checked = read_options(OPTIONS, values)
    if checked.get("grid") and checked.get("speed"):
        raise TrackerError(f"set the rows by {option('grid')} or by {option('speed')}, not both")
    start, seconds = checked.get("start"), checked.get("seconds")
    if isinstance(start, float) and seconds and start >= seconds:
        raise TrackerError(
            f"{option('start')} ({start:g} s) is past what {option('seconds')} reads, which is the"
            f" first {seconds:g} s; {option('end')} says where to stop"
        )
    reading = {each.name for each in fields(ReadOptions)}
    return (
        ReadOptions(**{name: value for name, value in checked.items() if name in reading}),
        ImportOptions(**{name: value for name, value in checked.items() if name not in reading}),
    )


def option_pairs(*groups: ReadOptions | ImportOptions) -> tuple[tuple[str, str], ...]:
    """The name and text of each option that is not at its default."""
    return tuple(
        (name, kinds.as_text(value))
        for group in groups
        for name, value in vars(group).items()
        if value != OPTIONS[name].default
    )
