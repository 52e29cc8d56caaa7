"""A CIA's two timers, its interrupt flags and its clock. Times are in cycles."""

from tracker.importers.formats.sid.emulator.vic import NEVER

TIMER_A, INTERRUPTS, CONTROL_A = 0x04, 0x0D, 0x0E
START, ONE_SHOT, LOAD, SET_BITS = 0x01, 0x08, 0x10, 0x80

_REGISTERS = 16
_TIMER_REGISTERS, _CLOCK_REGISTERS = range(4, 8), range(8, 12)
_COUNTS_PIN, _COUNTS_A = 0x20, 0x40
_PORT_B = 0x01


class Timer:
    def __init__(self) -> None:
        self.latch = self._held = 0xFFFF
        self.control = 0
        self.step = 1  # cycles a count
        self.next_underflow = NEVER
        self.underflowed_at = 0

    @property
    def period(self) -> int:
        return (self.latch + 1) * self.step

    def count(self, clock: int) -> int:
        if self.next_underflow == NEVER:
            return self._held
        return min((self.next_underflow - clock - 1) // self.step, 0xFFFF)

    def underflow(self, clock: int) -> None:
        """Deal with every underflow up to now, of which there is one at least."""
        if self.control & ONE_SHOT:
            self.underflowed_at = self.next_underflow
            self.control &= ~START
            self.hold(self.latch)
        else:
            self.underflowed_at = clock - (clock - self.next_underflow) % self.period
            self.next_underflow = self.underflowed_at + self.period

    def hold(self, count: int) -> None:
        self._held, self.next_underflow = count, NEVER

    def run(self, first_count: int, step: int) -> None:
        self.step, self.next_underflow = step, first_count + self._held * step


class Cia:
    def __init__(self, clock_hz: int) -> None:
        self.timers = Timer(), Timer()
        self.flags = self.enabled = 0  # bit 0 is timer A's, and bit 1 timer B's
        self.acknowledged = False  # the flags have been read, which allows a new NMI
        self.counters_read = False
        self._registers = bytearray(b"\xff\xff").ljust(_REGISTERS, b"\0")
        self._tenth, self._clock_set_at = clock_hz // 10, 0

    def catch_up(self, clock: int) -> None:
        a, b = self.timers
        if clock >= a.next_underflow:
            a.underflow(clock)
            self.flags |= 1
        if clock >= b.next_underflow:
            b.underflow(clock)
            self.flags |= 2

    def read(self, address: int, clock: int) -> int:
        register = address % _REGISTERS
        self.catch_up(clock)
        if register == INTERRUPTS:
            flags, self.flags = self.flags, 0
            self.acknowledged = True
            return flags | (SET_BITS if flags & self.enabled else 0)
        if register in _TIMER_REGISTERS:
            self.counters_read = True
            return self.timers[register >> 1 & 1].count(clock) >> 8 * (register & 1) & 0xFF
        if register in _CLOCK_REGISTERS:
            self.counters_read = True
            tenths = (clock - self._clock_set_at) // self._tenth
            fields = (tenths % 10, tenths // 10 % 60, tenths // 600 % 60, 1)
            return int(str(fields[register & 3]), 16)
        if register >= CONTROL_A:
            return self.timers[register & 1].control
        # No key is down.
        return 0xFF if register == _PORT_B else self._registers[register]

    def write(self, address: int, value: int, clock: int) -> bool:
        """Whether the write may have changed when the next interrupt comes."""
        register = address % _REGISTERS
        self._registers[register] = value
        self.catch_up(clock)
        if register in _TIMER_REGISTERS:
            timer, low = self.timers[register >> 1 & 1], register & ~1
            shift = 8 * (register - low)
            timer.latch = timer.latch & ~(0xFF << shift) | value << shift
            if shift and not timer.control & START:
                timer.hold(timer.latch)
            if self.timers[1].control & _COUNTS_A and timer is self.timers[0]:
                self._restart(self.timers[1], self.timers[1].count(clock), clock)
                return True
        elif register == INTERRUPTS:
            self.enabled = (self.enabled | value if value & SET_BITS else self.enabled & ~value) & 3
        elif register >= CONTROL_A:
            self._control(self.timers[register & 1], value, clock)
        elif register in _CLOCK_REGISTERS:
            self._clock_set_at = clock
        return register >= INTERRUPTS

    def next_change(self, address: int, clock: int) -> int:
        register = address % _REGISTERS
        a, b = self.timers
        if max(a.underflowed_at, b.underflowed_at) > clock:
            return clock
        if register >= INTERRUPTS:
            return min(a.next_underflow, b.next_underflow)
        if register in _TIMER_REGISTERS:
            timer = self.timers[register >> 1 & 1]
            if timer.next_underflow == NEVER:
                return NEVER
            step = timer.step << 8 * (register & 1)
            return clock + 1 + (timer.next_underflow - clock - 1) % step
        if register in _CLOCK_REGISTERS:
            return clock + 1 + (self._clock_set_at - clock - 1) % self._tenth
        return NEVER

    def _control(self, timer: Timer, value: int, clock: int) -> None:
        a, b = self.timers
        count, count_of_b = timer.latch if value & LOAD else timer.count(clock), b.count(clock)
        timer.control = value & ~LOAD
        self._restart(timer, count, clock)
        if timer is a and b.control & _COUNTS_A:
            self._restart(b, count_of_b, clock)

    def _restart(self, timer: Timer, count: int, clock: int) -> None:
        a, b = self.timers
        timer.hold(count)
        if not timer.control & START:
            return
        if timer is b and timer.control & _COUNTS_A:
            if a.next_underflow != NEVER:
                timer.run(a.next_underflow, a.period)
        elif not timer.control & _COUNTS_PIN:
            timer.run(clock + 1, 1)
