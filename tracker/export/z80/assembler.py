"""A two-pass Z80 assembler for the syntax that the TVC's assemblers have in common.

`Label:` starts in column 1 and ignores case. Expressions are decimal or `$` hex numbers and
labels, joined by `+ - *`. The directives are ORG, EQU, DB, DW and DS. Whatever else one assembler
or another accepts is refused, so that a source which passes here builds in
pasmo and z80asm too.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import prod
from typing import NamedTuple

from tracker.export.z80.instructions import FORMS, NUMBERED, RESERVED_WORDS, Field
from tracker.system.errors import TrackerError

MEMORY_SIZE = 0x10000

# A sum of terms, each a number times any labels.
_Expression = tuple[tuple[int, tuple[str, ...]], ...]
_Part = bytes | tuple[Field, _Expression]

_NAME = r"[A-Za-z][A-Za-z0-9_]*"
_TEXT = r'"[ !#-\[\]-~]*"'  # printable ASCII but for the quote and the backslash
_LINE = re.compile(rf'(?:({_NAME}):|(?=\s|;|$))\s*([A-Za-z]+\b)?((?:{_TEXT}|[^;"])*)(?:;.*)?')
_OPERAND = re.compile(rf",((?:{_TEXT}|[^,])*)")
_FACTOR = re.compile(rf"\s*([-+*])\s*(-?)\s*(?:([0-9]+)|\$([0-9A-Fa-f]+)|({_NAME}))\s*")
_INDEXED = re.compile(r"\(\s*(I[XY])\s*([-+].*)?\)", re.IGNORECASE)
_LITERAL_OPERANDS = RESERVED_WORDS | {"(BC)", "(DE)", "(SP)", "(C)"}
_RANGES = {
    Field.BYTE: ("a byte", -128, 255),
    Field.WORD: ("a word", -32768, 65535),
    Field.DISPLACEMENT: ("an index displacement", -128, 127),
    Field.RELATIVE: ("a relative jump", -128, 127),
}


@dataclass(frozen=True)
class Assembly:
    origin: int
    code: bytes
    symbols: dict[str, int]


class _Line(NamedTuple):
    label: str | None
    parts: tuple[_Part, ...] = ()
    size: int = 0
    directive: str | None = None  # ORG, EQU or DS
    arguments: tuple[_Expression, ...] = ()


def _expression(text: str) -> _Expression:
    signed, position = f"+{text}", 0
    terms: list[tuple[int, tuple[str, ...]]] = []
    while position < len(signed):
        factor = _FACTOR.match(signed, position)
        if factor is None:
            raise TrackerError(f"cannot read the expression {text!r}")
        operator, minus, decimal, hexadecimal, name = factor.groups()
        number, names = terms.pop() if operator == "*" else (-1 if operator == "-" else 1, ())
        if name:
            names = (*names, name)
        else:
            number *= int(decimal) if decimal else int(hexadecimal, 16)
        terms.append((-number if minus else number, names))
        position = factor.end()
    if text.startswith("-") and len(terms) > 1:
        raise TrackerError(f"pasmo would negate all of {text!r}; put a positive term first")
    return tuple(terms)


def _constant(expression: _Expression) -> int | None:
    return None if any(names for _, names in expression) else sum(n for n, _ in expression)


def _encode(field: Field, value: int) -> bytes:
    what, low, high = _RANGES[field]
    if not low <= value <= high:
        raise TrackerError(f"{value} is out of range for {what} ({low} to {high})")
    return (value & 0xFFFF).to_bytes(2, "little") if field is Field.WORD else bytes([value & 0xFF])


def _part(field: Field, expression: _Expression) -> _Part:
    value = None if field is Field.RELATIVE else _constant(expression)
    return (field, expression) if value is None else _encode(field, value)


def _instruction(mnemonic: str, operands: list[str]) -> list[_Part]:
    shapes, values = [], []
    for position, operand in enumerate(operands):
        if operand.upper() in _LITERAL_OPERANDS:
            shapes.append(operand.upper())
        elif indexed := _INDEXED.fullmatch(operand):
            index, offset = indexed[1].upper(), indexed[2] or ""
            shapes.append(f"({index})" if mnemonic == "JP" and not offset else f"({index}+#)")
            values.append(_expression(offset.removeprefix("+") or "0"))
        elif mnemonic in NUMBERED and position == 0:
            number = _constant(_expression(operand))
            if number is None:
                raise TrackerError(f"{mnemonic} needs a number here, not the label in {operand!r}")
            shapes.append(str(number))
        elif operand.startswith("(") and operand.endswith(")"):
            shapes.append("(#)")
            values.append(_expression(operand[1:-1]))
        else:
            shapes.append("#")
            values.append(_expression(operand))
    encoding = FORMS.get(f"{mnemonic} {','.join(shapes)}".rstrip())
    if encoding is None:
        written = f"{mnemonic} {','.join(operands)}".rstrip()
        raise TrackerError(f"{written!r} is not a Z80 instruction")
    return [bytes([e]) if isinstance(e, int) else _part(e, values.pop(0)) for e in encoding]


def _data(field: Field, operands: list[str]) -> list[_Part]:
    return [
        operand[1:-1].encode("ascii")
        if field is Field.BYTE and re.fullmatch(_TEXT, operand)
        else _part(field, _expression(operand))
        for operand in operands or [""]
    ]


@lru_cache(maxsize=16384)
def _parse(text: str) -> _Line:
    match = _LINE.fullmatch(text)
    if match is None or (match[3].strip() and not match[2]):
        raise TrackerError(f"cannot read {text.strip()!r}")
    label, mnemonic = match[1], (match[2] or "").upper()
    if label and label.upper() in RESERVED_WORDS:
        raise TrackerError(f"{label!r} names a register or condition and cannot be a label")
    if not mnemonic:
        return _Line(label)
    operands = [o.strip() for o in _OPERAND.findall(f",{match[3]}")] if match[3].strip() else []
    if mnemonic in ("ORG", "EQU", "DS"):
        if not 1 <= len(operands) <= (2 if mnemonic == "DS" else 1):
            raise TrackerError(f"{mnemonic} cannot have {len(operands)} operands")
        if mnemonic == "EQU" and not label:
            raise TrackerError("EQU needs a label")
        return _Line(label, directive=mnemonic, arguments=tuple(map(_expression, operands)))
    if mnemonic in ("DB", "DW"):
        parts = _data(Field.BYTE if mnemonic == "DB" else Field.WORD, operands)
    else:
        parts = _instruction(mnemonic, operands)
    size = sum(len(p) if isinstance(p, bytes) else 1 + (p[0] is Field.WORD) for p in parts)
    fixed = [part for part in parts if isinstance(part, bytes)]
    return _Line(label, (b"".join(fixed),) if len(fixed) == len(parts) else tuple(parts), size)


class _Symbols:
    """Labels and EQUs.

    An EQU may refer forward, but is then of use only below its own line: above it, two-pass
    assemblers silently take the value of their first pass.
    """

    def __init__(self) -> None:
        self.spellings: dict[str, str] = {}
        self._values: dict[str, int] = {}

    def define(self, name: str, value: int | _Expression) -> None:
        key = name.lower()
        if key in self.spellings:
            raise TrackerError(f"the label {name!r} is already defined")
        if isinstance(value, int):
            self._values[key] = value
        elif all(used.lower() in self._values for _, names in value for used in names):
            self._values[key] = self.evaluate(value)
        self.spellings[key] = name

    def settle(self, name: str, expression: _Expression) -> None:
        self._values[name.lower()] = self.evaluate(expression)

    def value(self, name: str) -> int:
        key = name.lower()
        if key in self._values:
            return self._values[key]
        if key in self.spellings:
            raise TrackerError(f"{name!r} refers forward, so it has no value here yet")
        raise TrackerError(f"unknown label {name!r}")

    def evaluate(self, expression: _Expression) -> int:
        total = 0
        for term, names in expression:
            for name in names:
                term *= self.value(name)
            total += term
        return total


class _Assembler:
    def __init__(self, origin: int) -> None:
        self.origin = origin
        self.code = bytearray()
        self.symbols = _Symbols()
        self.line_number = 0
        self._open_lines: list[tuple[int, int, _Line]] = []  # line number, offset, line

    def lay_out(self, source: str) -> None:
        """Give every label its address and every line its room."""
        for number, text in enumerate(source.splitlines(), 1):
            self.line_number = number
            line = _parse(text)
            if line.directive == "ORG":
                self._move_to(self.symbols.evaluate(line.arguments[0]))
            if line.label:
                here = self.origin + len(self.code)
                self.symbols.define(
                    line.label, line.arguments[0] if line.directive == "EQU" else here
                )
            if line.directive == "EQU":
                self._open_lines.append((number, 0, line))
            elif line.directive == "DS":
                self._reserve(*map(self.symbols.evaluate, line.arguments))
            elif len(line.parts) == 1 and isinstance(line.parts[0], bytes):
                self.code += line.parts[0]
            elif line.parts:
                self._open_lines.append((number, len(self.code), line))
                self.code += bytes(line.size)
            if self.origin + len(self.code) > MEMORY_SIZE:
                raise TrackerError("the code runs past the end of memory at $FFFF")

    def fill_in(self) -> None:
        """Complete the lines that refer to labels."""
        for number, offset, line in self._open_lines:
            self.line_number = number
            if line.label and line.directive == "EQU":
                self.symbols.settle(line.label, line.arguments[0])
            for part in line.parts:
                if not isinstance(part, bytes):
                    field, expression = part
                    value = self.symbols.evaluate(expression)
                    if field is Field.RELATIVE:
                        value -= self.origin + offset + 1
                    part = _encode(field, value)
                self.code[offset : offset + len(part)] = part
                offset += len(part)

    def _move_to(self, address: int) -> None:
        lowest = self.origin + len(self.code) if self.code else 0
        if not lowest <= address < MEMORY_SIZE:
            raise TrackerError(f"ORG must be from ${lowest:04X} to $FFFF, not {address}")
        if self.code:
            self.code += bytes(address - lowest)
        else:
            self.origin = address

    def _reserve(self, count: int, fill: int = 0) -> None:
        if not 0 <= count <= MEMORY_SIZE:
            raise TrackerError(f"DS cannot reserve {count} bytes")
        self.code += _encode(Field.BYTE, fill) * count


def evaluate(expression: str, symbols: Mapping[str, int]) -> int:
    terms = _expression(expression)
    return sum(number * prod(symbols[name] for name in names) for number, names in terms)


def assemble(source: str, origin: int = 0) -> Assembly:
    """The bytes and symbols of a source, placed at `origin` unless it begins with an ORG."""
    assembler = _Assembler(origin)
    try:
        assembler.lay_out(source)
        assembler.fill_in()
    except TrackerError as error:
        raise TrackerError(f"line {assembler.line_number}: {error}") from error
    symbols = {name: assembler.symbols.value(name) for name in assembler.symbols.spellings.values()}
    return Assembly(assembler.origin, bytes(assembler.code), symbols)
