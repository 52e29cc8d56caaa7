"""The promise: the Z80 driver and the sequencer agree on every frame."""

import random
from itertools import product

import pytest
from hypothesis import given, settings

from tests.export.driver_rig import Rig
from tests.random_songs import FEATURES, random_song, seeds
from tracker.engine.sequencer import Sequencer
from tracker.engine.timing import tune_frames
from tracker.export.build import Placement, build
from tracker.song.demos import demo_paths
from tracker.song.file import load
from tracker.song.model import Mix


def assert_agreement(song, built, rng, most_frames=3000):
    rig = Rig(built, rng.randrange(256), rng.randrange(256))
    for number in [*range(len(song.tunes)), None]:
        tune = None if number is None else song.tunes[number]
        sequencer = Sequencer(song, number, Mix.SMART if tune and tune.mix is Mix.DAC else None)
        rig.call("TvcStart", 255 if number is None else number)
        frames = tune_frames(song, tune, passes=3) if tune else 0
        for frame in range(min(frames + 40, most_frames)):
            while song.effects and rng.random() < 0.04:
                effect = rng.randrange(len(song.effects))
                by = rng.choice([0, rng.randint(-24, 24), rng.randint(-128, 127)])
                rig.call("TvcEffect", effect, by)
                sequencer.fire(song.effects[effect], by)
            if rng.random() < 0.01:
                heard = rng.choice([0, 1, 2, 3, 3, 3, 255])
                rig.call("TvcEnable", heard)
                sequencer.music_heard, sequencer.effects_heard = bool(heard & 1), bool(heard & 2)
            (voice,) = sequencer.frame()
            played = *rig.frame(), rig.peek("TvcCue"), bool(rig.peek("TvcEnded"))
            assert played == (voice.pitch, voice.volume, sequencer.cue, sequencer.ended), frame
        rig.assert_tidy()


@settings(max_examples=120)
@given(seeds)
def test_random_songs_with_effects_fired_at_random(seed):
    rng, song = random.Random(seed), random_song(seed)
    org = rng.randrange(0x1000, 0x3000)
    data, ram = rng.choice([None, rng.randrange(0xA000, 0xB000)]), rng.choice([None, org - 200])
    assert_agreement(song, build(song, Placement(org, data, ram)), rng)


@pytest.mark.parametrize("name", demo_paths())
def test_a_demo_plays_whole(name):
    song = load(demo_paths()[name])
    assert_agreement(song, build(song), random.Random(name), most_frames=20_000)


def song_with_exactly(features):
    for seed in range(1000):
        song = random_song(f"{features} {seed}", features)
        if (built := build(song)).features.names() == features:
            return song, built
    raise AssertionError(f"no random song uses {features}")


@pytest.mark.parametrize("used", list(product([False, True], repeat=len(FEATURES))), ids=str)
def test_every_combination_of_features(used):
    song, built = song_with_exactly([name for name, on in zip(FEATURES, used, strict=True) if on])
    assert_agreement(song, built, random.Random(str(used)), most_frames=500)
