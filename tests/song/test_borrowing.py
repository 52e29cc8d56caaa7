from dataclasses import replace

import pytest

from tracker.engine.sequencer import Sequencer
from tracker.song.borrowing import find_effect, take_effect, take_instrument
from tracker.song.demos import demo_paths
from tracker.song.file import load
from tracker.song.limits import MAX_EFFECTS, MAX_INSTRUMENTS
from tracker.song.model import Effect, Row, Song
from tracker.song.presets import instrument, new_song
from tracker.song.validation import validate
from tracker.system.errors import TrackerError

GAME = load(demo_paths()["game-set"])


def sound(song, number):
    sequencer = Sequencer(song, None)
    sequencer.fire(song.effects[number])
    return [sequencer.frame() for _ in range(120)]


def test_every_effect_sounds_the_same_in_its_new_song_and_comes_only_once():
    song = new_song()
    for number in range(len(GAME.effects)):
        song = validate(take_effect(song, GAME, number))
        assert sound(song, number) == sound(GAME, number)
        assert take_effect(song, GAME, number) is song
        assert find_effect(song, GAME, number) == number
    sounds = [replace(it, name="") for it in song.instruments]
    assert len(set(sounds)) == len(sounds)


@pytest.mark.parametrize("first", [Row(60), Row(60, legato=True)])
def test_an_effect_that_names_no_instrument_brings_the_first(first):
    source = Song(instruments=(instrument("Odd", "3 9 4"),), effects=(Effect("E", (first,)),))
    assert sound(take_effect(new_song(), source, 0), 0) == sound(source, 0)


def test_the_same_sound_is_reused_and_the_same_name_is_numbered():
    song = new_song()
    source = Song(instruments=(replace(song.instruments[2], name="Boot"), instrument("Lead", "1")))
    assert take_instrument(song, source, 0) is song
    assert take_instrument(song, source, 1).instruments[-1] == instrument("Lead 2", "1")


def test_a_full_song_refuses():
    song = new_song()
    crowded = replace(song, instruments=song.instruments[:1] * MAX_INSTRUMENTS)
    with pytest.raises(TrackerError, match="no room for instrument 'Tick'"):
        take_effect(crowded, GAME, 0)
    with pytest.raises(TrackerError, match="no room for effect 'Step'"):
        take_effect(replace(song, effects=(Effect("", (Row(),)),) * MAX_EFFECTS), GAME, 0)
