"""Two Z80 emulators behind one interface: a compiled one, and a pure one that runs anywhere."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from importlib.util import find_spec
from operator import attrgetter
from typing import NamedTuple

ReadPort = Callable[[int], int]
WritePort = Callable[[int, int], None]

_INTERRUPT_STEPS = 3
_COMPILED_STATE = attrgetter(
    "pc", "sp", "ix", "iy", "a", "bc", "de", "hl", "alt_bc", "alt_de", "alt_hl"
)
_PURE_STATE = attrgetter("pc", "sp", "ix", "iy", *"abcdehl", "bc_", "de_", "hl_")


class Stepped(NamedTuple):
    pc: int
    sp: int
    tstates: int


class Core(ABC):
    memory: bytearray | memoryview

    @abstractmethod
    def __init__(self, read_port: ReadPort, write_port: WritePort) -> None: ...

    @abstractmethod
    def stop_at(self, address: int) -> None:
        """Make `run` return whenever it comes to this address."""

    @abstractmethod
    def jump(self, pc: int, sp: int) -> None: ...

    @abstractmethod
    def set_inputs(self, a: int, c: int, hl: int) -> None: ...

    @abstractmethod
    def run(self, limit: int) -> tuple[int | None, int]:
        """Run to the next stop. Give its address, or None if `limit` ran out, and the T-states."""

    @abstractmethod
    def step(self, flags: int, bc: int, pointer: int) -> Stepped:
        """Run one instruction, with `pointer` in DE and IX."""

    @property
    @abstractmethod
    def halted(self) -> bool: ...

    @abstractmethod
    def interrupt(self) -> None:
        """Raise the interrupt line for a few instructions, with FFh on the bus."""

    @abstractmethod
    def state(self) -> bytes:
        """The registers that a program can count in."""


class CompiledCore(Core):
    def __init__(self, read_port: ReadPort, write_port: WritePort) -> None:
        import z80

        self._cpu = z80.Z80Machine()
        self._hl = self._cpu.index_rp_kind
        self._cpu.set_input_callback(read_port)
        self._cpu.set_output_callback(write_port)
        self.memory = memoryview(self._cpu.memory)
        self._stops: set[int] = set()
        self._stopped = False

    def stop_at(self, address: int) -> None:
        self._stops.add(address)
        self._cpu.set_breakpoint(address)

    def jump(self, pc: int, sp: int) -> None:
        self._cpu.pc, self._cpu.sp, self._stopped = pc, sp, False

    def set_inputs(self, a: int, c: int, hl: int) -> None:
        self._cpu.a, self._cpu.c, self._cpu.hl = a, c, hl

    def run(self, limit: int) -> tuple[int | None, int]:
        cpu = self._cpu
        cpu.ticks_to_stop = limit
        if self._stopped:
            cpu.step_over_breakpoint()
        while True:
            cpu.run()  # which also returns every 100,000 T-states
            pc, left = cpu.pc, cpu.ticks_to_stop
            self._stopped = pc in self._stops
            if self._stopped or not left:
                return pc if left else None, limit - left

    def step(self, flags: int, bc: int, pointer: int) -> Stepped:
        cpu, limit = self._cpu, 100
        cpu.f, cpu.bc, cpu.de, cpu.ix, cpu.ticks_to_stop = flags, bc, pointer, pointer, limit
        cpu.step_over_breakpoint()
        while cpu.index_rp_kind is not self._hl:  # a prefix is a step here
            cpu.step_over_breakpoint()
        return Stepped(cpu.pc, cpu.sp, limit - cpu.ticks_to_stop)

    @property
    def halted(self) -> bool:
        return bool(self._cpu.halted)

    def interrupt(self) -> None:
        for _ in range(_INTERRUPT_STEPS):
            if self._cpu.iff1 and not self._cpu.int_disabled:
                self._cpu.on_handle_active_int()
                return
            self.run(1)

    def state(self) -> bytes:
        return repr(_COMPILED_STATE(self._cpu)).encode()


class PureCore(Core):
    def __init__(self, read_port: ReadPort, write_port: WritePort) -> None:
        from z80_python import Z80CPU

        self.memory = bytearray(0x10000)
        read, write = self.memory.__getitem__, self.memory.__setitem__
        self._cpu = Z80CPU(read, write, read_port=read_port, write_port=write_port)
        self._stops: set[int] = set()

    def stop_at(self, address: int) -> None:
        self._stops.add(address)

    def jump(self, pc: int, sp: int) -> None:
        self._cpu.pc, self._cpu.sp = pc, sp

    def set_inputs(self, a: int, c: int, hl: int) -> None:
        cpu = self._cpu
        cpu.a, cpu.c = a, c
        cpu.h, cpu.l = divmod(hl, 256)

    def run(self, limit: int) -> tuple[int | None, int]:
        cpu, step, stops, tstates = self._cpu, self._cpu.step, self._stops, 0
        while (tstates := tstates + step()) < limit:
            if cpu.pc in stops:
                return cpu.pc, tstates
        return None, limit

    def step(self, flags: int, bc: int, pointer: int) -> Stepped:
        cpu = self._cpu
        cpu.f, cpu.ix = flags, pointer
        (cpu.b, cpu.c), (cpu.d, cpu.e) = divmod(bc, 256), divmod(pointer, 256)
        tstates = cpu.step()
        return Stepped(cpu.pc, cpu.sp, tstates)

    @property
    def halted(self) -> bool:
        return self._cpu.halted

    def interrupt(self) -> None:
        self._cpu.request_maskable_interrupt()
        for _ in range(_INTERRUPT_STEPS):
            if self._cpu.maskable_interrupt_pending:
                self._cpu.step()
        self._cpu.clear_maskable_interrupt()

    def state(self) -> bytes:
        return repr(_PURE_STATE(self._cpu)).encode()


def quickest_core() -> type[Core]:
    return CompiledCore if find_spec("z80") else PureCore
