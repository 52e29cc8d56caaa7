"""Stand-ins for the ways through the KERNAL that players take. No ROM is used.

They are the entry and the exits of an interrupt, and the routines that reset the vectors and the
timers. Any other routine of the KERNAL or of BASIC returns at once.
"""

from tracker.cpu.mos6510.address_space import IO
from tracker.cpu.mos6510.core import Block, Cpu
from tracker.cpu.mos6510.registers import BREAK
from tracker.importers.formats.sid.emulator import cia
from tracker.importers.formats.sid.emulator.bus import Bus
from tracker.importers.formats.sid.sid_log import PAL, System

CIA_1, CIA_2 = 0xDC00, 0xDD00
IRQ_VECTOR, _BRK_VECTOR, NMI_VECTOR = 0x0314, 0x0316, 0x0318
HARDWARE_NMI, HARDWARE_IRQ = 0xFFFA, 0xFFFE
# Nothing can run on the processor port, so an RTS or RTI into zeros has returned to us.
RETURNED = (0x0000, 0x0001)

_BASIC, _KERNAL = range(0xA000, 0xC000), range(0xE000, 0x10000)
_JUMP_TABLE = range(0xFF81, 0xFFF4, 3)
_IRQ_ENTRY, _NMI_ENTRY = 0xFF48, 0xFE43
_IRQ_HANDLER, _BRK_HANDLER, _NMI_HANDLER = 0xEA31, 0xFE66, 0xFE47
_DEFAULT_VECTORS = {IRQ_VECTOR: _IRQ_HANDLER, _BRK_VECTOR: _BRK_HANDLER, NMI_VECTOR: _NMI_HANDLER}
_IRQ_REST = range(_IRQ_HANDLER + 1, 0xEA7F)  # cursor, tape and keyboard, then the timer's flags
_SPARE = _IRQ_HANDLER - 1  # no way in for a tune
_PULL_AND_RETURN = (0xEA81, 0xFEBC)
_PULL_A_AND_RETURN = (0xEA85, 0xFEC0)
_RETURN = (0xEA86, 0xFEC1)
_TICK = (0xFFEA, 0xF69B)
_RESET_VECTORS, _RESET_IO = (0xFF8A, 0xFD15), (0xFF84, 0xFDA3)
_GET_KEY = (0xFFE4, 0xF13E)
_ENDS = (0xA474, 0xA480, 0xA483, 0xA7AE, 0xE37B, 0xE394, 0xFCE2, _BRK_HANDLER)  # in BASIC's hands
_BASIC_OUTPUT = (0xAAD7, 0xAB1E, 0xAB47, 0xBDCD)
_BASIC_IN_KERNAL = range(0xE000, 0xE4D3)
_JIFFIES, _LAST_KEY, _KEY, _PAL_FLAG = 0xA0, 0xC5, 0xCB, 0x02A6
_ZERO_FRAME = bytes(6)  # as much as an interrupt leaves on the stack
_NO_KEY = 0x40
_RTI, _JMP = 0x40, 0x4C
# About what the real ones take.
_ENTRY_CYCLES, _HANDLER_CYCLES, _EXIT_CYCLES, _INTERRUPT_CYCLES = 29, 180, 22, 7


