from dataclasses import replace

import pytest

from tests.random_songs import random_song, with_further_tracks
from tracker.engine.flatten import flatten_rows, flatten_track
from tracker.engine.sequencer import Sequencer
from tracker.song.edits import banks, instruments, lanes, orders, patterns, selections
from tracker.song.edits.comments import comment, with_comment
from tracker.song.edits.history import History
from tracker.song.edits.lanes import TrackLane
from tracker.song.edits.orders import OrderPlace
from tracker.song.edits.parts import change_tune
from tracker.song.edits.selections import Selection
from tracker.song.limits import MAX_INSTRUMENTS
from tracker.song.model import Remark
from tracker.song.order_text import format_track
from tracker.song.reader import loads
from tracker.song.validation import validate
from tracker.song.writer import dumps
from tracker.system.errors import TrackerError

SONG = loads('''format = 1
[[instrument]]
name = "one"
[[instrument]]
name = "two"
volume = "9"
[[tune]]
name = "tune"
lead = ["a", "b +2", "|", "a +5", "b +7", "a", "b"]
bass = ["|", "a"]
# about a
[[pattern]]
name = "a"
rows = """
C-4  # first
# above second
D-4 01
"""
[[pattern]]
name = "b"  # about b
rows = """
E-4  # third
"""
[[effect]]
name = "blip"
rows = "C-6"
''')
FIRST = OrderPlace(0, 0, 0)


def played(song):
    return [flatten_track(song, track) for tune in song.tunes for track in tune.tracks]


def heard(song, tune):
    sequencer = Sequencer(song, tune)
    return [sequencer.frame() for _ in range(400)]


def comments(song, name):
    """As the saved file has them."""
    return {remark.text: remark.anchor for remark in loads(dumps(song)).pattern_named[name].remarks}


def lead(song):
    return TrackLane(song, song.tunes[0].lead)


@pytest.mark.parametrize("seed", range(30))
def test_splitting_and_joining_again_change_no_sound(seed):
    song = with_further_tracks(random_song(seed), seed)
    for pattern in song.patterns:
        if len(pattern.rows) > 1:
            split = validate(patterns.split(song, pattern.name, len(pattern.rows) // 2))
            assert played(split) == played(song)
            names = [order.pattern for order in split.tunes[0].lead.orders]
            if pattern.name in names:
                assert patterns.join(split, OrderPlace(0, 0, names.index(pattern.name))) == song


def test_comments_stay_with_their_rows_through_a_split():
    split = patterns.split(SONG, "a", 1)
    assert comments(split, "a") == {"# about a": "", "# first": 0}
    assert comments(split, "a 2") == {"# above second": 0}


def test_a_join_takes_every_pair_at_the_same_interval_and_their_comments():
    joined = patterns.join(SONG, FIRST)
    assert format_track(joined.tunes[0].lead) == ["a 2", "|", "a 2 +5", "a", "b"]
    assert played(joined) == played(SONG)
    assert comments(joined, "a 2") == comments(SONG, "a") | {"# about b": "name", "# third": 2}


def test_a_join_does_not_swallow_the_loop_point():
    with pytest.raises(TrackerError, match="loop starts between"):
        patterns.join(SONG, FIRST._replace(order=1))


def test_comments_move_with_pushed_rows_and_outlive_dropped_ones():
    pushed = lanes.push_down(roomy := patterns.resize(SONG, "a", 8), lead(roomy).cell(0))
    assert comments(pushed, "a") == {"# about a": "", "# first": 1, "# above second": 2}
    assert "# above second" in comments(patterns.resize(SONG, "a", 1), "a")


def test_rewording_keeps_each_comment_in_its_place():
    remarks = (Remark("", "# a", False), Remark("speed", "# b", True), Remark(3, "# row", True))
    assert comment(remarks) == "a\nb"
    assert set(with_comment(remarks, "a\nB\x00\nc")) == {
        *(remarks[0], remarks[2]),
        *(Remark("speed", "# B", True), Remark("", "# c", False)),
    }


def test_a_pattern_that_is_selected_twice_is_transposed_once():
    raised = selections.transpose(SONG, [lead(SONG)], Selection(range(9), range(4)), 1)
    assert [row.note for pattern in raised.patterns for row in pattern.rows] == [61, 63, 65]


def test_a_transposition_past_the_range_changes_nothing():
    with pytest.raises(TrackerError, match="G-1 to C-8"):
        selections.transpose(SONG, [lead(SONG)], Selection(range(3), range(4)), 45)


def test_pasting_into_a_transposed_order_keeps_the_pitch_that_was_copied():
    clip = selections.copy([lead(SONG)], Selection(range(3, 4), range(4)))
    pasted = selections.paste(SONG, [lead(SONG)], 2, clip)
    assert lead(pasted).cell(2).sounding.note == 65
    assert pasted.pattern_named["b"].rows[0].note == 63


def test_notes_that_relied_on_instrument_00_keep_their_sound_when_it_moves():
    moved = instruments.move(SONG, 0, 1)
    assert (
        moved.instruments[flatten_rows(moved, moved.effects[0].rows).steps[0].attack].name == "one"
    )
    assert heard(moved, 0) == heard(SONG, 0)


@pytest.mark.parametrize("seed", range(12))
def test_a_tune_sounds_the_same_in_the_song_that_takes_it(seed):
    other = with_further_tracks(random_song(seed), seed)
    if len(other.instruments) == MAX_INSTRUMENTS:
        with pytest.raises(TrackerError, match="no room for instrument"):
            banks.take_tune(other, SONG, 0)
        return
    for song, source in ((SONG, other), (other, SONG)):
        taken = validate(banks.take_tune(song, source, len(source.tunes) - 1))
        assert heard(taken, len(song.tunes)) == heard(source, len(source.tunes) - 1)
        assert heard(taken, 0) == heard(song, 0)


def test_the_loop_stays_on_its_order_when_others_come_and_go():
    assert orders.repeat(SONG, FIRST).tunes[0].lead.loop == 3
    assert orders.remove(SONG, FIRST).tunes[0].lead.loop == 1


def test_padding_makes_long_loops_equal():
    long = change_tune(
        SONG, 0, lead=replace(SONG.tunes[0].bass, orders=SONG.tunes[0].bass.orders * 301)
    )
    padded = validate(orders.pad_loops(long, 0))
    assert [padded.order_rows(track)[-1] for track in padded.tunes[0].tracks] == [602, 602, 0, 0, 0]


def test_history_refuses_an_invalid_song_and_skips_an_unchanged_one():
    history = History(SONG)
    with pytest.raises(TrackerError, match="limit is ±48"):
        history.commit(orders.set_transpose(SONG, FIRST, 49), "too far", None)
    history.commit(replace(SONG), "nothing", None)
    assert history.song is SONG
    with pytest.raises(TrackerError, match="nothing to undo"):
        history.undo()
