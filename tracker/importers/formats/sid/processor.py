"""py65's 6502 with the stable undocumented opcodes, for calling one routine.

Imports run on the far quicker `emulator.cpu`, which the tests hold to this one.
"""

from collections.abc import Callable
from typing import Any

from py65.devices.mpu6502 import MPU

from tracker.errors import TrackerError

_Address = Callable[[], int]
_Instruction = Callable[[Any], None]

_IO = range(0xD000, 0xE000)
_KERNAL = 0xE000
_KERNAL_INTERRUPT_EXITS = (0xEA31, 0xEA7B, 0xEA7E, 0xEA81, 0xFEBC)
_CALLER_STACK = 0xF6
_RASTER_HIGH, _RASTER, _VIDEO_INTERRUPT = 0xD011, 0xD012, 0xD019
_RASTER_LINES = 312
_INSTRUCTIONS_A_LINE = 20

# An addressing mode's method and operand bytes, by the low five bits of the opcode.
_MODES = {
    0x03: ("IndirectXAddr", 1),
    0x07: ("ZeroPageAddr", 1),
    0x0F: ("AbsoluteAddr", 2),
    0x13: ("IndirectYAddr", 1),
    0x17: ("ZeroPageXAddr", 1),
    0x1B: ("AbsoluteYAddr", 2),
    0x1F: ("AbsoluteXAddr", 2),
}
# SLO, RLA, SRE, RRA, DCP and ISC each do two documented operations on one address.
_PAIRS = {
    0x00: ("opASL", "opORA"),
    0x20: ("opROL", "opAND"),
    0x40: ("opLSR", "opEOR"),
    0x60: ("opROR", "opADC"),
    0xC0: ("opDECR", "compare_a"),
    0xE0: ("opINCR", "opSBC"),
}
_NOPS = {
    0: (0x1A, 0x3A, 0x5A, 0x7A, 0xDA, 0xFA),
    1: (0x04, 0x14, 0x34, 0x44, 0x54, 0x64, 0x74, 0x80, 0x82, 0x89, 0xC2, 0xD4, 0xE2, 0xF4),
    2: (0x0C, 0x1C, 0x3C, 0x5C, 0x7C, 0xDC, 0xFC),
}


class _Returned(Exception):
    pass


