import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.importers.midi_files import midi_file, program, run, tempo
from tests.sourced_songs import ANSWER, sourced_song, track_notes
from tests.ui.driving import editing
from tests.ui.quick_jobs import use_quick_jobs
from tracker import import_song, load_song, save_song
from tracker.audio.client import State
from tracker.audio.messages import HearSource, Play, SetSong, SetSourceNotes, SourceNote
from tracker.song.edits.parts import change_tune
from tracker.ui.panels.roll import DROPPED
from tracker.ui.state import source_state as source_state

BARS_3_AND_4 = "alt+g =3 enter shift+pagedown shift+pagedown "
TO_GUITAR = "left left left "


@pytest.fixture(autouse=True)
def song(tmp_path, monkeypatch):
    use_quick_jobs(monkeypatch, "state.source_state", "commands.importing")
    return sourced_song(tmp_path)


def line_of(user, label):
    return next(line for line in user.screen.splitlines() if line.startswith(f"{label:>5}"))


def heard_pitches(user):
    numbers = memoryview(user.audio.last(SetSourceNotes).packed).cast("d")
    return list(numbers[SourceNote._fields.index("pitch") :: len(SourceNote._fields)])


async def test_dropped_notes_are_marked_until_they_are_taken(song):
    async with editing() as user:
        await user.type("f12")
        await user.sees("All parts")
        assert line_of(user, "1.1").count(DROPPED) == 4  # a chord and a kick
        assert line_of(user, "1.1").count("█") == 2
        await user.type(BARS_3_AND_4 + TO_GUITAR)
        await user.sees("4 Guitar", "bars 3-4: 8 notes, 8 dropped")
        await user.type("alt+w enter")
        await user.sees("bars 3-4: 8 notes, 0 dropped")
        assert list(track_notes(user.song, 0, range(32, 64)).values()) == ANSWER
        await user.type("ctrl+z")
        assert user.song == song
        await user.sees("8 notes, 8 dropped")


async def test_the_roll_beside_the_rows_has_the_source_behind_it():
    async with editing(size=(160, 50)) as user:
        await user.sees(DROPPED, "░")
        assert "C-5" in line_of(user, "1.1")
        await user.type("f12")
        await user.sees("tune.mid", "3 Piano (piano)", "10 Drums")
        listed = [part.part.number for part in user.editor.source.file.parts[1:]]
        assert listed == sorted(set(listed))
        await user.type("+")
        await user.sees("Take into", "lower line")


async def test_each_choice_is_heard_in_place_and_escape_changes_nothing(song):
    async with editing() as user:
        await user.until(lambda: user.editor.source.file)
        await user.type("tab " + BARS_3_AND_4 + ":take_part =guitar")
        await user.sees("Take into bars 3-4 of the bass")
        assert "Horn" not in user.screen
        heard = user.audio.last(SetSong).song
        assert list(track_notes(heard, 1, range(32, 64)).values()) == ANSWER
        assert user.audio.last(Play) == Play(32, range(32, 64))
        await user.type("escape")
        assert user.audio.last(SetSong).song is user.song
        assert user.song == song


async def test_one_key_switches_without_moving_the_music():
    async with editing() as user:
        await user.until(lambda: user.editor.source.file)
        await user.type("f5")
        user.audio.sent.clear()
        await user.type(":switch_source")
        await user.sees("► source")
        await user.type(":switch_source")
        switches = [it for it in user.audio.sent if not isinstance(it, SetSourceNotes)]
        assert switches == [HearSource(True), HearSource(False)]
        await user.type("f8 f12 " + BARS_3_AND_4 + TO_GUITAR + "space")
        assert heard_pitches(user) == ANSWER
        assert user.audio.last(Play) == Play(32, range(32, 64))
        assert user.audio.last(HearSource).on
        await user.type("f8")
        assert not user.audio.last(HearSource).on


async def test_a_transposed_import_is_compared_and_mended_in_its_own_key(tmp_path):
    sourced_song(tmp_path, transpose=2)
    async with editing() as user:
        await user.type("f12")
        await user.sees("All parts")
        await user.type("right")
        await user.sees("4 notes, 0 dropped")
        await user.type(BARS_3_AND_4 + "left " + TO_GUITAR + "alt+w enter")
        assert heard_pitches(user) == [note + 2 for note in ANSWER]
        assert list(track_notes(user.song, 0, range(32, 64)).values()) == heard_pitches(user)


async def test_a_missing_source_is_pointed_at_again_and_survives_save_as(tmp_path, song):
    (tmp_path / "old").mkdir()
    (tmp_path / "new").mkdir()
    shutil.move(tmp_path / "tune.mid", tmp_path / "old" / "moved.mid")
    async with editing() as user:
        await user.type("f12")
        await user.sees("missing", "█")
        await user.type("space")
        assert "tune.mid is missing" in user.message
        await user.type(":locate_source =old/moved enter")
        await user.sees("All parts", "The tune's source is moved.mid")
        assert user.editor.tune.source.spans == song.tunes[0].source.spans
        await user.type(":save_as =new/copy enter")
    assert 'path = "moved.mid"' in (tmp_path / "new/copy.tvcsong").read_text("utf-8")


async def test_the_file_is_looked_at_again_on_entering_the_view(tmp_path):
    data = (tmp_path / "tune.mid").read_bytes()
    (tmp_path / "tune.mid").unlink()
    async with editing() as user:
        for content, shown in (
            (None, "missing"),
            (data, "All parts"),
            (data + b"\0", "has changed"),
        ):
            if content:
                (tmp_path / "tune.mid").write_bytes(content)
            await user.type("f12")
            await user.sees(shown)
            await user.type("f2")
            await user.until(lambda: not user.editor._source_shown_for[1])


