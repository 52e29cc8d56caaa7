"""A SID's registers: which voices are written and triggered, and what can be read back."""

from tracker.importers.formats.sid.emulator.third_voice import ThirdVoice
from tracker.importers.formats.sid.emulator.vic import NEVER
from tracker.importers.formats.sid.sid_log import GATE, VOICES, VOLUME

REGISTERS = 32
VOICE_REGISTERS = 7
CONTROL = 4
CUTOFF, FILTER_ROUTES, MODE = 0x16, 0x17, 0x18  # the cutoff's upper 8 bits

_THIRD_VOICE = range(2 * VOICE_REGISTERS, 3 * VOICE_REGISTERS)
_PADDLES, _OSCILLATOR, _ENVELOPE = (0x19, 0x1A), 0x1B, 0x1C
_CONTROLS = frozenset(CONTROL + voice * VOICE_REGISTERS for voice in range(VOICES))
_PULSE_WIDTH = (2, 3)
_BUS_HOLDS = 7_424  # cycles for which a write-only register reads as the last byte written
# A control register that is written this often, this many cycles apart at most, plays samples.
_SAMPLE_WRITES, _SAMPLE_CYCLES = 16, 400
_WHOLE_SAMPLE = 300  # writes
# For each register, its voice's bit if it has a bearing on notes.
_VOICE_BIT = tuple(
    (voice < VOICES and which not in _PULSE_WIDTH) << voice
    for voice, which in (divmod(register, VOICE_REGISTERS) for register in range(REGISTERS))
)


class SidChip:
    """`written`, `triggered` and `sampled` have a bit for each voice. The caller clears two."""

    def __init__(self) -> None:
        self.registers = bytearray(REGISTERS)
        self.registers[MODE] = VOLUME  # as SID players leave it for the tune
        self.written = self.triggered = self.sampled = 0
        self.first_write = self.last_write = 0  # when `written` was set, and last added to
        self.volume_writes = 0  # that change it
        self.third_voice = ThirdVoice()
        self._bus = self._bus_at = 0
        self._control_at, self._control_run = [0] * VOICES, [0] * VOICES

    def read(self, address: int, clock: int) -> int:
        register = address % REGISTERS
        if register == _OSCILLATOR:
            return self.third_voice.oscillator(clock)
        if register == _ENVELOPE:
            return self.third_voice.envelope(clock)
        if register in _PADDLES:
            return 0xFF
        return self._bus if clock - self._bus_at < _BUS_HOLDS else 0

    def write(self, address: int, value: int, clock: int) -> bool:
        register = address % REGISTERS
        before = self.registers[register]
        self.registers[register] = self._bus = value
        self._bus_at = clock
        if bit := _VOICE_BIT[register]:
            if not self.written:
                self.first_write = clock
            self.written |= bit
            if register in _CONTROLS:
                self._control(register // VOICE_REGISTERS, value & ~before & GATE, clock)
            if not self.sampled & bit:
                self.last_write = clock
        if value != before:
            if register == MODE:
                self.volume_writes += 1
            elif register in _THIRD_VOICE:
                self.third_voice.write(register - _THIRD_VOICE.start, value, clock)
        return False

    def next_change(self, address: int, clock: int) -> int:
        return clock if address % REGISTERS in (_OSCILLATOR, _ENVELOPE) else NEVER

    def _control(self, voice: int, gate_rises: int, clock: int) -> None:
        self.triggered |= gate_rises << voice
        if clock - self._control_at[voice] > _SAMPLE_CYCLES:
            # After a whole sample, the write most likely begins another.
            if self._control_run[voice] < _WHOLE_SAMPLE:
                self.sampled &= ~(1 << voice)
            self._control_run[voice] = 0
        else:
            self._control_run[voice] += 1
            self.sampled |= (self._control_run[voice] >= _SAMPLE_WRITES) << voice
        self._control_at[voice] = clock
