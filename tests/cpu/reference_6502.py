"""py65's 6502 with the stable undocumented opcodes, against which ours is checked."""

from collections.abc import Callable
from typing import Any

from py65.devices.mpu6502 import MPU

_Address = Callable[[], int]
_Instruction = Callable[[Any], None]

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


class Processor(MPU):
    def __init__(self, memory):
        super().__init__(memory)
        self._table = _instruction_table()

    def step(self):
        opcode = self.memory[self.pc]
        self.pc += 1
        self._table[opcode](self)
        self.pc &= 0xFFFF

    def compare_a(self, address: _Address) -> None:
        self.opCMPR(address, self.a)

    def store_a_and_x(self, address: _Address) -> None:
        self.memory[address()] = self.a & self.x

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
    table = list(MPU.instruct)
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
    return table


def _instruction(mode: str, size: int, *operations: str) -> _Instruction:
    def run(cpu: Processor) -> None:
        place = getattr(cpu, mode)()
        for operation in operations:
            getattr(cpu, operation)(lambda: place)
        cpu.pc += size

    return run
