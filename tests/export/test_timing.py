"""Last releases, swing and the beat byte: their right values, in the sequencer and on the Z80."""

import io
from dataclasses import replace
from itertools import groupby, pairwise

import mido
import pytest

from tests.export.driver_rig import Rig
from tests.songs_by_text import effect, song_of
from tracker.audio.seeking import LiveSequencer
from tracker.engine.controls import Control
from tracker.engine.machine import FRAME_HZ
from tracker.engine.sequencer import Sequencer
from tracker.engine.timing import row_frames, tune_frames
from tracker.export.build import build, measure
from tracker.export.media.midi import midi_file
from tracker.song.model import Instrument, Metre, Track
from tracker.song.reader import loads
from tracker.song.sequences import parse_release
from tracker.song.writer import dumps

FADE = [12] * 8 + [9] * 8 + [6] * 8 + [3] * 8


def releasing(release="12*8 9*8 6*8 3*8 0"):
    return [Instrument("A", release=parse_release(release))]


def scale(rows):
    return ", ".join(["C-4", "D-4", "E-4"][row % 2 + (row == 0) * 2] for row in range(rows))


class Players:
    """The driver and the sequencer, which must agree. A frame is pitch, volume, beat and ended."""

    def __init__(self, song, *controls):
        self.rig = Rig(build(song, controls=[Control.BEAT, *controls]))
        self.sequencer = Sequencer(song)
        self.rig.call("TvcStart", 0)

    def frames(self, count):
        frames, rig, sequencer = [], self.rig, self.sequencer
        for _ in range(count):
            (voice,) = sequencer.frame()
            frames.append((*rig.frame(), rig.peek("TvcBeat"), bool(rig.peek("TvcEnded"))))
            assert frames[-1] == (voice.pitch, voice.volume, sequencer.beat, sequencer.ended)
        return frames

    def volumes(self, count):
        return [volume for _, volume, _, _ in self.frames(count)]

    def beats(self, count):
        return "".join(str(beat) for _, _, beat, _ in self.frames(count))


def midi_times(song, kind):
    now, times = 0, []
    for message in mido.MidiFile(file=io.BytesIO(midi_file(song))):
        now += message.time
        times += [now * FRAME_HZ] * (message.type == kind)
    return times


@pytest.mark.parametrize(
    "last_row, release, settings, volumes",
    [
        ("===", "12*8 9*8 6*8 3*8 0", {}, [15] * 18 + FADE),
        ("===", "12*8 9*8 6*8 3*8 0", {"swing": 67}, [15] * 20 + FADE),
        ("=== .. . N04", "12*8 9*8 6*8 3*8 0", {}, [15] * 22 + FADE),
        ("=== .. . N09", "12*8 9*8 6*8 3*8 0", {}, [15] * 24 + FADE),
        ("=== .. 9", "12*8 9*8 6*8 3*8 0", {}, [15] * 18 + [6] * 8 + [3] * 8),
        ("===", "9*250 0", {}, [15] * 18 + [9] * 250),
        ("===", "9*7 | 5 4", {}, [15] * 18 + [9] * 7 + [5, 4]),
        ("===", "9 0", {}, [15] * 18 + [9] + [0] * 5),
        ("=== .. . K03", "9*20 0", {}, [15] * 18 + [9] * 3 + [0] * 3),
    ],
)
def test_a_tune_ends_after_its_last_release(last_row, release, settings, volumes):
    song = song_of(f"C-4, ..., E-4, {last_row}", "", releasing(release), loop=None, **settings)
    assert tune_frames(song, song.tunes[0]) == len(volumes)
    played = [(volume, ended) for _, volume, _, ended in Players(song).frames(len(volumes) + 1)]
    assert played == [(volume, False) for volume in volumes] + [(0, True)]
    heard = len(volumes) - volumes.count(0)
    assert midi_times(song, "note_off")[-1] == pytest.approx(heard, abs=0.5)


@pytest.mark.parametrize("other_loop", [None, 0])
@pytest.mark.parametrize("track", ["lead", "bass"])
def test_a_track_that_ends_before_the_other_plays_its_release_out(track, other_loop):
    other = {"lead": "bass", "bass": "lead"}[track]
    song = song_of(
        **{track: "C-4, ===", other: "..., ..., ..."}, instruments=releasing(), loop=None
    )
    tune = song.tunes[0]
    tune = replace(tune, **{other: Track(getattr(tune, other).orders, other_loop)})
    assert Players(replace(song, tunes=(tune,))).volumes(40) == [15] * 6 + FADE + [0, 0]


@pytest.mark.parametrize("release, last", [("9 6", 0), ("9 6 0", 0), ("9 | 6", 6)])
def test_a_release_falls_silent_unless_it_loops(release, last):
    song = song_of("C-4, ===, ..., ..., ...", "", releasing(release), speed=1)
    assert Players(song).volumes(5) == [15, 9, 6, last, last]


