"""A C64 with a tune loaded and its init routine about to run."""

from typing import NamedTuple

from tracker.cpu.mos6510.core import Cpu
from tracker.importers.chiplog.chip_log import MAX_RATE
from tracker.importers.formats.sid.emulator.bus import BANKS, Bus
from tracker.importers.formats.sid.emulator.kernal import IRQ_VECTOR, Kernal
from tracker.importers.formats.sid.sid_file import SidFile
from tracker.importers.formats.sid.sid_log import System

SAMPLE_WRITES = 16  # changes of the volume register in a frame, which no player of notes makes


class Update(NamedTuple):
    """One call of a player, or a stretch of time with none. Times are in seconds."""

    start: float
    end: float
    is_call: bool = True


class C64:
    def __init__(self, file: SidFile, subtune: int, system: System) -> None:
        self.file, self.system = file, system
        self.bus = Bus(system, file.further_sids)
        self.cpu = Cpu(self.bus)
        self.kernal = Kernal(self.cpu, self.bus, system, lenient=not file.real)
        self.sample_frames = 0  # in which samples were played
        self.bus.memory[file.load : file.load + len(file.program)] = file.program
        self.call(file.init, subtune - 1)

    def call(self, address: int, a: int = 0) -> None:
        if not self.file.real:
            self.bus.memory[BANKS] = _banks_for(address)
        self.kernal.call(address, a)

    def call_play_on_irq(self) -> None:
        def play(cpu: Cpu, pc: int) -> int:
            self.bus.memory[BANKS] = _banks_for(self.file.play)
            cpu.a = 0
            return self.file.play

        self.kernal.on_irq(play)

    def has_own_interrupts(self) -> bool:
        """Whether init has installed an IRQ handler, or started NMIs that are not for samples."""
        cia, handler = self.bus.cias[1], self.bus.word(IRQ_VECTOR)
        loaded = range(self.file.load, self.file.load + len(self.file.program))
        if self.kernal.hooked(IRQ_VECTOR) and handler in loaded and IRQ_VECTOR not in loaded:
            return True
        return any(
            cia.enabled & bit and timer.period * MAX_RATE >= self.system.clock_hz
            for bit, timer in enumerate(cia.timers, 1)
        )

    def chip_state(self) -> tuple[object, ...]:
        """What the player has shown that it depends on, outside the memory."""
        state: list[object] = []
        for sid in self.bus.sids:
            if sid.third_voice.is_read:
                state += sid.third_voice.state()
        for cia in self.bus.cias:
            if cia.counters_read:
                state += [timer.count(self.cpu.clock) for timer in cia.timers]
        return tuple(state)


def _banks_for(address: int) -> int:
    """The memory map that the PSID format promises a routine at this address."""
    if address < 0xA000:
        return 0x37
    if address < 0xD000:
        return 0x36
    return 0x35 if address >= 0xE000 else 0x34
