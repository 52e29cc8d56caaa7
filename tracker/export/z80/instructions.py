"""Every documented Z80 instruction, as a table from its form to its encoding.

In a form, `#` stands for any expression. In an encoding, a letter stands for the next
expression of the instruction: see `Field`.
"""

from collections.abc import Iterator
from enum import Enum


class Field(Enum):
    BYTE = "n"
    WORD = "w"
    DISPLACEMENT = "d"
    RELATIVE = "e"


Encoding = tuple[int | Field, ...]

_REGISTERS = ("B", "C", "D", "E", "H", "L", "(HL)", "A")
_PAIRS = ("BC", "DE", "HL", "SP")
_CONDITIONS = ("NZ", "Z", "NC", "C", "PO", "PE", "P", "M")
_ARITHMETIC = ("ADD A,", "ADC A,", "SUB ", "SBC A,", "AND ", "XOR ", "OR ", "CP ")
_SHIFTS = {"RLC": 0, "RRC": 1, "RL": 2, "RR": 3, "SLA": 4, "SRA": 5, "SRL": 7}
_INDEX_PREFIXES = {"IX": 0xDD, "IY": 0xFD}

RESERVED_WORDS = frozenset(
    (*_REGISTERS, *_PAIRS, *_CONDITIONS, *_INDEX_PREFIXES, "AF", "AF'", "I", "R")
)
# Their first operand is part of the opcode, so their forms spell out its value.
NUMBERED = frozenset(("BIT", "RES", "SET", "RST", "IM"))

_IRREGULAR = """
NOP=00 | RLCA=07 | RRCA=0F | RLA=17 | RRA=1F | DAA=27 | CPL=2F | SCF=37 | CCF=3F | HALT=76
RET=C9 | EXX=D9 | DI=F3 | EI=FB | EX AF,AF'=08 | EX DE,HL=EB | EX (SP),HL=E3 | LD SP,HL=F9
DJNZ #=10 e | JR #=18 e | JP #=C3 w | JP (HL)=E9 | CALL #=CD w | OUT (#),A=D3 n | IN A,(#)=DB n
LD (BC),A=02 | LD A,(BC)=0A | LD (DE),A=12 | LD A,(DE)=1A
LD (#),HL=22 w | LD HL,(#)=2A w | LD (#),A=32 w | LD A,(#)=3A w
NEG=ED 44 | RETN=ED 45 | RETI=ED 4D | RRD=ED 67 | RLD=ED 6F | IM 0=ED 46 | IM 1=ED 56 | IM 2=ED 5E
LD I,A=ED 47 | LD R,A=ED 4F | LD A,I=ED 57 | LD A,R=ED 5F
LDI=ED A0 | CPI=ED A1 | INI=ED A2 | OUTI=ED A3 | LDD=ED A8 | CPD=ED A9 | IND=ED AA | OUTD=ED AB
LDIR=ED B0 | CPIR=ED B1 | INIR=ED B2 | OTIR=ED B3
LDDR=ED B8 | CPDR=ED B9 | INDR=ED BA | OTDR=ED BB
"""


def _irregular() -> Iterator[tuple[str, Encoding]]:
    for entry in _IRREGULAR.strip().replace("\n", " | ").split(" | "):
        form, code = entry.split("=")
        yield form, tuple(Field(part) if len(part) == 1 else int(part, 16) for part in code.split())


def _on_registers() -> Iterator[tuple[str, Encoding]]:
    for low, register in enumerate(_REGISTERS):
        middle = low << 3
        yield f"INC {register}", (0x04 | middle,)
        yield f"DEC {register}", (0x05 | middle,)
        yield f"LD {register},#", (0x06 | middle, Field.BYTE)
        if register != "(HL)":
            yield f"IN {register},(C)", (0xED, 0x40 | middle)
            yield f"OUT (C),{register}", (0xED, 0x41 | middle)
        for name, number in _SHIFTS.items():
            yield f"{name} {register}", (0xCB, number << 3 | low)
        for number in range(8):
            if not register == _REGISTERS[number] == "(HL)":
                yield f"LD {_REGISTERS[number]},{register}", (0x40 | number << 3 | low,)
            yield f"{_ARITHMETIC[number]}{register}", (0x80 | number << 3 | low,)
            for name, base in (("BIT", 0x40), ("RES", 0x80), ("SET", 0xC0)):
                yield f"{name} {number},{register}", (0xCB, base | number << 3 | low)


def _on_pairs() -> Iterator[tuple[str, Encoding]]:
    for number, pair in enumerate(_PAIRS):
        high = number << 4
        stacked = pair.replace("SP", "AF")
        yield f"LD {pair},#", (0x01 | high, Field.WORD)
        yield f"INC {pair}", (0x03 | high,)
        yield f"DEC {pair}", (0x0B | high,)
        yield f"ADD HL,{pair}", (0x09 | high,)
        yield f"SBC HL,{pair}", (0xED, 0x42 | high)
        yield f"ADC HL,{pair}", (0xED, 0x4A | high)
        yield f"POP {stacked}", (0xC1 | high,)
        yield f"PUSH {stacked}", (0xC5 | high,)
        if pair != "HL":
            yield f"LD (#),{pair}", (0xED, 0x43 | high, Field.WORD)
            yield f"LD {pair},(#)", (0xED, 0x4B | high, Field.WORD)


def _in_eights() -> Iterator[tuple[str, Encoding]]:
    for number, condition in enumerate(_CONDITIONS):
        middle = number << 3
        yield f"RET {condition}", (0xC0 | middle,)
        yield f"JP {condition},#", (0xC2 | middle, Field.WORD)
        yield f"CALL {condition},#", (0xC4 | middle, Field.WORD)
        yield f"{_ARITHMETIC[number]}#", (0xC6 | middle, Field.BYTE)
        yield f"RST {middle}", (0xC7 | middle,)
        if number < 4:
            yield f"JR {condition},#", (0x20 | middle, Field.RELATIVE)


def _indexed(plain: dict[str, Encoding]) -> Iterator[tuple[str, Encoding]]:
    """A prefix turns HL into IX or IY; the displacement always follows the first opcode byte."""
    for form, code in plain.items():
        if "HL" not in form or code[0] == 0xED or form == "EX DE,HL":
            continue
        for index, prefix in _INDEX_PREFIXES.items():
            if "(HL)" in form and form != "JP (HL)":
                displaced = (prefix, code[0], Field.DISPLACEMENT, *code[1:])
                yield form.replace("HL", f"{index}+#"), displaced
            else:
                yield form.replace("HL", index), (prefix, *code)


_PLAIN = dict((*_irregular(), *_on_registers(), *_on_pairs(), *_in_eights()))
FORMS: dict[str, Encoding] = _PLAIN | dict(_indexed(_PLAIN))
