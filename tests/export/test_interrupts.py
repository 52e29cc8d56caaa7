"""Each entry, with the frame interrupt landing on each of its instructions in turn."""

from dataclasses import replace

import pytest

from tests.export.driver_rig import RETURN_ADDRESS, Rig
from tests.songs_by_text import effect, song_of
from tracker.engine.controls import ALL_CONTROLS
from tracker.export.build import build
from tracker.song.model import Order, Track, Tune
from tracker.song.presets import instrument

REGISTERS = ("af", "bc", "de", "hl", "ix", "sp", "pc")
INDEX_PREFIX = 0xDD  # the core takes it as a step of its own, but no interrupt can follow it
INSTRUMENTS = [instrument("a", "15 14 13 | 12 11", "| 0 4 7", "| 1 -1"), instrument("b", "9 8")]
EFFECTS = [effect("C-6 01 . U20, ..., D-6, ..."), effect("C-7 00 9 C05, E-7, G-7", priority=1)]
SONG = song_of("C-5, D-5 00 . G08, E-5", "C-3 01, ..., G-3", INSTRUMENTS, EFFECTS, speed=2.5)
SONG = replace(SONG, tunes=(*SONG.tunes, Tune("Jingle", Track((Order("b", 12),)), speed=2)))
NO_WRITE = "no write"


def playing_rig(controls=(), with_effect=True):
    rig = Rig(build(SONG, controls=controls))
    rig.call("TvcStart", 0)
    if controls:
        rig.call("TvcFade", 3, 2)
    if with_effect:
        rig.call("TvcEffect", 0)
    for _ in range(3):
        rig.frame()
    return rig


def frame(rig):
    before, rig.ports = rig.ports, {}
    rig.enter("TvcFrame", stack=0x80)
    rig.finish()
    if rig.ports:
        return rig.sound()
    rig.ports = before
    return NO_WRITE


def afterwards(rig):
    return [frame(rig) for _ in range(20)]


def outcomes_in_turn(call, controls):
    """What can be heard if the interrupt comes wholly before or wholly after the call."""
    early, late = playing_rig(controls), playing_rig(controls)
    heard = frame(early)
    early.call(*call)
    late.call(*call)
    rest, heard_late = afterwards(early), afterwards(late)
    outcomes = [(heard, rest), (heard_late[0], [*heard_late[1:], frame(late)])]
    # In between, the old tune or effect is gone and the new one has not begun.
    if call[0] in ("TvcStart", "TvcJingle", "TvcChangeTune"):
        outcomes.append((NO_WRITE, heard_late))
    if call[0] == "TvcEffect":
        outcomes.append((frame(playing_rig(controls, with_effect=False)), rest))
    return outcomes


PLAIN_CALLS = [
    ("TvcStart", 0),
    ("TvcStart", 255),
    ("TvcStop",),
    ("TvcEffect", 1, 5),
    ("TvcEnable", 2),
]
CONTROL_CALLS = [
    ("TvcPause", 1),
    ("TvcSetVolume", 9),
    ("TvcFade", 15, 3),
    ("TvcJingle", 1),
    ("TvcChangeTune", 1),
    ("TvcSetTempo", 24),
    ("TvcStopEffect",),
    ("TvcBendEffect", 0, -7),
]


@pytest.mark.parametrize(
    "call, controls",
    [(call, ()) for call in PLAIN_CALLS]
    + [(call, ALL_CONTROLS) for call in PLAIN_CALLS[1:4] + CONTROL_CALLS],
    ids=lambda value: str(value if isinstance(value, tuple) else "controls"),
)
def test_the_interrupt_may_land_anywhere(call, controls):
    allowed = outcomes_in_turn(call, controls)
    rig = playing_rig(controls)
    cpu, places = rig.cpu, 0
    rig.enter(*call)
    while cpu.pc != RETURN_ADDRESS:
        registers = {name: getattr(cpu, name) for name in REGISTERS}
        memory, ports = bytes(cpu.memory), dict(rig.ports)
        heard = frame(rig)
        restore(cpu, registers)
        rig.finish()
        if call[0] == "TvcStop":
            assert rig.ports[6] >> 2 & 15 == 0
        assert (heard, afterwards(rig)) in allowed, places
        cpu.set_memory_block(0, memory)
        rig.ports = ports
        restore(cpu, registers)
        for _ in range(1 + (memory[cpu.pc] == INDEX_PREFIX)):
            cpu.ticks_to_stop = 1
            cpu.run()
        places += 1
    assert places >= 2


def restore(cpu, registers):
    for name, value in registers.items():
        setattr(cpu, name, value)


def test_numbers_that_do_not_exist_do_no_harm():
    rig, untouched = playing_rig(), playing_rig()
    rig.call("TvcEffect", 2)
    assert afterwards(rig) == afterwards(untouched)
    rig.call("TvcStart", 7)
    assert set(afterwards(rig)) == {(0, 0)}
