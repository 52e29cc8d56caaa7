"""Edits on all tracks at once: what stays must sound as it did."""

import random
from dataclasses import replace

import pytest

from tests.random_songs import random_song, with_further_tracks
from tests.song.edits.small_songs import SONG, orders, song_with, written
from tracker.engine.flatten import flatten_track
from tracker.song.bars import bar_lines
from tracker.song.edits import patterns, spacing, splice, stretches, tempo
from tracker.song.edits.lanes import TrackLane
from tracker.song.edits.parts import change_tune
from tracker.song.model import NOTE_OFF, Metre, Section, SourceLink, SourceSpan
from tracker.song.rows import parse_row
from tracker.song.sections import section_index
from tracker.song.timeline import span_at
from tracker.song.unroll import row_speeds, takes_instrument, unroll_tune
from tracker.song.validation import validate
from tracker.system.errors import TrackerError


def speeds_of(song, tune):
    return row_speeds(unroll_tune(song, tune), tune.speed)


def notes(song, tune, track, rows):
    """Each row's note, with the instrument that it starts."""
    lane, instrument, found = TrackLane(song, song.tunes[tune].tracks[track]), 0, []
    for row in range(lane.length):
        heard = lane.cell(row).sounding
        instrument = instrument if heard.instrument is None else heard.instrument
        note = None if heard.note == NOTE_OFF else heard.note
        found.append((note, instrument if takes_instrument(heard) else None, heard.volume))
    flat = flatten_track(song, lane.track)
    return [(None,) * 3 if (at := flat.position(row)) is None else found[at] for row in range(rows)]


def random_edit(song, chance):
    """An edited song, and where each of its rows was."""
    old = list(range(song.tune_rows(song.tunes[0])))
    start = chance.randrange(len(old))
    rows = range(start, chance.randint(start + 1, len(old)))
    rest = old[:start] + old[rows.stop :]
    to = chance.randint(0, len(rest))
    edits = [
        (stretches.insert, (start, 3), old[:start] + [None] * 3 + old[start:]),
        (stretches.duplicate, (rows,), old[: rows.stop] + old[start:]),
        (stretches.move, (rows, to), rest[:to] + list(rows) + rest[to:]),
        (stretches.end_at, (rows.stop,), old[: rows.stop]),
        (stretches.loop_from, (start,), old),
        *[(stretches.delete, (rows,), rest)] * bool(rest),
    ]
    edit, arguments, old_rows = chance.choice(edits)
    return validate(edit(song, 0, *arguments)), old_rows


@pytest.mark.parametrize("seed", range(50))
def test_rows_that_stay_keep_their_notes_instruments_speeds_sections_and_source_time(seed):
    song, chance = with_further_tracks(random_song(seed), seed), random.Random(seed)
    if not (length := song.tune_rows(song.tunes[0])):
        return
    link = SourceLink("x.mid", spans=(SourceSpan(0, length, 0, length),))
    starts = sorted({0, *(chance.randrange(length) for _ in range(3))})
    sections = tuple(Section(row, f"from {row}") for row in starts)
    song = change_tune(song, 0, source=link, sections=sections)
    after, old_rows = random_edit(song, chance)
    tune = after.tunes[0]
    assert after.tune_rows(tune) == len(old_rows)
    for track in range(len(tune.tracks)):
        was = notes(song, 0, track, length)
        expected = [(None,) * 3 if old is None else was[old] for old in old_rows]
        assert notes(after, 0, track, len(old_rows)) == expected
    was, now = speeds_of(song, song.tunes[0]), speeds_of(after, tune)
    lanes = [TrackLane(after, track) for track in tune.tracks]
    for row, old in enumerate(old_rows):
        span = span_at(tune.source.spans, row)
        assert (span and round(span.time_at(row), 3)) == old
        if old is not None:
            name = tune.sections[section_index(tune.sections, row)].name
            assert name == sections[section_index(sections, old)].name
        if old is not None and now[row] != was[old]:  # only where no command column was free
            assert all(lane.cell(row).written.command for lane in lanes)
    for other in range(1, len(song.tunes)):
        assert after.tunes[other] == song.tunes[other]
        for track in song.tunes[other].tracks:
            assert flatten_track(after, track) == flatten_track(song, track)
    unused = [set(each.pattern_named) - set(patterns.uses(each)) for each in (song, after)]
    assert unused[0] <= unused[1]


def test_a_bar_is_deleted_from_one_use_of_a_pattern_and_a_short_loop_stays_short():
    after = stretches.delete(SONG, 0, range(4, 6))
    assert orders(after) == ["a | b 2 b +2", "| c"]
    assert written(after)[4:] == ["B-4", "C-5", "A-4", "B-4", "C#5", "D-5"]


def test_a_pattern_that_is_cut_keeps_its_name_and_its_notes_their_instrument():
    after = stretches.delete(SONG, 0, range(2, 4))
    assert orders(after)[0] == "a | b 2 b +2"
    assert written(after)[:3] == ["C-4 01", "D-4", "G-4 02"]
    assert list(after.pattern_named) == ["a", "b", "c", "b 2"]


