"""The SID's registers after each call of a tune's play routine: what all three routes give."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.errors import TrackerError, option
from tracker.song.limits import MAX_SECONDS

VOICES = 3  # of one chip
GATE = 0x01
TEST = 0x08
NOISE = 0x80
WAVEFORMS = 0xF0

MAX_CALLS = 750_000
MIN_RATE = 1
MAX_RATE = 2_000


class System(NamedTuple):
    clock_hz: int
    frame_hz: int  # rounded, as the dump tools and the published song lengths have it
    line_cycles: int
    lines: int

    @property
    def frame_cycles(self) -> int:
        return self.line_cycles * self.lines

    @property
    def hz_a_step(self) -> float:
        """What one step of a frequency register is worth."""
        return self.clock_hz / 2**24


PAL = System(985_248, 50, 63, 312)
NTSC = System(1_022_727, 60, 65, 263)


@dataclass(frozen=True)
class Recording:
    """Each array but `times` has a row for each call and a column for each voice."""

    hz: NDArray[np.float64]
    control: NDArray[np.int32]
    adsr: NDArray[np.int32]
    attack: NDArray[np.bool_]  # the gate rose during the call
    times: NDArray[np.float64]  # when each call is made, then when the last one is over
    complete: bool = True  # False when most calls are missing, so that pitch moves mean nothing

    @property
    def tick(self) -> float | None:
        """The seconds between calls, unless they vary."""
        gaps = np.diff(self.times)
        usual = float(np.median(gaps))
        return usual if np.abs(gaps - usual).sum() < usual * 2 else None

    @property
    def rate(self) -> float:
        return len(self.hz) / float(self.times[-1])

    def until(self, seconds: float | None) -> "Recording":
        if seconds is None:
            return self
        end = max(1, int(np.searchsorted(self.times[:-1], seconds - 1e-9)))
        return Recording(
            self.hz[:end],
            self.control[:end],
            self.adsr[:end],
            self.attack[:end],
            self.times[: end + 1],
            self.complete,
        )

    def cut_at(self, seconds: float | None) -> "Recording":
        """As `until`, with the last call cut short too."""
        shorter = self.until(seconds)
        return replace(shorter, times=np.minimum(shorter.times, seconds or np.inf))


def even_times(calls: int, rate: float) -> NDArray[np.float64]:
    check_rate(rate)
    return np.arange(calls + 1, dtype=np.float64) / rate


def gate_rises(control: NDArray[np.int32]) -> NDArray[np.bool_]:
    return np.diff(control & GATE, axis=0, prepend=0) > 0


def check_rate(rate: float) -> None:
    if not MIN_RATE <= rate <= MAX_RATE:
        raise TrackerError(
            f"the play routine would run {rate:,.1f} times a second; "
            f"the rate must be {MIN_RATE} to {MAX_RATE:,}"
        )


def check_calls(calls: int) -> None:
    if calls > MAX_CALLS:
        raise TrackerError(f"the dump is longer than the limit of {MAX_CALLS:,} rows")


def check_duration(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise TrackerError(
            f"it lasts {seconds / 60:,.0f} minutes; the limit is {MAX_SECONDS // 60}. "
            f"Import a part of it with {option('seconds')}"
        )
