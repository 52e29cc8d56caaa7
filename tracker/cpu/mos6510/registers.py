"""The 6510's registers and stack, and the operations too rare to translate in line."""

_STACK = 0x100
_CARRY, _ZERO, _INTERRUPT, _DECIMAL, BREAK, _ALWAYS, _OVERFLOW, _NEGATIVE = (
    1 << bit for bit in range(8)
)


class Registers:
    """The flags are kept as `opcodes` describes."""

    __slots__ = ("a", "c", "d", "i", "memory", "nz", "pc", "s", "v", "x", "y")

    def __init__(self, memory: bytearray) -> None:
        self.memory = memory
        self.pc = self.a = self.x = self.y = self.c = self.v = self.d = self.i = 0
        self.s, self.nz = 0xFF, 1

    def pause(self) -> None:
        """Called when interrupts may have become possible."""

    def status(self) -> int:
        return (
            _ALWAYS
            | self.c
            | (not self.nz & 0xFF) * _ZERO
            | self.i * _INTERRUPT
            | self.d * _DECIMAL
            | bool(self.v) * _OVERFLOW
            | bool(self.nz & 0x180) * _NEGATIVE
        )

    def set_status(self, status: int) -> None:
        if self.i and not status & _INTERRUPT:
            self.pause()
        self.c, self.v = status & _CARRY, status & _OVERFLOW
        self.i, self.d = bool(status & _INTERRUPT), bool(status & _DECIMAL)
        self.nz = (status & _NEGATIVE) << 1 | (not status & _ZERO)

    def push(self, *values: int) -> None:
        for value in values:
            self.memory[_STACK + self.s] = value
            self.s = self.s - 1 & 0xFF

    def pull(self) -> int:
        self.s = self.s + 1 & 0xFF
        return self.memory[_STACK + self.s]

    def pull_word(self) -> int:
        return self.pull() | self.pull() << 8

    def stack(self) -> bytearray:
        return self.memory[_STACK + self.s + 1 : 2 * _STACK]

    def return_from_interrupt(self, pc: int) -> int:
        self.set_status(self.pull())
        self.pause()
        return self.pull_word()

    def add_decimal(self, value: int) -> None:
        low = (self.a & 15) + (value & 15) + self.c
        total = (self.a & 0xF0) + (value & 0xF0) + (low if low < 10 else (low + 6 & 15) + 16)
        # Z follows the binary sum, and N and V the sum before its high digit is adjusted.
        self.nz = (total & 0x80) << 1 | (self.a + value + self.c & 0xFF > 0)
        self.v = (self.a ^ total) & (value ^ total) & 0x80
        self.c = total >= 0xA0
        self.a = total + 0x60 * self.c & 0xFF

    def subtract_decimal(self, value: int) -> None:
        binary = self.a - value - 1 + self.c
        low = (self.a & 15) - (value & 15) - 1 + self.c
        total = (self.a & 0xF0) - (value & 0xF0) + (low if low >= 0 else (low - 6 & 15) - 16)
        self.nz, self.c = binary & 0xFF, binary >= 0
        self.v = (self.a ^ value) & (self.a ^ binary) & 0x80
        self.a = total - 0x60 * (total < 0) & 0xFF
