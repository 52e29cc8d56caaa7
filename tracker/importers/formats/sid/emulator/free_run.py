"""Plays a tune that drives itself, by interrupts or from its main program.

Nothing says where one call of its player ends, so each burst of writes to the voices is an update.
"""

from tracker.cpu.mos6510.core import Halted
from tracker.importers.formats.sid.emulator import kernal
from tracker.importers.formats.sid.emulator.c64 import C64, Update
from tracker.importers.formats.sid.emulator.interrupts import Context, Interrupts, Level
from tracker.importers.formats.sid.emulator.skipping import Skipping
from tracker.importers.formats.sid.sid_log import VOICES

_START_SECONDS = 40  # for unpacking, or for speech before the music
_START_WORK = 100_000_000
_IDLE_FRAMES = 2  # with no write, which make an update of their own
_SLICE_COST = 100  # in instructions
# In cycles.
_SLICE = 1_500
_QUIET_AFTER_HANDLER, _QUIET_IN_MAIN, _QUIET_IN_HANDLER = 300, 1_200, 5_000  # end a burst
_WAKE_TO_WRITE = 3_000
_VECTORS = (kernal.IRQ_VECTOR, kernal.NMI_VECTOR, kernal.HARDWARE_IRQ, kernal.HARDWARE_NMI)


class FreeRun:
    def __init__(self, c64: C64, uses_timer: bool) -> None:
        self._c64, self._cpu, self._sids = c64, c64.cpu, c64.bus.sids
        self._interrupts, self._skipping = Interrupts(c64, uses_timer), Skipping(c64)
        self._frame = self._frame_end = c64.bus.vic.frame
        self._origin: int | None = None
        self._writer: Context | None = None  # who began the burst that is under way
        self._burst_start = self._last_write = 0
        self._triggered = [0] * len(self._sids)
        self._reads = self._samples_taken = 0  # as they stood when the frame began
        self._cpu.i = not c64.file.real

    def next_update(self) -> Update:
        if self._origin is None:
            self._origin = self._first_call()
            start, is_call = self._origin, True
        else:
            idle_from = self._cpu.clock
            is_call = self._burst(idle_from + _IDLE_FRAMES * self._frame)
            start = self._burst_start if is_call else idle_from
        for number, sid in enumerate(self._sids):
            sid.triggered, self._triggered[number] = self._triggered[number], 0
        hz, origin = self._c64.system.clock_hz, self._origin
        return Update((start - origin) / hz, (self._cpu.clock - origin) / hz, is_call)

    def state(self) -> tuple[object, ...]:
        """A main program may keep its place in its registers, and a slow timer in its count."""
        cpu = self._cpu
        timers = [timer for cia in self._c64.bus.cias for timer in cia.timers]
        slow = [timer.count(cpu.clock) for timer in timers if self._is_slow(timer.period)]
        main = () if self._c64.kernal.returned else (cpu.pc, cpu.a, cpu.x, cpu.y, cpu.stack())
        return *self._c64.chip_state(), *slow, *main

    def periods(self) -> list[float]:
        """The seconds that may lie between calls, whether or not each writes anything."""
        cycles = (self._frame, *sorted(self._interrupts.periods)[:8])
        return [each / self._c64.system.clock_hz for each in cycles]

    def why_silent(self) -> str | None:
        system = self._c64.kernal
        if system.returned and not any(map(system.hooked, _VECTORS)):
            return "the tune has no play routine and installs no interrupt"
        return None

    def _is_slow(self, period: int) -> bool:
        return period > _IDLE_FRAMES * self._frame and period in self._interrupts.periods

    def _first_call(self) -> int:
        """Run to the end of the first burst of music. One before it may only clear the chip."""
        limit = _START_SECONDS * self._c64.system.clock_hz
        if self._burst(limit) and (any(self._triggered) or self._burst(limit)):
            return self._burst_start
        seconds = self._cpu.clock / self._c64.system.clock_hz
        raise Halted(f"the tune plays no note in its first {seconds:.0f} seconds")

    def _burst(self, give_up: int) -> bool:
        """Run to the end of the next burst. False if none has begun by the cycle `give_up`."""
        cpu, self._writer = self._cpu, None
        while True:
            self._slice()
            if self._writer is None:
                if cpu.clock >= give_up or (self._origin is None and cpu.work > _START_WORK):
                    return False
            elif (
                cpu.clock - self._last_write > self._quiet(self._writer)
                or cpu.clock - self._burst_start > self._frame
            ):
                return True

    def _quiet(self, writer: Context) -> int:
        if writer.level != Level.HANDLER:
            return _QUIET_IN_MAIN
        return _QUIET_IN_HANDLER if self._interrupts.is_running(writer) else _QUIET_AFTER_HANDLER

    def _slice(self) -> None:
        cpu, skipping = self._cpu, self._skipping
        cpu.effort += _SLICE_COST
        if cpu.clock >= self._frame_end:
            self._end_frame()
        next_event = min(self._interrupts.take(), self._frame_end)
        context, began, woke_at = self._interrupts.context, cpu.clock, cpu.woke_at
        if context.level != Level.MAIN:
            cpu.run(_SLICE, next_event)
        elif skipping.main_cycles > 0:
            cpu.run(_SLICE, min(next_event, began + skipping.main_cycles))
            skipping.main_cycles -= cpu.clock - began
        else:
            cpu.skip_to(next_event)
        self._interrupts.leave_finished()
        for number, sid in enumerate(self._sids):
            if sid.written or sid.volume_writes:
                shift = VOICES * number
                written, triggered = sid.written << shift, sid.triggered << shift
                skipping.note(context.level, written, triggered, sid.volume_writes)
                if sid.written & ~sid.sampled:
                    if self._writer is None:
                        self._begin_burst(context, sid.first_write, woke_at)
                    self._last_write = max(self._last_write, sid.last_write)
                self._triggered[number] |= sid.triggered
                sid.written = sid.triggered = sid.volume_writes = 0

    def _begin_burst(self, context: Context, first_write: int, woke_at: int) -> None:
        """It is timed by what set it off, since the way to the first write varies in length."""
        causes = [context.due] if context.level == Level.HANDLER else [self._cpu.woke_at, woke_at]
        earliest = max(self._last_write, first_write - self._frame // 2)
        if context.level != Level.HANDLER:
            earliest = max(earliest, first_write - _WAKE_TO_WRITE)
        self._burst_start = next((at for at in causes if earliest < at <= first_write), first_write)
        self._writer = context

    def _end_frame(self) -> None:
        cpu, bus, interrupts = self._cpu, self._c64.bus, self._interrupts
        sampled = sum(sid.sampled << VOICES * number for number, sid in enumerate(self._sids))
        self._skipping.end_frame(sampled, interrupts.samples_taken)
        interrupts.skips_samples = self._skipping.samples
        # Only a program that keeps time by counting feels the cycles that the video chip takes.
        counts = cpu.woke_at < cpu.clock - self._frame and bus.reads == self._reads
        if counts and interrupts.samples_taken == self._samples_taken:
            cpu.skip_to(cpu.clock + bus.vic.stolen_cycles)
        self._reads, self._samples_taken = bus.reads, interrupts.samples_taken
        self._frame_end = cpu.clock + self._frame - cpu.clock % self._frame
