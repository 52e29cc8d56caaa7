from functools import cache
from itertools import pairwise

import pytest

from tracker.engine.advice import warnings
from tracker.engine.flatten import flatten_track
from tracker.engine.machine import FRAME_HZ
from tracker.engine.mixer import TRACKS, ChannelId
from tracker.engine.sequencer import Sequencer
from tracker.engine.stage_losses import song_losses
from tracker.engine.timing import loop_rows, row_frames, tune_frames
from tracker.song.demos import demo_paths
from tracker.song.file import load
from tracker.song.model import Mix
from tracker.song.notes import note_number
from tracker.song.writer import dumps

CREDITS = {
    "copper-run": ["Model-composed"],
    "first-light": ["Model-composed"],
    "four-winds": ["Model-composed"],
    "game-set": ["Model-composed"],
    "greensleeves": ["Traditional", "model-arranged"],
    "long-shadows": ["Model-composed"],
    "mountain-king": ["Grieg", "model-arranged"],
    "prelude-in-c": ["Bach", "model-arranged"],
}
every_demo = pytest.mark.parametrize("name", demo_paths())


@cache
def demo(name):
    return load(demo_paths()[name])


@every_demo
def test_a_demo_is_finished_credited_and_canonical(name):
    song = demo(name)
    assert dumps(song) == song.file_text
    assert warnings(song) == []
    assert all(credit in song.author for credit in CREDITS[name])
    assert tune_frames(song, song.tunes[0]) >= 60 * FRAME_HZ
    for tune in song.tunes:
        assert len({song.order_rows(track)[-1] for track in tune.tracks if track.orders}) == 1
        assert len(set(loop_rows(song, tune))) <= 1


@every_demo
def test_every_note_gets_the_voice(name):
    song = demo(name)
    for number, tune in enumerate(song.tunes):
        sequencer, unheard = Sequencer(song, number), set()
        for _ in range(tune_frames(song, tune)):
            row = sequencer.next_row
            for source, track in enumerate(sequencer.tracks):
                if row is not None and track.step_at(row).attack is not None:
                    assert source not in unheard, f"{tune.name}: the note before row {row}"
                    unheard.add(source)
            unheard -= {voice.channel for voice in sequencer.frame()}
        assert not unheard


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("greensleeves", "A4 C5 D5 E5 F5 E5 D5 B4 G4 A4 B4 C5 A4 A4 G#4 A4 B4 G#4 E4"),
        ("mountain-king", "F#4 B2 C#3 D3 E3 F#3 D3 F#3 F3 C#3 F3 E3 C3 E3"),
        ("prelude-in-c", "E4 G4 C5 E5 G4 C5 E5 " * 2 + "D4 A4 D5 F5"),
    ],
)
def test_an_arrangement_opens_with_its_melody(name, opening):
    song, expected = demo(name), list(map(note_number, opening.split()))
    notes = [step.note for step in flatten_track(song, song.tunes[0].lead).steps if step.note]
    assert notes[: len(expected)] == expected


def test_the_mountain_king_gets_twice_as_fast():
    song = demo("mountain-king")
    starts = row_frames(song, song.tunes[0])[16::64]
    phrases = [end - start for start, end in pairwise(starts)]
    assert phrases == sorted(phrases, reverse=True)
    assert phrases[0] >= 2 * phrases[-1]


def test_the_game_set_is_complete():
    song = demo("game-set")
    title, in_game, game_over = song.tunes[:3]
    assert (title.mix, in_game.mix) == (Mix.DAC, Mix.SMART)
    assert loop_rows(song, in_game) and not loop_rows(song, game_over)
    assert len(song.effects) >= 12
    for effect in song.effects:
        sequencer = Sequencer(song, None)
        sequencer.fire(effect)
        voices = [sequencer.frame()[0] for _ in range(150)]
        notes = [voice.note_pitch / 16 for voice in voices if voice.volume]
        assert max(notes) - min(notes) >= 19, effect.name
        assert sequencer.effect_row is None


def test_long_shadows_holds_two_voices_most_of_the_time():
    song = demo("long-shadows")
    sequencer = Sequencer(song)
    frames = [sequencer.frame() for _ in range(tune_frames(song, song.tunes[0]))]
    assert song.tunes[0].mix is Mix.DUO
    assert sum(lead.volume > 1 and bass.volume > 1 for lead, bass in frames) > 0.85 * len(frames)


def test_four_winds_keeps_every_note_in_dac_and_every_drum_on_one_voice():
    song = demo("four-winds")
    assert song_losses(song).warnings == ()
    frames = range(tune_frames(song, song.tunes[0]))
    whole, reduced = Sequencer(song), Sequencer(song, mix=Mix.SMART)
    voices = [sum(bool(voice.volume) for voice in whole.frame()) for _ in frames]
    assert sum(count >= 4 for count in voices) > len(frames) / 2
    heard = {(reduced.frame()[0].channel, reduced.row) for _ in frames}
    hits = [row for row, step in enumerate(reduced.tracks[ChannelId.DRUMS].steps) if step.has_note]
    assert {(ChannelId.DRUMS, row) for row in hits} <= heard
    assert {channel for channel, _ in heard} >= set(TRACKS) - {ChannelId.VOICE4}
