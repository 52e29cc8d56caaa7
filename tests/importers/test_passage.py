from dataclasses import replace

import mido
import pytest

from tests.sourced_songs import ANSWER, sourced_song, track_notes
from tracker import import_song, load_song, save_song
from tracker.engine.flatten import flatten_track
from tracker.importers.arrange.lines import Selection
from tracker.importers.link import checksum
from tracker.importers.passage import Passage, take_passage
from tracker.importers.readers import read_score
from tracker.song.edits.parts import change_tune
from tracker.song.edits.patterns import uses
from tracker.song.model import NOTE_OFF, SourceSpan


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sourced")
    sourced_song(folder)
    return folder


@pytest.fixture
def song(folder):
    return load_song(folder / "song.tvcsong")


@pytest.fixture
def take(folder):
    score = read_score(folder / "tune.mid")

    def take(song, number, rows, track=0, selection=Selection.WHOLE):
        part = next(part for part in score.parts if part.number == number)
        return take_passage(song, Passage(0, track, rows), score, part, selection)

    return take


def steps(song, track):
    return flatten_track(song, song.tunes[0].tracks[track]).steps


def test_only_the_chosen_bars_change_though_their_pattern_is_shared(song, take):
    assert uses(song)[song.tunes[0].lead.orders[0].pattern] > 1
    taken = take(song, 4, range(32, 64))
    assert track_notes(taken, 0, range(32, 64)) == dict(zip(range(32, 64, 4), ANSWER, strict=True))
    assert steps(taken, 0)[:32] == steps(song, 0)[:32]
    assert steps(taken, 0)[64:] == steps(song, 0)[64:]
    assert steps(taken, 1) == steps(song, 1)
    assert uses(taken).keys() == taken.pattern_named.keys()


@pytest.mark.parametrize(("selection", "pitch"), [(Selection.UPPER, 60), (Selection.LOWER, 52)])
def test_a_line_of_chords_is_taken(song, take, selection, pitch):
    taken = take(song, 3, range(16, 32), track=1, selection=selection)
    assert track_notes(taken, 1, range(16, 28)) == {16: pitch}


def test_drums_are_taken_as_drums(song, take):
    taken = take(song, 10, range(16), track=1, selection=Selection.DRUMS)
    played = [
        taken.instruments[step.attack].name
        for step in steps(taken, 1)[:16]
        if step.attack is not None
    ]
    assert played == ["Kick", "Snare"] * 2


def test_taking_what_is_there_adds_no_instrument(song, take):
    assert take(song, 2, range(64), track=1).instruments == song.instruments


def test_a_note_from_before_does_not_hang_over_the_passage(song, take):
    assert track_notes(take(song, 5, range(80, 96)), 0, range(80, 96)) == {80: NOTE_OFF, 88: 58}


def test_a_note_tied_over_the_end_lasts_as_in_the_source(song, take):
    emptied = take(song, 4, range(80, 128))
    tied = take(emptied, 5, range(80, 96))
    assert track_notes(tied, 0, range(81, 128)) == {88: 58, 104: NOTE_OFF}


def test_moved_bars_get_their_own_notes_and_new_bars_stay(song, take):
    spans = (SourceSpan(0, 16, 6, 8), SourceSpan(16, 16, 4, 6))
    moved = change_tune(song, 0, source=replace(song.tunes[0].source, spans=spans))
    taken = take(moved, 4, range(48))
    assert list(track_notes(taken, 0, range(32)).values()) == ANSWER[4:] + ANSWER[:4]
    assert steps(taken, 0)[32:] == steps(song, 0)[32:]


def test_the_link_has_the_options_and_the_times(song, folder):
    link = song.tunes[0].source
    assert dict(link.options) == {"lead": "1", "bass": "2", "fill": "no", "grid": "4"}
    assert link.spans == (SourceSpan(0, 128, 0, 16),)
    assert link.checksum == checksum(folder / "tune.mid")


def test_an_excerpt_keeps_the_sources_own_time(tmp_path):
    assert sourced_song(tmp_path, start=4, end=8).tunes[0].source.spans == (
        SourceSpan(0, 32, 4, 8),
    )


def test_the_path_in_the_file_is_relative_to_wherever_it_is_saved(song, folder):
    assert 'path = "tune.mid"' in (folder / "song.tvcsong").read_text(encoding="utf-8")
    copy = folder / "songs" / "copy.tvcsong"
    copy.parent.mkdir()
    save_song(song, copy)
    assert 'path = "../tune.mid"' in copy.read_text(encoding="utf-8")
    assert load_song(copy) == song


def test_a_checkout_with_other_line_ends_is_the_same_source(tmp_path):
    for name, data in (("unix", b"a\nb\n"), ("dos", b"a\r\nb\r\n"), ("other", b"a\nc\n")):
        (tmp_path / name).write_bytes(data)
    assert checksum(tmp_path / "unix") == checksum(tmp_path / "dos") != checksum(tmp_path / "other")


def test_a_bass_that_the_import_raised_is_taken_in_the_songs_octave(tmp_path):
    file = mido.MidiFile()
    for channel, notes in enumerate(([72, 76, 79, 77] * 8, [33, 36, 38, 36] * 8)):
        track = file.add_track()
        for note in notes:
            track.append(mido.Message("note_on", channel=channel, note=note))
            track.append(mido.Message("note_off", channel=channel, note=note, time=480))
    file.save(tmp_path / "low.mid")
    song, score = import_song(tmp_path / "low.mid"), read_score(tmp_path / "low.mid")
    rows = range(song.tune_rows(song.tunes[0]) // 2)
    assert set(track_notes(song, 1, rows).values()) == {45, 48, 50}
    taken = take_passage(song, Passage(0, 1, rows), score, score.parts[1], Selection.WHOLE)
    assert track_notes(taken, 1, rows) == track_notes(song, 1, rows)
