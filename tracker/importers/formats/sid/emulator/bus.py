"""The memory, and the chips that the processor port switches in at D000h."""

from collections.abc import Callable, Sequence
from typing import Protocol

from tracker.cpu.mos6510.address_space import IO, MEMORY
from tracker.importers.formats.sid.emulator.cia import Cia
from tracker.importers.formats.sid.emulator.sid_chip import REGISTERS, SidChip
from tracker.importers.formats.sid.emulator.vic import NEVER, Vic
from tracker.importers.formats.sid.sid_log import System

DIRECTIONS, BANKS = 0x00, 0x01

_VIC, _SID = range(0xD000, 0xD400), range(0xD400, 0xD800)
_CIAS = range(0xDC00, 0xDD00), range(0xDD00, 0xDE00)
_FIRST_WITH_IO = 5  # of the banks
_ACCESS = 8  # what one costs the host, in instructions


class Chip(Protocol):
    def read(self, address: int, clock: int) -> int: ...

    def write(self, address: int, value: int, clock: int) -> bool:
        """Whether the write may have changed when the next interrupt comes."""

    def next_change(self, address: int, clock: int) -> int:
        """The first cycle after `clock` on which the register may read differently."""


class _ColourRam:
    """It also stands for the cartridge's pages, where nothing answers."""

    def __init__(self) -> None:
        self._bytes = bytearray(len(IO))

    def read(self, address: int, clock: int) -> int:
        return self._bytes[address - IO.start]

    def write(self, address: int, value: int, clock: int) -> bool:
        self._bytes[address - IO.start] = value
        return False

    def next_change(self, address: int, clock: int) -> int:
        return NEVER


class Bus:
    """There are no ROMs, so reads outside the chips' pages always give the RAM."""

    def __init__(self, system: System, further_sids: Sequence[int] = ()) -> None:
        self.memory = bytearray(MEMORY)
        self.memory[DIRECTIONS], self.memory[BANKS] = 0x2F, 0x37
        self.vic = Vic(system)
        self.cias = Cia(system.clock_hz), Cia(system.clock_hz)
        self.sids = [SidChip() for _ in range(1 + len(further_sids))]
        self.effort = self.reads = 0
        self.store_in_ram: Callable[[int, int], object] = self.memory.__setitem__
        self.on_timing_change: Callable[[], None] = lambda: None
        self._chips: list[Chip] = [_ColourRam()] * (MEMORY // REGISTERS)
        places = [_VIC, *_CIAS, _SID, *(range(base, base + REGISTERS) for base in further_sids)]
        chips: list[Chip] = [self.vic, *self.cias, *self.sids]
        for place, chip in zip(places, chips, strict=True):
            for address in place[::REGISTERS]:
                self._chips[address // REGISTERS] = chip

    def banks(self) -> int:
        """The port's three low bits. One that is set as an input reads high."""
        return (self.memory[BANKS] | ~self.memory[DIRECTIONS]) & 7

    def io_visible(self) -> bool:
        return self.banks() >= _FIRST_WITH_IO

    def kernal_visible(self) -> bool:
        return bool(self.banks() & 2)

    def basic_visible(self) -> bool:
        return self.banks() & 3 == 3

    def word(self, address: int) -> int:
        return self.memory[address] | self.memory[address + 1] << 8

    def read(self, address: int, clock: int) -> int:
        self.effort += _ACCESS
        if not self.io_visible():
            return self.memory[address]
        self.reads += 1
        return self._chips[address // REGISTERS].read(address, clock)

    def read_and_write_back(self, address: int, clock: int) -> int:
        """As INC and the shifts do before their real write. It acknowledges a raster interrupt."""
        value = self.read(address, clock)
        self.write(address, value, clock)
        return value

    def write(self, address: int, value: int, clock: int) -> None:
        self.effort += _ACCESS
        if (self.memory[BANKS] | ~self.memory[DIRECTIONS]) & 7 < _FIRST_WITH_IO:  # for speed
            self.store_in_ram(address, value)
        elif self._chips[address // REGISTERS].write(address, value, clock):
            self.on_timing_change()

    def lines_later(self, clock: int, lines: int) -> int:
        return self.vic.lines_later(clock, lines) if self.io_visible() else NEVER

    def next_change(self, address: int, clock: int) -> int:
        if not self.io_visible():
            return NEVER
        return self._chips[address // REGISTERS].next_change(address, clock)
