import random

import pytest
from py65.devices.mpu6502 import MPU

from tracker.importers.formats.sid.processor import Processor

START = 0x1000
CARRY = 1


def run(program, a=0, x=0, carry=0, operand=0):
    """A, X, the carry and the byte at 0010h, after the program."""
    memory = bytearray(0x10000)
    setup = bytes([0x38 if carry else 0x18, 0xA2, x])
    whole = setup + bytes.fromhex(program) + b"\x60"
    memory[START : START + len(whole)] = whole
    memory[0x10] = operand
    cpu = Processor(memory, lambda address, value: True)
    assert cpu.call(START, a, 100)
    return cpu.a, cpu.x, cpu.p & CARRY, memory[0x10]


@pytest.mark.parametrize(
    ("name", "program", "before", "after"),
    [
        ("SLO", "07 10", (0x01, 0, 0, 0x81), (0x03, 0, 1, 0x02)),
        ("RLA", "2F 10 00", (0x0F, 0, 1, 0x84), (0x09, 0, 1, 0x09)),
        ("SRE", "57 0E", (0xFF, 2, 0, 0x03), (0xFE, 2, 1, 0x01)),
        ("RRA", "7F 0E 00", (0x10, 2, 0, 0x05), (0x13, 2, 0, 0x02)),
        ("SAX", "87 10", (0xF0, 0x3C, 0, 0), (0xF0, 0x3C, 0, 0x30)),
        ("LAX", "A0 02 BF 0E 00", (0, 9, 0, 0x42), (0x42, 0x42, 0, 0x42)),
        ("DCP", "C7 10", (0x05, 0, 0, 0x06), (0x05, 0, 1, 0x05)),
        ("ISC", "E7 10", (0x09, 0, 1, 0x03), (0x05, 0, 1, 0x04)),
        ("ANC", "0B 80", (0xC1, 0, 0, 0), (0x80, 0, 1, 0)),
        ("ALR", "4B 0F", (0xF5, 0, 0, 0), (0x02, 0, 1, 0)),
        ("ARR", "6B FF", (0x80, 0, 1, 0), (0xC0, 0, 1, 0)),
        ("SBX", "CB 02", (0x0F, 0x35, 0, 0), (0x0F, 0x03, 1, 0)),
        ("SBC", "EB 01", (0x05, 0, 1, 0), (0x04, 0, 1, 0)),
        ("NOP", "1A 80 E8 1C E8 E8", (1, 2, 0, 3), (1, 2, 0, 3)),
    ],
)
def test_undocumented_opcodes(name, program, before, after):
    assert run(program, *before) == after


def test_the_quick_paths_agree_with_py65():
    chance = random.Random(1)
    image = chance.randbytes(0x10000)
    quick = Processor(bytearray(image), lambda address, value: True)
    plain = MPU(bytearray(image))
    leaving = (0x00, 0x40, 0x60)
    documented = [op for op in range(256) if MPU.disassemble[op][0] != "???" and op not in leaving]
    for opcode in documented * 20:
        state = {name: chance.randrange(256) for name in ("a", "x", "y", "p", "sp")}
        pc = chance.randrange(0x200, 0xFF00)
        for cpu in quick, plain:
            cpu.memory[pc], cpu.pc = opcode, pc
            vars(cpu).update(state)
        plain.step()
        quick.pc += 1
        quick._table[opcode](quick)
        registers = [
            (cpu.a, cpu.x, cpu.y, cpu.p, cpu.sp, cpu.pc & 0xFFFF) for cpu in (quick, plain)
        ]
        assert registers[0] == registers[1], hex(opcode)
        assert quick.memory == plain.memory, hex(opcode)