def test_an_effect_and_a_jingle_play_their_release_out():
    song = song_of("C-4 .. 5", "", releasing(), [effect("C-5, ===")])
    jingle = song_of("", "C-5, ===", loop=None)
    song = replace(song, tunes=song.tunes + jingle.tunes, patterns=song.patterns + jingle.patterns)
    players = Players(song, Control.JINGLE)
    players.rig.call("TvcEffect", 0)
    players.sequencer.fire(song.effects[0])
    assert players.volumes(35) == [15] * 2 + FADE + [5]
    players.rig.call("TvcJingle", 1)
    players.sequencer.jingle(1)
    assert players.volumes(39) == [15] * 6 + FADE + [5]


def test_the_editor_has_no_row_for_a_release_after_the_last():
    sequencer = LiveSequencer(song_of("C-4, ===", "", releasing(), loop=None))
    sequencer.seek(2)
    sequencer.frame()
    assert (sequencer.ended, sequencer.folded(sequencer.row), sequencer.speed) == (False, None, 6)


@pytest.mark.parametrize(
    "settings, lap",
    [
        ({"bar": 7, "beat": 2}, [8, 4, 8, 4, 8, 4, 8]),
        ({}, [8, 4, 8]),
        ({"bar": 3}, [8, 4, 8, 8, 4, 8]),
        ({"bar": 4, "metre": (Metre(3, 4),)}, [8, 4, 8, 8, 4, 8, 4]),
        ({"bar": 4, "pickup": 1}, [4, 8, 4, 8]),
        ({"bar": 3, "pickup": 3}, [4, 8, 4, 8, 4, 8, 8]),
        ({"swing_rows": 2}, [8, 8, 4, 4, 8, 8]),
        ({"swing_rows": 2, "swing": 58, "bar": 6}, [7, 7, 5, 5, 7, 7, 7, 7]),
        ({"swing_rows": 2, "swing": 54, "pickup": 2}, [5, 6, 6, 7, 5, 6]),
        ({"swing_rows": 3, "swing": 47}, [5, 6, 6, 6, 6, 7]),
    ],
)
def test_each_bar_and_lap_swings_from_its_bar_line(settings, lap):
    song = song_of(scale(len(lap)), **{"swing": 67} | settings)
    starts = row_frames(song, song.tunes[0], 3 * len(lap))
    assert [stop - start for start, stop in pairwise(starts)] == 3 * lap
    pitches = (pitch for pitch, _, _, _ in Players(song).frames(3 * sum(lap)))
    assert [len(list(run)) for _, run in groupby(pitches)] == 3 * lap
    assert midi_times(song, "note_on") == pytest.approx(starts[: len(lap)], abs=0.7)


def test_swung_eighths_leave_the_midi_tempo_steady():
    assert len(midi_times(song_of(scale(16), swing=67, swing_rows=2), "set_tempo")) == 1


def test_a_short_odd_loop_under_a_longer_one_follows_the_longer():
    song = song_of(scale(4), "..., ..., ...", swing=67)
    assert row_frames(song, song.tunes[0], 8) == [0, 8, 12, 20, 24, 32, 36, 44, 48]


def test_swing_rows_is_written_only_if_it_is_used():
    assert "swing_rows" not in dumps(song_of("C-4", swing=60))
    song = song_of("C-4", swing=60, swing_rows=2)
    assert "format = 3\n" in dumps(song)
    assert loads(dumps(song)) == song


@pytest.mark.parametrize(
    "rows, settings, beats",
    [
        (8, {"bar": 6}, "11223311" * 2),
        (5, {"bar": 5}, "11223" * 3),
        (9, {"bar": 8, "pickup": 3}, "344112233" * 2),
        (12, {"bar": 4, "metre": (Metre(3, 6), Metre(9, 2))}, "112112233111" * 2),
        (5, {"bar": 4, "loop": None}, "1122100"),
    ],
)
def test_the_beat_byte_follows_the_bar_lines(rows, settings, beats):
    players = Players(song_of(scale(rows), speed=1, beat=2, **settings))
    assert players.rig.peek("TvcBeat") == players.sequencer.beat == 0
    assert players.beats(len(beats)) == beats
    players.rig.call("TvcStop")
    assert players.rig.peek("TvcBeat") == 0


def test_the_beat_byte_follows_the_tempo_and_a_jingle():
    song = song_of(scale(4), "C-3, D-3", speed=2, beat=1, bar=4)
    jingle = replace(song.tunes[0], lead=Track(), bass=Track(song.tunes[0].bass.orders), speed=1)
    players = Players(replace(song, tunes=(*song.tunes, jingle)), Control.JINGLE, Control.TEMPO)
    assert players.beats(5) == "11223"
    players.rig.call("TvcJingle", 1)
    players.sequencer.jingle(1)
    assert players.beats(5) == "12344"
    players.rig.call("TvcSetTempo", 32)
    players.sequencer.set_tempo(32)
    assert players.beats(5) == "12341"


def test_bar_lines_cost_nothing_without_swing_or_the_beat_byte():
    uneven = song_of(scale(7), bar=3, pickup=1, metre=(Metre(5, 7),), swing_rows=2)
    assert measure(uneven) == measure(song_of(scale(7)))
    assert (
        "TvcNotCounters" not in build(song_of(scale(16), swing=67), controls=[Control.BEAT]).symbols
    )
