"""Every export format and option, declared once, for the flags, the editor and `export_song`."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from tracker.engine.controls import ALL_CONTROLS, Control
from tracker.system import option_kinds as kinds
from tracker.system.errors import TrackerError
from tracker.system.option_tables import declare, option_table, read_options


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


def _kilobytes(*sizes: int) -> kinds.Kind:
    named = kinds.choice(*(f"{size}k" for size in sizes))
    return named._replace(parse=lambda text: int(named.parse(text + "k" * text.isdigit())[:-1]))


def _controls(text: str) -> frozenset[Control]:
    names = set(text.lower().replace(",", " ").split()) - {"no", "none"}
    return ALL_CONTROLS if names in ({"yes"}, {"all"}) else frozenset(map(Control, names))


CONTROLS = kinds.Kind(f"all, or some of {', '.join(Control)}", _controls)
_PREFIX = kinds.Kind(
    "a letter, then up to 11 letters, digits or _",
    lambda text: kinds.matched(r"[a-z]\w{0,11}", text)[0],
    "NAME",
)


@dataclass(frozen=True)
class ExportOptions:
    format: Format | None = declare(kinds.choice(*Format), "If the file's ending does not say it")
    player: Player | None = declare(
        kinds.choice(*Player),
        "The program around the music: standalone (the default on .cas, tape and disk),"
        " the resident player for BASIC, or the example game",
        if_empty="usual",
        formats=_PLACED,
    )
    tune: int | None = declare(
        kinds.COUNT, "The tune, from 0, that a player starts with; with no player, export only it"
    )
    org: int | None = declare(
        kinds.ADDRESS,
        "Where the driver starts, such as 0x4000 or 4000h",
        if_empty="anywhere",
        formats=_PLACED,
    )
    data: int | None = declare(
        kinds.ADDRESS,
        "Put the song's data here, in NAME-data",
        if_empty="after the driver",
        formats=_Z80,
    )
    ram: int | None = declare(
        kinds.ADDRESS,
        "Put the variables here, not at the export's end",
        label="Variables",
        if_empty="at the end",
        formats=(Format.ASM, Format.BIN),
    )
    port_copies: int | None = declare(
        kinds.ADDRESS,
        "Where your game keeps its own copies of ports 03h, 05h and 06h, in place of 0B11h",
        if_empty="the system's",
        formats=_MUSIC,
    )
    colours: str | None = declare(
        kinds.choice("2", "4", "16"),
        "Keep this video mode, and read no copy of a port",
        if_empty="usual",
        formats=_MUSIC,
    )
    symbols: Path | None = declare(
        kinds.OUTPUT,
        "Also write the labels' values: EQU lines, or #define in a .h",
        formats=_PLACED,
    )
    max_bytes: int | None = declare(
        kinds.COUNT,
        "Fail if driver and data take more. Without it, the song's budget gives a warning",
        formats=_Z80,
    )
    memory: int = declare(
        _kilobytes(32, 64), "The RAM to fit in; 64k by default", default=64, name="machine"
    )
    rom: str = declare(
        kinds.choice("1.2", "2.2"), "The TVC's ROM; 2.2 by default", default="2.2", label="ROM"
    )
    disk: int = declare(
        _kilobytes(360, 720), "The size of a new disk; 720k by default", default=720
    )
    name: str | None = declare(
        kinds.text("NAME"),
        "The name for LOAD on tape or disk; by default the file's",
        if_empty="the file's",
        formats=(Format.TAPE, Format.DSK),
    )
    verify: bool = declare(kinds.SWITCH, "Prove the export on a Z80, or skip that", default=True)
    prefix: str = declare(
        _PREFIX, "Start labels and C names with this, not with Tvc", default="Tvc", formats=_Z80
    )
    controls: frozenset[Control] = declare(
        CONTROLS,
        "Add all the driver's controls, such as pause, fade and jingles",
        default=frozenset(),
        if_empty="none",
        formats=_Z80,
    )
    split: bool = declare(
        kinds.SWITCH,
        "Write each tune to its own file, NAME-N, all for the data's address",
        default=False,
        formats=_MUSIC,
    )
    game: Path | None = declare(
        kinds.INPUT,
        "A BASIC program, as a .cas or a listing, to run once the resident player is installed",
        name="with",
        if_empty="no BASIC program",
        formats=_PLACED,
    )
    high: bool = declare(
        kinds.SWITCH,
        "Put the BASIC player at the top of RAM, and leave programs where they are",
        default=False,
        formats=_PLACED,
    )
    sound: bool = declare(
        kinds.SWITCH,
        "The same as --player basic",
        default=False,
        formats=_PLACED,
    )


OPTIONS = option_table(ExportOptions)
DEFAULTS = ExportOptions()


def export_options(**given: object) -> ExportOptions:
    """Options named as the flags are. A value may be text, as a flag's is; None is no value."""
    if control := given.pop("control", None):  # the flag for single ones
        given["controls"] = given.get("controls") or control
    if "json" in given:
        raise TrackerError("json is for the command line; here the result holds the same facts")
    return ExportOptions(**read_options(OPTIONS, given))
