"""Drums and further voices in the modes that have no voice for them."""

from dataclasses import replace

import pytest

from tests.export.driver_rig import Rig
from tests.random_songs import FEATURES, random_song, with_further_tracks
from tests.songs_by_text import holders, notes, song_of, voices, with_rows
from tracker.engine.mixer import TRACKS, ChannelId
from tracker.engine.mixing.dac.waves import pulse_wave
from tracker.engine.reduction import left_out, reduce_tune
from tracker.engine.sequencer import Sequencer
from tracker.engine.timing import tune_frames
from tracker.export.build import build
from tracker.song.edits.parts import change_tune
from tracker.song.model import FixedNote, Instrument, Mix, Sequence

KIT = (
    Instrument("Flat", pulse=Sequence((25, 12, 60), loop=1)),
    Instrument("Kick", Sequence((15, 15, 13, 9, 6, 0)), Sequence((FixedNote(50), FixedNote(40)))),
    Instrument("Hat", Sequence((9, 5, 0)), Sequence((FixedNote(90, noise=True),))),
)
WAVES = [pulse_wave(percent) for percent in (25, 12, 60, 12)]
LONG_REST = "C-4, ===, ..., ..., ..., ..., D-4, ..."


def song(lead, bass="", loop=0, tune=None, **tracks):
    return with_rows(song_of(lead, bass, KIT, loop=loop, **tune or {}), loop, **tracks)


def test_a_drum_cuts_in_while_it_is_loud_and_the_note_carries_on():
    beat = song("C-4, ...", drums="C-4 01, C-4 02")
    assert holders(beat, 12) == "DDDLLLDLLLLL"
    assert notes(beat, 5) == [50, 40, 40, 60, 60]


def test_a_drum_leaves_a_quick_note_a_frame_and_both_tracks_their_turns():
    assert holders(song("C-4", tune={"speed": 2}, drums="C-4 01"), 4) == "DLDL"
    assert holders(song("C-4, ...", "C-3, ...", drums="C-4 01, ..."), 9) == "DDDLLBBLL"


def test_a_drum_that_is_alone_plays_whole():
    assert holders(song("===", drums="C-4 01"), 6) == "DDDDD."


def test_in_duo_a_drum_takes_the_place_of_the_bass():
    sequencer = Sequencer(song("C-4", "C-3", drums="C-4 01"), 0, Mix.DUO)
    frames = ["".join(it.channel.name[0] for it in sequencer.frame()) for _ in range(4)]
    assert frames == ["LD", "LD", "LD", "LB"]


def test_a_further_voice_fills_a_long_rest_more_softly_and_leaves_a_short_one():
    tune = song(LONG_REST, "C-2" + ", ..." * 7, voice3="E-5, F-5, ===, G-5, A-5, ..., B-5, C-6")
    heard = {(it.note_pitch // 16, it.volume) for it in voices(tune, 96) if it.channel == 2}
    assert heard == {(77, 10), (79, 10), (81, 10)}
    assert left_out(tune, tune.tunes[0])[ChannelId.VOICE3] == {0, 6, 7}
    assert not any(left_out(tune, tune.tunes[0], Mix.DAC))
    assert "V" not in holders(song("C-4, ===, ..., D-4", "C-2", voice3="E-5"), 48)


def test_a_held_note_comes_in_when_a_rest_starts():
    tune = song(LONG_REST, "C-2" + ", ..." * 7, voice3="E-5" + ", ..." * 7)
    assert [it.count("V") > 0 for it in (holders(tune, 6), holders(tune, 12))] == [False, True]
    assert "V" not in holders(tune, 48)[36:]


@pytest.mark.parametrize("track", TRACKS)
def test_a_solo_is_whole_and_at_full_volume(track):
    rows = {"voice3": "E-4", "voice4": "G-4", "drums": "C-4 01"}
    sequencer = Sequencer(song("C-4", "C-2", **rows))
    sequencer.muted = frozenset(TRACKS) - {track}
    heard = voices(sequencer, 5)
    assert ({it.channel for it in heard}, heard[0].volume) == ({track}, 15)


def test_muting_a_voice_mutes_its_fills():
    sequencer = Sequencer(song(LONG_REST, "C-2", voice3="E-5"))
    sequencer.muted = frozenset({ChannelId.VOICE3})
    assert "V" not in holders(sequencer, 48)


def test_dac_has_every_track_once_with_its_pulse():
    sequencer = Sequencer(song(LONG_REST, voice3="E-5", drums="C-4 01"), 0, Mix.DAC)
    frames = [sequencer.frame() for _ in range(12)]
    assert [frame[0].wave for frame in frames[:4]] == WAVES
    assert [it.volume for it in frames[6]] == [0, 0, 15, 0, 15]


@pytest.mark.parametrize("seed", range(40))
def test_fills_never_change_what_lead_and_bass_play(seed):
    full = with_further_tracks(random_song(seed, FEATURES), seed)
    full = replace(full, tunes=(replace(full.tunes[0], mix=Mix.SMART),))  # so nothing is given up
    filled, plain = (Sequencer(full, 0, Mix.DAC) for _ in range(2))
    plain.reduction = plain.reduction._replace(played=plain.tracks)
    for frame in range(min(tune_frames(full, full.tunes[0], 4), 1500)):
        one, other = ([it.volume for it in each.frame()] for each in (filled, plain))
        assert one == other, frame


def test_the_random_songs_have_fills():
    songs = [with_further_tracks(random_song(seed, FEATURES), seed) for seed in range(40)]
    assert sum(bool(reduce_tune(it, it.tunes[0]).fills) for it in songs) > 15


def test_tracks_that_are_not_heard_cost_nothing():
    plain = song("C-4, D-4", "C-2, D-2")
    assert (
        build(with_rows(plain, voice3="E-5, F-5", drums="..., ...")).binary == build(plain).binary
    )


def test_a_tune_lasts_as_long_as_a_voice_that_is_not_exported():
    tune = song("C-4", loop=None, voice3="..., ..., ...")
    rig = Rig(build(tune))
    rig.call("TvcStart")
    assert [rig.frame() and rig.peek("TvcEnded") for _ in range(19)] == [0] * 18 + [1]


def test_a_dac_tune_stores_the_notes_of_its_fills_once():
    scale = [f"{name}-{octave}" for octave in (4, 6, 5) for name in "CGDAEBFADCFEBG"]
    line = ", ".join(f"{note} 00 {'FDB'[n % 3]}" for n, note in enumerate(scale))
    tune = {"mix": Mix.DAC}
    filling, covered = (song(lead, "C-2", tune=tune, voice3=line) for lead in ("===", "C-4"))
    assert build(filling).sizes.tunes[0] - build(covered).sizes.tunes[0] < 12


def test_the_driver_starts_a_pulse_sequence_only_for_dac():
    built = build(tune := song("C-4", tune={"mix": Mix.DAC}))
    rig, symbols = Rig(built), built.symbols
    rig.call("TvcStart")
    rig.frame()
    waves = []
    for _ in range(4):
        rig.cpu.hl = symbols["TvcLead"] + symbols["TvcPulse"] + 1
        rig.call("TvcStepFromHigh")
        waves.append(rig.cpu.a)
    assert waves == WAVES
    assert "TvcPulse" not in build(change_tune(tune, 0, mix=Mix.SMART)).symbols
