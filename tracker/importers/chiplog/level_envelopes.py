"""Envelopes measured from the levels of notes, for players that shape each note themselves."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from math import inf, sqrt

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrays import Singles

_LONGEST = 160  # frames
_ALIKE = 0.1  # the root mean square of the difference between two shapes
_MOST_SHAPES = 12  # for one waveform of one voice


@dataclass(frozen=True)
class LevelEnvelope:
    timbre: int
    levels: tuple[float, ...] = field(hash=False)  # for each TVC frame; the last one holds
    gate: float | None = None

    @property
    def attack(self) -> float:
        return self.levels.index(max(self.levels)) / FRAME_HZ

    def with_gate(self, gate: float) -> "LevelEnvelope":
        return replace(self, gate=gate)

    def level(self, time: float) -> float:
        if self.gate is not None and time >= self.gate:
            return 0
        return self.levels[min(round(time * FRAME_HZ), len(self.levels) - 1)]

    def seconds_heard(self, gate: float | None) -> float:
        return inf if gate is None else gate


def group_envelopes(
    notes: Sequence[Singles], waves: Sequence[Hashable], rate: float, first_timbre: int
) -> tuple[list[int], list[LevelEnvelope]]:
    """A timbre for each note, given its levels and its waveform; and each timbre's envelope.

    Notes share a timbre if they have one shape for as long as both last, however loud they are.
    """
    calls = np.round(np.arange(_LONGEST) * rate / FRAME_HZ).astype(int)
    keys = [
        (wave, (note[calls[calls < len(note)]] / note.max()).tobytes())
        for note, wave in zip(notes, waves, strict=True)
    ]
    counts = Counter(keys)
    shapes: list[Singles] = []
    of_wave: dict[Hashable, list[int]] = {}
    numbers = {}
    # The shapes that are heard longest set the envelopes.
    for key in sorted(counts, key=lambda key: -counts[key] * len(key[1])):
        shape, known = np.frombuffer(key[1], np.float32), of_wave.setdefault(key[0], [])
        distance, number = min(((_distance(shape, shapes[n]), n) for n in known), default=(inf, 0))
        if distance <= _ALIKE:
            shapes[number] = np.concatenate((shapes[number], shape[len(shapes[number]) :]))
        elif len(known) < _MOST_SHAPES:
            number = len(shapes)
            known.append(number)
            shapes.append(shape)
        numbers[key] = first_timbre + number
    envelopes = [LevelEnvelope(n, tuple(it.tolist())) for n, it in enumerate(shapes, first_timbre)]
    return [numbers[key] for key in keys], envelopes


def _distance(one: Singles, other: Singles) -> float:
    difference = one[: len(other)] - other[: len(one)]
    return sqrt(difference @ difference / len(difference))
