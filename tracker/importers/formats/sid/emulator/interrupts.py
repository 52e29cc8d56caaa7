"""Takes the raster and timer interrupts as they fall due, and knows whose code is running."""

from enum import IntEnum
from typing import NamedTuple

from tracker.importers.chiplog.chip_log import MAX_RATE
from tracker.importers.formats.sid.emulator import cia, vic
from tracker.importers.formats.sid.emulator.c64 import C64
from tracker.importers.formats.sid.emulator.kernal import HARDWARE_IRQ, HARDWARE_NMI


class Level(IntEnum):
    MAIN = 0  # the main program
    HANDLER = 1
    SAMPLE_HANDLER = 2  # of a timer that is too quick for a play routine


class Context(NamedTuple):
    level: Level
    due: int = 0  # the cycle on which its interrupt was raised
    stack: int = 0x100  # it is over when the stack pointer is back here


_MAIN = Context(Level.MAIN)


class Interrupts:
    def __init__(self, c64: C64, uses_timer: bool) -> None:
        self.skips_samples = False
        self.samples_taken = 0
        self.periods: set[int] = set()  # of the timers that have run a handler
        self._c64, self._cpu, self._vic = c64, c64.cpu, c64.bus.vic
        self._shortest_period = c64.system.clock_hz // MAX_RATE
        self._contexts = [_MAIN]
        self._nmi_held = False
        if not (c64.file.real or uses_timer):
            c64.bus.cias[0].write(cia.INTERRUPTS, 1, 0)
            self._vic.write(vic.ENABLE, 1, 0)
            self._vic.programmed = False
        else:
            self._vic.write(vic.CONTROL, 0x9B if c64.file.real else 0x1B, 0)
            self._vic.write(vic.LINE, 0x37, 0)
            self._vic.flag = False

    @property
    def context(self) -> Context:
        return self._contexts[-1]

    def is_running(self, context: Context) -> bool:
        return context in self._contexts

    def take(self) -> int:
        """Enter the handler of an interrupt that is due. Gives when the next may be."""
        clock, video = self._cpu.clock, self._vic
        first, second = self._c64.bus.cias
        if first.enabled and not video.programmed:
            # The PSID has set up a timer of its own, in place of the raster that we gave it.
            video.write(vic.ENABLE, 0, clock)
        video.catch_up(clock)
        irq, next_irq = self._timers(first)
        nmi, next_nmi = self._timers(second)
        if second.acknowledged:
            self._nmi_held = second.acknowledged = False
        if nmi and not self._nmi_held:
            self._nmi_held = True
            self._enter(HARDWARE_NMI, nmi)
        elif not self._cpu.i and video.flag and video.enabled:
            self._enter(HARDWARE_IRQ, None)
        elif not self._cpu.i and irq:
            self._enter(HARDWARE_IRQ, irq)
        return min(next_irq, next_nmi, video.next_match if video.enabled else vic.NEVER)

    def leave_finished(self) -> None:
        while self._cpu.s >= self._contexts[-1].stack:
            due = self._contexts.pop().due
            # Early PSID players had no chips to acknowledge, so some handlers do not.
            if not self._c64.file.real:
                self._vic.flag &= self._vic.flagged_at != due
                if self._c64.bus.cias[0].timers[0].underflowed_at == due:
                    self._c64.bus.cias[0].flags = 0

    def _timers(self, chip: cia.Cia) -> tuple[cia.Timer | None, int]:
        """The timer that asks for an interrupt, if any, and when one next will."""
        asking, soonest = None, vic.NEVER
        if chip.enabled:
            chip.catch_up(self._cpu.clock)
            for bit, timer in enumerate(chip.timers, 1):
                if chip.enabled & bit and not (self.skips_samples and self._is_quick(timer)):
                    asking = timer if chip.flags & bit else asking
                    soonest = min(soonest, timer.next_underflow)
        return asking, soonest

    def _is_quick(self, timer: cia.Timer) -> bool:
        return timer.period < self._shortest_period and not timer.control & cia.ONE_SHOT

    def _enter(self, vector: int, timer: cia.Timer | None) -> None:
        cpu, level = self._cpu, Level.HANDLER
        if timer and self._is_quick(timer):
            level = Level.SAMPLE_HANDLER
            self.samples_taken += 1
        elif timer:
            self.periods.add(timer.period)
        due = timer.underflowed_at if timer else self._vic.flagged_at
        self._contexts.append(Context(level, due, cpu.s))
        cpu.pc = self._c64.kernal.interrupt(cpu.pc, vector)
