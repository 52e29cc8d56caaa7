from dataclasses import replace

import pytest

from tests.audio.test_playback import SONG, SPEED, frames, notes, rows, started
from tracker.audio.messages import (
    BendEffect,
    Controls,
    Fire,
    Jingle,
    Play,
    SetSong,
    Stop,
    StopEffect,
)
from tracker.engine.sequencer import Sequencer
from tracker.song.edits.parts import change_instrument
from tracker.song.model import NOTE_OFF, Effect, FixedNote, Mix, Pattern, Row, Sequence

ENGINE = replace(SONG, effects=(Effect("Engine", (Row(90, 0),), loop=0),))


def test_the_controls_play_what_the_exports_sequencer_plays():
    playback, game = started(Play()), Sequencer(SONG)
    for request, call in (
        (Controls(volume=7), lambda: game.set_volume(7)),
        (Controls(volume=12, fade=3), lambda: game.fade(12, 3)),
        (Controls(volume=12, fade=3, tempo=23), lambda: game.set_tempo(23)),
        (Jingle(1), lambda: game.jingle(1)),
        (Fire(0, 2), lambda: game.fire(SONG.effects[0], 2)),
        (BendEffect(-3), lambda: game.bend_effect(-3)),
        (StopEffect(), game.stop_effect),
        (Controls(True, 12, 3, 23), lambda: setattr(game, "paused", True)),
        (Controls(False, 12, 3, 23), lambda: setattr(game, "paused", False)),
    ):
        playback.handle(request)
        call()
        assert frames(playback, 7) == frames(game, 7), request
    assert not game.in_jingle


def test_the_playhead_waits_for_a_jingle_which_an_edit_leaves_alone():
    playback = started(Play(3))
    frames(playback, SPEED)
    playback.handle(Jingle(1))
    playback.handle(SetSong(replace(SONG, title="Edited")))
    assert notes(playback, 2 * SPEED)[::SPEED] == [72, 73]
    assert (playback.status().row, playback.status().jingle) == (3, True)
    playback.handle(Jingle(None))
    assert rows(playback, 2) == [4, 5]


def test_a_jingle_plays_while_the_music_is_stopped():
    playback = started(Jingle(1))
    assert playback.sounding
    assert notes(playback, 8 * SPEED + 1)[::SPEED] == [*range(72, 80), None]
    assert not playback.sounding


def test_a_loop_keeps_its_rows_and_the_controls_at_any_tempo():
    playback = started(Controls(volume=5, tempo=27), Play(1, range(1, 3)))
    seen = [playback.frame() and playback.status() for _ in range(60)]
    assert {it.volume for it in seen} == {5}
    assert {it.row for it in seen} >= {1, 2}
    assert max(it.row for it in seen) <= 3


def test_a_looping_effect_sounds_until_it_is_stopped():
    for request, playing in ((StopEffect(), True), (Stop(), False)):
        playback = started(Play(), Fire(0), song=ENGINE)
        assert 90 in notes(playback, 300)[-4:]
        playback.handle(request)
        assert 90 not in notes(playback, 8)
        assert playback.status().playing is playing


def test_a_release_is_reported_in_place_of_the_volume_step():
    song = change_instrument(SONG, 0, release=Sequence((9, 6, 3)))
    song = replace(song, patterns=(Pattern("scale", (Row(60, 0), Row(NOTE_OFF))), SONG.patterns[1]))
    playback = started(Play(), song=song)
    frames(playback, SPEED + 2)
    status = playback.status()
    assert (status.channels[0].volume_step, status.channels[0].release_step) == (-1, 1)


@pytest.mark.parametrize("arpeggio", [(), (FixedNote(60), FixedNote(50), FixedNote(40))])
def test_the_pulse_step_is_reported_in_dac(arpeggio):
    pulse = Sequence((50, 25, 12), loop=1)
    song = change_instrument(SONG, 0, pulse=pulse, arpeggio=Sequence(arpeggio))
    song = replace(song, patterns=(Pattern("scale", (Row(60, 0), *[Row()] * 7)), SONG.patterns[1]))
    playback = started(Play(), song=replace(song, tunes=(replace(song.tunes[0], mix=Mix.DAC),)))
    steps = [playback.status().channels[0].pulse_step for _ in range(6) if playback.frame()]
    assert steps == [0, 1, 2, 1, 2, 1]
