"""Expanding, shrinking, replacing, echoes, metres, and the timeline under edits of orders."""

from dataclasses import replace

import pytest

from tests.random_songs import random_song
from tests.song.edits.small_songs import SONG, orders, song_with, written
from tests.songs_by_text import effect
from tracker.engine.sequencer import Sequencer
from tracker.song.bars import bar_lines
from tracker.song.edits import banks, clips, metres, patterns, search, selections, spacing
from tracker.song.edits import orders as order_edits
from tracker.song.edits.echo import Echo, write_echo
from tracker.song.edits.lanes import TrackLane
from tracker.song.edits.orders import OrderPlace
from tracker.song.edits.parts import change_tune
from tracker.song.edits.search import Area, Target
from tracker.song.edits.selections import Selection
from tracker.song.edits.tempo import scale_speeds
from tracker.song.model import SourceLink, SourceSpan
from tracker.song.timeline import span_at
from tracker.song.validation import validate
from tracker.system.errors import TrackerError

LINKED = change_tune(SONG, 0, source=SourceLink("x.mid", spans=(SourceSpan(0, 12, 0, 12),)))


def source_rows(song):
    """Where in the source each row is. `LINKED` has a second for each row."""
    spans, rows = song.tunes[0].source.spans, range(song.tune_rows(song.tunes[0]))
    return [(span := span_at(spans, row)) and round(span.time_at(row), 2) for row in rows]


def heard(song):
    sequencer = Sequencer(song, 0)
    return [sequencer.frame() for _ in range(300)]


@pytest.mark.parametrize("seed", range(12))
def test_an_expanded_tune_plays_the_same_frames_and_shrinks_back(seed):
    song = random_song(seed, ["slides", "commands", "arpeggios"])
    song = change_tune(scale_speeds(song, 0, 2), 0, swing=50, beat=4, bar=16, metre=())
    expanded = validate(spacing.expand_tune(song, 0))
    assert expanded.tune_rows(expanded.tunes[0]) == 2 * song.tune_rows(song.tunes[0])
    assert heard(expanded) == heard(song)
    back, lost, _ = spacing.shrink_tune(expanded, 0)
    assert (lost, written(back), written(back, 1)) == (0, written(song), written(song, 1))


def test_expanding_moves_bar_lines_source_and_late_commands_and_keeps_repeats_shared():
    expanded = spacing.expand_tune(change_tune(LINKED, 0, pickup=1), 0)
    tune = expanded.tunes[0]
    assert (tune.speed, tune.beat, tune.bar, tune.pickup) == (3, 2, 4, 2)
    assert (orders(expanded), source_rows(expanded)[:3]) == (orders(SONG), [0, 0.5, 1])
    late = song_with("a", "", a="C-4 .. . N04,D-4 .. . K03,E-4")
    assert written(spacing.expand_tune(late, 0)) == [
        "", "C-4 .. . N01", "D-4", "... .. . K00", "E-4", ""
    ]  # fmt: skip


def test_shrinking_delays_a_lone_odd_note_and_counts_what_it_loses():
    song, lost, _ = spacing.shrink_tune(song_with("a", "", a="C-4,D-4,...,E-4 01,===,F-4"), 0)
    assert (written(song), lost) == (["C-4", "E-4 01 . N06", "F-4 .. . N06"], 1)
    with pytest.raises(TrackerError, match="odd row"):
        spacing.shrink_tune(song_with("| a", "", a="C-4,D-4,E-4"), 0)


def replaced(song, target, old, new, areas=None):
    matches, change = search.parse_wanted(target, old), search.parse_change(target, new)
    return validate(search.replace_all(song, areas or search.whole_song(song), matches, change))


def test_notes_are_replaced_as_they_sound_in_transposed_orders():
    after = replaced(SONG, Target.NOTE, "a", "Bb")
    assert written(after)[4:] == ["G-4", "A#4", "B-4", "C-5", "A#4", "B-4", "C#5", "D-5"]
    assert written(replaced(SONG, Target.NOTE, "C-4", "."))[:2] == ["", "D-4 01"]


