"""The samples that player/dac_edges.asm mixes, exactly."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from tracker.engine import machine
from tracker.engine.chip import Integers
from tracker.engine.mixing.dac.voices import LONGEST, TOP_LEVEL, VOICES, Method, Wave
from tracker.engine.mixing.dac.waves import BLOCK_SIZE, BLOCKS, LAP, NOISES, SAMPLE_TSTATES
from tracker.engine.mixing.mode import write_rows

_SHORT_FRAME = (BLOCK_SIZE, BLOCK_SIZE, BLOCK_SIZE)
_LONG_FRAME = (BLOCK_SIZE, BLOCK_SIZE + 1, BLOCK_SIZE)  # a lap counts from a silent first block
_EIGHTHS = 8
# The part of an edge that goes into its first sample, by change of level and eighth. The last
# column is for whole edges.
_FIRST_PARTS = np.array(
    [
        np.sign(change) * (abs(change) * sixteenths + 8 >> 4)
        for change in range(-TOP_LEVEL, TOP_LEVEL + 1)
        for sixteenths in (*range(15, 0, -2), 16)
    ],
    float,
)


def random_bytes() -> Iterator[int]:
    """The noise's generator, until it repeats after 61,184."""
    stirred = count = 0
    while True:
        stirred, count = ((stirred >> 3 | stirred << 5) + count) & 255, count + 1 & 255
        yield stirred
        if not (stirred or count):
            return


class _Voice:
    __slots__ = ("is_high", "level", "wait")

    def __init__(self) -> None:
        self.level = 0
        self.is_high = False
        self.wait = 0  # 256ths of a sample until its next edge


class EdgeMixer:
    """Keeps its state between calls, so the number of frames in each does not change the result."""

    def __init__(self) -> None:
        self._voices = [_Voice() for _ in range(VOICES)]
        self._random = itertools.cycle(random_bytes())
        self._blocks = 0
        self._level = 0
        self._spill = 0  # the second part of edges that were split at the very end
        # What one call collects. A run is five numbers: its first edge's time, the cycle, the
        # count, the change of level, and whether its edges are split.
        self._runs: list[int] = []
        self._noise: list[list[int]] = []  # samples: [2 * level] of rises, and the next of falls

    def levels(self, frames: Sequence[tuple[Wave, ...]]) -> Integers:
        """The level of every sample of the frames."""
        self._runs = [0, 0, 1, self._spill, False]
        self._noise = [[] for _ in range(2 * TOP_LEVEL + 2)]
        length = 0
        for waves in frames:
            self._blocks += BLOCKS
            blocks = _SHORT_FRAME if self._blocks % LAP else _LONG_FRAME
            self._add_frame(waves, length, blocks)
            length += sum(blocks)
        changes = self._changes(length + 1)
        levels: Integers = self._level + np.cumsum(changes[:-1])
        self._spill = int(changes[-1])
        self._level = int(levels[-1]) if length else self._level
        return levels

    def writes(self, frames: Sequence[tuple[Wave, ...]], start: int) -> Integers:
        """Rows of (T-state, port, value) for frames from T-state `start`, without repeats."""
        # The samples gain on the frames, by less than one, until a lap's long block.
        gain = self._blocks % LAP // BLOCKS * (machine.FRAME_TSTATES % SAMPLE_TSTATES)
        levels = self.levels(frames)
        changed = np.flatnonzero(np.diff(levels, prepend=-1))
        times = start + SAMPLE_TSTATES - 1 - gain + SAMPLE_TSTATES * changed
        values = levels[changed] << machine.VOLUME_SHIFT
        rows = write_rows(times, np.array(machine.PORT_VOLUME), values)
        return np.concatenate(([[start, machine.PORT_PITCH_HIGH, 0]], rows))

    def _add_frame(self, waves: tuple[Wave, ...], start: int, blocks: tuple[int, ...]) -> None:
        noises = []
        for voice, wave in zip(self._voices, waves, strict=True):
            if wave.level != voice.level:
                if voice.is_high:
                    self._runs += start << 8, 0, 1, wave.level - voice.level, False
                voice.level = wave.level
            if not wave.level:
                voice.wait &= 255
            elif wave.method is Method.NOISE:
                voice.wait = 0
                noises.append((voice, wave))
            elif wave.sweep:
                self._add_sweep(voice, wave, start, blocks)
            else:
                self._add_pulses(voice, wave, start, sum(blocks))
        # Noises share the generator, so their order matters.
        for size in blocks if len(noises) > 1 else (sum(blocks),):
            for voice, wave in noises:
                self._add_noise(voice, wave, start, size)
            start += size

    def _add_pulses(self, voice: _Voice, wave: Wave, start: int, size: int) -> None:
        level, method, high, low, _, _ = wave
        cycle, end, split = high + low, size << 8, method is Method.SPLIT
        first = voice.wait
        second, change = (first + low, -level) if voice.is_high else (first + high, level)
        firsts = (end - first + cycle - 1) // cycle if first < end else 0
        seconds = (end - second + cycle - 1) // cycle if second < end else 0
        self._runs += (start << 8) + first, cycle, firsts, change, split
        self._runs += (start << 8) + second, cycle, seconds, -change, split
        if firsts > seconds:
            voice.is_high = not voice.is_high
            first = second
        voice.wait = first + seconds * cycle - end

    def _add_sweep(self, voice: _Voice, wave: Wave, start: int, blocks: tuple[int, ...]) -> None:
        for size in blocks:
            self._add_pulses(voice, wave, start, size)
            start += size
            if (longer := wave.high + wave.sweep) <= LONGEST:
                wave = Wave(wave.level, wave.method, longer, longer, wave.sweep)

    def _add_noise(self, voice: _Voice, wave: Wave, start: int, size: int) -> None:
        _, mask, least_gap = NOISES[wave.low]
        rises, falls = self._noise[2 * wave.level], self._noise[2 * wave.level + 1]
        time, end, width = start + (voice.wait >> 8), start + size, wave.high >> 8
        is_high, random = voice.is_high, self._random
        while time < end:
            if is_high:
                falls.append(time)
                time += least_gap + (next(random) & mask)
            else:
                rises.append(time)
                time += width
            is_high = not is_high
        voice.wait, voice.is_high = time - end << 8, is_high

    def _changes(self, length: int) -> Integers:
        first, cycle, count, change, split = np.array(self._runs).reshape(-1, 5).T
        starts = first - (np.cumsum(count) - count) * cycle  # as if each run began with the first
        times = starts.repeat(count) + np.arange(count.sum()) * cycle.repeat(count)
        rows = (change + TOP_LEVEL) * (_EIGHTHS + 1) + np.where(split, 0, _EIGHTHS)
        parts = _FIRST_PARTS[rows.repeat(count) + (times >> 5 & (7 * split).repeat(count))]
        times >>= 8
        changes = np.bincount(times, parts, length + 1)
        changes[1:] += np.bincount(times, change.repeat(count) - parts, length + 1)[:-1]
        for row, samples in enumerate(self._noise):
            if samples:
                changes += np.bincount(samples, None, length + 1) * (row >> 1) * (-1) ** row
        return changes[:length].astype(np.int64)
