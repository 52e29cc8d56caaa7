"""Runs an AY file's program as a ZX Spectrum or an Amstrad CPC would, and logs the chip.

Not modelled: the ROM, memory paging and contention, the keyboard, and a second chip.
"""

from array import array
from math import log2

import numpy as np

from tracker.cpu.z80_cores import Core, PureCore
from tracker.importers.arrays import Bools
from tracker.importers.chiplog.loop_finder import Call
from tracker.importers.formats.psg.ay8910 import LEVELS, MASKS, MIXER, REGISTERS, SHAPE
from tracker.importers.formats.psg.ay_file import Program
from tracker.importers.formats.psg.register_writes import SAMPLE_WRITES, Bytes

INTERRUPT_HZ = 50

_SPECTRUM_HZ, _CPC_HZ = 1_773_400, 1_000_000  # the chip's clock
_FRAME_TSTATES, _SLICE_TSTATES = 70_908, 2_000
_TSTATES_AN_INSTRUCTION, _CALL_COST, _WRITE_COST = 8, 300, 50  # costs are in instructions
_PURE_CORE_COST = 8  # for each of its instructions, so that the limit on work is one on time
_PORT_BITS, _SELECT_PORT, _DATA_PORT = 0xC002, 0xC000, 0x8000  # the Spectrum decodes three bits
_CPC_DATA, _CPC_CONTROL, _CPC_SELECT, _CPC_WRITE = 0xF4, 0xF6, 3, 2
_BEEPER_PORT, _BEEPER_BIT, _BEEPER_EDGES = 0xFE, 0x10, 2  # more in a frame make a sound
_HELD_CALLS = 4
# ld hl,nn; push hl and pop af, bc, de, ix, iy; the same for the other set; I is 3.
_SET_REGISTERS = "3E 03 ED 47" + " 21 {0} E5 F1 E5 C1 E5 D1 E5 DD E1 E5 FD E1 08 D9" * 2


class AyPlayer:
    stack = slice(0, 0)  # its depth is not known, and what is left on it repeats with the tune

    def __init__(self, program: Program, core: type[Core], rate: float) -> None:
        self._core, self._rate = core(self._read, self._write), rate
        self.memory = self._core.memory
        self.times = array("d", [0])
        self.work, self._cost = 0, _PURE_CORE_COST if core is PureCore else 1
        self.clock_hz = _SPECTRUM_HZ
        self.sounding_frames = self.beeper_frames = self.sample_frames = 0
        self._registers, self._selected = bytearray(REGISTERS), 0
        self._cpc_data = self._cpc_function = self._beeper = self._edges = 0
        self._writes = [0] * REGISTERS  # in this frame
        self._log, self._restarts = bytearray(), bytearray()
        self._channels = [(0, 0, 0)] * 3  # level, semitone, and the call on which that began
        setup = bytes.fromhex(_SET_REGISTERS.format(program.registers.to_bytes(2, "little").hex()))
        self.memory[: len(setup)] = setup
        self._core.jump(0, 0)
        self._core.run(_SLICE_TSTATES)
        self.memory[:] = program.memory
        self._core.jump(0, program.stack)
        self._run_frame()

    @property
    def calls(self) -> int:
        return len(self._restarts)

    def play(self) -> Call:
        """Run from one interrupt to the next."""
        self._core.interrupt()
        self._run_frame()
        registers, writes = bytes(self._registers), self._writes
        self._log += registers
        self._restarts.append(writes[SHAPE] > 0)
        self.times.append(self.calls / self._rate)
        self.work += _CALL_COST
        held = any(
            registers[at] and (registers[at] > 15 or ~registers[MIXER] >> channel & 9)
            for channel, at in enumerate(LEVELS)
        )
        self.sounding_frames += held
        self.beeper_frames += self._edges >= _BEEPER_EDGES
        self.sample_frames += sum(writes[at] for at in LEVELS) >= SAMPLE_WRITES
        struck = tuple(filter(None, map(self._note, range(3))))
        self._writes, self._edges = [0] * REGISTERS, 0
        state = registers + self._core.state() if self._core.halted else None
        return Call(registers, struck, held, state, self.sample_frames)

    def log(self, calls: int) -> tuple[Bytes, Bools]:
        """The registers after each call, and which calls write the envelope's shape."""
        table = np.frombuffer(bytes(self._log), np.uint8).reshape(-1, REGISTERS)
        return table[:calls], np.frombuffer(bytes(self._restarts), bool)[:calls]

    def _run_frame(self) -> None:
        tstates, step = 0, _SLICE_TSTATES // self._cost  # between looks for a halt
        while tstates < _FRAME_TSTATES and not self._core.halted:
            tstates += self._core.run(min(step, _FRAME_TSTATES - tstates))[1]
        self.work += self._cost * tstates // _TSTATES_AN_INSTRUCTION

    def _note(self, channel: int) -> tuple[int, ...] | None:
        """What makes two attacks the same note, if this call has one. It serves only for loops."""
        low, high = self._registers[2 * channel : 2 * channel + 2]
        level, pitch = self._registers[LEVELS[channel]], round(12 * log2((high << 8 | low) + 1))
        last_level, last_pitch, since = self._channels[channel]
        moved = abs(pitch - last_pitch) > 1
        self._channels[channel] = level, pitch, self.calls if moved else since
        rose = level > last_level + 1 or (level > 15 and self._writes[SHAPE])
        if rose or (level and moved and self.calls - since >= _HELD_CALLS):
            return channel, level, pitch
        return None

    def _read(self, port: int) -> int:
        if port & _PORT_BITS == _SELECT_PORT and port & 1 and self._selected < REGISTERS:
            return self._registers[self._selected]
        return 0xFF

    def _write(self, port: int, value: int) -> None:
        self.work += _WRITE_COST
        high = port >> 8
        # `out (FEh),a` puts A on the upper half of the bus, where it may look like a CPC's port.
        if port & 0xFF == _BEEPER_PORT and self.clock_hz != _CPC_HZ:
            self._edges += value & _BEEPER_BIT != self._beeper
            self._beeper = value & _BEEPER_BIT
        elif high in (_CPC_DATA, _CPC_CONTROL):
            self._write_cpc(high, value)
        elif self.clock_hz == _CPC_HZ:
            return
        elif port & _PORT_BITS == _SELECT_PORT:
            self._selected = value
        elif port & _PORT_BITS == _DATA_PORT:
            self._set(value)

    def _write_cpc(self, port: int, value: int) -> None:
        """One port of its 8255 holds a byte, and another says what the chip does with it."""
        if port == _CPC_DATA:
            self._cpc_data = value
        else:
            self._cpc_function = value >> 6
        if self._cpc_function == _CPC_SELECT:
            self._selected = self._cpc_data
        elif self._cpc_function == _CPC_WRITE:
            self.clock_hz = _CPC_HZ
            self._set(self._cpc_data)

    def _set(self, value: int) -> None:
        if (register := self._selected) < REGISTERS:
            self._registers[register] = value & MASKS[register]
            self._writes[register] += 1
