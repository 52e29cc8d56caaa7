"""What the AY and the SN76489 have in common: writes to registers, and the range of hearing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.importers.arrays import Bools
from tracker.system.errors import TrackerError

Bytes = NDArray[np.uint8]
Calls = NDArray[np.int32]

LOWEST_HZ, HIGHEST_HZ = 16, 10_000  # players silence a voice by setting it above hearing
NOISE_BITS_A_CYCLE = 64  # gives noise a pitch that is above C5 for hi-hats and below for snares
SAMPLE_WRITES = 16  # so many to the levels in one call play a sample
_CLOCKS = range(100_000, 20_000_001)


class Writes(NamedTuple):
    """In the order in which they are made."""

    calls: Calls
    registers: Bytes
    values: Bytes

    def table(self, calls: int, initial: bytes) -> Bytes:
        """What each register holds after each call."""
        columns = []
        for register, first in enumerate(initial):
            own = self.registers == register
            made = np.searchsorted(self.calls[own], np.arange(calls), "right")
            columns.append(np.insert(self.values[own], 0, first)[made])
        return np.column_stack(columns)

    def per_call(self, calls: int, *registers: int) -> NDArray[np.intp]:
        """How many writes each call makes to those registers."""
        return np.bincount(self.calls[np.isin(self.registers, registers)], minlength=calls)[:calls]


def audible(hz: NDArray[np.float64]) -> Bools:
    return (hz >= LOWEST_HZ) & (hz <= HIGHEST_HZ)


def check_clock(chip: str, clock_hz: float) -> None:
    if int(clock_hz) not in _CLOCKS:
        raise TrackerError(
            f"the header is damaged: it gives the {chip} a clock of {clock_hz:,.0f} Hz"
        )
