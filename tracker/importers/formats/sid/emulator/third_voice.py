"""The third voice's oscillator and envelope, which players read for random numbers and sweeps."""

from tracker.importers.formats.sid.sid_log import GATE, NOISE, TEST

_TRIANGLE, _SAWTOOTH, _PULSE = 0x10, 0x20, 0x40
_CONTROL, _ATTACK_DECAY, _SUSTAIN_RELEASE = 4, 5, 6
_NOISE_BITS, _NOISE_TAP = 23, 18
_NOISE_OUTPUTS = (20, 18, 14, 11, 9, 5, 2, 0)
_MOST_SHIFTS = 2_000  # for one read; after so many, one state is as random as another
# Cycles for one step of the envelope at each setting, and how a fall slows below each level.
_RATES = (9, 32, 63, 95, 149, 220, 267, 313, 392, 977, 1954, 3126, 3907, 11720, 19532, 31251)
_SLOWDOWNS = ((93, 1), (54, 2), (26, 4), (14, 8), (6, 16), (0, 30))


class ThirdVoice:
    """It is worked out only when it is written or read. Times are in cycles."""

    def __init__(self) -> None:
        self.is_read = False
        self._registers = bytearray(7)
        self._phase = self._phase_at = self._shifts = 0
        self._noise = (1 << _NOISE_BITS) - 1
        self._level, self._level_at, self._rising = 0.0, 0, False

    def state(self) -> tuple[float, ...]:
        noise = self._noise if self._registers[_CONTROL] & NOISE else 0
        return self._phase, noise, self._level

    def write(self, register: int, value: int, clock: int) -> None:
        self._advance_phase(clock)
        if register >= _CONTROL:
            self._advance_envelope(clock)
        if register == _CONTROL:
            if (value ^ self._registers[_CONTROL]) & GATE:
                self._rising = bool(value & GATE)
            if value & TEST:
                self._phase = 0
        self._registers[register] = value

    def oscillator(self, clock: int) -> int:
        self.is_read = True
        self._advance_phase(clock)
        control, phase = self._registers[_CONTROL], self._phase
        width = (self._registers[3] & 15) << 8 | self._registers[2]
        output = 0xFF if control & (_TRIANGLE | _SAWTOOTH | _PULSE | NOISE) else 0
        if control & _TRIANGLE:
            output &= (~phase if phase >> 23 else phase) >> 15
        if control & _SAWTOOTH:
            output &= phase >> 16
        if control & _PULSE and phase >> 12 < width and not control & TEST:
            output = 0
        return output & self._noise_output() if control & NOISE else output

    def envelope(self, clock: int) -> int:
        self.is_read = True
        self._advance_envelope(clock)
        return int(self._level)

    def _advance_phase(self, clock: int) -> None:
        registers, before = self._registers, self._phase
        if not registers[_CONTROL] & TEST:
            phase = before + (clock - self._phase_at) * (registers[1] << 8 | registers[0])
            # The noise shifts each time that bit 19 of the phase rises.
            self._shifts += (phase + 0x80000 >> 20) - (before + 0x80000 >> 20)
            self._phase = phase & 0xFFFFFF
        self._phase_at = clock

    def _noise_output(self) -> int:
        noise, shifts = self._noise, min(self._shifts, _MOST_SHIFTS)
        while shifts > 0:
            count = min(shifts, _NOISE_TAP)
            fresh = (noise >> _NOISE_BITS - count ^ noise >> _NOISE_TAP - count) & (1 << count) - 1
            noise = (noise << count | fresh) & (1 << _NOISE_BITS) - 1
            shifts -= count
        self._noise, self._shifts = noise, 0
        return sum((noise >> bit & 1) << 7 - place for place, bit in enumerate(_NOISE_OUTPUTS))

    def _advance_envelope(self, clock: int) -> None:
        cycles, self._level_at = float(clock - self._level_at), clock
        attack, decay = divmod(self._registers[_ATTACK_DECAY], 16)
        sustain, release = divmod(self._registers[_SUSTAIN_RELEASE], 16)
        if self._rising:
            rise = min(255 - self._level, cycles / _RATES[attack])
            self._level += rise
            cycles -= rise * _RATES[attack]
            self._rising = self._level < 255
        gate = self._registers[_CONTROL] & GATE
        floor, rate = (sustain * 17, _RATES[decay]) if gate else (0, _RATES[release])
        for knee, slowdown in _SLOWDOWNS:
            fall = min(self._level - max(knee, floor), cycles / (rate * slowdown))
            if fall > 0:
                self._level -= fall
                cycles -= fall * rate * slowdown
