"""Driver and song together: their source, their bytes and their place in memory."""

import zlib
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from tracker.engine.controls import Control
from tracker.engine.mixing import STAGES
from tracker.engine.mixing.stage import Stage
from tracker.export.pack.plan import Features, plan_song
from tracker.export.z80.asm_text import comment_text
from tracker.export.z80.assembler import MEMORY_SIZE, assemble
from tracker.export.z80.driver import COPIED_PORTS, SYSTEM_PORTS, DriverSource, Ports, driver_source
from tracker.export.z80.layout import check_assertions
from tracker.export.z80.song_data import DATA_LABELS, SongData, list_data
from tracker.song.model import Song
from tracker.system.errors import TrackerError, option

DEFAULT_ORG = 0x1A03  # just after a one-line BASIC program that calls it

_DATA_LABELS = (
    "TvcData",
    *DATA_LABELS,
    *(table.label for stage in STAGES for table in stage.tables),
)
_VECTORS = range(0x0100)
_SCREEN = range(0x8000, 0xC000)


class Placement(NamedTuple):
    org: int | None = None  # None leaves ORG out of the source, and builds at DEFAULT_ORG
    data: int | None = None  # None puts it after the driver
    ram: int | None = None  # None makes the variables the last bytes of the export
    ports: Ports = SYSTEM_PORTS


class Sizes(NamedTuple):
    driver: int
    tables: int
    instruments: int
    tunes: tuple[int, ...]
    effects: int
    ram: int
    estimated: bool = False  # the tunes are far too large for memory, and were not all packed

    @property
    def data(self) -> int:
        return self.tables + self.instruments + sum(self.tunes) + self.effects

    @property
    def total(self) -> int:
        return self.driver + self.data

    def apart(self, address: int | None, split: bool) -> int:
        """The bytes that are loaded at the data's own address, if it has one."""
        return 0 if address is None else sum(self.tunes) if split else self.data


@dataclass(frozen=True)
class Build:
    source: str
    binary: bytes
    data_source: str  # empty, like data_binary, unless the data has its own address
    data_binary: bytes
    symbols: dict[str, int]
    sizes: Sizes
    features: Features
    controls: frozenset[Control] = frozenset()
    # If it is split: each tune by itself, for the address TvcTunes.
    tune_sources: tuple[str, ...] = ()
    tune_binaries: tuple[bytes, ...] = ()


class _Parts(NamedTuple):
    credits: str
    driver: DriverSource
    data: SongData
    sizes: Sizes
    features: Features
    controls: frozenset[Control]

    def title(self, size: int) -> str:
        return f"{self.credits}; {size} bytes, and {self.sizes.ram} more for variables.\n\n"


def measure(
    song: Song,
    controls: Collection[Control] = (),
    split: bool = False,
    placement: Placement | None = None,
) -> Sizes:
    """Also for a song that is too large to build."""
    _, data, _, ports = placement or Placement()
    return _parts(song, frozenset(controls), split, ports, data is not None and not split).sizes


def build(
    song: Song,
    placement: Placement | None = None,
    controls: Collection[Control] = (),
    split: bool = False,
) -> Build:
    """With `split`, `placement.data` is where each tune is loaded; all else follows the driver."""
    org, data, ram, ports = placement or Placement()
    if split and data is None:
        raise TrackerError("tunes that are loaded apart need an address to be loaded at")
    parts = _parts(song, frozenset(controls), split, ports, data is not None and not split)
    sizes, origin = parts.sizes, DEFAULT_ORG if org is None else org
    apart = sizes.apart(data, split)
    _check_addresses(
        range(origin, origin + sizes.total - apart),
        None if data is None else range(data, data + (max(sizes.tunes) if split else apart)),
        sizes.ram,
        ram,
        ports,
    )
    title = parts.title(sizes.total - apart * split)
    body, data_source, data_binary, symbols = parts.data.text, "", b"", {}
    tune_sources = tuple(parts.credits + _org(data) + text for text in parts.data.tune_texts)
    if split:
        body += f"\n; Each tune is in a file of its own.\nTvcTunes: EQU ${data:04X}\n"
    elif data is not None:
        data_source = title + _org(data) + body
        assembled = assemble(data_source)
        data_binary, symbols = assembled.code, assembled.symbols
        body = f"\n; The song's data is in a file of its own, at ${data:04X}.\n" + "".join(
            f"{name}: EQU ${symbols[name]:04X}\n" for name in _DATA_LABELS if name in symbols
        )
    if ram is None:
        variables = f"\nTvcRam:\n{parts.driver.variables}        DS TvcRamSize,0\n"
    else:
        variables = f"\nTvcRam: EQU ${ram:04X}\n{parts.driver.variables}"
    source = title + _org(org) + parts.driver.code + body + variables + "TvcEnd:\n"
    assembled = assemble(source, origin)
    for stage in parts.features.stages:
        if stage.handlers_end:
            _check_paged_in(stage, range(origin, assembled.symbols[stage.handlers_end]))
    return Build(
        source,
        assembled.code,
        data_source,
        data_binary,
        symbols | assembled.symbols,
        sizes,
        parts.features,
        parts.controls,
        tune_sources,
        tuple(assemble(text).code for text in tune_sources),
    )


