"""An export loaded into an emulated Z80, with as much of a TVC as its driver needs."""

from typing import NamedTuple

from tracker.cpu.z80_cores import Core
from tracker.engine import machine
from tracker.engine.mixing.stage import Mismatch
from tracker.export.build import Build

NO_TUNE = 255  # TvcStart then plays effects only
# The caller and the stack lie in the page that no export may use.
_RETURN_ADDRESS = 0x0000
_STACK = range(0x0060, 0x0100)
_UNSET, _UNUSED_STACK = b"\xa5", b"\x5b"
_PORT_COPIES = bytes([0x00, 0x1F, 0x81])
_PORT_INTERRUPTS, _FRAME_DUE = 0x59, 0xEF
# F and BC: one of the two takes any conditional jump, DJNZ or block repeat, and the other does not.
_BOTH_WAYS = ((0x00, 0x0001), (0xFF, 0x0100))
_SCRATCH, _CALL_SIZE = 0x0040, 3


class Exit(NamedTuple):
    tstates: int
    to: int | None  # None for a return
    calls: int | None = None  # a routine that runs first


class ProofMachine:
    def __init__(self, built: Build, core: type[Core], frames: int = 1) -> None:
        """A call that runs for more than `frames` is taken to hang."""
        self._limit = frames * machine.FRAME_TSTATES
        self.symbols = built.symbols
        self._driver = built.binary[: built.sizes.driver]
        self._frame_entry = built.symbols["TvcFrame"]
        self._split_tunes = built.tune_binaries
        self.log: list[tuple[int, int]] | None = None
        self._ports = bytearray(256)
        self._entry = ""
        self._core = core(self._in, self._out)
        self.stop_at = self._core.stop_at
        self.memory = self._core.memory
        self.memory[:] = _UNSET * len(self.memory)
        self.load(_STACK.start, _UNUSED_STACK * len(_STACK))
        self.load(_STACK.stop - 2, _RETURN_ADDRESS.to_bytes(2, "little"))
        self.load(self.symbols["TvcStart"], built.binary)
        self.load(self.symbols.get("TvcData", 0), built.data_binary)
        self.load(self.symbols["TvcPort3Copy"], _PORT_COPIES)
        self.stop_at(_RETURN_ADDRESS)

    def load(self, address: int, code: bytes) -> None:
        self.memory[address : address + len(code)] = code

    def load_tune(self, number: int) -> None:
        """If the export is split, put this tune's file in place of the last."""
        if self._split_tunes:
            longest = max(map(len, self._split_tunes))
            self.load(self.symbols["TvcTunes"], self._split_tunes[number].ljust(longest, _UNSET))

    def enter(self, entry: str | int, a: int = 0, hl: int = 0, c: int = 0) -> None:
        """Set up a call to a label or an address."""
        if isinstance(entry, str):
            self._entry, entry = entry, self.symbols[entry]
        self._core.jump(entry, _STACK.stop - 2)
        self._core.set_inputs(a, c, hl)

    def run(self) -> tuple[int | None, int]:
        address, tstates = self._core.run(self._limit)
        if address is None:
            raise Mismatch(f"{self._entry} runs for more than a frame")
        return None if address == _RETURN_ADDRESS else address, tstates

    def call(self, entry: str, a: int = 0, c: int = 0, hl: int = 0) -> int:
        """Return the T-states that it took."""
        self.enter(entry, a, hl, c)
        return self.run()[1]

    def frame(self) -> int:
        """Call TvcFrame, the quickest way."""
        self._entry = "TvcFrame"
        self._core.jump(self._frame_entry, _STACK.stop - 2)
        return self.run()[1]

    def exits(self, address: int) -> set[Exit]:
        """Each way out of an instruction, found by running it with every condition both ways."""
        found = set()
        for flags, bc in _BOTH_WAYS:
            self.load(self.symbols["TvcStart"], self._driver)  # a stage modifies its code
            self.load(_STACK.stop - 4, _RETURN_ADDRESS.to_bytes(2, "little") * 2)
            self.enter(address, hl=_SCRATCH)
            pc, sp, tstates = self._core.step(flags, bc, _SCRATCH)
            pushed = int.from_bytes(self.memory[sp : sp + 2], "little")
            if pushed == address + _CALL_SIZE:
                found.add(Exit(tstates, pushed, calls=pc))
            else:
                found.add(Exit(tstates, None if pc == _RETURN_ADDRESS else pc))
        return found

    def sound(self) -> tuple[int, int]:
        """The pitch and volume that the ports were last given."""
        ports = self._ports
        pitch = (ports[machine.PORT_PITCH_HIGH] & 15) << 8 | ports[machine.PORT_PITCH_LOW]
        return pitch, ports[machine.PORT_VOLUME] >> machine.VOLUME_SHIFT & 15

    def stack_depth(self) -> int:
        """The most bytes that the stack has held, the return address included."""
        used = len(bytes(self.memory[_STACK.start : _STACK.stop]).lstrip(_UNUSED_STACK))
        return used + used % 2

    def _in(self, port: int) -> int:
        if self.log is not None:
            self.log.append((port & 0xFF, 0))
        return _FRAME_DUE if port & 0xFF == _PORT_INTERRUPTS else 0xFF

    def _out(self, port: int, value: int) -> None:
        if self.log is None:
            self._ports[port & 0xFF] = value
        else:
            self.log.append((port & 0xFF, value))
