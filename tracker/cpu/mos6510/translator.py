"""Translates 6502 code into a Python function, `run(cpu, pc)`, that gives the next `pc`.

Besides the memory `m`, the function uses `guarded`, which marks where a store needs the CPU's
attention, and the bus's `read`, `read_and_write_back` and `write`.
"""

import re
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from tracker.cpu.mos6510.address_space import IO, RASTER
from tracker.cpu.mos6510.opcodes import (
    BRANCHES,
    IMPLIED,
    MODIFIES,
    READS,
    STORES,
    Opcode,
)

_REGISTER = re.compile(r"\b(?:nz|[axyscvdi]|clock)\b")
_STATE = "(a, x, y, s, nz, c, v)"
_LOADS, _COMPARES = ("LDA", "LDX", "LDY"), ("CMP", "CPX", "CPY")
_DIRECT = ("zpg", "abs")
_STACK_OR_STATUS = ("PHA", "PHP", "PLA", "PLP")
_JUMPS = ("JMP", "JSR", "RTS", "NOP")
_COLOURS = (0xD020, 0xD021)


class Instruction(NamedTuple):
    opcode: Opcode
    address: int | None  # None for one that may lie anywhere
    operand: int | None  # None if it is read when it runs; for a branch or RTS, the likely target
    taken: bool = False  # for a branch, whether the trace goes on at its target

    def at(self, offset: int) -> str:
        return f"(pc + {offset} & 65535)" if self.address is None else str(self.address + offset)

    @property
    def direct(self) -> int | None:
        """The one address that it reads or writes, if that is known."""
        return self.operand if self.opcode.mode in _DIRECT and self.opcode.name != "JMP" else None


def translate(trace: Sequence[Instruction], then: int | None = None) -> str:
    """`then` is where the trace goes on after its last instruction, if it is known."""
    writer = _Writer()
    loops = then is not None and then == trace[0].address
    counter = _delay_counter(trace) if loops else None
    # Flashing the border and calling a subroutine do not make a loop any less of a wait.
    loop = list(dropwhile(_sets_colour, (each for each in trace if each.opcode.name not in _JUMPS)))
    waits = loops and not counter and _only_reads(loop)
    if counter:
        writer.add(f"{counter} = cpu.count_down({counter}, {_loop_cycles(trace)})")
    elif waits:
        writer.add(f"before = {_STATE}; began = clock")
    for instruction in trace:
        writer.write(instruction)
    writer.add(f"clock += {writer.cycles}")
    if waits and (slope := _raster_slope(loop)):
        writer.add(f"cpu.wait(began, (), {slope})")
    elif waits:
        # A pass that changed nothing will be repeated until something that it reads changes.
        polled = tuple(each.direct for each in loop if (each.direct or 0) in IO)
        writer.add(f"if before == {_STATE}: cpu.wait(began, {polled})")
    writer.add(f"return {trace[-1].at(trace[-1].opcode.size) if then is None else then}")
    body = _REGISTER.sub(r"cpu.\g<0>", "\n".join(writer.lines))
    return "def run(cpu, pc):\n " + body.replace("\n", "\n ")


def _sets_colour(instruction: Instruction) -> bool:
    return instruction.direct in _COLOURS and instruction.opcode.name not in READS


def _only_reads(trace: Sequence[Instruction]) -> bool:
    return not any(
        name in STORES
        or name in _STACK_OR_STATUS
        or (name in MODIFIES and mode != "acc")
        or (name in READS and mode != "imm" and (mode not in _DIRECT or operand is None))
        for (name, mode, _, _), _, operand, _ in trace
    )


def _delay_counter(trace: Sequence[Instruction]) -> str | None:
    names = " ".join(each.opcode.name for each in trace)
    return {"DEX BNE": "x", "DEY BNE": "y"}.get(names) if trace[-1].taken else None


def _loop_cycles(trace: Sequence[Instruction]) -> int:
    return sum(each.opcode.cycles for each in trace) + _taken_cycles(trace[-1])


def _taken_cycles(branch: Instruction) -> int:
    if branch.address is None or branch.operand is None:
        return 1
    return 1 + (branch.operand >> 8 != branch.address + 2 >> 8)


def _raster_slope(trace: Sequence[Instruction]) -> int:
    """For a plain wait for a raster line, how the result that it tests changes with each line."""
    steps = trace[:-1]
    polls = [each for each in steps if (each.direct or 0) in IO]
    if [each.direct for each in polls] != [RASTER] or trace[-1].opcode.name not in BRANCHES:
        return 0
    names = [each.opcode.name for each in steps]
    if len(names) == 2 and names[0] in _LOADS and names[1] in _COMPARES:
        same_register = _LOADS.index(names[0]) == _COMPARES.index(names[1])
        return -1 if polls[0] is steps[1] else int(same_register)
    return (names[0] in _LOADS) - (names[0] in _COMPARES) if len(names) == 1 else 0


