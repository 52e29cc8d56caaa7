"""Chooses the instructions to translate as one function: the path that the code usually takes."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from tracker.cpu.mos6510.opcodes import BRANCHES, MODIFIES, OPCODES, STORES
from tracker.cpu.mos6510.translator import Instruction

FIRST_TRANSLATED = 0x200  # stores to the zero page and the stack are not watched
_LAST_TRANSLATED = 0xFFFC
_LONGEST = 48
_LONGEST_OVERLAP = 8  # a longer trace ends where it meets another, to translate less twice
# After these the next address is not known, or an interrupt may be due.
_LEAVING = ("RTI", "BRK", "JAM")
_INTERRUPTIBLE = ("CLI", "PLP")


class Trace(NamedTuple):
    instructions: list[Instruction]
    then: int | None

    def constant_bytes(self) -> list[int]:
        """The addresses whose contents the translation takes for granted."""
        return [
            (each.address or 0) + offset
            for each in self.instructions
            for offset in range(1 if each.operand is None else each.opcode.size)
        ]

    def direct_stores(self) -> list[int]:
        return [
            each.direct
            for each in self.instructions
            if each.direct is not None
            and (each.opcode.name in STORES or each.opcode.name in MODIFIES)
        ]


def follow(
    memory: bytearray,
    start: int,
    runs: Sequence[int],
    variable: bytearray,
    excluded: Container[int],
    translated: Container[int],
) -> Trace:
    """`runs` counts how often each address has run; `variable` marks bytes that code changes."""
    found: dict[int, Instruction] = {}
    returns: list[int] = []
    pc = start
    while (
        FIRST_TRANSLATED <= pc <= _LAST_TRANSLATED
        and runs[pc]
        and not variable[pc]
        and pc not in excluded
        and pc not in found
        and len(found) < (_LONGEST_OVERLAP if pc in translated else _LONGEST)
    ):
        opcode = OPCODES[memory[pc]]
        after = pc + opcode.size
        operand: int | None = int.from_bytes(memory[pc + 1 : after], "little")
        taken = False
        if any(variable[pc + 1 : after]):
            operand = None
        elif opcode.name in BRANCHES:
            operand = after + (memory[pc + 1] ^ 0x80) - 0x80 & 0xFFFF
            taken = operand == start or 2 * runs[after] < runs[pc]
        elif opcode.name == "RTS":
            operand = returns.pop() if returns else None
        if opcode.name == "JSR":
            returns.append(after)
        found[pc] = Instruction(opcode, pc, operand, taken)
        jumps = opcode.name in ("JMP", "JSR", "RTS")
        if opcode.name in _LEAVING or opcode.mode == "ind" or (jumps and operand is None):
            return Trace(list(found.values()), None)
        pc = (operand or 0) if jumps or taken else after
        # Raster code waits for its next interrupt in a run of NOPs.
        sled = opcode.name == "NOP" and OPCODES[memory[pc]].name == "NOP"
        if opcode.name in _INTERRUPTIBLE or sled:
            break
    return Trace(list(found.values()), pc)
