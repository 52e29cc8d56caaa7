"""Driver and song together: their source, their bytes and their place in memory."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from tracker.errors import TrackerError
from tracker.export.pack.plan import Features, plan_song
from tracker.export.z80.assembler import MEMORY_SIZE, assemble
from tracker.export.z80.song_data import SongData, list_constants, list_data
from tracker.export.z80.source import comment_text, player_source, select
from tracker.song.model import Song

DEFAULT_ORG = 0x1A03  # just after a one-line BASIC program that calls it

_DRIVER_FILES = ("layout.asm", "driver.asm", "voice.asm", "stream.asm")
_DATA_LABELS = ("TvcTunes", "TvcDividers", "TvcIncrements", "TvcInstruments", "TvcEffects")
_RESERVED = {
    "the interrupt vectors": range(0x0100),
    "the system's copies of ports 05h and 06h": range(0x0B12, 0x0B14),
}


class Placement(NamedTuple):
    org: int | None = None  # None leaves ORG out of the source, and builds at DEFAULT_ORG
    data: int | None = None  # None puts it after the driver
    ram: int | None = None  # None puts the variables after the last byte


class Sizes(NamedTuple):
    driver: int
    tables: int
    instruments: int
    tunes: tuple[int, ...]
    effects: int
    ram: int

    @property
    def data(self) -> int:
        return self.tables + self.instruments + sum(self.tunes) + self.effects

    @property
    def total(self) -> int:
        return self.driver + self.data


@dataclass(frozen=True)
class Build:
    source: str
    binary: bytes
    data_source: str  # empty, like data_binary, unless the data has its own address
    data_binary: bytes
    symbols: dict[str, int]
    sizes: Sizes
    features: Features


class _Parts(NamedTuple):
    title: str
    code: str
    data: SongData
    variables: str
    sizes: Sizes
    features: Features


def music_source(song: Song) -> str:
    """Driver and data with no ORG. The variables follow the last byte."""
    parts = _parts(song)
    return parts.title + parts.code + parts.data.text + _ending(parts, None)


def measure(song: Song) -> Sizes:
    """Also for a song that is too large to build."""
    return _parts(song).sizes


def build(song: Song, placement: Placement | None = None) -> Build:
    org, data, ram = placement or Placement()
    parts = _parts(song)
    origin = DEFAULT_ORG if org is None else org
    _check_addresses(parts.sizes, origin, data, ram)
    body, data_source, data_binary, symbols = parts.data.text, "", b"", {}
    if data is not None:
        data_source = parts.title + _org(data) + body
        assembled = assemble(data_source)
        data_binary, symbols = assembled.code, assembled.symbols
        body = f"\n; The song's data is in a file of its own, at ${data:04X}.\n" + "".join(
            f"{name}: EQU ${symbols[name]:04X}\n" for name in _DATA_LABELS if name in symbols
        )
    source = parts.title + _org(org) + parts.code + body + _ending(parts, ram)
    assembled = assemble(source, origin)
    symbols = symbols | assembled.symbols
    return Build(
        source, assembled.code, data_source, data_binary, symbols, parts.sizes, parts.features
    )


@lru_cache(maxsize=2)  # an export asks for the same song more than once
def _parts(song: Song) -> _Parts:
    plan = plan_song(song)
    switches = plan.switches()
    files = _DRIVER_FILES + ("dac.asm",) * plan.features.dac
    code = select(player_source("header.asm"), switches) + list_constants(plan)
    code += "".join("\n" + select(player_source(name), switches) for name in files)
    variables = select(player_source("variables.asm"), switches)
    data = list_data(plan)
    stand_ins = "".join(f"{name}: EQU 0\n" for name in (*_DATA_LABELS, "TvcRam"))
    driver = assemble(code + stand_ins + variables)
    sizes = Sizes(len(driver.code), *data[1:], ram=driver.symbols["TvcRamSize"])
    credits = (comment_text(text) for text in (song.title, song.author))
    title = "".join(f"; {text}\n" for text in credits if text)
    title += f"; {sizes.total} bytes, and {sizes.ram} more for variables.\n\n"
    return _Parts(title, code, data, variables, sizes, plan.features)


def _org(address: int | None) -> str:
    return "" if address is None else f"        ORG ${address:04X}\n\n"


def _ending(parts: _Parts, ram: int | None) -> str:
    address = "TvcEnd" if ram is None else f"${ram:04X}"
    return f"\nTvcEnd:\n\nTvcRam: EQU {address}\n{parts.variables}"


def _check_addresses(sizes: Sizes, org: int, data: int | None, ram: int | None) -> None:
    if data is None:
        areas = {"the driver and data": range(org, org + sizes.total)}
    else:
        areas = {"the driver": range(org, org + sizes.driver)}
    ram = next(iter(areas.values())).stop if ram is None else ram
    areas["the variables"] = range(ram, ram + sizes.ram)
    if data is not None:
        areas["the data"] = range(data, data + sizes.data)
    # The last address stays free, so that the label after each part is still an address.
    name, last = max(areas.items(), key=lambda item: item[1].stop)
    if last.stop >= MEMORY_SIZE:
        over = last.stop - MEMORY_SIZE + 1
        raise TrackerError(f"too large for memory: {name} would end {over:,} bytes past $FFFE")
    for (name, area), (other_name, other) in combinations((areas | _RESERVED).items(), 2):
        if area.start < other.stop and other.start < area.stop:
            raise TrackerError(
                f"{name} ({_span(area)}) would overlap {other_name} ({_span(other)})"
            )


def _span(area: range) -> str:
    return f"${area.start:04X}-${area[-1]:04X}"