class _Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.cycles = 0  # since the function began; the clock is brought up to date on leaving

    def add(self, line: str) -> None:
        self.lines.append(line)

    def write(self, instruction: Instruction) -> None:
        name, mode, _, cycles = instruction.opcode
        self.cycles += cycles
        if name in IMPLIED:
            self.add(IMPLIED[name])
        elif name in BRANCHES:
            self._branch(instruction)
        elif mode == "acc":
            self.add(f"w = a; {MODIFIES[name]}; a = w")
        elif name in READS:
            value = self._operand(instruction) if mode == "imm" else self._read(instruction)
            if READS[name].count("w") == 1:
                self.add(READS[name].replace("w", f"({value})"))
            else:
                self.add(f"w = {value}\n{READS[name]}")
        elif name in STORES:
            self._store(instruction, self._place(instruction), STORES[name])
        elif name in MODIFIES:
            place = self._place(instruction)
            value = self._fetch(instruction, place, "read_and_write_back")
            self.add(f"w = {value}\n{MODIFIES[name]}")
            self._store(instruction, place, "w")
        else:
            self._jump(instruction)

    def _leave(self, to: str, more_cycles: int = 0) -> str:
        return f"clock += {self.cycles + more_cycles}; return {to}"

    def _operand(self, instruction: Instruction) -> str:
        if instruction.operand is not None:
            return str(instruction.operand)
        low = f"m[{instruction.at(1)}]"
        return low if instruction.opcode.size == 2 else f"({low} | m[{instruction.at(2)}] << 8)"

    def _place(self, instruction: Instruction) -> str:
        """An expression for the address. Outside the zero page it is a number or `e`."""
        mode, operand = instruction.opcode.mode, self._operand(instruction)
        if mode == "zpg" or instruction.direct is not None:
            return operand
        if mode in ("zpx", "zpy"):
            return f"{operand} + {mode[2]} & 255"
        if mode in ("inx", "iny"):
            pointer = operand if mode == "iny" else f"{operand} + x & 255"
            operand = f"(m[{pointer}] | m[({pointer}) + 1 & 255] << 8)"
        index = {"abx": " + x", "aby": " + y", "iny": " + y"}.get(mode, "")
        self.add(f"e = {operand}{index}" + " & 65535" * (_reach(instruction).stop > 0x10000))
        return "e"

    def _read(self, instruction: Instruction) -> str:
        mode, reach = instruction.opcode.mode, _reach(instruction)
        if mode in ("abx", "aby") and reach.stop <= 0x10000 and not _meets_io(reach):
            return f"m[{instruction.operand} + {mode[2]}]"
        return self._fetch(instruction, self._place(instruction), "read")

    def _fetch(self, instruction: Instruction, place: str, reader: str) -> str:
        if not _meets_io(_reach(instruction)):
            return f"m[{place}]"
        from_chip = f"{reader}({place}, clock + {self.cycles})"
        return (
            f"{from_chip} if e >> 12 == {IO.start >> 12} else m[e]" if place == "e" else from_chip
        )

    def _store(self, instruction: Instruction, place: str, value: str) -> None:
        reach, now = _reach(instruction), f"clock + {self.cycles}"
        if reach.start in IO and reach.stop - 1 in IO:
            self.add(f"write({place}, {value}, {now})")
        elif place != "e":
            self.add(f"m[{place}] = {value}")
        else:
            # If the store changes translated code, the rest of this function may be out of date.
            leave = self._leave(instruction.at(instruction.opcode.size))
            self.add(f"if not guarded[e]: m[e] = {value}")
            self.add(f"elif cpu.store(e, {value}, {now}): {leave}")

    def _branch(self, instruction: Instruction) -> None:
        condition, more = BRANCHES[instruction.opcode.name], _taken_cycles(instruction)
        target = self._operand(instruction)
        if instruction.operand is None:
            target = f"{instruction.at(2)} + ({target} ^ 128) - 128 & 65535"
        if instruction.taken:
            self.add(f"if not ({condition}): {self._leave(instruction.at(2))}")
            self.cycles += more
        else:
            self.add(f"if {condition}: {self._leave(target, more)}")

    def _jump(self, instruction: Instruction) -> None:
        name, mode, _, _ = instruction.opcode
        if name == "JSR":
            back = instruction.at(2)
            self.add(f"m[256 + s] = {back} >> 8; m[256 + (s - 1 & 255)] = {back} & 255")
            self.add("s = s - 2 & 255")
        if mode == "ind":
            # The pointer's high byte comes from the same page as its low byte.
            self.add(f"e = {self._operand(instruction)}")
            self.add(self._leave("m[e] | m[e & 0xFF00 | e + 1 & 255] << 8"))
        elif name == "RTS":
            self.add("r = s + 1 & 255; s = r + 1 & 255")
            self.add("e = (m[256 + r] | m[256 + s] << 8) + 1 & 65535")
            self.add(f"if e != {instruction.operand}: {self._leave('e')}")
        elif mode == "imp":
            method = {"RTI": "return_from_interrupt", "BRK": "software_interrupt", "JAM": "jam"}
            self.add(self._leave(f"cpu.{method[name]}({instruction.at(0)})"))
        elif instruction.operand is None:
            self.add(self._leave(self._operand(instruction)))


def _reach(instruction: Instruction) -> range:
    """The addresses that an instruction may use, before they wrap."""
    mode, operand = instruction.opcode.mode, instruction.operand
    if mode.startswith("zp"):
        return range(0x100)
    if operand is None or mode in ("inx", "iny"):
        return range(0x10100)
    return range(operand, operand + (1 if mode == "abs" else 0x100))


def _meets_io(reach: range) -> bool:
    return reach.start < IO.stop and reach.stop > IO.start