@lru_cache(maxsize=2)  # an export asks for the same song more than once
def _parts(
    song: Song, controls: frozenset[Control], split: bool, ports: Ports, data_apart: bool
) -> _Parts:
    if ports.copies + len(COPIED_PORTS) >= MEMORY_SIZE:  # the driver would not even assemble
        raise TrackerError("the copies of the ports would end past $FFFE")
    plan = plan_song(song, controls, split)
    driver, data = driver_source(plan, ports, data_apart), list_data(plan)
    if data_apart:
        mark = _data_mark(data)
        driver = driver._replace(code=f"{driver.code}TvcDataMark: EQU {mark}\n")
        text = f"; Shows the driver that its data is loaded.\nTvcData:\n        DW {mark}\n"
        data = data._replace(text=text + data.text, tables=data.tables + 2)
    stand_ins = "".join(f"{name}: EQU 0\n" for name in (*_DATA_LABELS, "TvcRam"))
    alone = assemble(driver.code + stand_ins + driver.variables)
    check_assertions(driver.code, alone.symbols)
    sizes = Sizes(
        len(alone.code),
        *(data.tables, data.instruments, data.tunes, data.effects),
        ram=alone.symbols["TvcRamSize"],
        estimated=plan.bytes_a_token is not None,
    )
    credits = "".join(
        f"; {text}\n" for text in map(comment_text, (song.title, song.author)) if text
    )
    return _Parts(credits, driver, data, sizes, plan.features, plan.controls)


def _data_mark(data: SongData) -> int:
    """A checksum with two different bytes, so that filled memory never has it."""
    return zlib.crc32(data.text.encode()) & 0x7FFF | 0x0080


def _org(address: int | None) -> str:
    return "" if address is None else f"        ORG ${address:04X}\n\n"


def _check_paged_in(stage: Stage, driver: range) -> None:
    """`driver` ends with the interrupt handlers. They page in all that follows them."""
    if _overlap(driver, _SCREEN):
        raise TrackerError(
            f"a {stage.mix} tune's driver ({_span(driver)}) would crash once anything prints or"
            f" draws, which pages the screen in over it ({_span(_SCREEN)}). Choose"
            f" ${_SCREEN.start - len(driver):04X} or lower for {option('org')}"
        )


def _check_addresses(
    code: range, data: range | None, ram_size: int, ram: int | None, ports: Ports
) -> None:
    ram = code.stop if ram is None else ram
    areas = {"the driver and data" if data is None else "the driver": code}
    areas["the variables"] = range(ram, ram + ram_size)
    if data is not None:
        areas["the data"] = data
    areas["the interrupt vectors"] = _VECTORS
    if ports.colours is None:
        areas["the copies of the ports"] = range(ports.copies, ports.copies + len(COPIED_PORTS))
    # The last address stays free, so that the label after each part is still an address.
    name, last = max(areas.items(), key=lambda item: item[1].stop)
    if last.stop >= MEMORY_SIZE:
        over = last.stop - MEMORY_SIZE + 1
        raise TrackerError(f"too large for memory: {name} would end {over:,} bytes past $FFFE")
    for (name, area), (other_name, other) in combinations(areas.items(), 2):
        if _overlap(area, other):
            raise TrackerError(
                f"{name} ({_span(area)}) would overlap {other_name} ({_span(other)})"
            )


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def _span(area: range) -> str:
    return f"${area.start:04X}-${area[-1]:04X}"
