import sys
from dataclasses import replace

import pytest

from tests.export.driver_rig import STACK_TOP, Rig
from tests.random_songs import FEATURES, random_song
from tests.songs_by_text import effect, song_of
from tracker.engine.mixing import MODES
from tracker.engine.timing import tune_frames
from tracker.errors import TrackerError
from tracker.export.build import build
from tracker.export.z80.cores import CompiledCore, PureCore, quickest_core
from tracker.export.z80.proof import prove

CORES = (CompiledCore, PureCore)


def small_song(mix="smart"):
    song = song_of("C-5 00, E-5, ===, G-5", "C-3 00, ...", effects=[effect("C-6, ...")], speed=3)
    return replace(song, tunes=(replace(song.tunes[0], mix=MODES[mix].mix),))


def patched(built, label, code, offset=0):
    binary, at = bytearray(built.binary), built.symbols[label] - built.symbols["TvcStart"] + offset
    binary[at : at + len(code)] = code
    return replace(built, binary=bytes(binary))


@pytest.mark.parametrize("mix", MODES)
def test_both_cores_give_one_report(mix):
    song = random_song(3, FEATURES)
    song = replace(song, tunes=(replace(song.tunes[0], mix=mix),))
    compiled, pure = (prove(song, build(song), core=core) for core in CORES)
    assert compiled == pure


@pytest.mark.parametrize(
    ("label", "code", "message"),
    [
        ("TvcFrame", b"\x18\xfe", "tune 0, frame 0: TvcFrame runs for more than a frame"),
        ("TvcFrame", b"\xc9", "tune 0, frame 0: pitch, volume and cue are"),
        ("TvcEffect", b"\xc9", "effect 0, frame 0: pitch, volume and cue are"),
    ],
)
def test_both_cores_report_one_fault(label, code, message):
    song, reports = small_song(), set()
    for core in CORES:
        with pytest.raises(TrackerError, match=message) as fault:
            prove(song, patched(build(song), label, code), core=core)
        reports.add(str(fault.value))
    assert len(reports) == 1


def test_the_figures_are_those_of_a_run_one_instruction_at_a_time():
    song = replace(small_song(), effects=())
    built = build(song)
    rig, times, lowest = Rig(built), [], STACK_TOP
    rig.call("TvcStart")
    for _ in range(tune_frames(song, song.tunes[0], 2) + 1):
        rig.enter("TvcFrame")
        start = rig.cpu.frame_tick
        while rig.cpu.sp < STACK_TOP:
            lowest = min(lowest, rig.cpu.sp)
            rig.cpu.step_over_breakpoint()
        times.append((rig.cpu.frame_tick - start) % 100_000)
    assert prove(song, built)[:3] == (
        round(sum(times) / len(times)),
        max(times),
        STACK_TOP - lowest,
    )


def test_the_pure_core_stands_in_where_the_compiled_one_is_missing(monkeypatch):
    assert quickest_core() is CompiledCore
    monkeypatch.setitem(sys.modules, "z80", None)
    assert quickest_core() is PureCore
    assert prove(small_song(), build(small_song())).worst > 0
