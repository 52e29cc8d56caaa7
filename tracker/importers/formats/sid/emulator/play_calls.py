"""Plays a PSID that names its play routine: we call it, and no other interrupt is taken."""

from tracker.cpu.mos6510.core import CYCLES_AN_INSTRUCTION, Halted
from tracker.importers.chiplog.chip_log import check_rate
from tracker.importers.formats.sid.emulator.c64 import C64, SAMPLE_WRITES, Update
from tracker.importers.formats.sid.emulator.vic import NEVER

_PLAY_CYCLES = 5_000_000  # a call may stop to play a sample
_BUSY = 2 / 3  # of the time


class PlayCalls:
    def __init__(self, c64: C64, uses_timer: bool, init_instructions: int) -> None:
        self._c64, self.uses_timer = c64, uses_timer
        self._hz = c64.system.clock_hz
        self.init_returned = self._finish(init_instructions * CYCLES_AN_INSTRUCTION)
        self._first = self._next = max(self._next_tick(), c64.cpu.clock)
        self._busy_cycles = 0

    def next_update(self) -> Update:
        c64, cpu, start = self._c64, self._c64.cpu, self._next
        cpu.skip_to(start)
        if self.uses_timer:
            c64.bus.cias[0].catch_up(start)
        tick = self._next_tick()
        c64.call(c64.file.play)
        c64.bus.sids[0].volume_writes = 0
        if not self._finish(_PLAY_CYCLES):
            raise Halted(f"the play routine at {c64.file.play:04X}h never returns")
        c64.sample_frames += c64.bus.sids[0].volume_writes > SAMPLE_WRITES
        self._busy_cycles += cpu.clock - start
        timer = c64.bus.cias[0].timers[0]
        if self.uses_timer:
            check_rate(c64.system.clock_hz / timer.period)
            # The routine may have restarted the timer.
            if timer.underflowed_at <= start and timer.next_underflow != NEVER:
                tick = timer.next_underflow
        # A call that overruns is followed at once by the next.
        self._next = max(tick, cpu.clock)
        return Update((start - self._first) / self._hz, (self._next - self._first) / self._hz)

    def state(self) -> tuple[object, ...]:
        return self._c64.chip_state()

    def periods(self) -> None:
        """Every call is an update, so there is no rate to be found."""

    def why_silent(self) -> str | None:
        if not self.init_returned:
            return f"the init routine at {self._c64.file.init:04X}h never returns"
        if self._busy_cycles > _BUSY * (self._next - self._first):
            return "the play routine keeps the processor busy, as sample players do"
        return None

    def _finish(self, cycles: int) -> bool:
        cpu, kernal = self._c64.cpu, self._c64.kernal
        limit = cpu.clock + cycles
        while not kernal.returned and cpu.clock < limit:
            cpu.run(cycles, limit)
        return kernal.returned

    def _next_tick(self) -> int:
        clock, cia, frame = self._c64.cpu.clock, self._c64.bus.cias[0], self._c64.bus.vic.frame
        if not self.uses_timer:
            return clock + frame - clock % frame
        cia.catch_up(clock)
        timer = cia.timers[0]
        return clock + timer.period if timer.next_underflow == NEVER else timer.next_underflow
