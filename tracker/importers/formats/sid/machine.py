"""As much of a C64 as a PSID tune needs: memory, the SID's registers and one timer."""

from array import array

import numpy as np
from numpy.typing import NDArray

from tracker.errors import TrackerError
from tracker.importers.formats.sid.processor import Processor
from tracker.importers.formats.sid.recording import (
    GATE,
    VOICES,
    WAVEFORMS,
    Recording,
    System,
    check_rate,
    even_times,
)
from tracker.importers.formats.sid.sid_file import INSTEAD, SidFile

VOICE_REGISTERS = 7
CONTROL = 4

_INIT_INSTRUCTIONS = 2_000_000
_PLAY_INSTRUCTIONS = 200_000
_BANKS = 0x01
_SID = range(0xD400, 0xD800)
_SID_REGISTERS = 32
_FILTER_ROUTES, _MODE = 0x17, 0x18
_THIRD_VOICE_FILTERED, _THIRD_VOICE_OFF = 0x04, 0x80
_TIMER = 0xDC04
_DEFAULT_TIMER_HZ = 60
_UNHEARD_JITTER = 0.01  # seconds
_PAL_FLAG = 0x02A6
_KERNAL_VECTOR, _HARDWARE_VECTOR = 0x0314, 0xFFFE


class Machine:
    def __init__(self, file: SidFile, subtune: int, system: System, rate: float | None) -> None:
        self.memory = bytearray(0x10000)
        self.registers = bytearray(_SID_REGISTERS)
        self.struck = 0  # a bit for each voice whose gate rose in the last call
        self.times = array("d", [0])
        self._file, self._system, self._rate = file, system, rate
        self._uses_timer = file.uses_timer(subtune)
        self._timer = bytearray((system.clock_hz // _DEFAULT_TIMER_HZ).to_bytes(2, "little"))
        self._log = bytearray()
        self.memory[_PAL_FLAG] = system.frame_hz == 50
        self.memory[file.load : file.load + len(file.program)] = file.program
        self.processor = Processor(self.memory, self._write_io)
        self.memory[_BANKS] = _banks_for(file.init)
        if not self.processor.call(file.init, subtune - 1, _INIT_INSTRUCTIONS):
            raise TrackerError(f"the init routine at {file.init:04X}h never returns. {INSTEAD}")
        self._struck_by_init = self.struck

    @property
    def calls(self) -> int:
        return len(self.times) - 1

    def play(self) -> None:
        """Call the play routine once and log the registers."""
        self.struck, self._struck_by_init = self._struck_by_init, 0
        address = self._file.play or self._interrupt_handler()
        if self._file.play:
            self.memory[_BANKS] = _banks_for(address)
        if not self.processor.call(address, 0, _PLAY_INSTRUCTIONS):
            raise TrackerError(f"the play routine at {address:04X}h never returns. {INSTEAD}")
        self._log += self.registers
        self._log.append(self.struck)
        self.times.append(self.times[-1] + 1 / self._calls_a_second())

    def recording(self, calls: int) -> Recording:
        log = np.frombuffer(bytes(self._log), np.uint8).reshape(self.calls, -1)[:calls]
        voices = log[:, : VOICES * VOICE_REGISTERS].astype(np.int32).reshape(calls, VOICES, -1)
        low, high, _, _, control, attack_decay, sustain_release = np.moveaxis(voices, 2, 0)
        # A third voice that only modulates the others is switched off.
        unheard = (log[:, _MODE] & _THIRD_VOICE_OFF > 0) & (
            log[:, _FILTER_ROUTES] & _THIRD_VOICE_FILTERED == 0
        )
        control[unheard, 2] &= ~(WAVEFORMS | GATE)
        return Recording(
            (high << 8 | low) * self._system.hz_a_step,
            control,
            attack_decay << 8 | sustain_release,
            log[:, -1:] >> np.arange(VOICES) & 1 > 0,
            _evened(np.array(self.times[: calls + 1])),
        )

    def _calls_a_second(self) -> float:
        rate: float = self._system.frame_hz
        if self._rate is not None:
            rate = self._rate
        elif self._uses_timer:
            rate = self._system.clock_hz / (int.from_bytes(self._timer, "little") + 1)
        check_rate(rate)
        return rate

    def _interrupt_handler(self) -> int:
        kernal_on = self.memory[_BANKS] & 2
        vectors = (_KERNAL_VECTOR, _HARDWARE_VECTOR)
        for vector in vectors if kernal_on else reversed(vectors):
            if address := int.from_bytes(self.memory[vector : vector + 2], "little"):
                return address
        raise TrackerError(f"the tune has no play routine and installs no interrupt. {INSTEAD}")

    def _write_io(self, address: int, value: int) -> bool:
        banks = self.memory[_BANKS]
        if not (banks & 4 and banks & 3):
            return True
        if address in _SID:
            if address >= _SID.start + _SID_REGISTERS and self._file.more_chips:
                return False
            register = address % _SID_REGISTERS
            if value & ~self.registers[register] & GATE:
                voice, which = divmod(register, VOICE_REGISTERS)
                if which == CONTROL and voice < VOICES:
                    self.struck |= 1 << voice
            self.registers[register] = value
        elif address in (_TIMER, _TIMER + 1):
            self._timer[address - _TIMER] = value
        return False


def _evened(times: NDArray[np.float64]) -> NDArray[np.float64]:
    """Multispeed players may space their calls unevenly within each frame, to no musical end."""
    even = even_times(len(times) - 1, round((len(times) - 1) / times[-1], 6))
    return even if np.abs(times - even).max() < _UNHEARD_JITTER else times


def _banks_for(address: int) -> int:
    """The memory map that the PSID format promises a routine at this address."""
    if address < 0xA000:
        return 0x37
    if address < 0xD000:
        return 0x36
    return 0x35 if address >= 0xE000 else 0x34
