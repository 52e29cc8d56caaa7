"""What the processor needs of the machine around it."""

from collections.abc import Callable
from typing import Protocol

MEMORY = 0x10000
IO = range(0xD000, 0xE000)  # reads and writes here go through the bus
RASTER = 0xD012


class AddressSpace(Protocol):
    memory: bytearray
    effort: int  # what its accesses have cost the host, in instructions
    # The processor sets these two.
    store_in_ram: Callable[[int, int], object]
    on_timing_change: Callable[[], None]

    def read(self, address: int, clock: int) -> int: ...

    def read_and_write_back(self, address: int, clock: int) -> int: ...

    def write(self, address: int, value: int, clock: int) -> None: ...

    def next_change(self, address: int, clock: int) -> int:
        """The first cycle after `clock` on which the address may read differently."""

    def lines_later(self, clock: int, lines: int) -> int:
        """The cycle by which RASTER has counted on so many lines."""
