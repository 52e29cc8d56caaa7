"""Bars, ranges of orders, tempo, find and replace, and the helpers, through the keys."""

from pathlib import Path

import pytest

from tests.song.edits.small_songs import SONG, orders, song_with, written
from tests.ui.driving import editing
from tracker.audio.messages import Fire, SetSong
from tracker.engine.timing import tune_frames
from tracker.song.file import load, save
from tracker.song.sequences import format_sequence


def opened(song=SONG):
    save(song, Path("song.tvcsong"))
    return editing()


def notes(user):
    return " ".join(row[:3] or "..." for row in written(user.song))


async def test_bars_are_deleted_inserted_duplicated_and_moved_on_both_tracks():
    async with opened() as user:
        await user.click("Bars")
        await user.sees("Delete the bars", "Go to a section")
        await user.type("down down enter")
        await user.sees("Deleted bar 1. The tune has 5 bars (0:01) and loops to bar 2")
        await user.type(":duplicate_bars :append_bars")
        assert notes(user).startswith("E-4 F-4 E-4 F-4 ... ... G-4 A-4 B-4")
        assert [bool(row) for row in written(user.song, 1)[:7:2]] == [True, True, False, True]
        await user.type(":bars_later :bars_later :bars_earlier")
        assert notes(user).startswith("E-4 F-4 E-4 F-4 G-4 A-4 ... ... B-4")
        await user.type(":move_bars =1 enter")
        assert notes(user).startswith("... ... E-4 F-4")
        await user.type("ctrl+z " * 7)
        assert not user.editor.document.dirty


async def test_a_song_is_halved_and_given_an_intro_in_a_few_keys():
    async with opened() as user:
        await user.type("alt+g =4 enter :end_here alt+a pagedown")
        await user.command("intro")
        assert notes(user) == "C-4 D-4 E-4 F-4 G-4 A-4"
        assert orders(user.song) == ["a | a 2 b", "| c"]
        await user.type(":no_loop")
        await user.sees("then stops")


async def test_a_range_of_orders_is_repeated_transposed_moved_and_removed():
    async with opened() as user:
        await user.type("f3 down shift+down alt+d +")
        assert orders(user.song)[0] == "a | b b +2 b +1 b +3"
        await user.type(",")
        assert orders(user.song)[0] == "a | b b +1 b +3 b +2"
        await user.type("home down shift+end delete")
        assert (orders(user.song)[0], list(user.song.pattern_named)) == ("| a", ["a", "c"])


async def test_the_tempo_changes_for_the_whole_tune_in_spite_of_speed_commands():
    song = song_with("| a a a a", "", a="C-4 .. . S20,D-4,E-4,F-4 .. . S10")
    async with opened(song) as user:
        await user.sees("BPM 149")
        await user.command("tempo")
        await user.type("=298.57 enter")
        assert tune_frames(user.song, user.editor.tune) == pytest.approx(140, abs=1)
        await user.type(":scale_tempo =25 enter")
        assert tune_frames(user.song, user.editor.tune) == pytest.approx(560, abs=1)


async def test_rows_are_expanded_shrunk_and_filled_by_pasting():
    async with opened() as user:
        await user.type("shift+down :expand_rows")
        await user.sees("would overwrite 2 notes")
        await user.type("escape alt+a down down delete delete alt+a shift+down :expand_rows")
        assert notes(user).startswith("C-4 ... D-4 ... G-4")
        await user.type("ctrl+a :shrink_rows alt+a shift+down ctrl+c ctrl+a :fill_paste")
        assert notes(user).startswith("C-4 D-4 C-4 D-4 G-4")
        await user.type(":expand_rows")
        assert (user.editor.rows, user.editor.tune.speed) == (24, 3)
        await user.type("ctrl+z :shrink_rows")
        await user.sees("No room was left for 6 notes")


async def test_find_steps_through_the_hits_and_replace_changes_them():
    async with opened() as user:
        await user.type(":find_and_replace =c enter")
        await user.sees("Note c: 2 of 3")
        await user.type(":find_next")
        assert (user.editor.spot.row, user.editor.spot.lane) == (7, 0)
        await user.type(":find_and_replace tab =H4 enter")
        assert notes(user).startswith("C-4 D-4 E-4 F-4 G-4 A-4 B-4 B-4 A-4 B-4 C#5 D-5")
        await user.type(":find_and_replace =S tab tab =c enter")
        await user.sees("There is no command S there")


async def test_bar_numbers_and_motion_follow_a_pickup_and_a_change_of_metre():
    async with editing() as user:
        await user.type("down down down down :start_bar pagedown :set_metre =12 enter")
        await user.type("pagedown")
        assert user.editor.spot.row == 32
        await user.type("alt+g =0 enter")
        await user.sees("0.4 ↻  0", "1.1 ┃  4")
        await user.type("f10 tab up up up up up right up right right ctrl+s")
    tune = load(Path("song.tvcsong")).tunes[0]
    assert (tune.pickup, tune.metre, tune.swing, tune.swing_rows) == (4, ((20, 12, 4),), 52, 2)


async def test_new_commands_are_typed_and_explained():
    async with editing() as user:
        await user.type("right right right right")
        await user.sees("N:delay", "K:cut")
        await user.type("=k03 up")
        await user.sees("Kxx: Silence the track")
        await user.type("down")
        await user.command("retrigger")
        await user.type("=23 left")
        assert user.rows("lead 1", 2) == ["... .. . K03", "... .. . R23"]
        await user.sees("Volume, 0 to F", "Enter play")


async def test_release_vibrato_chord_and_echo_are_written_by_helpers():
    async with editing() as user:
        await user.type("=z :make_echo enter :make_vibrato =3 tab =4 tab =2 enter")
        assert user.rows("lead 1", 7)[::3] == ["C-4 00 . ...", "C-4 00 A ...", "C-4 00 5 ..."]
        await user.type(":make_chord =minor enter f4 alt+q up =2 enter tab tab tab tab up")
        await user.sees("0 0 | 3 3 -3 -3", "| 0 3 7", "8 4 0")
        assert format_sequence(user.editor.instrument.release) == "8 4 0"
        await user.type("alt+q =2 tab =4 tab =7 enter alt+q tab tab =5 enter")
        assert user.editor.instrument.volume.steps == (5, 10, 15, 12, 10, 8, 5)


async def test_an_effect_is_generated_heard_varied_kept_and_looped():
    async with editing() as user:
        await user.command("sfx")
        await user.type("=e")
        first = user.audio.last(SetSong).song.instruments[-1]
        await user.type("down right")
        heard = user.audio.last(SetSong).song
        assert (user.audio.sent[-1], user.song.effects) == (Fire(0, 0), ())
        assert heard.instruments[-1] != first
        await user.type("enter")
        assert user.song == heard
        assert user.song.effects[0].name == "Explosion"
        await user.type("tab down alt+l")
        await user.sees("↻  1")
        await user.type("alt+z =1 enter")
        await user.sees("Loop must be a whole number from 0 to 0")


async def test_edits_say_what_they_take_away():
    async with opened() as user:
        await user.type("alt+g =3 enter :end_here")
        await user.sees('Kept unplayed: "b"')
        await user.type("alt+z =2 enter")
        await user.sees("Cut off 2 notes")
