"""Each entry, with the frame interrupt landing on each of its instructions in turn."""

from itertools import count

import pytest

from tests.export.driver_rig import RETURN_ADDRESS, Rig
from tests.songs_by_text import effect, song_of
from tracker.export.build import build
from tracker.song.presets import instrument

REGISTERS = ("af", "bc", "de", "hl", "ix", "sp", "pc")
INSTRUMENTS = [instrument("a", "15 14 13 | 12 11", "| 0 4 7", "| 1 -1"), instrument("b", "9 8")]
EFFECTS = [effect("C-6 01 . U20, ..., D-6, ..."), effect("C-7 00 9 C05, E-7, G-7", priority=1)]
SONG = song_of("C-5, D-5 00 . G08, E-5", "C-3 01, ..., G-3", INSTRUMENTS, EFFECTS, speed=2.5)
NO_WRITE = "no write"


def playing_rig(with_effect=True):
    rig = Rig(build(SONG))
    rig.call("TvcStart", 0)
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


def outcomes_in_turn(call):
    """What can be heard if the interrupt comes wholly before or wholly after the call."""
    early, late = playing_rig(), playing_rig()
    heard = frame(early)
    early.call(*call)
    late.call(*call)
    rest = afterwards(early)
    outcomes = [(heard, rest), (frame(late), afterwards(late))]
    # In between, the old tune or effect is gone and the new one has not begun.
    if call[0] == "TvcStart":
        outcomes.append((NO_WRITE, rest))
    if call[0] == "TvcEffect":
        outcomes.append((frame(playing_rig(with_effect=False)), rest))
    return outcomes


@pytest.mark.parametrize(
    "call",
    [("TvcStart", 0), ("TvcStart", 255), ("TvcStop",), ("TvcEffect", 1, 5), ("TvcEnable", 2)],
    ids=str,
)
def test_the_interrupt_may_land_anywhere(call):
    allowed = outcomes_in_turn(call)
    for instructions in count():
        rig = playing_rig()
        rig.enter(*call)
        for _ in range(instructions):
            rig.cpu.ticks_to_stop = 1
            rig.cpu.run()
        if rig.cpu.pc == RETURN_ADDRESS:
            break
        saved = {name: getattr(rig.cpu, name) for name in REGISTERS}
        heard = frame(rig)
        for name, value in saved.items():
            setattr(rig.cpu, name, value)
        rig.finish()
        if call[0] == "TvcStop":
            assert rig.ports[6] >> 2 & 15 == 0
        assert (heard, afterwards(rig)) in allowed, instructions
    assert instructions > 2


def test_numbers_that_do_not_exist_do_no_harm():
    rig, untouched = playing_rig(), playing_rig()
    rig.call("TvcEffect", 2)
    assert afterwards(rig) == afterwards(untouched)
    rig.call("TvcStart", 7)
    assert set(afterwards(rig)) == {(0, 0)}
