"""A tune's rows as MIDI ticks, with the tempi and time signatures that go with them."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise
from math import ceil, lcm

import mido
import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.engine.tempo import row_speeds
from tracker.engine.timing import (
    TICKS_A_FRAME,
    even_row_share,
    row_frames,
    speed_ticks,
    swing_frames,
)
from tracker.song.bars import bar_at, bar_lines
from tracker.song.model import STRAIGHT, Song, Tune

Event = tuple[int, mido.Message]  # with its tick

_MIN_TICKS_A_BEAT = 480
_SLOWEST_TEMPO = 0xFFFFFF  # microseconds a beat
_DENOMINATORS = (4, 8, 16, 32)
_SHORTEST_UNIT = _DENOMINATORS[-1] // 4  # of them in a beat
_LONGEST_SIGNATURE = 255
_NEARLY_WHOLE = 0.085  # of a bar


class MidiTime:
    """Rows lie on the beat grid and the tempo follows the speed. Swing moves notes, not tempi."""

    def __init__(self, song: Song, tune: Tune) -> None:
        self.frames = row_frames(song, tune)
        self._tune = tune
        swung = _swung_lengths(tune, row_speeds(song, tune))
        self._lengths = _straight_lengths(tune, swung)
        self._beat = min(
            tune.beat, int(_SLOWEST_TEMPO / _microseconds(max(self._lengths, default=1)))
        )
        unit = lcm(self._beat, _SHORTEST_UNIT)
        self.ticks_a_beat = ceil(_MIN_TICKS_A_BEAT / unit) * unit
        self._bars = list(self._bar_lengths(len(swung)))
        self.row_ticks = [0]
        for rows, ticks in self._bars:
            line = self.row_ticks[-1]
            self.row_ticks += (line + row * ticks // rows for row in range(1, rows + 1))
        del self.row_ticks[len(swung) + 1 :]
        played, written = ([0, *accumulate(lengths)] for lengths in (swung, self._lengths))
        row_starts = np.interp(played, written, self.row_ticks)
        in_ticks = np.interp(np.arange(self.frames[-1] + 1), self.frames, row_starts)
        self.frame_ticks: list[int] = np.rint(in_ticks).astype(int).tolist()

    def tempi(self) -> Iterator[Event]:
        last = None
        for length, (start, stop) in zip(self._lengths, pairwise(self.row_ticks), strict=True):
            tempo = round(_microseconds(length) * self.ticks_a_beat / (stop - start))
            if tempo != last:
                yield start, mido.MetaMessage("set_tempo", tempo=tempo)
            last = tempo

    def time_signatures(self) -> Iterator[Event]:
        tick, last = 0, None
        for _, ticks in self._bars:
            beats = Fraction(ticks, self.ticks_a_beat)
            if beats != last or not _signature(beats):
                # A signature starts a bar, so one that is too long can be cut short by the next.
                count, unit = _signature(beats) or (min(ceil(beats), _LONGEST_SIGNATURE), 4)
                yield tick, mido.MetaMessage("time_signature", numerator=count, denominator=unit)
            tick, last = tick + ticks, beats

    def _bar_lengths(self, rows: int) -> Iterator[tuple[int, int]]:
        """The rows and the ticks of each bar.

        No time signature holds a pickup of one triplet, say. Such a bar is written a little
        longer, or as whole beats if it is nearly that, and its tempo makes up for it.
        """
        for line in bar_lines(self._tune, rows):
            length = bar_at(self._tune, line).rows
            beats = Fraction(length, self._beat)
            if not _signature(beats) and abs(beats - round(beats)) <= _NEARLY_WHOLE * beats:
                beats = Fraction(round(beats))
            elif length != self._tune.bar:
                beats = Fraction(ceil(beats * _SHORTEST_UNIT), _SHORTEST_UNIT)
            yield length, int(beats * self.ticks_a_beat)


def _signature(beats: Fraction) -> tuple[int, int] | None:
    for unit in _DENOMINATORS:
        count = beats * unit / 4
        if count.denominator == 1 and count <= _LONGEST_SIGNATURE:
            return int(count), unit
    return None


def _swung_lengths(tune: Tune, speeds: list[float]) -> list[float]:
    """Each row's frames, with their fraction."""
    share = even_row_share(tune)
    return [
        speed_ticks(speed) / TICKS_A_FRAME + swing_frames(speed, share) * (-1) ** row
        for row, speed in enumerate(speeds)
    ]


def _straight_lengths(tune: Tune, swung: list[float]) -> list[float]:
    """With each swung pair of rows made even."""
    lengths = list(swung)
    if tune.swing != STRAIGHT:
        for row in range(tune.pickup % 2, len(swung) - 1, 2):
            lengths[row] = lengths[row + 1] = (swung[row] + swung[row + 1]) / 2
    return lengths


def _microseconds(frames: float) -> float:
    return 1e6 * frames / FRAME_HZ
