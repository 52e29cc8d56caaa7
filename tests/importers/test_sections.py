"""The sections that an import finds, and an import of some bars."""

from dataclasses import replace

import pytest

from tests.importers.scores import arranged, line, melody, score
from tracker.export.media.midi import midi_file
from tracker.song.annotations import is_named
from tracker.song.edits.parts import change_tune
from tracker.song.file import load, save
from tracker.song.model import Section
from tracker.song.unroll import flat_tracks
from tracker.system.errors import TrackerError


def piece(**details):
    """Four bars of bass alone, then eight each of a tune, another, and the first again."""
    lead = []
    for start, seed, step, low in ((8, 1, 0.5, 60), (24, 2, 0.25, 75), (40, 1, 0.5, 60)):
        count = round(16 / step)
        lead += line([start + n * step for n in range(count)], melody(count, seed, low), step)
    roots = [36] * 8 + [41, 43] * 8 + [46, 39] * 8 + [41, 43] * 8
    return score(lead, line(range(56), roots, 1), bars=tuple(range(0, 57, 2)), **details)


def form(song):
    tune = song.tunes[0]
    return [(name, row / tune.bar + 1) for row, name in tune.sections]


def test_changes_and_repeats_give_sections_which_name_the_patterns(tmp_path):
    song, report, *_ = arranged(piece())
    assert form(song) == [("Intro", 1), ("A", 5), ("B", 13), ("A again", 21)]
    assert "Sections by first bar: Intro 1, A 5, B 13, A again 21" in report.lines()
    assert {"Intro: bass 1", "A: lead 1", "B: lead 1"} <= song.pattern_named.keys()
    assert not any(map(is_named, song.patterns))
    save(song, tmp_path / "a.tvcsong")
    assert load(tmp_path / "a.tvcsong") == song


def test_music_that_never_changes_has_one_letter_at_most():
    song, *_ = arranged(score(line([n / 2 for n in range(128)], [60, 64, 67, 64] * 32)))
    assert {name for name, _ in form(song)} <= {"A", "A again"}


def test_markers_name_the_sections_unless_they_are_chords():
    marked = piece(markers=((8.1, "Verse"), (24, "Refrén\x1b")))
    assert form(arranged(marked)[0]) == [("Intro", 1), ("Verse", 5), ("Refrén", 13)]
    assert form(arranged(marked, start="bar 9")[0]) == [("Verse", 1), ("Refrén", 5)]
    chords = replace(marked, markers=tuple((time, "Am") for time in range(0, 56, 2)))
    assert form(arranged(chords)[0])[1] == ("A", 5)


def test_sections_come_back_from_a_midi_export():
    song, *_ = arranged(piece())
    bar = song.tunes[0].bar
    song = change_tune(song, 0, sections=(Section(0, "Első"), Section(3 * bar, "Boss")))
    assert form(arranged(midi_file(song))[0]) == [("Első", 1), ("Boss", 4)]
    song = change_tune(song, 0, sections=(Section(0, "A"), Section(3 * bar, "Loop B")))
    assert arranged(midi_file(song))[1].rows == song.tune_rows(song.tunes[0])


@pytest.mark.parametrize(("start", "end"), [("bar 13", "B16"), ("24", "bar16")])
def test_some_bars_are_the_same_rows_as_in_the_whole(start, end):
    whole, part = arranged(piece())[0], arranged(piece(), start=start, end=end)[0]
    bar = whole.tunes[0].bar
    for old, new in zip(flat_tracks(whole, 0)[:2], flat_tracks(part, 0), strict=False):
        assert [it.note for it in new.rows] == [it.note for it in old.rows[12 * bar : 16 * bar]]
        assert new.loop == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"start": "bar 29"}, "the last bar is 28"),
        ({"start": "bar 9", "end": "bar 8"}, "is before"),
        ({"end": "bar nine"}, "a bar like bar9"),
    ],
)
def test_bars_that_are_not_there_are_refused(options, words):
    with pytest.raises(TrackerError, match=words):
        arranged(piece(), **options)
