"""What the controls do. tests/export/test_driver.py holds the Z80 to the same."""

from dataclasses import replace

from tests.random_songs import ONE_VOICE_FEATURES, random_song
from tests.songs_by_text import effect, holders, notes, song_of, voices
from tracker.engine.controls import ALL_CONTROLS, Control
from tracker.engine.sequencer import Sequencer
from tracker.export.build import build, measure
from tracker.song.model import Order, Track, Tune
from tracker.song.presets import instrument

INSTRUMENTS = [instrument("a", "15 14 13 12 | 11 10", "| 0 4 7"), instrument("b", "15 14 13 12")]
LOUD, QUIET = effect("C-6 01, ..., ..., ...", priority=9), effect("C-7 01, ...")
SONG = song_of("C-5, D-5, E-5", "C-3, ..., G-3", INSTRUMENTS, [LOUD, QUIET], speed=3.5)
SONG = replace(SONG, tunes=(*SONG.tunes, Tune("Jingle", Track((Order("l", 12),)), speed=2)))


def playing(frames=5, controls=ALL_CONTROLS):
    sequencer = Sequencer(SONG, controls=controls)
    voices(sequencer, frames)
    return sequencer


def test_a_pause_holds_the_place_and_lets_effects_play():
    sequencer = playing()
    sequencer.paused = True
    sequencer.fire(QUIET)
    assert holders(sequencer, 7) == "EEEE..."
    sequencer.paused = False
    assert voices(sequencer, 30) == voices(playing(), 30)


def test_the_tune_carries_on_after_a_jingle_with_its_next_frame():
    sequencer = playing()
    sequencer.jingle(1)
    voices(sequencer, 3)
    sequencer.jingle(1)
    assert voices(sequencer, 6) == voices(Sequencer(SONG, 1), 6)
    assert voices(sequencer, 30) == voices(playing(), 30)


def test_a_fade_steps_at_its_pace_and_spares_effects():
    sequencer = Sequencer(song_of("C-4", effects=[effect("C-6")]))
    sequencer.set_volume(3)
    sequencer.fade(0, 2)
    assert [voice.volume for voice in voices(sequencer, 8)] == [3, 2, 2, 1, 1, 0, 0, 0]
    sequencer.fire(sequencer.song.effects[0])
    assert voices(sequencer, 1)[0].volume == 15


def test_the_tempo_scales_the_rows():
    for sixteenths, frames in ((8, 12), (16, 6), (24, 4), (32, 3)):
        sequencer = Sequencer(song_of("C-4, D-4"))
        sequencer.set_tempo(sixteenths)
        assert notes(sequencer, 4 * frames) == ([60] * frames + [62] * frames) * 2


def test_a_bend_replaces_the_transposition_with_no_attack():
    sequencer = Sequencer(SONG, None)
    sequencer.fire(LOUD, 2)
    heard = voices(sequencer, 1)
    for semitones in (5, -3):
        sequencer.bend_effect(semitones)
        heard += voices(sequencer, 1)
    assert [(voice.note_pitch / 16, voice.volume) for voice in heard] == [
        (86, 15),
        (89, 14),
        (81, 13),
    ]


def test_an_unheard_effect_blocks_no_other_with_the_effects_control():
    for controls, note in (((), 84), ([Control.EFFECTS], 96)):
        sequencer = Sequencer(SONG, None, controls=controls)
        sequencer.effects_heard = False
        sequencer.fire(LOUD)
        sequencer.effects_heard = True
        sequencer.fire(QUIET)
        assert notes(sequencer, 1) == [note]


def test_a_change_of_tune_keeps_the_switches_and_the_effect():
    sequencer = playing()
    sequencer.music_heard = False
    sequencer.fire(QUIET)
    voices(sequencer, 1)
    sequencer.change_tune(1)
    assert holders(sequencer, 5) == "EEE.."


def test_each_control_can_be_had_alone_and_all_take_350_bytes_at_most():
    every = {label for control in Control for label in control.labels}
    for chosen in ([], *([control] for control in Control)):
        labels = every & set(build(SONG, controls=chosen).symbols)
        assert labels == {label for control in chosen for label in control.labels}
    for song in (SONG, song_of("C-4"), random_song(3, ONE_VOICE_FEATURES)):
        assert measure(song, ALL_CONTROLS - {Control.BEAT}).driver - measure(song).driver <= 350
