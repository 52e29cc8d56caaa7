"""Enough of a TVC and its system to run the players: interrupts, keys, paging and a text screen."""

import z80

from tests.export.tone_timer import ToneTimer
from tracker.engine.machine import FRAME_TSTATES
from tracker.export.media.cas import LOAD_ADDRESS
from tracker.export.z80.assembler import assemble

# A row of the keyboard matrix on each line, from bit 0.
MATRIX = """
5 3 2 0 6 í 1 4
^ 8 9 ü * ó ö 7
t e w ; z @ q r
] i o ő [ ú p u
g d s \\ h < a f
Del k l á Return ű é j
b c x Shift n Lock y v
Alt , . Esc Ctrl Space - m
Ins Up Down Fire Acc Right Left
"""
KEYS = {
    key: (row, 1 << bit)
    for row, line in enumerate(MATRIX.strip().splitlines())
    for bit, key in enumerate(line.split())
}
LETTERS = dict(zip([*range(128, 137), *range(144, 153)], "ÁÉÍÓÖŐÚÜŰáéíóöőúüű", strict=True))
SYSTEM_VECTOR = bytes.fromhex("F5 3E70 D302 C300C0")
BASIC_IX, BASIC_SP = 0x1700, 0x1698
BASIC_BOTTOM, BASIC_TEXT, BASIC_FREE = 0x1720, 0x1722, 0x1726

# Like the real one, it keeps no register over a call, and draws with the screen paged in at 8000h.
ROM = assemble("""
        ORG $C000
        OUT ($07),A
        OUT ($F2),A
        LD A,($0003)
        OUT ($02),A
        POP AF
        EI
        RET
Service:
        EX (SP),HL
        LD A,(HL)
        INC HL
        EX (SP),HL
        OUT ($F0),A
        LD A,$50
        LD ($0003),A
        OUT ($02),A
        LD BC,0
Draw:   DJNZ Draw
        LD A,$70
        LD ($0003),A
        OUT ($02),A
        LD HL,0
        LD DE,0
        RET
Basic:  OUT ($F1),A
Idle:   HALT
        JR Idle
""")


