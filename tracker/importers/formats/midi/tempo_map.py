"""A MIDI file's own time: its tempo map, and the bar lines that its time signatures give."""

from bisect import bisect_right
from collections import Counter
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from tracker.importers.formats.midi.events import (
    SMPTE,
    TEMPO,
    TIME_SIGNATURE,
    Event,
    MidiFile,
    metas,
)
from tracker.song.limits import UNITS

_DEFAULT_BEAT = 0.5  # seconds: 120 BPM
_DEFAULT_BAR = 4  # beats, which are always quarter notes here
_LONGEST_BAR = 16
_SMALLEST_UNIT = 6  # of a time signature, as a power of two
_DROP_FRAME_RATES = {29: 29.97}


class TempoMap:
    """Turns ticks into seconds and back."""

    def __init__(self, file: MidiFile) -> None:
        self.ticks_a_beat: float = file.division
        tempi = {0: _DEFAULT_BEAT}
        if file.division & SMPTE:  # frames a second and ticks a frame, whatever the tempo
            frames, ticks = 256 - (file.division >> 8), file.division & 0xFF
            self.ticks_a_beat = _DROP_FRAME_RATES.get(frames, frames) * ticks * _DEFAULT_BEAT
        else:
            for event, data in metas(file.events, TEMPO):
                if len(data) >= 3 and any(data[:3]):
                    tempi[event.tick] = int.from_bytes(data[:3]) / 1e6
        self._ticks = list(tempi)
        self._tick_seconds = [beat / self.ticks_a_beat for beat in tempi.values()]
        self._times = [0.0]
        for (start, stop), length in zip(pairwise(tempi), self._tick_seconds, strict=False):
            self._times.append(self._times[-1] + (stop - start) * length)

    def seconds(self, tick: float) -> float:
        span = bisect_right(self._ticks, tick) - 1
        return self._times[span] + (tick - self._ticks[span]) * self._tick_seconds[span]

    def beat_time(self, beat: float) -> float:
        return self.seconds(beat * self.ticks_a_beat)

    def tick(self, seconds: float) -> float:
        span = bisect_right(self._times, seconds) - 1
        return self._ticks[span] + (seconds - self._times[span]) / self._tick_seconds[span]

    def changes(self, end: float) -> tuple[tuple[float, float], ...]:
        """The beat and the time of each tempo."""
        marks = zip(self._ticks, self._times, strict=True)
        return tuple((tick / self.ticks_a_beat, time) for tick, time in marks if time < end)


class Bars(NamedTuple):
    lines: list[float]  # beats
    usual: int  # the beats in the commonest
    units: dict[float, int]  # the lower number of each time signature that is stated, by beat


def bar_lines(events: list[Event], ticks_a_beat: float, beats: int) -> Bars:
    signatures: dict[float, float] = {0: _DEFAULT_BAR}
    units = {}
    for event, data in metas(events, TIME_SIGNATURE):
        if len(data) >= 2 and data[0] and data[1] <= _SMALLEST_UNIT:
            signatures[event.tick / ticks_a_beat] = data[0] * 4 / 2 ** data[1]
            units[event.tick / ticks_a_beat] = min(2 ** data[1], UNITS[-1])
    lines: list[float] = []
    shares: Counter[float] = Counter()
    for start, stop in pairwise([*signatures, beats]):
        length, span = signatures[start], min(stop, beats) - start
        if length <= 1 and span > _LONGEST_BAR * length:
            length = _DEFAULT_BAR  # a long run of 1/4 is how programs say that they do not know
            del units[start]
        shares[length] += ceil(span)
        lines += [start + bar * length for bar in range(ceil(span / length))]
    usual = shares.most_common(1)[0][0]
    while usual % 1 or usual < 2:  # 7/8 and the like count two bars as one
        usual *= 2
    return Bars(lines, int(usual) if usual <= _LONGEST_BAR else _DEFAULT_BAR, units)
