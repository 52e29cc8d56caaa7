"""A map between a source's seconds and its beats, with its bar lines."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrays import Floats
from tracker.song.model import QUARTER

USUAL_BEAT = 0.5  # seconds
# Where the bar lines come from, as the report says it.
FROM_FILE, FROM_NOTES, AS_ASKED = "as in the source", "found from the notes", "as asked"

MARGIN = 16.0  # seconds for which the map goes on past either end of the music
_PACE_POINTS = 16  # at each end, which give the pace there


@dataclass(frozen=True)
class BeatMap:
    """It is straight between its points, and spans the music."""

    beats: Floats
    times: Floats
    bars: Floats  # in beats
    beats_a_bar: int
    rows_a_beat: int | None = None  # set when the rows were found from the notes themselves
    usual_division: int = 1  # of the source's own beat: the one that most notes keep to
    bars_reason: str = FROM_NOTES
    chosen_metre: bool = False  # the bars are from time signatures that are no program's default
    units: tuple[tuple[float, int], ...] = ()  # each time signature's time and lower number

    @property
    def usual_unit(self) -> int:
        """The lower number of the time signature that lasts longest."""
        marks = [*self.units, (self.times[-1] - MARGIN, QUARTER)]
        seconds: defaultdict[int, float] = defaultdict(float)
        for (start, unit), (stop, _) in pairwise(marks):
            seconds[unit] += stop - max(start, 0)
        return max(seconds, key=seconds.__getitem__, default=QUARTER)

    def beat_at(self, seconds: Floats) -> Floats:
        return np.interp(seconds, self.times, self.beats)

    def time_at(self, beats: Floats) -> Floats:
        return np.interp(beats, self.beats, self.times)

    def with_bars(self, bars: Floats, length: float, reason: str, unit: int = QUARTER) -> "BeatMap":
        """With these bar lines, carried on `length` beats apart to both ends of the map.

        The beats move so that most of the bar lines fall on them.
        """
        before = np.arange(bars[0] - length, self.beats[0], -length)[::-1]
        after = np.arange(bars[-1] + length, self.beats[-1], length)
        shift = commonest_phase(bars)
        whole = length
        while whole % 1 or whole < 2:  # 7/8 and the like count two bars as one
            whole *= 2
        return replace(
            self,
            beats=self.beats - shift,
            bars=np.concatenate((before, bars, after)) - shift,
            beats_a_bar=int(whole),
            bars_reason=reason,
            units=((-MARGIN, unit),),
        )


def commonest_phase(bars: Floats) -> float:
    """The fraction of a beat at which most of these bar lines fall."""
    phases, counts = np.unique(np.round(bars % 1, 6) % 1, return_counts=True)
    return float(phases[counts.argmax()])


def extrapolated(places: Floats, times: Floats, duration: float) -> tuple[Floats, Floats]:
    """The same map, carried on at its opening and closing pace to well past both ends."""
    near = min(len(places) - 1, _PACE_POINTS)
    before, after = min(times[0], 0) - MARGIN, max(times[-1], duration) + MARGIN

    def place(time: float, end: int, inner: int) -> float:
        pace = (places[end] - places[inner]) / max((times[end] - times[inner]), 1e-9, key=abs)
        return float(places[end] + (time - times[end]) * min(pace, FRAME_HZ))

    return (
        np.concatenate(([place(before, 0, near)], places, [place(after, -1, -1 - near)])),
        np.concatenate(([before], times, [after])),
    )
