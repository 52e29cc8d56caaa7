"""GS, GM2 and XG messages, and the sostenuto pedal."""

import pytest

from tests.importers.midi_files import TUNE, control, meta, midi_file, note, program, run
from tracker.importers.formats.midi import midi_reader as midi
from tracker.importers.options import ReadOptions


def exclusive(text):
    data = bytes.fromhex(text) + b"\xf7"
    return bytes([0xF0, len(data)]) + data


def gs(text):
    return exclusive(f"41 10 42 12 {text} {-sum(bytes.fromhex(text)) % 128:02x}")


def xg(text):
    return exclusive(f"43 10 4c {text}")


def read(*events):
    return midi.read(midi_file(*events), ReadOptions())


GM_ON, GM2_ON = exclusive("7e 7f 09 01"), exclusive("7e 7f 09 03")
GS_RESET, XG_ON = gs("40 00 7f 00"), xg("00 00 7e 00")
DRUMS = None
CASES = {
    "GS effect parameter": (3, [gs("40 03 15 40")], 0),
    "GS bend parameter": (10, [gs("40 20 15 00")], DRUMS),
    "GS rhythm part": (11, [gs("40 1a 15 02")], DRUMS),
    "GS melody on 10": (10, [gs("40 10 15 00")], 0),
    "GS key shift": (3, [gs("40 13 16 45")], 5),
    "GS run of addresses": (10, [gs("40 10 15 00 3e")], -2),
    "GS master shift adds": (3, [gs("40 13 16 45"), gs("40 00 05 34")], -7),
    "GS reset": (3, [gs("40 13 15 02"), gs("40 13 16 45"), GS_RESET], 0),
    "GS drum part moved": (16, [gs("40 10 02 0f"), gs("40 1f 02 10")], DRUMS),
    "GS layer an octave up": (1, [gs("40 12 02 00"), gs("40 12 16 4c")], 0),
    "GS bank 127 is melodic": (3, [GS_RESET, control(3, 0, 127), program(3, 0)], 0),
    "another maker": (3, [exclusive("42 10 42 12 40 13 15 02 16")], 0),
    "GM reset": (10, [gs("40 10 15 00"), GM_ON], DRUMS),
    "GM2 melody on 10": (10, [GM2_ON, control(10, 0, 121), program(10, 73)], 0),
    "GM2 kit": (11, [GM2_ON, program(11, 0), control(11, 0, 120)], DRUMS),
    "GM2 bank awaits a program": (10, [GM2_ON, control(10, 0, 121)], DRUMS),
    "GM2 coarse tuning": (1, [exclusive("7f 7f 04 04 00 43")], 3),
    "XG effects kit": (3, [XG_ON, control(3, 0, 126), program(3, 0)], DRUMS),
    "XG melody on 10": (10, [XG_ON, control(10, 0, 0), program(10, 73)], 0),
    "XG kit by address": (3, [XG_ON, xg("08 02 01 7f"), xg("08 02 03 00")], DRUMS),
    "XG shifts": (3, [XG_ON, xg("08 02 08 42"), xg("00 00 06 41")], 3),
}


@pytest.mark.parametrize(("channel", "messages", "shift"), CASES.values(), ids=CASES)
def test_a_part_plays_as_specified(channel, messages, shift):
    (part,) = read([*((0, message) for message in messages), *run(channel, TUNE)]).parts
    wanted = [DRUMS if shift is DRUMS else pitch + shift for pitch in TUNE]
    assert [DRUMS if each.drum else each.pitch for each in part.notes] == wanted


def test_a_part_at_level_0_is_silent():
    score = read([(0, gs("40 11 19 00")), *run(1, TUNE), *run(2, TUNE)])
    assert [bool(part.not_music) for part in score.parts] == [True, False]


@pytest.mark.parametrize(("sustain", "ends"), [([], [2, 1.25]), ([(3, 127), (6, 0)], [3, 1.25])])
def test_sostenuto_holds_only_the_keys_that_were_down(sustain, ends):
    pedals = [(0.5, control(1, 66, 127)), (4, control(1, 66, 0))]
    pedals += [(beat, control(1, 64, value)) for beat, value in sustain]
    (part,) = read([*pedals, *note(1, 0, 1, 48), *note(1, 2, 0.5, 72)]).parts
    assert [each.end for each in part.notes] == ends


def test_a_hand_is_named_once():
    score = read([], [(0, meta(3, b"Piano RH RH")), *run(1, TUNE)])
    assert score.parts[0].name == "Piano RH (piano)"
