"""The envelope that a chip runs by itself, and the levels that it gives."""

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Protocol

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrays import Floats

_LONGEST_OWN_GATE = 0.13  # seconds; a longer gate is the length of the note
# An envelope moves ever more slowly, so it is enough to ask for it on these frames.
_FRAMES = np.unique(np.geomspace(1, 1000, 32).astype(int)) - 1


class Envelope(Hashable, Protocol):
    """A value that the chip's reader supplies. Times are in seconds from the attack."""

    @property
    def timbre(self) -> int: ...

    @property
    def attack(self) -> float: ...

    @property
    def gate(self) -> float | None:
        """When it drops, for a sound that always drops it early."""

    def with_gate(self, gate: float) -> "Envelope": ...

    def level(self, time: float) -> float:
        """From 0 to 1."""

    def seconds_heard(self, gate: float | None) -> float:
        """How long a note lasts whose gate is up for `gate` seconds, or for good."""


def with_own_gate(
    envelope: Envelope, notes: Iterable[tuple[int | None, int, int]], rate: float
) -> Envelope:
    """With its release, if its gate is always as short. `notes` are (gate, calls, how many)."""
    gates: Counter[int] = Counter()
    held: Counter[int] = Counter()
    for gate, calls, count in notes:
        held[calls if gate is None else gate] += count
        if gate is not None:
            gates[gate] += count
    if not gates:
        return envelope
    usual, agreeing = gates.most_common(1)[0]
    longer = sum(count for calls, count in held.items() if calls > usual + 1)
    own = usual <= _LONGEST_OWN_GATE * rate and longer * 50 <= agreeing
    return envelope.with_gate(max(usual, 0.5) / rate) if own else envelope


@lru_cache(maxsize=4096)
def frame_levels(envelope: Envelope, gate: float | None, frames: int) -> Floats:
    """The level on each frame of a note whose gate is up for `gate` seconds, or for good."""
    # An attack within the first frame is heard at its peak.
    first, at = min(envelope.attack, envelope.gate or envelope.attack, 1 / FRAME_HZ), _FRAMES
    if envelope.gate is None and gate is not None and gate * FRAME_HZ < frames:
        last_held = max(int((gate - first) * FRAME_HZ), 0)
        envelope, at = envelope.with_gate(gate), np.append(at[at < last_held], at + last_held)
    at = at[: np.searchsorted(at, frames) + 1]
    levels = [envelope.level(first + frame / FRAME_HZ) for frame in at.tolist()]
    return np.interp(np.arange(frames), at, levels)
