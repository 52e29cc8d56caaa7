"""What each 6502 opcode does, as lines of Python.

The lines use the registers `a`, `x`, `y` and `s`, the operand `w` and the memory `m`. The flags
are `c`, `v`, `d` and `i`, and `nz`, which holds the last result: Z is set if its low byte is 0,
and N if bit 7 or 8 is.
"""

from typing import NamedTuple

from py65.devices.mpu6502 import MPU


def _compare(register: str) -> str:
    return f"r = {register} - w; c = r >= 0; nz = r & 255"


def _push(value: str) -> str:
    return f"m[256 + s] = {value}; s = s - 1 & 255"


_PULL = "s = s + 1 & 255; w = m[256 + s]"
_ADD = """if d: cpu.add_decimal(w)
else: r = a + w + c; v = (a ^ r) & (w ^ r) & 128; c = r >> 8; nz = a = r & 255"""
_SUBTRACT = """if d: cpu.subtract_decimal(w)
else: r = a - w - 1 + c; v = (a ^ w) & (a ^ r) & 128; c = r >= 0; nz = a = r & 255"""

READS = {
    "LDA": "nz = a = w",
    "LDX": "nz = x = w",
    "LDY": "nz = y = w",
    "AND": "nz = a = a & w",
    "ORA": "nz = a = a | w",
    "EOR": "nz = a = a ^ w",
    "ADC": _ADD,
    "SBC": _SUBTRACT,
    "CMP": _compare("a"),
    "CPX": _compare("x"),
    "CPY": _compare("y"),
    "BIT": "v = w & 64; nz = (w & 128) << 1 | (a & w > 0)",
    "LAX": "nz = a = x = w",
    "LAS": "nz = a = x = s = s & w",
    "ANC": "nz = a = a & w; c = a >> 7",
    "ALR": "c = a & w & 1; nz = a = (a & w) >> 1",
    "ARR": "nz = a = (a & w) >> 1 | c << 7; c = a >> 6 & 1; v = (a ^ a << 1) & 64",
    "ANE": "nz = a = (a | 0xEE) & x & w",
    "SBX": _compare("(a & x)") + "; x = nz",
    "IGN": "pass",  # a NOP with an operand
}
_HIGH = "(e >> 8) + 1 & "  # these stores are masked by the address `e`
STORES = {
    "STA": "a",
    "STX": "x",
    "STY": "y",
    "SAX": "a & x",
    "SHA": _HIGH + "a & x",
    "SHX": _HIGH + "x",
    "SHY": _HIGH + "y",
}
MODIFIES = {
    "ASL": "c = w >> 7; nz = w = w << 1 & 255",
    "ROL": "r = w << 1 | c; c = w >> 7; nz = w = r & 255",
    "LSR": "c = w & 1; nz = w = w >> 1",
    "ROR": "r = w >> 1 | c << 7; c = w & 1; nz = w = r",
    "DEC": "nz = w = w - 1 & 255",
    "INC": "nz = w = w + 1 & 255",
}
# By the top three bits of the opcode: two documented operations on one address.
_PAIRS = {
    0x00: ("SLO", "ASL", "ORA"),
    0x20: ("RLA", "ROL", "AND"),
    0x40: ("SRE", "LSR", "EOR"),
    0x60: ("RRA", "ROR", "ADC"),
    0xC0: ("DCP", "DEC", "CMP"),
    0xE0: ("ISC", "INC", "SBC"),
}
MODIFIES |= {name: f"{MODIFIES[first]}\n{READS[then]}" for name, first, then in _PAIRS.values()}
IMPLIED = {
    "TAX": "nz = x = a",
    "TAY": "nz = y = a",
    "TXA": "nz = a = x",
    "TYA": "nz = a = y",
    "TSX": "nz = x = s",
    "TXS": "s = x",
    "INX": "nz = x = x + 1 & 255",
    "INY": "nz = y = y + 1 & 255",
    "DEX": "nz = x = x - 1 & 255",
    "DEY": "nz = y = y - 1 & 255",
    "CLC": "c = 0",
    "SEC": "c = 1",
    "CLV": "v = 0",
    "CLD": "d = 0",
    "SED": "d = 1",
    "SEI": "i = 1",
    "CLI": "if i: i = 0; cpu.pause()",
    "NOP": "pass",
    "PHA": _push("a"),
    "PHP": _push("cpu.status() | 16"),
    "PLA": f"{_PULL}; nz = a = w",
    "PLP": f"{_PULL}; cpu.set_status(w)",
}
BRANCHES = {
    "BPL": "not nz & 384",
    "BMI": "nz & 384",
    "BVC": "not v",
    "BVS": "v",
    "BCC": "not c",
    "BCS": "c",
    "BNE": "nz & 255",
    "BEQ": "not nz & 255",
}

