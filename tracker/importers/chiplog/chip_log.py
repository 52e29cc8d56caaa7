"""What each voice of a sound chip does after each call of a play routine, in no chip's terms."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tracker.importers.arrays import Bools, Floats, Singles
from tracker.importers.chiplog.envelope import Envelope
from tracker.system.errors import TrackerError

MAX_CALLS = 750_000
MIN_RATE, MAX_RATE = 1, 2_000  # calls a second


@dataclass(frozen=True)
class ChipLog:
    """Each array but `times` has a row for each call and a column for each voice of every chip."""

    voices: tuple[str, ...]  # their names
    times: Floats  # when each call is made, then when the last one is over
    hz: Floats
    # 0 to 1; 0 is silence. A SID's envelope multiplies it; a LevelEnvelope is in it already.
    level: Singles
    tone: Bools
    noise: Bools  # it covers the tone
    pulse: Singles  # the share of a cycle that is high; for other waves, the nearest
    gate: Bools  # a note is held
    attack: Bools  # a note starts, perhaps with no drop of the gate to be seen
    hard_restart: Bools  # the player cuts the note with the quickest release
    timbre: NDArray[np.int32]  # equal for the notes of one instrument
    envelope: Callable[[int], Envelope]  # of a timbre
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

    def until(self, seconds: float | None) -> "ChipLog":
        """The calls that begin before then."""
        if seconds is None:
            return self
        end = max(1, int(np.searchsorted(self.times[:-1], seconds - 1e-9)))
        cut: dict[str, Any] = {
            k: v[:end] for k, v in vars(self).items() if isinstance(v, np.ndarray)
        }
        return replace(replace(self, **cut), times=self.times[: end + 1])

    def cut_at(self, seconds: float | None) -> "ChipLog":
        """As `until`, with the last call cut short too."""
        shorter = self.until(seconds)
        return replace(shorter, times=np.minimum(shorter.times, seconds or np.inf))


def even_times(calls: int, rate: float) -> Floats:
    check_rate(rate)
    return np.arange(calls + 1, dtype=np.float64) / rate


def check_rate(rate: float) -> None:
    if not MIN_RATE <= rate <= MAX_RATE:
        raise TrackerError(
            f"the play routine would run {rate:,.1f} times a second; "
            f"the rate must be {MIN_RATE} to {MAX_RATE:,}"
        )
