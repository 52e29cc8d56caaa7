"""Every export format and option, declared once, for the flags, the editor and `export_song`."""

# ruff: noqa: RUF009 (_option gives a dataclass field)

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from tracker.engine.controls import Control
from tracker.export import option_values as values
from tracker.system.errors import TrackerError, located, option, suggestion


class Format(StrEnum):
    ASM = "asm"
    BIN = "bin"
    C = "c"
    CAS = "cas"
    TAPE = "tape"
    DSK = "dsk"
    MID = "mid"

    @property
    def suffix(self) -> str:
        return FORMATS[self].endings[0]

    @property
    def runnable(self) -> bool:
        """Whether the TVC loads and starts it."""
        return self in _RUNNABLE


class FormatInfo(NamedTuple):
    endings: tuple[str, ...]
    content: str  # for messages
    name_length: int = 0  # of the name that LOAD asks for


FORMATS = {
    Format.ASM: FormatInfo((".asm",), "assembly"),
    Format.BIN: FormatInfo((".bin",), "a binary"),
    Format.C: FormatInfo((".c",), "C source"),
    Format.CAS: FormatInfo((".cas",), "a .cas file"),
    Format.TAPE: FormatInfo((".wav",), "a tape recording", 16),
    Format.DSK: FormatInfo((".dsk",), "a disk image", 8),
    Format.MID: FormatInfo((".mid", ".midi"), "a MIDI file"),
}
_RUNNABLE = (Format.CAS, Format.TAPE, Format.DSK)
_PLACED = (Format.ASM, Format.BIN, *_RUNNABLE)  # a C compiler chooses its own addresses
_Z80 = (*_PLACED, Format.C)
_MUSIC = (Format.ASM, Format.BIN, Format.C)


class Player(StrEnum):
    """The program around the music; its source is player/NAME.asm."""

    STANDALONE = "standalone"
    BASIC = "basic"
    GAME = "game"


class Option(NamedTuple):
    name: str  # as the flag is, with underscores
    field: str  # of ExportOptions
    value: values.Value
    help: str
    formats: tuple[Format, ...]  # that it applies to


def _option(
    value: values.Value,
    help: str,
    formats: Iterable[Format] = Format,
    *,
    default: object = None,
    name: str = "",
) -> Any:
    return field(default=default, metadata={"option": Option(name, "", value, help, (*formats,))})


@dataclass(frozen=True)
class ExportOptions:
    format: Format | None = _option(values.choice(*Format), "If the ending does not say it")
    player: Player | None = _option(
        values.choice(*Player),
        "The program around the music: standalone (the default on .cas, tape and disk),"
        " the resident player for BASIC, or the example game",
        _PLACED,
    )
    tune: int | None = _option(
        values.COUNT, "The tune, from 0, that a player starts with; with no player, the only one"
    )
    org: int | None = _option(
        values.ADDRESS, "Where the driver starts, such as 0x4000 or 4000h", _PLACED
    )
    data: int | None = _option(values.ADDRESS, "Put the song's data here, in NAME-data", _Z80)
    ram: int | None = _option(
        values.ADDRESS, "Put the variables here, and leave them out", (Format.ASM, Format.BIN)
    )
    port_copies: int | None = _option(
        values.ADDRESS,
        "Where your game keeps its own copies of ports 03h, 05h and 06h, in place of 0B11h",
        _MUSIC,
    )
    colours: str | None = _option(
        values.choice("2", "4", "16"), "Keep this video mode, and read no copy of a port", _MUSIC
    )
    symbols: Path | None = _option(
        values.OUTPUT, "Also write the labels' values: EQU lines, or #define in a .h", _PLACED
    )
    max_bytes: int | None = _option(
        values.COUNT,
        "Fail if driver and data take more. Without it, the song's budget gives a warning",
        _Z80,
    )
    memory: int = _option(
        values.kilobytes(32, 64), "The RAM to fit in; 64k by default", default=64, name="machine"
    )
    rom: str = _option(
        values.choice("1.2", "2.2"), "2.2, the default, leaves less room", default="2.2"
    )
    disk: int = _option(
        values.kilobytes(360, 720), "The size of a new disk; 720k by default", default=720
    )
    name: str | None = _option(
        values.TEXT,
        "The name for LOAD on tape or disk; by default the file's",
        (Format.TAPE, Format.DSK),
    )
    verify: bool = _option(
        values.OFF_SWITCH, "Skip the proof on a Z80", default=True, name="no_verify"
    )
    prefix: str = _option(
        values.PREFIX, "Start labels and C names with this, not with Tvc", _Z80, default="Tvc"
    )
    controls: frozenset[Control] = _option(
        values.CONTROLS,
        "Add pause, volumes and fade, jingles, tempo, effect controls and changing tunes",
        _Z80,
        default=frozenset(),
    )
    split: bool = _option(
        values.SWITCH,
        "Write each tune to its own file, NAME-N, all for the data's address",
        _MUSIC,
        default=False,
    )
    game: Path | None = _option(
        values.INPUT,
        "A BASIC program, as .cas or a text listing, to run once the resident player is installed",
        _PLACED,
        name="with",
    )
    high: bool = _option(
        values.SWITCH,
        "Put the BASIC player at the top of RAM, and leave programs where they are",
        _PLACED,
        default=False,
    )
    sound: bool = _option(
        values.SWITCH,
        "The same as --player basic, which lets SOUND be heard",
        _PLACED,
        default=False,
    )


OPTIONS = tuple(
    (declared := each.metadata["option"])._replace(name=declared.name or each.name, field=each.name)
    for each in fields(ExportOptions)
)
DEFAULTS = ExportOptions()


def export_options(**given: object) -> ExportOptions:
    """Options named as the flags are. A value may be text, as a flag's is; None is no value."""
    by_name = {each.name: each for each in OPTIONS}
    chosen: dict[str, Any] = {}
    if (verify := given.pop("verify", None)) is not None:
        given["no_verify"] = not verify
    if control := given.pop("control", None):  # the flag for single ones
        given["controls"] = given.get("controls") or control
    if "json" in given:
        raise TrackerError("json is for the command line; here the result holds the same facts")
    for name, value in given.items():
        each = by_name.get(name.removesuffix("_"))  # with is a Python keyword
        if each is None:
            raise TrackerError(f"export has no option {name!r}.{suggestion(name, by_name)}")
        if value is not None:
            with located(option(each.name)):
                chosen[each.field] = each.value.read(value)
    return ExportOptions(**chosen)
