"""What swing, releases and the commands that count frames sound like, frame by frame."""

from dataclasses import replace
from itertools import pairwise

import pytest

from tests.songs_by_text import effect, notes, song_of, voices
from tracker.engine.sequencer import Sequencer
from tracker.engine.timing import row_frames
from tracker.export.build import build, measure
from tracker.song.model import Instrument, Sequence
from tracker.song.presets import instrument

DECAY = [instrument("Decay", "15 14 13 12 11 10 9 8 7 6")]
RELEASING = [replace(instrument("Held", "12", "| 0 12"), release=Sequence((9, 6, 3, 0)))]


def volumes(source, frames):
    return [voice.volume for voice in voices(source, frames)]


@pytest.mark.parametrize(
    "settings, lengths",
    [
        ({"speed": 6, "swing": 67}, [8, 4, 8, 4]),
        ({"speed": 6, "swing": 66}, [8, 4, 8, 4]),
        ({"speed": 6, "swing": 33}, [4, 8, 4, 8]),
        ({"speed": 6, "swing": 67, "pickup": 1}, [4, 8, 4, 8]),
        ({"speed": 6.5, "swing": 58}, [7, 6, 7, 6]),
        ({"speed": 1, "swing": 75}, [1, 1, 1, 1]),
        ({"speed": 99, "swing": 75}, [127, 71, 127, 71]),
    ],
)
def test_swing(settings, lengths):
    song = song_of("C-4, D-4, E-4, F-4", **settings)
    assert [end - start for start, end in pairwise(row_frames(song, song.tunes[0]))] == lengths
    played = notes(song, sum(lengths))
    assert [played.count(note) for note in (60, 62, 64, 65)] == lengths


def test_swing_follows_a_speed_command():
    song = song_of("C-4, D-4, E-4 .. . S3, F-4", swing=67)
    assert row_frames(song, song.tunes[0]) == [0, 8, 12, 16, 18]


def test_a_release_starts_on_the_frame_of_the_note_off_and_keeps_the_arpeggio():
    song = song_of("C-4, ===, ...", instruments=RELEASING, speed=3)
    assert volumes(song, 8) == [12, 12, 12, 9, 6, 3, 0, 0]
    assert notes(song, 6) == [60, 72] * 3
    softer = song_of("C-4 .. B, ===, ...", instruments=RELEASING, speed=3)
    assert volumes(softer, 7) == [8, 8, 8, 5, 2, 0, 0]


def test_a_second_note_off_and_a_cut_end_a_release():
    assert volumes(song_of("C-4, ===, ===", instruments=RELEASING, speed=1), 3) == [12, 9, 0]
    assert volumes(song_of("C-4 .. . K02", instruments=RELEASING), 4) == [12, 12, 0, 0]


def test_a_note_off_at_the_top_of_the_loop_releases_the_note_from_its_end():
    song = song_of("===, C-4", instruments=RELEASING, speed=2)
    assert volumes(song, 8) == [0, 0, 12, 12, 9, 6, 12, 12]


def test_a_delayed_note_lets_the_one_before_ring_on():
    song = song_of("C-4, E-4 .. . N02, G-4", instruments=DECAY, speed=3)
    assert notes(song, 7) == [60] * 5 + [64, 67]
    assert volumes(song, 7) == [15, 14, 13, 12, 11, 15, 15]


def test_a_delay_longer_than_its_row_ends_with_the_row():
    assert notes(song_of("C-4, E-4 .. . N09, ...", speed=2), 6) == [60] * 4 + [64] * 2


def test_a_retrigger_keeps_the_volume_and_needs_no_note():
    song = song_of("C-4 .. E R22, ... .. . R03", instruments=DECAY)
    assert volumes(song, 12) == [14, 13, 14, 13, 14, 13, 12, 11, 10, 14, 13, 12]


def test_a_volume_slide_runs_until_its_end_or_the_next_attack():
    song = song_of("C-4 .. C V04, ..., ..., ..., ..., ..., D-4 .. . V32, ..., E-4, ...", speed=1)
    assert volumes(song, 10) == [12, 9, 6, 3, 0, 0, 15, 9, 15, 15]


def test_an_effect_loops_until_it_is_stopped():
    hum = effect("C-3, D-3, E-3", speed=1, loop=1)
    sequencer = Sequencer(song_of(effects=[hum]), None)
    sequencer.fire(hum)
    assert notes(sequencer, 6) == [48, 50, 52, 50, 52, 50]
    assert sequencer.effect_row == 1
    sequencer.stop_effect()
    assert volumes(sequencer, 1) == [0]
    assert "TvcStopEffect" in build(sequencer.song).symbols


def test_what_is_not_heard_costs_nothing():
    plain = measure(song_of("C-4, E-4"))
    unreleased = [Instrument("Flat", release=Sequence((9, 0)))]
    assert measure(song_of("C-4, E-4", instruments=unreleased)) == plain
    assert measure(song_of("C-4, E-4", swing=52, pickup=1)) == plain
    assert measure(song_of("C-4 .. . V04, ...")).driver == measure(song_of("C-4 .. 9")).driver
