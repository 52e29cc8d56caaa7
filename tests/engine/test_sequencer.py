from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings

from tests.random_songs import random_song, seeds
from tests.songs_by_text import effect, holders, notes, song_of, voices
from tracker.engine.advice import warnings
from tracker.engine.mixer import ChannelId
from tracker.engine.sequencer import Sequencer
from tracker.engine.timing import bpm, check_duration, row_frames, tune_frames
from tracker.engine.tuning import port_pitch
from tracker.song.model import Mix, Order, Track
from tracker.song.presets import instrument
from tracker.system.errors import TrackerError


def volumes(song, frames):
    return [voice.volume for voice in voices(song, frames)]


@pytest.mark.parametrize("note, pitch", [(69, 3652), (31, 110), (108, 4049), (60, 3349)])
def test_port_values(note, pitch):
    assert port_pitch(note * 16) == pitch


def test_fine_pitch_never_goes_backwards():
    pitches = [port_pitch(pitch) for pitch in range(31 * 16, 108 * 16 + 1)]
    assert max(before - after for before, after in pairwise(pitches)) <= 1


def test_a_sequence_loops_over_its_tail_or_holds():
    looped, held = instrument("a", "15 13 | 10 9"), instrument("b", "15 7")
    assert volumes(song_of("C-4 00", "", [looped, held]), 6) == [15, 13, 10, 9, 10, 9]
    assert volumes(song_of("C-4 01", "", [looped, held]), 4) == [15, 7, 7, 7]


def test_the_volume_column_lasts_until_the_next_attack():
    song = song_of("C-4 00 A, ... .. 5, D-4 ~~, E-4, ===", speed=1)
    assert volumes(song, 5) == [10, 5, 5, 15, 0]


def test_legato_keeps_the_envelope_but_attacks_after_silence():
    song = song_of("C-4 ~~, D-4 ~~, E-4", "", [instrument("a", "15 10 5")], speed=1)
    assert (notes(song, 3), volumes(song, 3)) == ([60, 62, 64], [15, 10, 15])


def test_slides_and_glides():
    assert notes(song_of("C-4 00 . U08, ..., ... .. . U00", speed=1), 3) == [60.5, 61, 61]
    assert notes(song_of("C-4, D#4 .. . G20, ..., ...", speed=1), 4) == [60, 62, 63, 63]
    assert notes(song_of("A-1 00 . D10, ..., ..., C-4", speed=1), 4) == [32, 31, 31, 60]


def test_a_pitch_past_the_range_stops_at_its_end():
    wide = [instrument("a", "15", "| 0 48 -48")]
    assert notes(song_of("C-5", "", wide), 3) == [72, 108, 31]
    song = song_of("C-7")
    high = replace(song, tunes=(replace(song.tunes[0], lead=Track((Order("l", 20),))),))
    assert notes(high, 1) == [108]
    assert "1 lead notes past" in warnings(high)[0]


def test_drums_ignore_the_note_and_noise_stays_in_its_band():
    drum = [instrument("a", "15", "C-3 | ?C-6")]
    first, *noise = notes(song_of("F-5" + ", ..." * 9, "", drum, speed=30), 257)
    assert first == 48
    assert set(noise) == set(range(84, 100))


def test_fractional_speed_does_not_drift():
    song = song_of("C-4", speed=6.0536)
    assert row_frames(song, song.tunes[0], 3808)[-1] == int(3808 * 6.0536)
    assert holders(song_of("C-4, ===", speed=1.5), 6) == "L..L.."
    assert bpm(6, 4) == pytest.approx(124.4, abs=0.01)


def test_a_speed_command_times_both_tracks_and_the_lead_wins():
    song = song_of("... .. . S2, ...", "C-3 00 . S5, ===", speed=9)
    assert holders(song, 4) == "BB.."
    assert tune_frames(song, song.tunes[0]) == 4


