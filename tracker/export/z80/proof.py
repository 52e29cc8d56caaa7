"""Runs an export's own bytes on a Z80, and holds every frame against the sequencer."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from z80_python import Z80CPU

from tracker.engine import machine
from tracker.engine.mixing import dac
from tracker.engine.sequencer import Sequencer
from tracker.engine.timing import tune_frames
from tracker.errors import TrackerError
from tracker.export.build import Build
from tracker.song.model import Mix, Song

# Both lie in the page that no export may use.
_RETURN_ADDRESS = 0x0000
_STACK_TOP = 0x0100
_NO_TUNE = 255
_PORT_COPIES = {0x0B11: 0x00, 0x0B12: 0x1F, 0x0B13: 0x81}


class Cost(NamedTuple):
    """Of TvcFrame, from its entry to its return."""

    mean: int  # T-states, for music alone
    worst: int
    stack: int  # bytes, the return address included
    effect: int = 0  # the most T-states that an effect adds to a frame


class _Machine:
    def __init__(self, built: Build) -> None:
        self.symbols = built.symbols
        self.memory = bytearray(b"\xa5" * 0x10000)
        for label, code in (("TvcStart", built.binary), ("TvcTunes", built.data_binary)):
            self.memory[self.symbols[label] : self.symbols[label] + len(code)] = code
        for address, value in _PORT_COPIES.items():
            self.memory[address] = value
        self._ports = bytearray(256)
        self._cpu = Z80CPU(
            self.memory.__getitem__,
            self.memory.__setitem__,
            read_port=lambda port: 0xEF if port & 0xFF == 0x59 else 0xFF,  # a frame is always due
            write_port=self._out,
        )
        self.stack = 0

    def call(self, entry: str, a: int = 0) -> int:
        """Return the T-states that it took."""
        cpu, step, tstates, lowest = self._cpu, self._cpu.step, 0, _STACK_TOP
        self._enter(entry, a)
        while cpu.pc != _RETURN_ADDRESS:
            if cpu.sp < lowest:
                lowest = cpu.sp
            tstates += step()
            if tstates > machine.FRAME_TSTATES:
                raise _fault(f"{entry} does not return")
        self.stack = max(self.stack, _STACK_TOP - lowest)
        return tstates

    def dac_frames(self, tune: int) -> Iterator[tuple[tuple[int, int], ...]]:
        """Each voice's phase step and level as the dac loop starts, until the stage returns."""
        cpu, loop = self._cpu, self.symbols["TvcDacLoop"]
        # Setting R to what these wait for saves running their idle loops.
        waits = {self.symbols["TvcOddSample"]: 64, self.symbols["TvcEvenSample"]: 0}
        self._enter("TvcPlayDac", tune)
        tstates = 0
        while cpu.pc != _RETURN_ADDRESS:
            if cpu.pc in waits:
                cpu.r = waits[cpu.pc]
            elif cpu.pc == loop:
                tstates = 0
                lead, bass = (cpu.d << 8 | cpu.e, cpu.c >> 2), (cpu.de_, (cpu.bc_ & 0xFF) >> 2)
                yield lead, bass
            tstates += cpu.step()
            if tstates > machine.FRAME_TSTATES:
                raise _fault("TvcPlayDac does not reach its loop")

    def sound(self) -> tuple[int, int]:
        ports = self._ports
        pitch = (ports[machine.PORT_PITCH_HIGH] & 15) << 8 | ports[machine.PORT_PITCH_LOW]
        return pitch, ports[machine.PORT_VOLUME] >> machine.VOLUME_SHIFT & 15

    def _enter(self, entry: str, a: int) -> None:
        cpu = self._cpu
        cpu.pc, cpu.sp, cpu.a, cpu.c = self.symbols[entry], _STACK_TOP - 2, a, 0
        self.memory[cpu.sp : _STACK_TOP] = _RETURN_ADDRESS.to_bytes(2, "little")

    def _out(self, port: int, value: int) -> None:
        self._ports[port & 0xFF] = value


def prove(song: Song, built: Build, progress: Callable[[int, int], None] | None = None) -> Cost:
    """Play a pass and a lap of the loop of each tune, then each effect."""
    z80 = _Machine(built)
    lengths = [tune_frames(song, tune, passes=2) + 1 for tune in song.tunes]
    times: list[int] = []
    for number, (tune, length) in enumerate(zip(song.tunes, lengths, strict=True)):
        sequencer = Sequencer(song, number, Mix.SMART if tune.mix is Mix.DAC else None)
        z80.call("TvcStart", number)
        for frame in range(length):
            times.append(_play_frame(z80, sequencer, f"tune {number}", frame))
            if progress and len(times) % 256 == 0:
                progress(len(times), sum(lengths))
        if tune.mix is Mix.DAC:
            _prove_dac(_Machine(built), Sequencer(song, number), number, length)
    effect = max((_effect_cost(z80, song, n) for n in range(len(song.effects))), default=0)
    return Cost(round(sum(times) / len(times)), max(times), z80.stack, effect)


def _prove_dac(z80: _Machine, sequencer: Sequencer, tune: int, length: int) -> None:
    frames = z80.dac_frames(tune)
    for frame in range(length):
        played, expected = next(frames, None), dac.loop_settings(sequencer.frame())
        audible = played and tuple((step * bool(level), level) for step, level in played)
        if audible != (None if sequencer.ended else expected):
            raise _fault(f"tune {tune}, frame {frame}: the voices are {audible}, not {expected}")


def _effect_cost(z80: _Machine, song: Song, number: int) -> int:
    z80.call("TvcStart", _NO_TUNE)
    z80.call("TvcFrame")
    idle = min(z80.call("TvcFrame") for _ in range(2))
    z80.call("TvcEffect", number)
    sequencer = Sequencer(song, None)
    sequencer.fire(song.effects[number])
    times: list[int] = []
    while sequencer.effect_row is not None:
        times.append(_play_frame(z80, sequencer, f"effect {number}", len(times)))
    return max(times) - idle


def _play_frame(z80: _Machine, sequencer: Sequencer, what: str, frame: int) -> int:
    tstates = z80.call("TvcFrame")
    (voice,) = sequencer.frame()
    played = *z80.sound(), z80.memory[z80.symbols["TvcCue"]]
    if played != (expected := (voice.pitch, voice.volume, sequencer.cue)):
        raise _fault(f"{what}, frame {frame}: pitch, volume and cue are {played}, not {expected}")
    return tstates


def _fault(detail: str) -> TrackerError:
    return TrackerError(f"the export does not play the song ({detail}); please report this bug")
