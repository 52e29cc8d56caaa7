"""The promise: the Z80 driver and the sequencer agree on every frame."""

import random
from dataclasses import replace
from itertools import combinations, product

import pytest
from hypothesis import given, settings

from tests.export.driver_rig import Rig
from tests.export.game_songs import GAME_SONG
from tests.export.random_game import RandomGame
from tests.random_songs import FEATURES, random_song, seeds, with_further_tracks
from tests.songs_by_text import effect, song_of
from tracker.engine.controls import ALL_CONTROLS, Control
from tracker.engine.timing import loop_rows, tune_frames
from tracker.export.build import Placement, build
from tracker.song.demos import demo_paths
from tracker.song.file import load
from tracker.song.model import Instrument
from tracker.song.notes import note_name
from tracker.song.sequences import parse_arpeggio


def assert_agreement(song, built, rng, most_frames=3000):
    rig = Rig(built, rng.randrange(256), rng.randrange(256), rng)
    game = RandomGame(song, built, rig, rng)
    for number in [*range(len(song.tunes)), None]:
        game.start(number)
        frames = 0 if number is None else tune_frames(song, song.tunes[number], passes=3)
        for frame in range(min(frames + 40, most_frames)):
            game.act()
            sequencer = game.sequencer
            (voice,) = sequencer.frame()
            played = *rig.frame(), rig.peek("TvcCue"), bool(rig.peek("TvcEnded"))
            ended = sequencer.ended and sequencer.row >= 0
            assert played == (voice.pitch, voice.volume, sequencer.cue, ended), frame
            if Control.JINGLE in built.controls:
                assert bool(rig.peek("TvcJinglePlaying")) == sequencer.in_jingle
            if Control.BEAT in built.controls:
                assert rig.peek("TvcBeat") == sequencer.beat, frame
            if Control.VOLUME in built.controls:
                assert bool(rig.peek("TvcFading")) == sequencer.fader.fading
            if Control.EFFECTS in built.controls:
                assert bool(rig.peek("TvcEffectPlaying")) == (sequencer.effect_row is not None)
        rig.assert_tidy()


@pytest.mark.parametrize("chords", [80, 250])
def test_more_sounds_than_a_song_has_instruments(chords):
    lead = (f"{note_name(31 + at % 78)} 00 {at % 16:X} A{at + 1:02X}" for at in range(chords))
    song = song_of(",".join(lead), "C-3" + ", ..." * 40, speed=2)
    assert_agreement(song, build(song), random.Random(0), 520)


def test_a_late_vibrato_on_an_arpeggio_that_ends_on_a_fixed_note():
    sound = Instrument("Falls", arpeggio=parse_arpeggio("0 A-4"))
    song = song_of("C-4 00, ... .. . H84, ...", instruments=[sound])
    assert_agreement(song, build(song), random.Random(0), 40)


def some(names, rng, share=0.5):
    return [name for name in names if rng.random() < share]


@settings(max_examples=100)
@given(seeds)
def test_random_songs_with_effects_fired_at_random(seed):
    rng, song = random.Random(seed), random_song(seed)
    song = with_further_tracks(song, seed) if seed % 3 else song
    org = rng.randrange(0x1000, 0x3000)
    data, ram = rng.choice([None, rng.randrange(0xA000, 0xB000)]), rng.choice([None, org - 1100])
    split = data is not None and rng.random() < 0.5
    assert_agreement(song, build(song, Placement(org, data, ram), split=split), rng, 1500)


@settings(max_examples=100)
@given(seeds)
def test_random_songs_with_controls_fired_at_random(seed):
    rng = random.Random(seed)
    song = random_song(seed, some([*FEATURES, "loops"], rng, 0.7))
    song = with_further_tracks(song, seed) if seed % 3 else song
    controls = rng.choice([ALL_CONTROLS, some(Control, rng)])
    assert_agreement(song, build(song, controls=controls), rng, 600)


@pytest.mark.parametrize("name", demo_paths())
def test_a_demo_plays_whole(name):
    song = load(demo_paths()[name])
    assert_agreement(song, build(song), random.Random(name), most_frames=20_000)


def test_a_split_export_plays_a_jingle_while_another_tune_is_loaded():
    whole = build(GAME_SONG, controls=[Control.JINGLE])
    split = build(GAME_SONG, Placement(data=0x8000), [Control.JINGLE], split=True)
    jingle = next(n for n, tune in enumerate(GAME_SONG.tunes) if not loop_rows(GAME_SONG, tune))
    rigs = Rig(whole), Rig(split)
    rigs[1].load(0x8000, split.tune_binaries[0])
    for rig in rigs:
        rig.call("TvcStart", 0)
        rig.frame()
        rig.call("TvcJingle", jingle)
    expected, played = ([rig.frame() for _ in range(300)] for rig in rigs)
    assert jingle > 0
    assert played == expected


@pytest.mark.parametrize("blank", [0, 1, 0xFF])
def test_a_split_tune_that_is_not_loaded_is_silence(blank):
    song = song_of("C-4")
    built = build(replace(song, tunes=song.tunes * 2), Placement(data=0x8000), split=True)
    rig = Rig(built)
    for loaded, number in ((bytes([blank]) * 256, blank), (built.tune_binaries[0], 1)):
        rig.load(0x8000, loaded)
        rig.call("TvcStart", number)
        assert {rig.frame() for _ in range(9)} == {(0, 0)}


@pytest.mark.parametrize("controls", [[Control.EFFECTS], ALL_CONTROLS], ids=["effects", "all"])
def test_a_stop_ends_the_effect_and_refuses_more_until_music_starts(controls):
    rig = Rig(build(song_of("C-4", effects=[effect("C-6, ..., ...")]), controls=controls))
    for restart in ["TvcStart", "TvcChangeTune", "TvcJingle"][: len(controls)]:
        for entry in ("TvcStart", "TvcEffect", "TvcStop", "TvcEffect"):
            rig.call(entry)
        assert not rig.peek("TvcEffectPlaying")
        rig.call(restart, 255)
        assert rig.frame() == (0, 0)
        rig.call("TvcEffect")
        assert rig.frame()[1] == 15


def song_with_exactly(features, controls=()):
    for seed in range(1000):
        song = random_song(f"{features} {seed}", features)
        if (built := build(song, controls=controls)).features.names() == list(features):
            return song, built
    raise AssertionError(f"no random song uses {features}")


def covering(switches, strength):
    """Sets of switches among which any `strength` of them are on and off in every way."""
    rng, sets = random.Random(0), [[], list(switches)]
    missing = set(product(combinations(switches, strength), product([0, 1], repeat=strength)))
    while missing:
        names, wanted = min(missing)
        forced = dict(zip(names, wanted, strict=True))
        on = [name for name in switches if forced.get(name, rng.random() < 0.5)]
        missing -= {
            (them, tuple(n in on for n in them)) for them in combinations(switches, strength)
        }
        sets.append(on)
    return sets


@pytest.mark.parametrize(
    "on",
    covering([*FEATURES, "further", *(f"{each} control" for each in Control)], 4),
    ids=" ".join,
)
def test_every_combination_of_four_features_and_controls(on):
    controls = [control for control in Control if f"{control} control" in on]
    song, built = song_with_exactly([name for name in FEATURES if name in on], controls)
    if "further" in on:
        song = with_further_tracks(song, str(on))
        built = build(song, controls=controls)
    assert_agreement(song, built, random.Random(str(on)), most_frames=300)