def test_strict_always_alternates():
    assert holders(song_of("C-4", "C-3", mix=Mix.STRICT, slot=3, speed=4), 12) == "LLLBBBLLLBBB"
    assert holders(song_of("C-4", mix=Mix.STRICT), 6) == "LL..LL"


def test_smart_leaves_a_lone_track_the_voice_and_gives_it_to_attacks():
    assert holders(song_of("C-4, ===", "..., C-3", speed=4), 8) == "LLLLBBBB"
    assert holders(song_of("C-4, ...", "C-3, C-3", speed=5), 10) == "LLBBLBBLLB"


@pytest.mark.parametrize("slot", range(1, 9))
@pytest.mark.parametrize("mix", [Mix.STRICT, Mix.SMART])
def test_no_arpeggio_note_is_lost_to_the_slots(slot, mix):
    chord = instrument("a", "15", "| 0 4 7 12")
    song = song_of("C-5 00", "C-3 01", [chord, instrument("b", "15")], slot=slot, mix=mix, speed=64)
    assert set(notes(song, 64)) == {48, 72, 76, 79, 84}


def test_an_effect_takes_the_leads_place_and_the_music_comes_back_the_same():
    song = song_of("C-5, ..., E-5", "C-3, ..., ...", [instrument("a", "15 14", "| 0 4 7")])
    sequencer = Sequencer(song)
    sequencer.fire(effect("C-6, ...", speed=4))
    assert holders(sequencer, 8) == "EEBBEEBB"
    assert voices(sequencer, 30) == voices(song, 38)[8:]


def test_effect_priorities_and_transposition():
    sequencer = Sequencer(song_of(), None)
    sequencer.fire(effect("C-5", speed=3, priority=2), transpose=-2)
    sequencer.fire(effect("C-6", priority=1))
    assert notes(sequencer, 1) == [70]
    sequencer.fire(effect("C-7", speed=1, priority=2))
    assert notes(sequencer, 2) == [96, 0]


def test_tracks_loop_and_end_on_their_own():
    song = song_of("C-4, ===", "..., C-3, ===, ...", speed=1)
    once = replace(song, tunes=(replace(song.tunes[0], bass=Track((Order("b"),))),))
    assert holders(once, 8) == "LBL.L.L."
    sequencer = Sequencer(song_of("C-4", "..., C-3", speed=1, loop=None))
    assert (holders(sequencer, 2), sequencer.ended) == ("LB", False)
    assert (holders(sequencer, 1), sequencer.ended) == (".", True)


def test_a_solo_track_plays_whole_even_in_strict_mixing():
    sequencer = Sequencer(song_of("C-4", "C-3", mix=Mix.STRICT))
    sequencer.muted = frozenset({ChannelId.LEAD})
    assert holders(sequencer, 4) == "BBBB"


@settings(max_examples=25)
@given(seeds)
def test_starting_from_a_row_gives_the_state_that_the_song_has_there(seed):
    song = random_song(seed)
    row = seed % (song.tune_rows(song.tunes[0]) + 5)
    frame = row_frames(song, song.tunes[0], row)[-1]
    whole, sought = Sequencer(song), Sequencer(song)
    expected = [whole.frame() for _ in range(frame + 50)][frame:]
    sought.seek(row)
    twin = sought.clone()
    assert [sought.frame() for _ in range(50)] == expected
    assert [twin.frame() for _ in range(50)] == expected


def test_drifting_loops_are_warned_of_but_fitting_ones_are_not():
    assert "drift" in warnings(song_of("C-4, ..., ...", "C-3, ..."))[0]
    assert warnings(song_of("C-4, ..., ..., ...", "C-3, ...")) == []


def test_a_song_of_many_hours_is_refused():
    song = song_of("C-4" + ", ..." * 255, speed=99)
    long = replace(song, tunes=(replace(song.tunes[0], lead=Track((Order("l"),) * 15)),))
    with pytest.raises(TrackerError, match="the limit is 120:00"):
        check_duration(long)