async def test_a_small_terminal_has_the_key_the_legend_and_both_ends_of_a_selection():
    async with editing() as user:
        user.audio.state = State.SILENT
        await user.sees("F12 Source", "no sound")
        await user.type("f12 " + BARS_3_AND_4)
        await user.sees(f"{DROPPED} dropped", "• drum", "drm", "  3.1▌", "⋮", "  4.4▌")


async def test_a_fresh_import_is_not_read_again_for_the_source_view(monkeypatch):
    monkeypatch.setattr(source_state, "Job", None)
    Path("fresh.mid").write_bytes(Path("tune.mid").read_bytes())
    async with editing("game.tvcsong") as user:
        await user.type("ctrl+o =fresh enter")
        await user.sees("Flute", "Bass octave", "Encoding")
        assert not any(label in user.screen for label in ("Subtune", "NTSC", "Call rate"))
        await user.type("enter")
        await user.sees("Imported")
        await user.type("f12 ctrl+s")
        await user.sees("All parts", "Saved game.tvcsong")


async def test_a_changed_source_is_shown_with_a_warning(tmp_path):
    with (tmp_path / "tune.mid").open("ab") as file:
        file.write(b"\0")
    async with editing() as user:
        await user.type("f12")
        await user.sees("tune.mid has changed since the import", DROPPED)


async def test_an_older_import_gets_a_source_by_its_own_timing(tmp_path, song, monkeypatch):
    use_quick_jobs(monkeypatch, "state.editor")
    save_song(change_tune(song, 0, source=None), tmp_path / "song.tvcsong")
    async with editing() as user:
        await user.type("f12")
        await user.sees("This tune has no source")
        await user.type(":locate_source =tune enter")
        await user.sees("All parts")
        await user.type("alt+g =8 enter right")
        await user.sees("bar 8: 4 notes, 0 dropped")
        await user.type(":forget_source ctrl+s")
    assert load_song(tmp_path / "song.tvcsong").tunes[0].source is None


async def test_the_import_picker_lists_likely_sources_and_the_result_has_its_source(tmp_path):
    (tmp_path / "cover.png").touch()
    async with editing("new.tvcsong") as user:
        await user.type(":import_file")
        await user.sees("tune.mid")
        assert "cover.png" not in user.screen
        await user.type("=tune enter =guitar enter")
        await user.sees("Imported")
        assert user.editor.tune.source.options == (("lead", "guitar"),)
        await user.type("ctrl+s")
    assert 'path = "tune.mid"' in (tmp_path / "song.tvcsong").read_text("utf-8")


async def test_a_source_outside_the_folder_is_read_once_it_is_chosen(tmp_path, song, monkeypatch):
    use_quick_jobs(monkeypatch, "state.editor")
    theirs = (tmp_path / "tune.mid").rename(tmp_path / "private.mid")
    link = replace(song.tunes[0].source, path=theirs.as_posix())
    (tmp_path / "got").mkdir()
    save_song(change_tune(song, 0, source=link), tmp_path / "got" / "song.tvcsong")
    async with editing("got/song.tvcsong") as user:
        await user.type("f12")
        await user.sees("outside the song's folder")
        assert user.editor.source.file is None
        await user.type(":locate_source enter")
        await user.sees("All parts")
    async with editing("got/song.tvcsong") as user:
        await user.until(lambda: user.editor.source.file)


async def test_the_roll_zooms_to_the_whole_tune_and_the_strip_follows_edits():
    async with editing() as user:
        await user.type("f12")
        await user.sees("All parts")
        await user.type("^ ^ ^")
        await user.sees("the whole tune", "  8.1")
        assert line_of(user, "3.1").endswith(" 1  2 ")
        assert line_of(user, "1.1").count("█") == 6  # a bar of the flute and of the bass
        await user.type("down down shift+down shift+down " + TO_GUITAR + "+ enter")
        assert [line_of(user, f"{bar}.1")[-5] for bar in range(2, 6)] == [*"1441"]
        await user.type("` ` ctrl+home")
        await user.sees("  1.2")
        assert "  3.1" not in user.screen


async def test_the_roll_beside_the_rows_zooms_on_its_own_axis():
    async with editing(size=(120, 40)) as user:
        await user.type("^")
        await user.sees("  8.1", "↻")
        await user.click("7.1")
        assert (user.editor.cursor.focus.name, user.editor.spot.row) == ("PATTERNS", 96)


async def test_a_key_goes_to_where_two_parts_were_nearly_as_tuneful(tmp_path):
    """Two more flutes answer the first in bars 9 to 12, with the same tune a semitone apart."""
    tune = [72, 74, 76, 79, 77, 76, 74, 71] * 2
    first = run(1, tune * 2) + run(1, tune * 2, start=48)
    answers = [run(it, [note + it for note in tune], start=32) for it in (3, 4)]
    parts = zip((1, 3, 4), (first, *answers), strict=True)
    flutes = ([(0, program(it, 73)), *notes] for it, notes in parts)
    bass = [(0, program(2, 33)), *run(2, [36, 43] * 20, 2)]
    (tmp_path / "tune.mid").write_bytes(midi_file([(0, tempo(120))], *flutes, bass))
    save_song(import_song(tmp_path / "tune.mid", fill=False), tmp_path / "song.tvcsong")
    async with editing() as user:
        await user.type("f12 tab")
        await user.until(lambda: user.editor.source.doubts)
        await user.type("'#'")
        assert user.message.startswith("Doubt 1 of 1: the lead in bars 9-12")
        assert "?" in line_of(user, "9.2")
        await user.type("ctrl+home :delete_bars")
        await user.sees("Deleted bar 1")
        await user.until(lambda: user.editor.source.link is user.editor.tune.source)
        await user.type("'#'")
        assert "bars 8-11" in user.message
