"""Runs an export's `dac` stage, and holds every sample and every block's time against the model.

Interrupts would make that take minutes. So the stage never waits: the ring is emptied from here,
and the handler's place is worked out from the T-states that the rest takes.
"""

from collections.abc import Iterable, Iterator
from itertools import count, islice

import numpy as np

from tracker.engine.machine import FRAME_TSTATES, VOLUME_SHIFT
from tracker.engine.mixing.dac.bounds import MOST_AHEAD, samples_during
from tracker.engine.mixing.dac.edges import EdgeMixer
from tracker.engine.mixing.dac.voices import Settings, Sound, frame_waves
from tracker.engine.mixing.dac.waves import BLOCK_SIZE, BLOCKS, FIRST_SAMPLE, LAP
from tracker.engine.mixing.stage import Z80, Mismatch

_RING_SIZE = 256
_FRAMES_AT_ONCE = 64
_WAIT_TSTATES = 79  # of a wait that is never repeated, which samples_during adds for itself
_NO_OPERATION = bytes(1)
_NEVER_WAIT = bytes((0x3E, MOST_AHEAD, 0xC9))  # LD A,MOST_AHEAD and RET


def prove_stage(
    z80: Z80, tune: int, frames: Iterable[tuple[Sound, ...]], settings: Settings
) -> Iterator[int]:
    """Give the T-states of each of `frames`, which stop before the one on which the tune ends."""
    blocks, mixer, frames = _blocks(z80, tune, settings), EdgeMixer(), iter(frames)
    if any(next(blocks, b"")):
        raise Mismatch("the first block is not silent")
    level = 0
    while batch := list(islice(frames, _FRAMES_AT_ONCE)):
        expected = mixer.levels([frame_waves(sounds, settings) for sounds in batch])
        changes = np.frombuffer(b"".join(islice(blocks, BLOCKS * len(batch))), np.int8)
        if len(changes) != len(expected):
            raise Mismatch("the stage ends early")
        played = level + np.cumsum(changes, dtype=np.int64)
        if len(wrong := np.flatnonzero(played != expected << VOLUME_SHIFT)):
            later = wrong[0] * len(batch) // len(played)
            raise Mismatch(f"the samples differ {later} frames on")
        level = played[-1]
        yield from [FRAME_TSTATES] * len(batch)


def _blocks(z80: Z80, tune: int, settings: Settings) -> Iterator[bytes]:
    """The changes in each block, until the stage is done."""
    symbols, memory = z80.symbols, z80.memory
    ring = symbols["TvcDacPages"] + 255 & 0xFF00
    z80.load(symbols["TvcSamplesAhead"], _NEVER_WAIT)
    z80.load(symbols["TvcModeTest"], _NO_OPERATION)
    z80.stop_at(symbols["TvcRingAt"])
    z80.stop_at(symbols["TvcDacDone"])
    z80.enter("TvcPlayDac", tune)
    stop, _ = z80.run()
    place, ahead = FIRST_SAMPLE, MOST_AHEAD
    for number in count(1):
        if stop != symbols["TvcRingAt"]:
            return
        if ahead < settings.block_time:
            raise Mismatch("a block is late")
        stop, tstates = z80.run()
        size = BLOCK_SIZE + (number % LAP == 0)
        ahead = min(ahead + size - samples_during(tstates - _WAIT_TSTATES), MOST_AHEAD)
        first = min(size, _RING_SIZE - place)
        parts = slice(ring + place, ring + place + first), slice(ring, ring + size - first)
        yield bytes(memory[parts[0]]) + bytes(memory[parts[1]])
        memory[parts[0]], memory[parts[1]] = bytes(first), bytes(size - first)
        place = (place + size) % _RING_SIZE
