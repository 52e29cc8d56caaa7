"""The dac stage on the `z80` package, with a frame interrupt flag, keys and a port log."""

import numpy as np

from tests.export.driver_rig import PORT_5_COPY, RETURN_ADDRESS, RUN_LENGTH, Rig
from tracker.engine.machine import CLOCK_HZ, FRAME_TSTATES
from tracker.song.model import EMPTY_ROW, Instrument, Mix, Order, Pattern, Row, Song, Track, Tune

PORT_3_COPY = PORT_5_COPY - 1


class DacRig(Rig):
    def __init__(self, built, **copies):
        super().__init__(built, **copies)
        self.cpu.set_input_callback(self._in)
        self.log = []  # (T-state, port, value)
        self.settings = []  # each frame's ((step, level), (step, level))
        self.key_row, self.key_from = 7, None  # a key of that row is down from that frame on
        self.quick = False  # whether each frame is due at once, which skips the loop's samples
        self._frame_due = False
        self._loop_output = self.symbols.get("TvcDacDone", 0) - 10  # just after the loop's OUT
        self._wraps = self._last_tick = self._acknowledged = 0

    def now(self):
        tick = self.cpu.frame_tick
        self._wraps += tick < self._last_tick
        self._last_tick = tick
        return self._wraps * RUN_LENGTH + tick

    def _out(self, port, value):
        port &= 0xFF
        self.ports[port] = value
        self.log.append((self.now(), port, value))
        if port == 7:
            self._acknowledged, self._frame_due = self.now() // FRAME_TSTATES, True
        elif port == 6 and self.cpu.pc == self._loop_output and self._frame_due:
            self._frame_due = False
            cpu = self.cpu
            voices = (cpu.de, cpu.c >> 2), (cpu.alt_de, cpu.alt_c >> 2)
            self.settings.append(tuple((step * bool(level), level) for step, level in voices))

    def _in(self, port):
        if port & 0xFF == 0x59:
            due = self.quick or self.now() // FRAME_TSTATES > self._acknowledged
            return 0xEF if due else 0xFF
        down = self.key_from is not None and len(self.settings) >= self.key_from
        return 0xDF if down and self.ports[3] & 15 == self.key_row else 0xFF

    def play(self, tune, frames, patience=10):
        """Run the stage until it returns; a key goes down after `frames` more frames."""
        self.key_from = len(self.settings) + frames
        self.enter("TvcPlayDac", tune)
        for _ in range(frames + patience):
            self.cpu.run()
            if self.cpu.pc == RETURN_ADDRESS:
                return
        raise AssertionError("the stage does not return")


def held_notes(lead, bass, instrument=None, speed=6):
    """A song of two notes that last for 256 rows; None leaves a track silent."""
    patterns = tuple(
        Pattern(name, (Row(note, 0),) + (EMPTY_ROW,) * 255)
        for name, note in (("lead", lead), ("bass", bass))
    )
    tracks = (Track((Order(pattern.name),), 0) for pattern in patterns)
    tune = Tune("Held", *tracks, speed, Mix.DAC)
    return Song("Held", "", (instrument or Instrument("Flat"),), patterns, (tune,))


def log_hz(log):
    """The frequency of the only voice in a log, from a line fitted through its rising edges."""
    times, levels = np.array([(t, value >> 2 & 15) for t, port, value in log if port == 6]).T
    rises = times[1:][(levels[:-1] == 0) & (levels[1:] > 0)][2:]
    gaps = np.diff(rises)
    cycles = np.append(0, np.cumsum(np.maximum(1, np.rint(gaps / np.median(gaps)))))
    return CLOCK_HZ / np.polyfit(cycles, rises, 1)[0]
