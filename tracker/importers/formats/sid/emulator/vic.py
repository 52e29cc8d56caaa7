"""The video chip's raster counter and raster interrupt. Times are in cycles."""

from tracker.importers.formats.sid.sid_log import System

NEVER = 1 << 62
CONTROL, LINE, FLAGS, ENABLE = 0x11, 0x12, 0x19, 0x1A

_REGISTERS = 64
_SCREEN_ON = 0x10
_COLLISIONS = (0x1E, 0x1F)
_BAD_LINE_CYCLES = 25 * 43  # a frame


class Vic:
    def __init__(self, system: System) -> None:
        self.frame = system.frame_cycles
        self._line = system.line_cycles
        self._registers = bytearray(_REGISTERS)
        self._registers[CONTROL] = 0x1B
        self._compare = 0
        self.flag = self.enabled = False
        self.flagged_at = 0
        self.next_match = self.frame
        self.programmed = False  # the raster interrupt has been set up or switched off

    @property
    def stolen_cycles(self) -> int:
        """How long the chip holds the processor in each frame, to fetch the screen."""
        return _BAD_LINE_CYCLES if self._registers[CONTROL] & _SCREEN_ON else 0

    def catch_up(self, clock: int) -> None:
        if clock >= self.next_match:
            self.flagged_at = clock - (clock - self.next_match) % self.frame
            self.flag, self.next_match = True, self.flagged_at + self.frame

    def read(self, address: int, clock: int) -> int:
        register = address % _REGISTERS
        if register == LINE:
            return clock % self.frame // self._line & 0xFF
        if register == CONTROL:
            return self._registers[CONTROL] & 0x7F | clock % self.frame // self._line >> 8 << 7
        if register == FLAGS:
            self.catch_up(clock)
            return 0x70 | self.flag | (self.flag and self.enabled) << 7
        if register in _COLLISIONS:
            return 0
        return self._registers[register] | (0xF0 if register == ENABLE else 0)

    def write(self, address: int, value: int, clock: int) -> bool:
        """Whether the write may have changed when the next interrupt comes."""
        register = address % _REGISTERS
        self._registers[register] = value
        if register not in (CONTROL, LINE, FLAGS, ENABLE):
            return False
        self.catch_up(clock)
        if register == FLAGS:
            self.flag &= not value & 1
            return False
        self.programmed |= register != CONTROL
        self.enabled = bool(self._registers[ENABLE] & 1)
        compare = self._registers[CONTROL] >> 7 << 8 | self._registers[LINE]
        if compare == self._compare:
            return register == ENABLE
        self._compare, start = compare, compare * self._line
        if compare == clock % self.frame // self._line:
            self.flag, self.flagged_at = True, clock
        self.next_match = clock + 1 + (start - clock - 1) % self.frame
        if start >= self.frame:
            self.next_match = NEVER
        return True

    def next_change(self, address: int, clock: int) -> int:
        register = address % _REGISTERS
        if register == FLAGS:
            return NEVER if self.flag and self.flagged_at <= clock else self._next_flag(clock)
        if register in (LINE, CONTROL):
            return self.lines_later(clock, 1 if register == LINE else 256)
        return NEVER

    def lines_later(self, clock: int, lines: int) -> int:
        """When that many more lines have begun, or sooner if the counter's low byte wraps."""
        into = clock % self.frame
        line = into // self._line
        return clock - into + min(min(line + lines, (line | 0xFF) + 1) * self._line, self.frame)

    def _next_flag(self, clock: int) -> int:
        return self.flagged_at if self.flagged_at > clock else self.next_match
