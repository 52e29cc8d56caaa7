"""An export on the `z80` package with the dac stage's sample clock, keys and a port log."""

import numpy as np

from tests.export.driver_rig import PORT_5_COPY, RETURN_ADDRESS, RUN_LENGTH, Rig
from tests.export.tone_timer import ToneTimer
from tracker.engine.mixing.dac.bounds import HANDLER_TSTATES
from tracker.engine.mixing.dac.edges import EdgeMixer
from tracker.engine.mixing.dac.voices import frame_waves
from tracker.engine.mixing.dac.waves import BLOCK_SIZE, FIRST_SAMPLE
from tracker.song.model import EMPTY_ROW, Instrument, Mix, Order, Pattern, Row, Song, Track, Tune

PORT_3_COPY = PORT_5_COPY - 1
KEY_ROWS = 10


class DacRig(Rig):
    def __init__(self, built, mode=1, **options):
        super().__init__(built, **options)
        cpu, kept = self.cpu, bytes(self.cpu.memory[:2])
        cpu.set_memory_block(0, bytes((0xED, 0x4E + 8 * mode)))  # IM 1 or IM 2
        cpu.pc, cpu.ticks_to_stop = 0, 8
        cpu.run()
        cpu.set_memory_block(0, kept)
        cpu.set_input_callback(self._in)
        self.mode, self.timer = mode, ToneTimer()
        self.log = []  # (T-state, port, value)
        self.key_row = 7
        self.marks = []  # (label, T-states outside the handler) of each stop at a watched label
        self._watched = {}
        self._wraps = self._last_tick = self._interrupts = self._scans = self._key_from = 0

    def watch(self, *labels):
        for label in labels:
            self._watched[self.symbols[label]] = label
            self.cpu.set_breakpoint(self.symbols[label])

    def now(self):
        tick = self.cpu.frame_tick
        self._wraps += tick < self._last_tick
        self._last_tick = tick
        return self._wraps * RUN_LENGTH + tick

    def _out(self, port, value):
        port &= 0xFF
        self.ports[port] = value
        self.timer.access(now := self.now(), port, value)
        self.log.append((now, port, value))

    def _in(self, _):
        down = self._scans // KEY_ROWS >= self._key_from and self.ports[3] & 15 == self.key_row
        self._scans += 1
        return 0xDF if down else 0xFF

    def play(self, tune=0, frames=10**4):
        """Run TvcPlayDac to its return, with a key down after `frames`. Give the levels."""
        cpu, timer, first = self.cpu, self.timer, len(self.log)
        self._scans, self._key_from = 0, frames
        self.enter("TvcPlayDac", tune)
        while cpu.pc != RETURN_ADDRESS:
            assert len(self.log) < first + 10**6, "the stage does not return"
            timer.run_to(now := self.now())
            if timer.pending and cpu.iff1 and not cpu.int_disabled:
                cpu.on_handle_active_int()
                self._interrupts += 1
                cpu.ticks_to_stop = 40  # to its acknowledgement
            elif cpu.pc in self._watched:
                self.marks.append((self._watched[cpu.pc], now - HANDLER_TSTATES * self._interrupts))
                cpu.step_over_breakpoint()
                continue
            else:
                cpu.ticks_to_stop = 1 if timer.pending else min(timer.next_fall - now, 1000)
            cpu.run()
        cpu.ticks_to_stop = 0
        values = np.array([value for _, port, value in self.log[first:] if port == 6], int)
        assert len(set(values[:-1] & 0xC3)) <= 1, "the sum has left the volume bits"
        return values[(self.mode == 1) + FIRST_SAMPLE + BLOCK_SIZE : -1] >> 2 & 15

    def times(self, start, end):
        """The T-states from each stop at a watched label to the next stop, if that is at `end`."""
        pairs = zip(self.marks, self.marks[1:], strict=False)
        return [after - before for (a, before), (b, after) in pairs if (a, b) == (start, end)]


def model_levels(frames, settings):
    return EdgeMixer().levels([frame_waves(sounds, settings) for sounds in frames])


def expected_levels(sequencer, count):
    """Of the sequencer's next frames, or until its tune ends."""
    waves = []
    while len(waves) < count:
        in_jingle, frame = sequencer.in_jingle, sequencer.frame()
        if sequencer.ended and not in_jingle:
            break
        waves.append(frame_waves(frame.sounds, frame.settled()))
    return EdgeMixer().levels(waves).tolist()


def held_notes(lead, bass, instrument=None, speed=6):
    """A song of two notes that last for 256 rows; None leaves a track silent."""
    patterns = tuple(
        Pattern(name, (Row(note, 0),) + (EMPTY_ROW,) * 255)
        for name, note in (("lead", lead), ("bass", bass))
    )
    tracks = (Track((Order(pattern.name),), 0) for pattern in patterns)
    tune = Tune("Held", *tracks, speed, Mix.DAC)
    return Song("Held", "", (instrument or Instrument("Flat"),), patterns, (tune,))
