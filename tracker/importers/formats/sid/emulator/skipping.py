"""Decides, frame by frame, which of a tune's code need not be run.

Samples take most of a C64's time and give no notes. While other code is playing notes, a sample
timer's interrupts are not taken, and a main program that plays samples or never waits is given
little time. When the notes stop, all of it runs again, in case they are waiting for it.
"""

from tracker.importers.formats.sid.emulator.c64 import C64, SAMPLE_WRITES
from tracker.importers.formats.sid.emulator.interrupts import Level
from tracker.importers.formats.sid.emulator.vic import NEVER

_TRIAL_SAMPLES = 4_000  # interrupts that are taken first, to see whether they play notes too
_MAIN_CYCLES = 1_500  # a frame
_HELD_BACK_SAMPLE_WRITES = 4  # in those cycles
_NOTES_STOPPED_SECONDS = 3
_STILL_NEEDED_SECONDS = 30
_BUSY_SECONDS = 1


class Skipping:
    def __init__(self, c64: C64) -> None:
        self.samples = False
        self.main_cycles = NEVER  # what the main program has left of this frame
        self._c64 = c64
        # For each level: voices and counts in this frame, and the last cycle of each.
        self._written, self._triggered, self._volume_writes = ([0] * len(Level) for _ in range(3))
        self._wrote_at, self._triggered_at = ([-NEVER] * len(Level) for _ in range(2))
        self._main_sampled_at = -NEVER

    def note(self, level: Level, written: int, triggered: int, volume_writes: int) -> None:
        self._written[level] |= written
        self._triggered[level] |= triggered
        self._volume_writes[level] += volume_writes

    def end_frame(self, sampled: int, samples_taken: int) -> None:
        clock, second = self._c64.cpu.clock, self._c64.system.clock_hz
        # What is written before the first note only sets the chip up.
        begun = max(self._triggered_at) > 0
        for level in Level:
            notes = ~sampled if level else ~0
            if self._written[level] & notes and begun:
                self._wrote_at[level] = clock
            if self._triggered[level] & ~sampled:
                self._triggered_at[level] = clock
        most = SAMPLE_WRITES if self.main_cycles > _MAIN_CYCLES else _HELD_BACK_SAMPLE_WRITES
        if self._volume_writes[Level.MAIN] > most:
            self._main_sampled_at = clock
        self._c64.sample_frames += (
            self._main_sampled_at == clock
            or sum(self._volume_writes) > SAMPLE_WRITES
            or any(written & sampled for written in self._written)
        )
        self._written, self._triggered, self._volume_writes = [0, 0, 0], [0, 0, 0], [0, 0, 0]

        self.samples = samples_taken > _TRIAL_SAMPLES and self._can_skip(Level.SAMPLE_HANDLER)
        recently = clock - _BUSY_SECONDS * second
        busy = self._main_sampled_at > recently or self._c64.cpu.woke_at < recently
        self.main_cycles = _MAIN_CYCLES if busy and self._can_skip(Level.MAIN) else NEVER

    def _can_skip(self, level: Level) -> bool:
        clock, second = self._c64.cpu.clock, self._c64.system.clock_hz
        others = max(self._triggered_at[other] for other in Level if other != level)
        return (
            clock - others < _NOTES_STOPPED_SECONDS * second
            and clock - self._wrote_at[level] > _STILL_NEEDED_SECONDS * second
        )
