import random
from dataclasses import replace

import pytest

from tests.export.random_play import TimedRig, longest_calls, longest_duo_frame
from tests.random_songs import ONE_VOICE_FEATURES, random_song, with_further_tracks
from tests.songs_by_text import effect, song_of
from tracker.cpu.z80_cores import CompiledCore, PureCore
from tracker.engine.controls import ALL_CONTROLS, Control
from tracker.engine.mixing.duo import Duo
from tracker.engine.timing import tune_frames
from tracker.export.build import Placement, build
from tracker.export.z80 import ceiling
from tracker.export.z80.ceiling import find_ceiling
from tracker.export.z80.paths import Paths
from tracker.export.z80.proof import prove
from tracker.export.z80.proof_machine import NO_TUNE
from tracker.song.model import Instrument, Mix, Sequence


def random_export(seed):
    rng = random.Random(seed)
    features = [name for name in (*ONE_VOICE_FEATURES, "loops") if rng.random() < 0.6]
    song = random_song(seed, features)
    song = with_further_tracks(song, seed) if seed % 2 else song
    controls = [control for control in Control if rng.random() < seed % 3 / 2]
    split = seed % 5 == 4
    return song, build(song, Placement(0x2000, 0x9000 if split else None), controls, split)


def give_up_searches(monkeypatch):
    monkeypatch.setattr(
        ceiling._Parts, "_most_states", lambda _, tune, spare: spare * (tune == NO_TUNE)
    )


def frame_times(built, frames):
    rig = TimedRig(built)
    rig.call("TvcStart", 0)
    return [rig.call("TvcFrame") for _ in range(frames)]


@pytest.mark.parametrize("seed", range(9))
def test_no_call_of_a_random_game_takes_longer_than_it_is_said_to(seed):
    song, built = random_export(seed)
    found = find_ceiling(song, built)
    limits = found.entries | {"TvcFrame": found.frame}
    reached = longest_calls(song, built, seed, 4000)
    assert {entry: time for entry, time in reached.items() if time > limits[entry]} == {}


@pytest.mark.parametrize("seed", range(9, 13))
def test_it_holds_when_every_search_gives_up(seed, monkeypatch):
    give_up_searches(monkeypatch)
    song, built = random_export(seed)
    assert longest_calls(song, built, seed, 2000)["TvcFrame"] <= find_ceiling(song, built).frame


@pytest.mark.parametrize("speed", [4, 4.37])
@pytest.mark.parametrize(("searched", "margin"), [(True, 1.1), (False, 1.5)])
def test_it_has_the_frame_on_which_drifting_tracks_first_meet(speed, searched, margin, monkeypatch):
    if not searched:
        give_up_searches(monkeypatch)
    plucked = Instrument("Plucked", Sequence((15, 9, 5)), pitch=Sequence((0, 2, -2), 0))
    lead = ", ".join(["...", "C-5 00", *["..."] * 9])
    bass = ", ".join([*["..."] * 5, "C-3 00", *["..."] * 7])
    song = song_of(lead, bass, [plucked], speed=speed)
    built = build(song)
    reached = max(frame_times(built, 5000))
    assert prove(song, built).worst < reached <= find_ceiling(song, built).frame < margin * reached


def test_it_is_near_the_frame_on_which_a_jingle_ends_and_an_effect_starts_out_of_range():
    song = song_of("C-5 00, E-5", "C-3 00, G-3", effects=[effect("C-6 00, ...")], loop=None)
    built = build(song, controls=ALL_CONTROLS)
    rig, length = TimedRig(built), tune_frames(song, song.tunes[0])
    for played in range(length):
        rig.call("TvcStart", 0)
        rig.call("TvcSetVolume", 14)
        rig.call("TvcSetEffectVolume", 14)
        for frame in range(played + length + 2):
            if frame == played:
                rig.call("TvcJingle", 0)
            rig.call("TvcEnable", 1)  # so that the effect takes over
            rig.call("TvcEffect", 0, 100)
            rig.call("TvcEnable", 3)
            rig.call("TvcFrame")
    reached = rig.longest["TvcFrame"]
    assert reached <= find_ceiling(song, built).frame < 1.1 * reached


@pytest.mark.parametrize("seed", range(3))
def test_no_duo_frame_of_a_random_game_passes_its_ceiling(seed):
    song = random_song(seed, [*ONE_VOICE_FEATURES, "duo"])
    song = with_further_tracks(song, seed) if seed % 2 else song
    built = build(song, controls=ALL_CONTROLS if seed else ())
    assert longest_duo_frame(song, built, seed, 600) <= find_ceiling(song, built).stages[Duo.stage]


@pytest.mark.parametrize(("lead", "bass"), [("C-8", "F-4"), ("B-5", "B-5"), ("C-3", "G-1")])
def test_the_duo_ceiling_follows_the_highest_notes(lead, bass):
    song = song_of(f"{lead} 00, {lead}", f"{bass} 00, {bass}", mix=Mix.DUO)
    built = build(song)
    reached = prove(song, built).stages[Duo.stage].worst
    assert reached <= find_ceiling(song, built).stages[Duo.stage] < 1.6 * reached


def test_both_cores_give_one_ceiling():
    song = song_of(
        "C-5 00, E-5 .. . U10", "C-3 00, ...", effects=[effect("C-6, ...")], speed=3, loop=None
    )
    song = replace(song, tunes=(replace(song.tunes[0], mix=Mix.DUO),))
    built = build(song, controls=ALL_CONTROLS)
    assert find_ceiling(song, built, CompiledCore) == find_ceiling(song, built, PureCore)


def test_a_loop_with_no_stated_limit_is_refused():
    with pytest.raises(AssertionError, match="has no limit"):
        Paths(build(song_of("C-5 00")), CompiledCore).longest("TvcClear")