def test_bars_inserted_inside_a_pattern_lengthen_it():
    after = stretches.insert(SONG, 0, 2, 2)
    assert orders(after)[0] == "a | b b +2"
    assert written(after)[:6] == ["C-4 01", "D-4", "", "", "E-4 02", "F-4"]
    assert [row for row in written(after, 1) if row] == ["C-2 00"] * 2


def test_duplicated_patterns_are_shared():
    after = stretches.duplicate(SONG, 0, range(4, 12))
    assert orders(after) == ["a | b b +2 b b +2", "| c"]
    assert after.patterns == SONG.patterns


def test_ending_drops_unnamed_patterns_that_no_longer_play_and_keeps_looping():
    after = stretches.end_at(patterns.rename(SONG, "b", "lead 1"), 0, 4)
    assert (orders(after), list(after.pattern_named)) == (["| a", "| c"], ["a", "c"])
    with pytest.raises(TrackerError, match="no rows"):
        stretches.end_at(SONG, 0, 0)


def test_a_loop_can_start_inside_a_pattern_and_be_taken_away():
    assert orders(stretches.loop_from(SONG, 0, 2)) == ["a | a 2 b b +2", "| c"]
    assert orders(stretches.loop_from(SONG, 0, None)) == ["a b b +2", " ".join("c" * 6)]


def test_a_deleted_speed_or_note_off_is_written_again():
    song = song_with("| a", "", a="C-4,...,=== .. . S3,...,...,D-4")
    assert written(stretches.delete(song, 0, range(2, 4))) == ["C-4", "", "=== .. . S3", "D-4"]
    assert stretches.delete(song, 0, range(4)).tunes[0].speed == 3


def test_a_new_loop_starts_at_the_speed_that_its_first_row_had():
    song = song_with("a", "", a="C-4,D-4,E-4 .. . S3,F-4")
    assert written(stretches.loop_from(song, 0, 1))[1] == "D-4 .. . S6"


def test_odd_bars_stay_with_their_rows():
    song = change_tune(SONG, 0, pickup=1, metre=(Metre(5, 3), Metre(8, 2)))
    assert bar_lines(song.tunes[0], 12) == [0, 1, 3, 5, 8, 10]
    assert bar_lines(stretches.delete(song, 0, range(1, 3)).tunes[0], 10) == [0, 1, 3, 6, 8]
    assert bar_lines(stretches.move(song, 0, range(5, 8), 1).tunes[0], 12) == [0, 1, 4, 6, 8, 10]


def test_comments_stay_with_their_rows():
    song = song_with("a", "", a="C-4,D-4,E-4  # here,F-4")
    (remark,) = stretches.delete(song, 0, range(2)).pattern_named["a"].remarks
    assert remark[:2] == (0, "# here")


def test_overwriting_changes_one_use_and_leaves_later_notes_their_instrument():
    after = validate(splice.overwrite(SONG, 0, 0, 8, [parse_row("C-6 00")]))
    assert orders(after) == ["a | b b 2 +2", "| c"]
    assert written(after)[4:10] == ["G-4", "A-4", "B-4", "C-5", "C-6 00", "B-4 02"]
    lap = splice.overwrite(SONG, 0, 1, 6, [parse_row("G-2 00")])
    assert [note for note, *_ in notes(lap, 0, 1, 12)[::2]] == [36, 36, 36, 43, 36, 36]


def test_the_tempo_of_one_tune_is_scaled_with_its_speed_commands():
    song = song_with("a", "", a="C-4,D-4 .. . S4,E-4,F-4")
    song = replace(song, tunes=song.tunes * 2)
    assert tempo.main_speed(song, song.tunes[0]) == 4
    after = validate(tempo.with_main_speed(song, 0, 2))
    assert [speeds_of(after, tune) for tune in after.tunes] == [[3, 2, 2, 2], [6, 4, 4, 4]]
    with pytest.raises(TrackerError, match="speed 6 would become 135"):
        tempo.with_main_speed(song, 0, 90)


def test_a_bar_duplicated_at_the_loop_point_stays_on_its_side_of_it():
    song = song_with("a | b", "", a="C-4 00,D-4", b="E-4,F-4")
    assert orders(stretches.duplicate(song, 0, range(2)))[0] == "a a | b"
    assert orders(stretches.duplicate(song, 0, range(2, 4)))[0] == "a | b b"


def test_a_bar_inserted_at_the_loop_point_starts_the_loop():
    assert orders(stretches.insert(SONG, 0, 4, 2))[0] == "a | lead 1 b b +2"


@pytest.mark.parametrize(
    ("edit", "arguments", "expected"),
    [
        (stretches.duplicate, (range(4),), "0A 4A 8B"),
        (stretches.duplicate, (range(4, 12),), "0A 4B 12B"),
        (stretches.duplicate, (range(4, 6),), "0A 4B"),
        (stretches.insert, (0, 2), "0A 6B"),
        (stretches.delete, (range(2, 6),), "0A 2B"),
        (spacing.expand_tune, (), "0A 8B"),
    ],
)
def test_only_a_whole_repeat_makes_another_section(edit, arguments, expected):
    song = change_tune(SONG, 0, sections=(Section(0, "A"), Section(4, "B")))
    sections = edit(song, 0, *arguments).tunes[0].sections
    assert " ".join(f"{row}{name}" for row, name in sections) == expected
