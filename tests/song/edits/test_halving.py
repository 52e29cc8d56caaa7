"""Commands that count frames or rows, under expanding and shrinking."""

import pytest

from tests.song.edits.small_songs import written
from tests.songs_by_text import song_of, voices
from tracker.song.edits import spacing
from tracker.song.edits.lanes import TrackLane
from tracker.song.edits.parts import change_tune
from tracker.song.edits.selections import Selection
from tracker.song.model import Instrument, Sequence
from tracker.system.errors import TrackerError

FADING = [Instrument("Fading", Sequence(tuple(range(15, 2, -1))))]


def heard(song):
    return [(voice.pitch, voice.volume) for voice in voices(song, 150)]


def test_an_expanded_retrigger_strikes_on_the_same_frames():
    song = spacing.expand_tune(song_of("C-4 00 . R22, ..., D-4, ...", instruments=FADING), 0)
    assert [frame for frame, (_, volume) in enumerate(heard(song)[:12]) if volume == 15] == [
        0,
        2,
        4,
    ]


@pytest.mark.parametrize("speed", [4, 5.5, 6, 7, 7.25])
@pytest.mark.parametrize(
    "command",
    ["N01", "N03", "N05", "N20", "K00", "K02", "K05", "K20", "R22", "R51", "R13", "R04", "RF3"],
)
def test_expanding_and_shrinking_back_change_no_frame(speed, command):
    song = song_of(f"E-4, C-4 00 . {command}, ..., D-4", instruments=FADING, speed=speed)
    expanded = spacing.expand_tune(song, 0)
    back, *problems = spacing.shrink_tune(expanded, 0)
    assert heard(expanded) == heard(back) == heard(song)
    assert problems == [0, 0]


@pytest.mark.parametrize("command", ["...", "N03", "K02", "K05", "R13"])
@pytest.mark.parametrize(
    "timing",
    [{"swing": 67}, {"swing": 58, "bar": 3}, {"swing": 33, "pickup": 1}, {"swing_rows": 2}],
    ids=str,
)
def test_swing_lasts_through_expanding_and_shrinking_back(timing, command):
    song = song_of(", ".join(f"{note}-4 00 . {command}" for note in "CDEFGABC"), instruments=FADING)
    song = change_tune(song, 0, **{"swing": 62} | timing)
    expanded = spacing.expand_tune(song, 0)
    assert heard(expanded) == heard(spacing.shrink_tune(expanded, 0).song) == heard(song)


def test_swing_that_the_new_rows_cannot_hold_is_refused():
    song = change_tune(song_of("C-4, D-4", speed=3), 0, swing=67)
    for edit in (spacing.expand_tune, spacing.shrink_tune):
        with pytest.raises(TrackerError, match="swing"):
            edit(song, 0)


@pytest.mark.parametrize("command", ["V03", "V2C", "V00"])
def test_an_expanded_volume_slide_takes_the_same_steps(command):
    song = song_of(f"C-4 00 C {command}" + ", ..." * 19)
    assert heard(spacing.expand_tune(song, 0)) == heard(song)


def test_a_retrigger_that_two_rows_cannot_hold_is_refused_with_its_bar():
    with pytest.raises(TrackerError, match=r"bar 1: .* R42"):
        spacing.expand_tune(song_of("C-4 00 . R42", speed=10), 0)


@pytest.mark.parametrize(
    "rows", ["..., C-4", "..., C-4 .. . N02", "C-4 .. . K09, ...", "C-4, ===", "C-4, ... .. . R13"]
)
def test_shrinking_changes_no_frame_or_counts_the_row(rows):
    song = song_of(f"E-4, ..., {rows}", instruments=FADING)
    shrunk = spacing.shrink_tune(song, 0)
    assert heard(shrunk.song) == heard(song)
    assert spacing.shrink_tune(song_of("C-4, ... .. 5"), 0).changed == 1


def test_a_selections_commands_are_stretched_with_it():
    song = song_of("C-4 .. . K02, D-4 .. . N04, E-4 .. . R12, F-4 .. . U10" + ", ..." * 4)
    lanes = [TrackLane(song, song.tunes[0].lead)]
    expanded = spacing.expand(song, lanes, Selection(range(4), range(4)), 6)
    assert [row[-3:] for row in written(expanded)] == ["K04", "", "", "N02", "R14", "", "U08", ""]
    lanes = [TrackLane(expanded, expanded.tunes[0].lead)]
    back = spacing.shrink(expanded, lanes, Selection(range(8), range(4)), 6).song
    assert [row[-3:] for row in written(back)[:4]] == ["K02", "N04", "R12", "U10"]
