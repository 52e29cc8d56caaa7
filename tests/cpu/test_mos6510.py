import random
from itertools import accumulate, product

import pytest
from py65.devices.mpu6502 import MPU

from tests.cpu.reference_6502 import Processor
from tracker.cpu.mos6510.core import Cpu, Halted
from tracker.cpu.mos6510.opcodes import OPCODES
from tracker.importers.formats.sid.emulator.bus import Bus
from tracker.importers.formats.sid.sid_log import PAL

START = 0x1000
DECIMAL = 8


def run(program, a=0, x=0, carry=0, operand=0):
    """A, X, the carry and the byte at 0010h, after the program."""
    cpu = Cpu(Bus(PAL))
    code = bytes.fromhex(program)
    cpu.memory[START : START + len(code)] = code
    cpu.a, cpu.x, cpu.c, cpu.memory[0x10], pc = a, x, carry, operand, START
    while pc < START + len(code):
        pc = cpu.step(pc)
    return cpu.a, cpu.x, cpu.c, cpu.memory[0x10]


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


LEAVING = ("BRK", "RTI", "RTS")
UNSTABLE = ("JAM", "ANE", "LAS", "SHA", "SHX", "SHY")
COMPARED = [code for code, opcode in enumerate(OPCODES) if opcode.name not in (*LEAVING, *UNSTABLE)]


def both(image, **registers):
    """The two processors on the same memory, with the chips switched out."""
    cpu = Cpu(Bus(PAL))
    cpu.memory[:] = image
    cpu.bus.io_visible = lambda: False
    cpu.bus._chips = [Ram(cpu)] * len(cpu.bus._chips)
    reference = Processor(bytearray(image))
    vars(reference).update(registers)
    cpu.a, cpu.x, cpu.y, cpu.s = reference.a, reference.x, reference.y, reference.sp
    cpu.set_status(reference.p)
    cpu.pc = reference.pc
    return cpu, reference


class Ram:
    def __init__(self, cpu):
        self.write = lambda address, value, clock: cpu.poke(address, value)


def assert_agree(cpu, reference, what):
    ours = cpu.a, cpu.x, cpu.y, cpu.s, cpu.status() | 0x30, cpu.pc
    theirs = reference.a, reference.x, reference.y, reference.sp, reference.p | 0x30, reference.pc
    assert ours == theirs, what
    assert cpu.memory == reference.memory, what


def test_each_opcode_agrees_with_py65():
    chance = random.Random(1)
    cpu, reference = both(chance.randbytes(0x10000))
    for opcode in COMPARED * 12:
        pc = reference.pc = chance.randrange(0x200, 0xFF00)
        cpu.memory[pc] = reference.memory[pc] = opcode
        cpu.a, cpu.x, cpu.y, cpu.s = chance.randbytes(4)
        reference.a, reference.x, reference.y, reference.sp = cpu.a, cpu.x, cpu.y, cpu.s
        reference.p = chance.randrange(256) & ~DECIMAL | 0x30
        cpu.set_status(reference.p)
        reference.step()
        cpu.pc = cpu.step(pc)
        assert_agree(cpu, reference, hex(opcode))


def test_decimal_arithmetic():
    cpu = Cpu(Bus(PAL))
    for a, b, carry in product(range(0, 100, 3), range(0, 100, 7), (0, 1)):
        for operation, result in (
            (cpu.add_decimal, a + b + carry),
            (cpu.subtract_decimal, 100 + a - b - 1 + carry),
        ):
            cpu.a, cpu.c = int(str(a), 16), carry
            operation(int(str(b), 16))
            assert (cpu.c, f"{cpu.a:02x}") == (result // 100, f"{result % 100:02}")


def test_documented_opcodes_take_their_cycles():
    # py65 has DEC of a full address at 3 cycles, for 6.
    ours = {code: each.cycles for code, each in enumerate(OPCODES) if MPU.cycletime[code]}
    assert ours == {code: MPU.cycletime[code] for code in ours} | {0xCE: 6}


def random_loop(chance):
    """A loop with branches and a subroutine, whose stores also change its own operands."""
    names = ("JMP", "JSR", "TXS", "SED", "PLP", "PLA", "PHA", "PHP")
    choices = [code for code in COMPARED if OPCODES[code].name not in names]
    codes = [code for code in chance.choices(choices, k=30) if OPCODES[code].mode[:2] != "in"]
    places = list(accumulate((OPCODES[code].size for code in codes), initial=START + 3))
    immediates = [
        at + 1 for at, code in zip(places[:-1], codes, strict=True) if OPCODES[code].mode == "imm"
    ]
    program = bytes([0x20, 0x00, 0x20])
    for code, after in zip(codes, [*codes[1:], 0xEA], strict=True):
        _, mode, size, _ = OPCODES[code]
        operand = chance.randrange(0x3000, 0x3004) if size == 3 else chance.randrange(256)
        if mode == "rel":
            operand = OPCODES[after].size
        elif mode == "abs" and immediates:
            operand = chance.choice(immediates)
        program += bytes([code]) + operand.to_bytes(2, "little")[: size - 1]
    return program + bytes.fromhex("EA 4C 00 10"), immediates or [0x3000]


@pytest.mark.parametrize("seed", range(16))
def test_translated_code_that_changes_itself_agrees_with_py65(seed):
    chance = random.Random(seed)
    image = bytearray(chance.randbytes(0x10000))
    program, immediates = random_loop(chance)
    image[START : START + len(program)] = program
    # Counts, and from pass 80 on stores the count into an operand, by way of an index.
    low, high = chance.choice(immediates).to_bytes(2, "little")
    counter = f"EE 00 21 AD 00 21 C9 50 90 05 A2 00 9D {low:02X} {high:02X} 60"
    image[0x2000:0x2101] = bytes.fromhex(counter).ljust(0x101, b"\0")
    cpu, reference = both(image, pc=START, sp=0x80)
    while cpu.memory[0x2100] < 200:
        cpu.run(1, cpu.clock + 1)
    for _ in range(10_000):
        reference.step()
        if reference.memory[0x2100] == 200 and reference.pc == cpu.pc:
            break
    assert cpu._translated
    assert_agree(cpu, reference, seed)


def test_a_delay_loop_is_skipped_but_takes_its_time():
    cpu = Cpu(Bus(PAL))
    cpu.memory[START : START + 9] = bytes.fromhex("A0 64 CA D0 FD 88 D0 FA 02")
    cpu.pc = START
    with pytest.raises(Halted):
        cpu.run(10**6, 10**6)
    assert cpu.clock == 2 + 100 * (256 * 5 - 1 + 5) - 1 + 2
    assert cpu.skipped > 0.95 * cpu.clock
