"""Plays a .sid file on the emulator, and logs the SIDs' registers after each call of its player."""

from array import array
from math import log2
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from tracker.importers.arrays import Bools, Floats
from tracker.importers.chiplog.chip_log import ChipLog, check_rate, even_times
from tracker.importers.chiplog.loop_finder import Call
from tracker.importers.formats.sid.call_times import evened, with_silent_calls
from tracker.importers.formats.sid.emulator.c64 import C64
from tracker.importers.formats.sid.emulator.free_run import FreeRun
from tracker.importers.formats.sid.emulator.play_calls import PlayCalls
from tracker.importers.formats.sid.emulator.sid_chip import (
    CONTROL,
    CUTOFF,
    FILTER_ROUTES,
    MODE,
    REGISTERS,
    VOICE_REGISTERS,
)
from tracker.importers.formats.sid.sid_file import SidFile
from tracker.importers.formats.sid.sid_log import (
    FILTER_TYPES,
    GATE,
    LOW_PASS,
    NOISE,
    VOICES,
    VOLUME,
    WAVEFORMS,
    System,
    heard_voices,
    sid_log,
)

_INIT_INSTRUCTIONS = 5_000_000
_CALL_COST = 300  # logging a call and looking for the loop, in instructions
_FEWEST_SAMPLE_FRAMES = 2  # clearing the chip may look like a sample


class SidPlayer:
    """`rate` is the calls a second to go by, whatever the tune's own are."""

    stack = slice(0x100, 0x200)

    def __init__(self, file: SidFile, subtune: int, system: System, rate: float | None) -> None:
        if rate is not None:
            check_rate(rate)
        self.c64, self.driver = _started(file, subtune, system)
        self.memory = self.c64.bus.memory
        self.registers = bytearray(REGISTERS * len(self.c64.bus.sids))  # one chip after another
        self.voices = [
            chip + voice * VOICE_REGISTERS
            for chip in range(0, len(self.registers), REGISTERS)
            for voice in range(VOICES)
        ]  # where each one's registers begin
        self._sound = itemgetter(*(at + n for at in self.voices for n in (0, 1, CONTROL)))
        self.times = array("d", [0])
        self.is_call = bytearray()  # 0 where a tune that drives itself wrote nothing
        self._rate, self._log, self._triggers = rate, bytearray(), array("H")

    @property
    def calls(self) -> int:
        return len(self.times) - 1

    @property
    def work(self) -> int:
        """A measure of the time that it has taken, in instructions."""
        return self.c64.cpu.work + self.calls * _CALL_COST

    @property
    def runs_freely(self) -> bool:
        return isinstance(self.driver, FreeRun)

    @property
    def is_called_by_frame(self) -> bool:
        return isinstance(self.driver, PlayCalls) and not (self.driver.uses_timer or self._rate)

    @property
    def plays_samples(self) -> bool:
        return self.c64.sample_frames > _FEWEST_SAMPLE_FRAMES

    @property
    def has_triggered(self) -> bool:
        return any(self._triggers)

    def play(self) -> Call:
        """Run the next call and log the registers."""
        start, end, is_call = self.driver.next_update()
        struck = 0  # a bit for each voice whose gate rose
        for chip, sid in enumerate(self.c64.bus.sids):
            self.registers[chip * REGISTERS : (chip + 1) * REGISTERS] = sid.registers
            struck |= (sid.triggered & ~sid.sampled) << chip * VOICES
            sid.triggered = 0
            for voice in range(VOICES if sid.sampled else 0):
                if sid.sampled >> voice & 1:
                    self.registers[self.voices[chip * VOICES + voice] + CONTROL] = 0
        self._log += self.registers
        self._triggers.append(struck)
        self.is_call.append(is_call)
        if self._rate and not self.runs_freely:
            start, end = self.calls / self._rate, (self.calls + 1) / self._rate
        self.times[-1] = start
        self.times.append(end)
        sound = self._sound(self.registers)
        return Call(
            sound,
            tuple(self._note(voice) for voice in range(len(self.voices)) if struck >> voice & 1),
            any(control & GATE and control & WAVEFORMS for control in sound[2::3]),
            bytes(self.registers) + repr(self.driver.state()).encode() if is_call else None,
            self.c64.sample_frames,
        )

    def _note(self, voice: int) -> tuple[int, ...]:
        """What makes two attacks the same note, whatever the phase of a vibrato."""
        at = self.voices[voice]
        low, high, _, _, control, *adsr = self.registers[at : at + VOICE_REGISTERS]
        pitch = 0 if control & NOISE else round(12 * log2((high << 8 | low) + 1))
        return voice, pitch, control, *adsr

    def chip_log(self, calls: int) -> ChipLog:
        rows, times = self._rows(calls)
        log = np.frombuffer(bytes(self._log), np.uint8).reshape(self.calls, -1)[rows]
        low, high, pulse_low, pulse_high, control, attack_decay, sustain_release = (
            log[:, np.add(self.voices, register)].astype(np.int32)
            for register in range(VOICE_REGISTERS)
        )
        triggers = np.where(np.diff(rows, prepend=-1), np.array(self._triggers)[rows], 0)
        return sid_log(
            times,
            (high << 8 | low) * self.c64.system.hz_a_step,
            control,
            pulse_high << 8 | pulse_low,
            attack_decay << 8 | sustain_release,
            triggers[:, None] >> np.arange(len(self.voices)) & 1 > 0,
            np.hstack([self._heard(chip) for chip in np.hsplit(log, len(self.c64.bus.sids))]),
        )

    def _heard(self, registers: NDArray[np.uint8]) -> Bools:
        routes, mode = (registers[:, at].astype(np.int32) for at in (FILTER_ROUTES, MODE))
        # Samples are played on this register, often by NMIs that are not run here.
        if self.plays_samples or (self.c64.bus.cias[1].enabled and not self.runs_freely):
            mode |= VOLUME | FILTER_TYPES
        if self.c64.file.is_8580:  # the older chip's filter never quite closes
            mode[(mode & FILTER_TYPES == LOW_PASS) & (registers[:, CUTOFF] == 0)] &= ~LOW_PASS
        return heard_voices(routes, mode)

    def recorded_time(self, call: int, calls: int) -> float:
        """When `call` is made in `chip_log(calls)`."""
        rows, times = self._rows(calls)
        return float(times[np.searchsorted(rows, call)])

    def _rows(self, calls: int) -> tuple[NDArray[np.intp], Floats]:
        """For each row of the chip log, its place among the calls and its time."""
        rows = np.flatnonzero(self.is_call[:calls])
        times = np.array(self.times)[[*rows, calls]]
        if periods := self.driver.periods():
            lengths, times = with_silent_calls(times, periods, any(self.is_call[calls : calls + 1]))
            rows = np.repeat(rows, lengths)
        return rows, even_times(len(rows), self._rate) if self._rate else evened(times)


def _started(file: SidFile, subtune: int, system: System) -> tuple[C64, PlayCalls | FreeRun]:
    """The play routine is simply called, unless the init routine shows that this is not enough."""
    c64, uses_timer = C64(file, subtune, system), file.uses_timer(subtune)
    if file.play:
        calls = PlayCalls(c64, uses_timer, _INIT_INSTRUCTIONS)
        plays_in_init = not calls.init_returned and any(sid.triggered for sid in c64.bus.sids)
        if not (plays_in_init or c64.has_own_interrupts()):
            return c64, calls
        c64 = C64(file, subtune, system)
        c64.call_play_on_irq()
    return c64, FreeRun(c64, uses_timer)
