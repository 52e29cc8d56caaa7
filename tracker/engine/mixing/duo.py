"""`duo` mixing: player/duo.asm plays two voices from the tone interrupt, while a game runs on."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from tracker.engine.machine import FRAME_TSTATES, PORT_ACKNOWLEDGE, PORT_RESTART, PORT_VOLUME
from tracker.engine.mixer import ChannelId
from tracker.engine.mixing import duo_method as method
from tracker.engine.mixing.duo_ceiling import duo_ceiling
from tracker.engine.mixing.duo_interrupts import FRAME_TICKS, RESTART_TICKS, Interrupts, Write
from tracker.engine.mixing.duo_method import settings
from tracker.engine.mixing.mode import Channels, Frame, MixingMode, main_voices
from tracker.engine.mixing.stage import (
    TUNE_ARGUMENT,
    Z80,
    Argument,
    Entry,
    Mismatch,
    Stage,
)
from tracker.song.model import Mix

if TYPE_CHECKING:
    from tracker.engine.chip import Integers
    from tracker.engine.sequencer import Sequencer

# The proof's game, in the page that no export may use. It is RST 38h and a jump back to it, which
# takes this much longer than accepting an interrupt; then its frame routine, a RET.
GAME, GAME_CODE, GAME_TSTATES = 0x0010, bytes.fromhex("FF 18FD C9"), 10
ROUTINE = GAME + 3
ROUTINE_TSTATES = 10
# The proof machine's copies of the ports have these bits set.
_KEPT_BITS = {PORT_VOLUME: 0x81}


class DuoFrame(Frame):
    __slots__ = ()
    mix = Mix.DUO


class DuoWriter:
    def __init__(self) -> None:
        self._interrupts = Interrupts()
        self._end = 0
        self._late: list[Write] = []  # a frame's writes run on a little into the next one's time

    def writes(self, frames: Sequence[Frame], start: int) -> "Integers":
        import numpy as np

        if start != self._end:
            self._interrupts, self._late = Interrupts(start), []
        self._end = start + FRAME_TSTATES * len(frames)
        writes = self._late
        for frame in frames:
            made = self._interrupts.frame(settings(*frame))
            writes += [write for write in made if write[1] != PORT_ACKNOWLEDGE]
        self._late = [write for write in writes if write[0] >= self._end]
        return np.array(writes[: len(writes) - len(self._late)], np.int64).reshape(-1, 3)


class DuoStage(Stage):
    mix, files = Mix.DUO, ("two_voices.asm", "duo.asm")
    play = Entry(
        "PlayDuo",
        "Takes the interrupts and plays a duo tune, calling the routine, unless 0, every frame."
        "\n   Gives 0, and does nothing, if the driver lies from 8000h to BFFFh.",
        (TUNE_ARGUMENT, Argument("hl", "routine", "void (*{})(void)")),
        can_refuse=True,
    )
    labels = ("DuoWork", "DuoPrepare")
    shares_cpu = needs_dividers = True
    handlers_end = "TvcDuoPrepare"
    ceiling = staticmethod(duo_ceiling)
    nested_stack = 8  # an edge of the lower voice, while the sequencer is at its deepest
    constants = (
        ("TvcDuoFrameLength", -FRAME_TICKS & 0xFFFF),
        ("TvcDuoFrameLow", -FRAME_TICKS & 0xFF),
        ("TvcDuoShortFrameLow", (-FRAME_TICKS & 0xFF) + RESTART_TICKS),
        ("TvcDuoHighestSummed", method.HIGHEST_SUMMED),
        ("TvcDuoLowestAlonePage", method.LOWEST_ALONE >> 8),
        ("TvcDuoHighestUnderPage", method.HIGHEST_UNDER_TONE >> 8),
        ("TvcDuoSilentDivider", method.SILENT_DIVIDER),
    )

    def prove(self, z80: Z80, sequencer: "Sequencer", tune: int, frames: int) -> Iterator[int]:
        """Run every interrupt, with no game between them, and compare every port access."""
        z80.load(GAME, GAME_CODE)
        z80.enter(self.entry, tune, ROUTINE)
        z80.run()
        log: list[tuple[int, int]] = []
        z80.log = log
        z80.stop_at(ROUTINE)
        z80.enter(GAME)
        z80.run()
        interrupts = Interrupts()
        for _ in range(frames):
            # This runs on into the next frame, whose start stays in the log.
            tstates = z80.run()[1]
            expected = [
                (port, value | _KEPT_BITS.get(port, 0))
                for _, port, value in interrupts.frame(settings(*sequencer.frame()))
            ]
            played = [(port, 0) if port == PORT_ACKNOWLEDGE else (port, v) for port, v in log]
            if played[: len(expected)] != expected:
                raise Mismatch(_first_difference(played, expected))
            del log[: len(expected)]
            count = expected.count((PORT_ACKNOWLEDGE, 0)) - expected.count((PORT_RESTART, 0))
            yield tstates - GAME_TSTATES * count - ROUTINE_TSTATES


def _first_difference(played: list[tuple[int, int]], expected: list[tuple[int, int]]) -> str:
    pairs = enumerate(zip_longest(played, expected))
    number, (access, wanted) = next((n, pair) for n, pair in pairs if pair[0] != pair[1])
    return f"port access {number} is {access}, not {wanted}"


class Duo(MixingMode):
    mix = Mix.DUO
    summary = "two voices at once, for about an eighth of the CPU"
    stage, writer = DuoStage(), DuoWriter

    def pick(self, channels: Channels, levels: Sequence[int], effect: bool, attack: bool) -> Frame:
        """An effect takes the lead's place, and a drum the bass's."""
        lead, bass = main_voices(channels)
        drums = ChannelId.DRUMS
        if not channels.paused and channels.mixer.drum_is_heard(levels[drums], levels[bass]):
            bass = drums
        upper, lower = channels.voice(lead, levels[lead]), channels.voice(bass, levels[bass])
        return DuoFrame((channels.effect_voice() if effect else upper, lower))