def test_a_replacement_stays_inside_its_selection_or_tune():
    area = Area(False, 0, Selection(range(4, 6), range(8)))
    assert written(replaced(SONG, Target.INSTRUMENT, "02", "0", [area]))[3:7] == [
        "F-4", "G-4 00", "A-4", "B-4 02"
    ]  # fmt: skip
    twice = replace(SONG, tunes=SONG.tunes * 2)
    after = replaced(twice, Target.NOTE, "C-2", "D-2", [Area(False, 1)])
    assert [written(after, 1, tune)[0] for tune in (0, 1)] == ["C-2 00", "D-2 00"]


def test_commands_are_replaced_in_effects_too():
    song = replace(
        song_with("a", "", a="C-4 .. . U10,... .. . U20"), effects=(effect("C-4 .. . U10"),)
    )
    after = replaced(song, Target.COMMAND, "u", "d")
    assert written(after) == ["C-4 .. . D10", "... .. . D20"]
    assert after.effects[0].rows == effect("C-4 .. . D10").rows
    assert written(replaced(song, Target.COMMAND, "U20", "."))[1] == ""
    with pytest.raises(TrackerError, match="speed is decimal"):
        replaced(song, Target.COMMAND, "U", "S")


def test_an_echo_fills_free_rows_and_ends_as_its_note_did():
    song = song_with("a", "", a="C-4 01,===,...,...,...,...,E-4 02,...")
    assert written(write_echo(song, 0, 0, range(4), Echo(2, 3, 4), 0)) == [
        "C-4 01", "===", "C-4 01 B", "===", "C-4 01 7", "===", "E-4 02", ""
    ]  # fmt: skip
    other = write_echo(song, 0, 0, range(4), Echo(3, 1, 6), 1)
    assert (written(other), written(other, 1)) == (written(song), [""] * 3 + ["C-4 01 9", "==="])


def test_a_pickup_and_a_change_of_metre_can_be_set_and_taken_back():
    song = metres.set_metre(metres.start_bar(SONG, 0, 1), 0, 5, 3)
    assert bar_lines(song.tunes[0], 12) == [0, 1, 3, 5, 8, 11]
    assert bar_lines(metres.start_bar(song, 0, 9).tunes[0], 13) == [0, 1, 3, 5, 8, 9, 12]
    assert metres.start_bar(metres.set_metre(song, 0, 5, 2), 0, 0) == SONG


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda song, at: order_edits.remove(song, at), [*range(4), *range(8, 12)]),
        (lambda song, at: order_edits.repeat(song, at), [*range(8), *range(4, 12)]),
        (lambda song, at: order_edits.move(song, at, -1, 2), [*range(4, 12), *range(4)]),
        (lambda song, at: order_edits.add_pattern(song, at, 1), [*range(8), None, *range(8, 12)]),
        (lambda song, at: order_edits.use_pattern(song, at, "c"), [*range(6), *range(8, 12)]),
        (lambda song, _: patterns.resize(song, "a", 3), [*range(3), *range(4, 12)]),
        (lambda song, at: order_edits.repeat(song, OrderPlace(0, 1, 0)), [*range(12)]),
    ],
)
def test_the_source_follows_edits_of_the_leads_orders(edit, expected):
    assert source_rows(validate(edit(LINKED, OrderPlace(0, 0, 1)))) == expected


def test_cloned_orders_share_among_themselves_what_the_originals_shared():
    assert orders(order_edits.clone(SONG, OrderPlace(0, 0, 1), 2))[0] == "a | b b +2 b 2 b 2 +2"


def test_copied_rows_name_the_instrument_they_inherited_and_survive_as_text():
    lanes = [TrackLane(SONG, track) for track in SONG.tunes[0].tracks]
    clip = selections.copy(lanes, Selection(range(5, 7), range(8)))
    text = clips.clip_text(clip)
    assert text == "A-4 02 . ... | ... .. . ...\nB-4 .. . ... | C-2 00 . ...\n"
    assert clips.parse_clip(text.replace("\n", " # a comment\r")) == clip
    assert clips.parse_clip("dear diary") == clips.parse_clip(" \n") == ()


def test_a_taken_tune_that_was_never_named_goes_by_its_songs_title():
    source = replace(change_tune(SONG, 0, name="Main"), title="Boss fight")
    assert banks.take_tune(SONG, source, 0).tunes[1].name == "Boss fight"
    assert banks.take_tune(source, replace(SONG, title="Other"), 0).tunes[1].name == "t"
