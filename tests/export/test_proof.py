import sys
from dataclasses import replace

import pytest

from tests.export.driver_rig import STACK_TOP, Rig
from tests.export.small_songs import with_parts
from tests.random_songs import FEATURES, ONE_VOICE_FEATURES, random_song
from tests.songs_by_text import effect, song_of
from tracker.cpu.z80_cores import CompiledCore, PureCore, quickest_core
from tracker.engine.controls import ALL_CONTROLS
from tracker.engine.mixing import MODES
from tracker.engine.mixing.duo import Duo
from tracker.engine.timing import tune_frames
from tracker.export.build import Placement, build
from tracker.export.labels import ENTRIES
from tracker.export.z80.proof import prove
from tracker.system.errors import TrackerError

CORES = (CompiledCore, PureCore)


def small_song(mix="smart"):
    song = song_of("C-5 00, E-5, ===, G-5", "C-3 00, ...", effects=[effect("C-6, ...")], speed=3)
    return replace(song, tunes=(replace(song.tunes[0], mix=MODES[mix].mix),))


def patched(built, label, code, offset=0):
    binary, at = bytearray(built.binary), built.symbols[label] - built.symbols["TvcStart"] + offset
    binary[at : at + len(code)] = code
    return replace(built, binary=bytes(binary))


@pytest.mark.parametrize("mix", MODES)
def test_both_cores_give_one_report_of_each_mode(mix):
    song = small_song(mix)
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
    for entry in ["TvcStart"] + ["TvcFrame"] * (tune_frames(song, song.tunes[0], 2) + 1):
        rig.enter(entry)
        start = rig.cpu.frame_tick
        while rig.cpu.sp < STACK_TOP:
            lowest = min(lowest, rig.cpu.sp)
            rig.cpu.step_over_breakpoint()
        times.append((rig.cpu.frame_tick - start) % 100_000)
    del times[0]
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


def test_both_cores_give_one_report_of_every_feature_and_control():
    song = random_song(3, [*ONE_VOICE_FEATURES, "loops"])
    song = replace(song, tunes=(replace(song.tunes[0], speed=1),), effects=song.effects[:1])
    built = build(song, controls=ALL_CONTROLS)
    compiled, pure = (prove(song, built, core=core) for core in CORES)
    assert compiled == pure


@pytest.mark.parametrize("seed", range(3))
def test_split_tunes_looping_effects_and_controls_are_proven_together(seed):
    song = random_song(seed, [*FEATURES, "loops", "duo"][seed % 2 :])
    built = build(song, Placement(0x2000, 0x9000), ALL_CONTROLS, split=seed < 2)
    assert prove(song, built).stages[Duo.stage].worst > 0


def test_each_split_tune_is_proven():
    song = small_song()
    song = replace(song, tunes=song.tunes * 2)
    built = build(song, Placement(0x2000, 0x9000), split=True)
    with pytest.raises(TrackerError, match="tune 1, frame 0"):
        prove(song, replace(built, tune_binaries=built.tune_binaries[:1] * 2))


def test_a_wrong_beat_is_caught():
    song = small_song()
    built = build(song, controls=ALL_CONTROLS)
    with pytest.raises(TrackerError, match="the beat is"):
        prove(replace(song, tunes=tuple(replace(tune, beat=1) for tune in song.tunes)), built)


BYTES = {f"Tvc{entry.label}" for entry in ENTRIES if entry.is_byte}


@pytest.mark.parametrize(
    "entry",
    [name for each in sorted(ALL_CONTROLS) for name in each.labels if name not in BYTES],
)
def test_a_control_that_does_nothing_is_caught(entry):
    song = replace(with_parts(tunes=3), effects=(effect("C-6, ...", loop=0),))
    with pytest.raises(TrackerError, match=f"after {entry}"):
        prove(song, patched(build(song, controls=ALL_CONTROLS), entry, b"\xc9"))
