"""The 6510. Code that runs often is translated into Python, and the rest is interpreted."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any

from tracker.cpu.mos6510 import traces
from tracker.cpu.mos6510.address_space import IO, MEMORY, AddressSpace
from tracker.cpu.mos6510.opcodes import OPCODES
from tracker.cpu.mos6510.registers import Registers
from tracker.cpu.mos6510.translator import Instruction, translate
from tracker.system.errors import TrackerError

Block = Callable[["Cpu", int], int]

CYCLES_AN_INSTRUCTION = 3
_HOT = 48  # runs of an address before it is translated
_MOST_TRANSLATED = 40_000  # instructions, after which code that keeps changing is interpreted
# What these cost the host, in translated instructions.
_INTERPRETING, _TRANSLATING, _WAITING = 6, 1_000, 20


class Halted(TrackerError):
    """The tune cannot go on."""


class Cpu(Registers):
    """`traps` run in place of the code at their addresses. `rom_trap` may give one for any."""

    __slots__ = ("__dict__", "_deadline", "clock")

    def __init__(self, bus: AddressSpace) -> None:
        super().__init__(bus.memory)
        self.bus = bus
        self.clock = 0
        self.skipped = 0  # cycles of waiting that took no work
        self.woke_at = 0  # when the last wait ended
        self.effort = 0  # work beyond the cycles run, in instructions
        self.traps: dict[int, Block] = {}
        self.rom_trap: Callable[[int], Block | None] = lambda address: None
        self.on_break: Block = Cpu.jam
        self._deadline = self._next_event = self._translated = 0
        self._blocks: list[Block] = [Cpu._interpret] * MEMORY
        self._steps: dict[int, Block] = {}
        self._runs = [0] * MEMORY
        self._variable = bytearray(MEMORY)
        self._users: dict[int, set[int]] = defaultdict(set)  # the blocks made from each byte
        self._block_bytes: dict[int, list[int]] = {}  # the bytes that each block is made from
        self._guarded = bytearray(MEMORY)
        self._guarded[IO.start : IO.stop] = b"\1" * len(IO)
        self._names: dict[str, Any] = {
            "m": bus.memory,
            "guarded": self._guarded,
            "read": bus.read,
            "read_and_write_back": bus.read_and_write_back,
            "write": bus.write,
        }
        bus.store_in_ram, bus.on_timing_change = self.poke, self.pause

    @property
    def work(self) -> int:
        """A measure of the host's time that is the same on every run, in instructions."""
        return (self.clock - self.skipped) // CYCLES_AN_INSTRUCTION + self.effort + self.bus.effort

    def run(self, cycles: int, next_event: int) -> None:
        """Run for about `cycles`, but not past the next event. A wait may last until that event."""
        self._deadline, self._next_event = min(self.clock + cycles, next_event), next_event
        blocks, pc = self._blocks, self.pc
        while self.clock < self._deadline:
            pc = blocks[pc](self, pc)
        self.pc = pc

    def pause(self) -> None:
        """End `run` after this block, since an interrupt may now be due."""
        self._deadline = self._next_event = 0

    def skip_to(self, clock: int) -> None:
        if clock > self.clock:
            self.skipped += clock - self.clock
            self.clock = clock

    def wait(self, began: int, polled: tuple[int, ...] = (), raster_slope: int = 0) -> None:
        """Skip to the next event, or until a polled register differs from what it was."""
        until = self._next_event
        if raster_slope:
            # The test comes out the same until its result passes 0 or 128.
            low = self.nz & 127
            lines = (128 - low if raster_slope > 0 else low) if low else 1
            until = min(until, self.bus.lines_later(began, lines))
        else:
            for address in polled:
                until = min(until, self.bus.next_change(address, began))
        self.effort += _WAITING
        if until > self.clock:
            self.skip_to(until)
            self.woke_at = until

    def count_down(self, counter: int, cycles: int) -> int:
        """Skip all but the last pass of a delay loop. Gives what is left in its counter."""
        passes = max(0, min((counter - 1) & 255, (self._next_event - self.clock) // cycles))
        self.skip_to(self.clock + passes * cycles)
        self.effort += _WAITING
        return counter - passes & 255

    def store(self, address: int, value: int, clock: int) -> bool:
        """Whether the store changed code that had been translated."""
        if address in IO:
            self.bus.write(address, value, clock)
            return False
        return self.poke(address, value)

    def poke(self, address: int, value: int) -> bool:
        changes_code = self.memory[address] != value and address in self._users
        self.memory[address] = value
        if changes_code:
            self._make_variable(address)
        return changes_code

    def software_interrupt(self, pc: int) -> int:
        return self.on_break(self, pc)

    def jam(self, pc: int) -> int:
        raise Halted(f"the tune runs opcode {self.memory[pc]:02X}h at {pc:04X}h, which halts a C64")

    def step(self, pc: int) -> int:
        """Run the instruction in RAM at `pc`, and give the address of the next."""
        code = self.memory[pc]
        if code not in self._steps:
            self._steps[code] = self._function(_step_code(code))
        return self._steps[code](self, pc)

    def _interpret(self, pc: int) -> int:
        self.effort += _INTERPRETING
        if trap := self.traps.get(pc) or self.rom_trap(pc):
            return trap(self, pc)
        self._runs[pc] += 1
        if self._runs[pc] % _HOT == 0 and self._translated < _MOST_TRANSLATED:
            self._translate(pc)
        return self.step(pc)

    def _translate(self, start: int) -> None:
        while True:
            trace = traces.follow(
                self.memory, start, self._runs, self._variable, self.traps, self._block_bytes
            )
            code_bytes = trace.constant_bytes()
            # These stores are not checked when they run, so nothing may be made from their bytes.
            stores = [address for address in trace.direct_stores() if address not in IO]
            for address in stores:
                self._make_variable(address)
            if set(stores).isdisjoint(code_bytes):
                break
        if not code_bytes:
            return
        self._blocks[start] = self._function(compile(translate(*trace), "<6502>", "exec"))
        self._block_bytes[start] = code_bytes
        for address in code_bytes:
            self._users[address].add(start)
            self._guarded[address] = True
        self._translated += len(trace.instructions)
        self.effort += _TRANSLATING * len(trace.instructions)

    def _make_variable(self, address: int) -> None:
        self._variable[address] = True
        for start in list(self._users.get(address, ())):
            self._blocks[start] = Cpu._interpret
            for byte in set(self._block_bytes.pop(start)):
                self._users[byte].remove(start)
                if not self._users[byte]:
                    del self._users[byte]
                    self._guarded[byte] = byte in IO

    def _function(self, code: CodeType) -> Block:
        # The generated code holds nothing of the tune's but numbers.
        made: dict[str, Block] = {}
        exec(code, self._names, made)
        return made["run"]


@cache
def _step_code(code: int) -> CodeType:
    return compile(translate([Instruction(OPCODES[code], None, None)]), "<6502>", "exec")
