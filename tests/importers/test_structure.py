"""Cutting a tune into shared patterns."""

from dataclasses import replace
from itertools import pairwise

import pytest

from tests.importers.scores import melody
from tests.random_songs import random_song
from tracker.engine.flatten import flatten_track
from tracker.song.model import EMPTY_ROW, Metre, Order, Pattern, Row, Song, Track, Tune
from tracker.song.presets import PRESETS
from tracker.song.structure import restructure


def phrase(bars, seed=1, up=0):
    notes = melody(4 * bars, seed)
    return [row for note in notes for row in (Row(note + up, 0), EMPTY_ROW, Row(60, 1), EMPTY_ROW)]


def written_out(rows, cuts=(), loop=0):
    """A song whose lead has these rows, in patterns that ignore the music."""
    marks = sorted({*range(0, len(rows), 250), *cuts, len(rows)})
    patterns = tuple(
        Pattern(f"bass {start}", tuple(rows[start:stop])) for start, stop in pairwise(marks)
    )
    lead = Track(tuple(Order(pattern.name) for pattern in patterns), marks.index(loop))
    return Song("", "", (PRESETS["Lead"], PRESETS["Kick"]), patterns, (Tune("Main", lead),))


def outline(song):
    return [
        (order.pattern, order.transpose, len(song.pattern_named[order.pattern].rows))
        for order in song.tunes[0].lead.orders
    ]


def test_repeats_and_transposed_repeats_share_patterns_of_their_own_lengths():
    verse, bridge = phrase(4), phrase(2, seed=5)
    song = restructure(written_out(verse + bridge + phrase(4, up=5) + bridge + verse), 0)
    assert outline(song) == [
        ("lead 1", 0, 64),
        ("lead 2", 0, 32),
        ("lead 1", 5, 64),
        ("lead 2", 0, 32),
        ("lead 1", 0, 64),
    ]
    assert len(song.patterns) == 2


def test_a_pickup_moves_the_bar_lines_and_the_loop_stays_where_it_was():
    song = restructure(written_out(phrase(1, 7)[:4] + phrase(2) * 4, cuts=[4], loop=4), 0)
    assert outline(song) == [("lead 1", 0, 4), *[("lead 2", 0, 32)] * 4]
    assert song.tunes[0].lead.loop == 1


def test_patterns_are_cut_on_the_tunes_own_bar_lines():
    song = written_out(phrase(1, 7)[:6] + phrase(2) * 2 + phrase(1, 3)[:8] + phrase(2) * 2)
    tune = replace(song.tunes[0], pickup=6, metre=(Metre(78, 16),))
    result = restructure(replace(song, tunes=(tune,)), 0)
    assert [rows for *_, rows in outline(result)] == [6, 32, 32, 8, 32, 32]


def test_other_tunes_and_unused_patterns_are_left_alone():
    song = written_out(phrase(2) * 12)
    sketch = Pattern("lead 1", (Row(50, 0),))
    other = Tune("Other", Track((Order("bass 0"),)))
    song = replace(song, patterns=(*song.patterns, sketch), tunes=(*song.tunes, other))
    result = restructure(song, 0)
    assert result.tunes[1] == other
    assert result.patterns[:2] == (song.patterns[0], sketch)


@pytest.mark.parametrize("seed", range(60))
def test_any_song_plays_as_it_did(seed):
    song = random_song(seed)
    result = restructure(song, seed % len(song.tunes))
    for before, after in zip(song.tunes, result.tunes, strict=True):
        for old, new in zip(before.tracks, after.tracks, strict=True):
            assert flatten_track(result, new) == flatten_track(song, old)