# For each of py65's addressing modes, the instruction's bytes and the cycles of a read.
_MODES = {
    **dict.fromkeys(("imp", "acc"), (1, 2)),
    **dict.fromkeys(("imm", "rel"), (2, 2)),
    **dict.fromkeys(("zpx", "zpy"), (2, 4)),
    **dict.fromkeys(("abs", "abx", "aby"), (3, 4)),
    "zpg": (2, 3),
    "inx": (2, 6),
    "iny": (2, 5),
    "ind": (3, 5),
}
_OWN_CYCLES = {"PHA": 3, "PHP": 3, "PLA": 4, "PLP": 4, "JSR": 6, "RTS": 6, "RTI": 6, "BRK": 7}
_MODE_BY_LOW_BITS = {3: "inx", 7: "zpg", 15: "abs", 19: "iny", 23: "zpx", 27: "aby", 31: "abx"}
_IGNORED = {
    "imm": (0x80, 0x82, 0x89, 0xC2, 0xE2),
    "zpg": (0x04, 0x44, 0x64),
    "zpx": (0x14, 0x34, 0x54, 0x74, 0xD4, 0xF4),
    "abs": (0x0C,),
    "abx": (0x1C, 0x3C, 0x5C, 0x7C, 0xDC, 0xFC),
}
_IMMEDIATE = {0x0B: "ANC", 0x2B: "ANC", 0x4B: "ALR", 0x6B: "ARR", 0x8B: "ANE", 0xAB: "LAX"}
_IMMEDIATE |= {0xCB: "SBX", 0xEB: "SBC"}


class Opcode(NamedTuple):
    name: str
    mode: str
    size: int
    cycles: int  # without the one that an indexed read takes to cross a page


def _opcode(name: str, mode: str) -> Opcode:
    size, cycles = _MODES[mode]
    if name in STORES or (name in MODIFIES and mode != "acc"):
        cycles += (mode in ("abx", "aby", "iny")) + 2 * (name in MODIFIES)
    if (name, mode) == ("JMP", "abs"):
        cycles = 3
    return Opcode(name, mode, size, _OWN_CYCLES.get(name, cycles))


def _undocumented() -> dict[int, tuple[str, str]]:
    table = {code: (name, "imm") for code, name in _IMMEDIATE.items()}
    table |= {code: ("IGN", mode) for mode, codes in _IGNORED.items() for code in codes}
    table |= dict.fromkeys((0x1A, 0x3A, 0x5A, 0x7A, 0xDA, 0xFA), ("NOP", "imp"))
    for low, mode in _MODE_BY_LOW_BITS.items():
        table |= {high | low: (names[0], mode) for high, names in _PAIRS.items()}
        by_y = {"zpx": "zpy", "abx": "aby"}.get(mode, mode)
        table[0x80 | low] = ("SHA" if by_y in ("iny", "aby") else "SAX", by_y)
        table[0xA0 | low] = ("LAS" if mode == "aby" else "LAX", by_y)
    return table | {0x9C: ("SHY", "abx"), 0x9E: ("SHX", "aby")}


def _all() -> tuple[Opcode, ...]:
    rest = _undocumented()
    return tuple(
        _opcode(*(rest.get(code, ("JAM", "imp")) if name == "???" else (name, mode)))
        for code, (name, mode) in enumerate(MPU.disassemble)
    )


OPCODES = _all()