class Processor(MPU):  # type: ignore[misc]
    """Stores to D000h-DFFFh go to `write_io`, which says whether they also reach memory."""

    memory: bytearray
    pc: int
    sp: int
    p: int
    a: int
    x: int
    y: int

    def __init__(self, memory: bytearray, write_io: Callable[[int, int], bool]) -> None:
        super().__init__(memory)
        self.write_io = write_io
        self.instructions = 0
        self._table = _instruction_table()

    def call(self, address: int, a: int, limit: int) -> bool:
        """Run a routine; False if it has not returned after about `limit` instructions."""
        self.pc, self.sp, self.a, self.x, self.y = address, _CALLER_STACK, a, 0, 0
        self.p = self.UNUSED | self.INTERRUPT
        memory, table = self.memory, self._table
        # A routine may wait for the beam, so the beam moves, unless the tune itself lies there.
        beam = not any(memory[0xD000:_RASTER_HIGH])
        saved = memory[_RASTER_HIGH : _VIDEO_INTERRUPT + 1]
        line = range(_INSTRUCTIONS_A_LINE)
        lines = 0
        try:
            for lines in range(limit // _INSTRUCTIONS_A_LINE):
                if beam:
                    raster = lines % _RASTER_LINES
                    memory[_RASTER_HIGH], memory[_RASTER] = raster >> 1 & 0x80, raster & 0xFF
                for _ in line:
                    pc = self.pc & 0xFFFF
                    self.pc = pc + 1
                    table[memory[pc]](self)
        except _Returned:
            return True
        except IndexError as error:
            raise TrackerError("the tune's code runs off the end of memory") from error
        finally:
            self.instructions += (lines + 1) * _INSTRUCTIONS_A_LINE
            if beam:
                memory[_RASTER_HIGH : _VIDEO_INTERRUPT + 1] = saved
        return False

    def opLDA(self, address: _Address) -> None:
        super().opLDA(address)

    def opAND(self, address: _Address) -> None:
        super().opAND(address)

    def opSTA(self, address: _Address) -> None:
        self.store(address(), self.a)

    def opSTX(self, address: _Address) -> None:
        self.store(address(), self.x)

    def opSTY(self, address: _Address) -> None:
        self.store(address(), self.y)

    def store(self, place: int, value: int) -> None:
        if place not in _IO or self.write_io(place, value):
            self.memory[place] = value

    def compare_a(self, address: _Address) -> None:
        self.opCMPR(address, self.a)

    def store_a_and_x(self, address: _Address) -> None:
        self.store(address(), self.a & self.x)

    def load_a_and_x(self, address: _Address) -> None:
        self.opLDA(address)
        self.x = self.a

    def and_into_carry(self, address: _Address) -> None:
        self.opAND(address)
        self.p = self.p & ~self.CARRY | self.a >> 7

    def and_then_shift(self, address: _Address) -> None:
        self.opAND(address)
        self.opLSR(None)

    def and_then_rotate(self, address: _Address) -> None:
        self.opAND(address)
        self.opROR(None)
        overflow = (self.a ^ self.a << 1) & self.OVERFLOW
        self.p = self.p & ~(self.CARRY | self.OVERFLOW) | self.a >> 6 & 1 | overflow

    def subtract_from_a_and_x(self, address: _Address) -> None:
        self.opCMPR(address, self.a & self.x)
        self.x = (self.a & self.x) - self.memory[address()] & 0xFF


def _instruction_table() -> list[_Instruction]:
    table = [_unknown if run is MPU.inst_not_implemented else run for run in MPU.instruct]
    for low, (mode, size) in _MODES.items():
        for high, operations in _PAIRS.items():
            table[high | low] = _instruction(mode, size, *operations)
        by_y = mode.replace("PageX", "PageY").replace("AbsoluteX", "AbsoluteY")
        if low != 0x1B:
            table[0xA0 | low] = _instruction(by_y, size, "load_a_and_x")
        if low in (0x03, 0x07, 0x0F, 0x17):
            table[0x80 | low] = _instruction(by_y, size, "store_a_and_x")
    immediate = {
        0x0B: "and_into_carry",
        0x2B: "and_into_carry",
        0x4B: "and_then_shift",
        0x6B: "and_then_rotate",
        0xAB: "load_a_and_x",
        0xCB: "subtract_from_a_and_x",
        0xEB: "opSBC",
    }
    for opcode, operation in immediate.items():
        table[opcode] = _instruction("ProgramCounter", 1, operation)
    for size, opcodes in _NOPS.items():
        for opcode in opcodes:
            table[opcode] = _instruction("ProgramCounter", size)
    table[0x00] = _break
    table[0x40] = _leaving(table[0x40])
    table[0x60] = _leaving(table[0x60])
    return table


def _instruction(mode: str, size: int, *operations: str) -> _Instruction:
    def run(cpu: Processor) -> None:
        place = getattr(cpu, mode)()
        for operation in operations:
            getattr(cpu, operation)(lambda: place)
        cpu.pc += size

    return run


def _leaving(return_instruction: _Instruction) -> _Instruction:
    def run(cpu: Processor) -> None:
        if cpu.sp >= _CALLER_STACK:
            raise _Returned
        return_instruction(cpu)

    return run


def _break(cpu: Processor) -> None:
    """Empty memory. Where the KERNAL would be, its routines return at once."""
    place = cpu.pc - 1
    if place < _KERNAL or place in _KERNAL_INTERRUPT_EXITS or cpu.sp >= _CALLER_STACK:
        raise _Returned
    cpu.pc = cpu.stPopWord() + 1


def _unknown(cpu: Processor) -> None:
    place = cpu.pc - 1
    raise TrackerError(
        f"the tune runs opcode {cpu.memory[place]:02X}h at {place:04X}h, "
        "which halts a C64 or does not work reliably on one"
    )