class MockTvc:
    def __init__(self):
        self.cpu = cpu = z80.Z80Machine()
        self.memory = cpu.memory
        self.frame = 0
        self.writes = []  # frame, port and value, for the sound ports
        self.system_interrupts = 0
        self.result = None  # of the last USR, once it has returned
        self.held = set()
        self.cursor_on = True  # the frame interrupt
        self.timer = ToneTimer()
        self._clock = self._slice = 0  # T-states before this run of the CPU, and its length
        self._key_row = 0
        self._hidden_ram = None
        self._clear_screen()
        cpu.set_memory_block(0xC000, ROM.code)
        cpu.set_memory_block(0x0030, b"\xc3" + ROM.symbols["Service"].to_bytes(2, "little"))
        cpu.set_memory_block(0x0038, SYSTEM_VECTOR)
        cpu.set_memory_block(0x0B11, bytes([0x00, 0x0F, 0x81]))
        self.memory[0x0003] = 0x70
        self.poke(0x0B19, 0xBFFF)
        self.poke(BASIC_BOTTOM, LOAD_ADDRESS)
        cpu.set_input_callback(self._read)
        cpu.set_output_callback(self._write)

    def peek(self, address):
        return int.from_bytes(self.memory[address : address + 2], "little")

    def poke(self, address, word):
        self.cpu.set_memory_block(address, word.to_bytes(2, "little"))

    def load_and_run(self, body):
        """LOAD a program that begins with 10 PRINT USR(6659)."""
        text = self.peek(BASIC_BOTTOM)
        self.poke(BASIC_TEXT, text)
        self.cpu.set_memory_block(text, body)
        self.cpu.alt_hl = text + 14  # where BASIC will read on
        self.enter(6659)

    def enter(self, address, argument=0):
        cpu = self.cpu
        cpu.pc, cpu.hl, cpu.ix, cpu.sp = address, argument & 0xFFFF, BASIC_IX, BASIC_SP - 2
        cpu.iff1 = cpu.iff2 = 1
        cpu.halted = False
        self.poke(cpu.sp, ROM.symbols["Basic"])
        self.result = None

    def usr(self, address, argument=0):
        """Call from BASIC, between two frames."""
        self.enter(address, argument)
        self._run_for(20_000)
        return self.result

    def run(self, frames):
        for _ in range(frames):
            self.frame += 1
            self.timer.pending |= self.cursor_on  # the two interrupts share one flag
            end = self._clock + FRAME_TSTATES
            while self._clock < end:
                self.timer.run_to(self._clock)
                until = min(end, self.timer.next_fall) if self.timer.enabled else end
                if self.timer.pending:
                    self.cpu.on_handle_active_int()
                    until = min(until, self._clock + 200)
                self._run_for(until - self._clock)

    def press(self, key, wait=4):
        self.held.add(key)
        self.run(4)
        self.held.remove(key)
        self.run(wait)

    @property
    def screen(self):
        return ["".join(row).strip() for row in self._cells]

    @property
    def back_in_basic(self):
        cpu = self.cpu
        intact = (cpu.ix, cpu.sp, self.memory[0x0003]) == (BASIC_IX, BASIC_SP, 0x70)
        return self.result is not None and intact and bool(cpu.iff1)

    def sound(self, since=0):
        """Pitch and volume on each frame from the first write on; None if it wrote otherwise."""
        frames = {}
        for frame, port, value in self.writes[since:]:
            frames.setdefault(frame, []).append((port, value))
        return [_voice(frames.get(frame, [])) for frame in range(min(frames), self.frame + 1)]

    def _run_for(self, tstates):
        self.cpu.ticks_to_stop = self._slice = tstates
        while self.cpu.ticks_to_stop:
            self.cpu.run()
        self._clock += self._slice

    def _tell_timer(self, port, value):
        left = self.cpu.ticks_to_stop
        self.timer.access(self._clock + self._slice - left, port, value)
        if self.timer.enabled and port != 0x07 and left:
            self._slice, self.cpu.ticks_to_stop = (
                self._slice - left + 1,
                1,
            )  # its next fall has moved

    def _read(self, address):
        if address & 0xFF == 0x59:
            return 0xEF if self.timer.pending else 0xFF
        if address & 0xFF == 0x5B:
            self._tell_timer(0x5B, 0)
        return 0xFF - sum(mask for row, mask in map(KEYS.get, self.held) if row == self._key_row)

    def _write(self, address, value):
        match address & 0xFF:
            case 0x02:
                self._page(screen=value == 0x50)
            case 0x03:
                self._key_row = value & 15
            case 0x04 | 0x05 | 0x06 as port:
                self.writes.append((self.frame, port, value))
                if port != 0x06:
                    self._tell_timer(port, value)
            case 0x07:
                self._tell_timer(0x07, 0)
            case 0x71:
                self.cursor_on = value != 0x23
            case 0xF0:
                self._serve(value)
            case 0xF1:
                self.result = (self.cpu.hl ^ 0x8000) - 0x8000
            case 0xF2:
                self.system_interrupts += 1

    def _page(self, screen):
        if screen and self._hidden_ram is None:
            self._hidden_ram = bytes(self.memory[0x8000:0xC000])
            self.cpu.set_memory_block(0x8000, b"\x76" * 0x4000)
        elif not screen and self._hidden_ram is not None:
            self.cpu.set_memory_block(0x8000, self._hidden_ram)
            self._hidden_ram = None

    def _serve(self, function):
        cpu = self.cpu
        match function:
            case 0x01:
                self._print(cpu.c)
            case 0x02 | 0x22:
                for code in self.memory[cpu.de : cpu.de + cpu.bc]:
                    self._print(code)
            case 0x03:
                self._row, self._column = cpu.c - 1, cpu.b - 1
            case 0x04 | 0x05:
                self._clear_screen()
            case _:
                raise AssertionError(f"unknown system call {function:02X}")

    def _clear_screen(self):
        self._cells = [[" "] * 32 for _ in range(24)]
        self._row = self._column = 0

    def _print(self, code):
        if code == 13:
            self._column = 0
        elif code == 10:
            self._row += 1
        else:
            assert 32 <= code < 127 or code in LETTERS
            self._cells[self._row][self._column] = LETTERS.get(code, chr(code))
            self._column += 1


def _voice(writes):
    if [port for port, _ in writes] != [4, 5, 6]:
        return None
    low, high, volume = (value for _, value in writes)
    return high % 16 * 256 + low, volume >> 2 & 15