class Kernal:
    def __init__(self, cpu: Cpu, bus: Bus, system: System, lenient: bool) -> None:
        """If `lenient`, a tune's code runs even where it has left a ROM switched in over it."""
        self.returned = False
        self.basic_call: int | None = None  # the first routine of BASIC whose work was left undone
        self._cpu, self._bus, self._system, self._lenient = cpu, bus, system, lenient
        self._routines: dict[int, Block] = {
            **dict.fromkeys(_JUMP_TABLE, self._return),
            **dict.fromkeys(_IRQ_REST, self._acknowledge),
            **dict.fromkeys(_PULL_AND_RETURN, self._pull_and_return),
            **dict.fromkeys(_PULL_A_AND_RETURN, self._pull_a_and_return),
            **dict.fromkeys(_RETURN, Cpu.return_from_interrupt),
            **dict.fromkeys(_TICK, self._tick),
            **dict.fromkeys(_RESET_VECTORS, self._reset_vectors),
            **dict.fromkeys(_RESET_IO, self._reset_io),
            **dict.fromkeys(_GET_KEY, self._no_key),
            _IRQ_ENTRY: self._enter_irq,
            _IRQ_HANDLER: self._handle_irq,
            _NMI_ENTRY: self._enter_nmi,
            _NMI_HANDLER: self._handle_nmi,
        }
        cpu.rom_trap, cpu.on_break = self._trap, self._break
        cpu.traps = dict.fromkeys(RETURNED, self._idle)
        # A tune may have code of its own under these, and switch between the two.
        shared = (_SPARE, _IRQ_HANDLER, _IRQ_REST[-1], *_PULL_AND_RETURN)
        cpu.traps |= dict.fromkeys(shared, self._rom_or_ram)
        cpu.memory[_PAL_FLAG] = system == PAL
        cpu.memory[_LAST_KEY] = cpu.memory[_KEY] = _NO_KEY
        self._set_vectors()
        self._set_timers()

    def hooked(self, vector: int) -> bool:
        return self._bus.word(vector) != _DEFAULT_VECTORS.get(vector, 0)

    def on_irq(self, routine: Block) -> None:
        """Make the IRQ handler call a subroutine, whose address `routine` gives."""

        def handler(cpu: Cpu, pc: int) -> int:
            cpu.push(*divmod(_IRQ_REST[-1] - 1, 0x100))
            return routine(cpu, pc)

        self._routines[_SPARE] = handler
        self._cpu.memory[IRQ_VECTOR : IRQ_VECTOR + 2] = _SPARE.to_bytes(2, "little")

    def call(self, address: int, a: int) -> None:
        """Start a routine, which may leave as a subroutine or as an interrupt handler does."""
        cpu = self._cpu
        cpu.memory[0x200 - len(_ZERO_FRAME) : 0x200] = _ZERO_FRAME
        cpu.s, self.returned = 0xFF - len(_ZERO_FRAME), False
        cpu.pc, cpu.a, cpu.x, cpu.y = address, a, 0, 0
        cpu.nz, cpu.c, cpu.v, cpu.d, cpu.i = 1, 0, 0, 0, 1

    def interrupt(self, pc: int, vector: int, flag: int = 0) -> int:
        """Take an interrupt through a hardware vector, and give the address of its handler."""
        cpu = self._cpu
        cpu.push(pc >> 8, pc & 0xFF, cpu.status() | flag)
        cpu.i = 1
        cpu.clock += _INTERRUPT_CYCLES
        own = self._bus.word(vector)
        soft = IRQ_VECTOR if vector == HARDWARE_IRQ else NMI_VECTOR
        meant = self._lenient and not self.hooked(soft)
        if own and (meant or not self._bus.kernal_visible()):
            return own
        return self._enter_irq(cpu, pc) if vector == HARDWARE_IRQ else self._enter_nmi(cpu, pc)

    def _trap(self, pc: int) -> Block | None:
        if pc < _BASIC.start:
            return None
        empty = not self._cpu.memory[pc]
        if pc in IO:
            return self._run_in_chip if self._bus.io_visible() and empty else None
        visible = self._bus.kernal_visible() if pc in _KERNAL else self._bus.basic_visible()
        if pc in self._routines:
            # Empty RAM stands for a copy of the ROM, which some tunes make.
            return self._routines[pc] if visible or empty else None
        if (pc in _KERNAL or pc in _BASIC) and visible and (empty or not self._lenient):
            return self._end if pc in _ENDS else self._return
        return None

    def _rom_or_ram(self, cpu: Cpu, pc: int) -> int:
        routine = self._trap(pc)
        return routine(cpu, pc) if routine else cpu.step(pc)

    def _run_in_chip(self, cpu: Cpu, pc: int) -> int:
        """Sample players keep a JMP or an RTI in a CIA's registers, to save a few cycles."""
        cpu.clock += _INTERRUPT_CYCLES
        code, low, high = (self._bus.read(min(pc + n, IO.stop - 1), cpu.clock) for n in range(3))
        if code == _JMP:
            return high << 8 | low
        if pc & 0xFF00 == CIA_2:
            self._bus.read(CIA_2 + cia.INTERRUPTS, cpu.clock)
        return cpu.return_from_interrupt(pc) if code == _RTI else RETURNED[0]

    def _idle(self, cpu: Cpu, pc: int) -> int:
        if not self.returned or cpu.i:
            self.returned, cpu.i = True, 0
            cpu.pause()
        else:
            cpu.wait(cpu.clock)
        return pc

    def _break(self, cpu: Cpu, pc: int) -> int:
        if self._lenient:
            return RETURNED[0]
        return self.interrupt(pc + 2 & 0xFFFF, HARDWARE_IRQ, BREAK)

    def _end(self, cpu: Cpu, pc: int) -> int:
        if pc in _BASIC:
            self.basic_call = self.basic_call or pc
        return RETURNED[0]

    def _return(self, cpu: Cpu, pc: int) -> int:
        if (pc in _BASIC or pc in _BASIC_IN_KERNAL) and pc not in _BASIC_OUTPUT:
            self.basic_call = self.basic_call or pc
        cpu.clock += _EXIT_CYCLES
        return cpu.pull_word() + 1 & 0xFFFF

    def _enter_irq(self, cpu: Cpu, pc: int) -> int:
        status = cpu.memory[0x100 + (cpu.s + 1 & 0xFF)]
        cpu.push(cpu.a, cpu.x, cpu.y)
        cpu.clock += _ENTRY_CYCLES
        cpu.x = cpu.s
        cpu.nz = cpu.a = status & BREAK
        return self._bus.word(_BRK_VECTOR if status & BREAK else IRQ_VECTOR)

    def _enter_nmi(self, cpu: Cpu, pc: int) -> int:
        cpu.clock += _INTERRUPT_CYCLES
        return self._bus.word(NMI_VECTOR)

    def _handle_irq(self, cpu: Cpu, pc: int) -> int:
        self._count_jiffy()
        cpu.skip_to(cpu.clock + _HANDLER_CYCLES)
        return self._acknowledge(cpu, pc)

    def _handle_nmi(self, cpu: Cpu, pc: int) -> int:
        cpu.clock += _HANDLER_CYCLES
        self._bus.write(CIA_2 + cia.INTERRUPTS, 0x7F, cpu.clock)
        self._bus.read(CIA_2 + cia.INTERRUPTS, cpu.clock)
        return cpu.return_from_interrupt(pc)

    def _acknowledge(self, cpu: Cpu, pc: int) -> int:
        self._bus.read(CIA_1 + cia.INTERRUPTS, cpu.clock)
        return self._pull_and_return(cpu, pc)

    def _pull_and_return(self, cpu: Cpu, pc: int) -> int:
        cpu.y, cpu.x = cpu.pull(), cpu.pull()
        return self._pull_a_and_return(cpu, pc)

    def _pull_a_and_return(self, cpu: Cpu, pc: int) -> int:
        cpu.a = cpu.pull()
        cpu.clock += _EXIT_CYCLES
        return cpu.return_from_interrupt(pc)

    def _no_key(self, cpu: Cpu, pc: int) -> int:
        cpu.nz = cpu.a = cpu.c = 0
        return self._return(cpu, pc)

    def _tick(self, cpu: Cpu, pc: int) -> int:
        self._count_jiffy()
        return self._return(cpu, pc)

    def _reset_vectors(self, cpu: Cpu, pc: int) -> int:
        self._set_vectors()
        return self._return(cpu, pc)

    def _reset_io(self, cpu: Cpu, pc: int) -> int:
        self._set_timers()
        return self._return(cpu, pc)

    def _count_jiffy(self) -> None:
        # A PSID may keep its own variables there, since players without a KERNAL allow it.
        if not self._lenient:
            memory, clock = self._cpu.memory, slice(_JIFFIES, _JIFFIES + 3)
            memory[clock] = (int.from_bytes(memory[clock]) + 1 & 0xFFFFFF).to_bytes(3)

    def _set_vectors(self) -> None:
        for vector, handler in _DEFAULT_VECTORS.items():
            self._cpu.poke(vector, handler & 0xFF)
            self._cpu.poke(vector + 1, handler >> 8)

    def _set_timers(self) -> None:
        """Only the first timer runs, and interrupts 60 times a second."""
        low, high = round(self._system.clock_hz / 60).to_bytes(2, "little")
        off = ((cia.INTERRUPTS, 0x7F), (cia.CONTROL_A, 0), (cia.CONTROL_A + 1, 0))
        on = (
            (cia.TIMER_A, low),
            (cia.TIMER_A + 1, high),
            (cia.INTERRUPTS, cia.SET_BITS | 1),
            (cia.CONTROL_A, cia.START | cia.LOAD),
        )
        for chip, writes in zip(self._bus.cias, (off + on, off), strict=True):
            for register, value in writes:
                chip.write(register, value, self._cpu.clock)
        self._cpu.pause()
