"""The duo stage under a small game, on the `z80` package with the TVC's tone interrupt."""

from dataclasses import replace

from tests.export.driver_rig import RETURN_ADDRESS, RUN_LENGTH, Rig
from tests.export.tone_timer import ToneTimer
from tracker.engine.machine import FRAME_TSTATES
from tracker.export.z80.assembler import assemble
from tracker.song.model import Mix

GAME, CALLS, GAME_STACK = 0xE000, 0xE100, 0xF000
OLD_VECTOR = bytes.fromhex("F53E70D302C312C4")
REGISTERS = {"bc": 0x1122, "de": 0x3344, "hl": 0x5566, "ix": 0x7788, "iy": 0x99AA}
PORT_TICK = 0xF0
# The manual's promise: the most T-states for which a game may hold interrupts off and lose none,
# in any song, and in one with no note above C-7.
LONGEST_HOLD_OFF, LONGEST_HOLD_OFF_TO_C7 = 500, 1300


def as_duo(song):
    return replace(song, tunes=tuple(replace(tune, mix=Mix.DUO) for tune in song.tunes))


def _busy(tstates):
    """Instructions that take this long, to within 3 T-states, and change nothing."""
    return "        EX (SP),HL\n" * (tstates // 38 * 2) + "        NOP\n" * (tstates % 38 // 4)


class DuoRig(Rig):
    """The game's loop has interrupts off for `held_off` T-states, then on for `free`."""

    def __init__(self, built, held_off=0, free=400, **copies):
        super().__init__(built, **copies)
        self.cpu.set_input_callback(self._in)
        self.cpu.set_memory_block(0x38, OLD_VECTOR)
        self.timer = ToneTimer()
        self.log = []  # (T-state, port, value) of the sound ports
        self.ticks = []  # when the game's frame routine was called
        self.on_tick = lambda: ()  # gives the (entry, A, C) that the frame routine is to call
        self.routine_takes = 0  # T-states
        self.lowest_sp = GAME_STACK
        self._wraps = self._last_tick = 0
        hold = f"        DI\n{_busy(held_off - 8)}        EI\n" if held_off else ""
        self.game = assemble(
            f"Routine: OUT ({PORT_TICK}),A\n JP {CALLS}\n"
            f" ORG {GAME + 0x200}\nLoop:\n{hold}{_busy(free - 10)}        JP Loop\n",
            GAME,
        )
        self.cpu.set_memory_block(GAME, self.game.code)

    def now(self):
        tick = self.cpu.frame_tick
        self._wraps += tick < self._last_tick
        self._last_tick = tick
        return self._wraps * RUN_LENGTH + tick

    def start(self, tune=0, routine=GAME):
        self.cpu.hl = routine
        self.call("TvcPlayDuo", tune)
        self.now()
        self.log.clear()
        cpu = self.cpu
        cpu.pc, cpu.sp, cpu.af = self.game.symbols["Loop"], GAME_STACK, 0xBBCC
        for name, value in REGISTERS.items():
            setattr(cpu, name, value)

    def run(self, frames):
        cpu, timer, end = self.cpu, self.timer, self.now() + int(frames * FRAME_TSTATES)
        while (now := self.now()) < end:
            timer.run_to(now)
            if timer.pending and cpu.on_handle_active_int():
                continue
            cpu.ticks_to_stop = 1 if timer.pending else min(timer.next_fall, end) - now
            cpu.run()
            assert cpu.pc != RETURN_ADDRESS, "the program has run wild"

    def back_in_the_loop(self):
        """Run on to the top of the game's loop."""
        while self.cpu.pc != self.game.symbols["Loop"]:
            self.run(1 / 60_000)

    def _in(self, port):
        if port & 0xFF == 0x5B:
            self._out(port, 0)
        return 0xFF

    def _out(self, port, value):
        port &= 0xFF
        if port == PORT_TICK:
            self.ticks.append(self.now())
            self._write_routine()
            return
        self.ports[port] = value
        self.lowest_sp = min(self.lowest_sp, self.cpu.sp)
        if port in (4, 5, 6, 0x5B):
            self.log.append((self.now(), port, value))
        if port != 6:
            self.timer.access(self.now(), port, value)
            if port != 7 and self.cpu.ticks_to_stop:
                self.cpu.ticks_to_stop = 1  # the next interrupt's time has changed

    def _write_routine(self):
        """It makes its calls, takes its time, and changes every register that it may."""
        code = b""
        for entry, a, c in self.on_tick():
            code += bytes([0x3E, a, 0x0E, c & 0xFF, 0xCD]) + self.symbols[entry].to_bytes(
                2, "little"
            )
        turns = self.routine_takes // 26 + 1
        code += b"\x01" + turns.to_bytes(2, "little") + bytes.fromhex("0B 78 B1 20FB")
        self.cpu.set_memory_block(CALLS, code + bytes.fromhex("C5D1 C5E1 C5DDE1 C5FDE1 C9"))
