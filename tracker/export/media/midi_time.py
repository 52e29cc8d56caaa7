"""A tune's rows as MIDI ticks, with the tempi and time signatures that go with them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, groupby, islice, pairwise
from math import ceil, lcm

import mido
import numpy as np

from tracker.engine.beats import bar_place
from tracker.engine.clock import TICKS_A_FRAME, row_starts, row_ticks
from tracker.engine.flatten import FlatTrack
from tracker.engine.machine import FRAME_HZ
from tracker.song.bars import bar_at, bar_lines, metre_at
from tracker.song.limits import UNITS
from tracker.song.model import QUARTER, STRAIGHT, Song, Tune
from tracker.song.signatures import MAX_COUNT, signature_of
from tracker.song.unroll import row_speeds, unroll_tune

Event = tuple[int, mido.Message]  # with its tick

_MIN_TICKS_A_BEAT = 480
_SLOWEST_TEMPO = 0xFFFFFF  # microseconds a beat
_SHORTEST_UNIT = UNITS[-1] // QUARTER  # of them in a beat
_NEARLY_WHOLE = 0.085  # of a bar


class MidiTime:
    """Rows lie on the beat grid and the tempo follows the speed. Swing moves notes, not tempi."""

    def __init__(self, song: Song, tune: Tune, tracks: Sequence[FlatTrack]) -> None:
        self._tune = tune
        swung = [
            row_ticks(tune, tracks, row, speed) / TICKS_A_FRAME
            for row, speed in enumerate(row_speeds(unroll_tune(song, tune), tune.speed))
        ]
        ends = all(track.loop is None for track in tracks)
        rows = max(len(track.steps) for track in tracks) if ends else len(swung)
        self.frames = list(islice(row_starts(tune, tracks), rows + 1))  # a last release's too
        self._lengths = _straight_lengths(tune, tracks, swung)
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
        frames, starts = self.frames[: len(swung) + 1], np.interp(played, written, self.row_ticks)
        if tail := self.frames[-1] - frames[-1]:  # it keeps the last row's tempo
            ticks_a_frame = (self.row_ticks[-1] - self.row_ticks[-2]) / self._lengths[-1]
            frames, starts = (
                [*frames, self.frames[-1]],
                np.append(starts, starts[-1] + tail * ticks_a_frame),
            )
        in_ticks = np.interp(np.arange(frames[-1] + 1), frames, starts)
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
        lines = bar_lines(self._tune, len(self.row_ticks) - 1)
        for line, (_, ticks) in zip(lines, self._bars, strict=True):
            beats, unit = bar = Fraction(ticks, self.ticks_a_beat), metre_at(self._tune, line).unit
            if bar != last or not signature_of(beats):
                # A signature starts a bar, so one that is too long can be cut short by the next.
                count, unit = signature_of(beats, unit) or (min(ceil(beats), MAX_COUNT), QUARTER)
                yield tick, mido.MetaMessage("time_signature", numerator=count, denominator=unit)
            tick, last = tick + ticks, bar

    def _bar_lengths(self, rows: int) -> Iterator[tuple[int, int]]:
        """The rows and the ticks of each bar.

        No time signature holds a pickup of one triplet, say. Such a bar is written a little
        longer, or as whole beats if it is nearly that, and its tempo makes up for it.
        """
        for line in bar_lines(self._tune, rows):
            length = bar_at(self._tune, line).rows
            beats = Fraction(length, self._beat)
            if not signature_of(beats) and abs(beats - round(beats)) <= _NEARLY_WHOLE * beats:
                beats = Fraction(round(beats))
            elif length != self._tune.bar:
                beats = Fraction(ceil(beats * _SHORTEST_UNIT), _SHORTEST_UNIT)
            yield length, int(beats * self.ticks_a_beat)


def _straight_lengths(tune: Tune, tracks: Sequence[FlatTrack], swung: list[float]) -> list[float]:
    """Each row's frames, with the rows of each swung pair made even."""
    if tune.swing == STRAIGHT:
        return swung

    def pair_start(row: int) -> int:
        return row - bar_place(tune, tracks, row).offset % (2 * tune.swing_rows)

    pairs = ([swung[row] for row in rows] for _, rows in groupby(range(len(swung)), pair_start))
    return [sum(pair) / len(pair) for pair in pairs for _ in pair]


def _microseconds(frames: float) -> float:
    return 1e6 * frames / FRAME_HZ
