import json
import sys
import wave

import mido
import tomlkit

from tests.ui.driving import FIRST_DEMO, editing, open_editor
from tracker.audio.messages import Play, SetSong
from tracker.export.build import build
from tracker.song import demos
from tracker.song.file import load
from tracker.ui.commands.table import press

SHORT = "alt+z =4 enter tab alt+z =4 enter =zx "


async def test_save_new_open_and_save_as(tmp_path):
    (tmp_path / "sub").mkdir()
    async with editing() as user:
        await user.type("=z ctrl+s ctrl+n")
        assert user.notes("lead 1", 1) == "..."
        await user.type("ctrl+o =son enter")
        assert user.notes("lead 1", 1) == "C-4"
        await user.type(":save_as =sub enter =copy enter")
        assert load(tmp_path / "sub" / "copy.tvcsong") == user.song
        await user.type("=x :save_as =../song enter")
        await user.sees("Replace?")
        await user.type("enter")
        assert load(tmp_path / "song.tvcsong") != user.song


async def test_a_bad_file_is_named_and_the_song_stays(tmp_path):
    (tmp_path / "bad.tvcsong").write_text("format = 1\ntitel = 'x'\n")
    async with editing() as user:
        before = user.song
        await user.type("ctrl+o =bad enter")
        await user.sees("'titel'")
        assert user.song is before


async def test_a_changed_demo_is_saved_as_the_users_own(tmp_path):
    original = demos.locate(FIRST_DEMO).read_bytes()
    async with editing(None) as user:
        await user.sees(*demos.demo_paths())
        await user.type("=first-light enter space down enter =m ctrl+s")
        await user.sees("Save your own copy as")
        await user.type("enter")
        assert load(tmp_path / "first-light.tvcsong") == user.song
    assert demos.locate(FIRST_DEMO).read_bytes() == original


async def test_export_and_repeating_it(tmp_path):
    async with editing() as user:
        await user.type(SHORT + "ctrl+e =b down down down down =$4000 enter")
        await user.finishes_work()
        first = (tmp_path / "song.bin").read_bytes()
        assert first[2] >> 4 == 4  # the jump table leads into 4xxxh
        await user.type("=m ctrl+w")
        await user.finishes_work()
        assert len((tmp_path / "song.bin").read_bytes()) == len(build(user.song).binary)
        assert (tmp_path / "song.bin").read_bytes() != first
        assert "Wrote song.bin" in user.message


async def test_a_failed_export_says_why(tmp_path):
    async with editing() as user:
        await user.type(SHORT + "ctrl+e down =missing/x.mid enter")
        await user.finishes_work()
        assert "cannot write" in user.message


async def test_render_one_track(tmp_path):
    async with editing() as user:
        await user.type(SHORT + ":render down down =0.5 down =b enter")
        await user.finishes_work()
    with wave.open(str(tmp_path / "song.wav")) as audio:
        assert audio.getnframes() == 24_000
        assert any(audio.readframes(24_000))


async def test_copy_the_assembly():
    async with editing() as user:
        await user.type(SHORT + ":copy_assembly")
        await user.until(lambda: user.app.clipboard)
        assert user.app.clipboard == build(user.song).source


async def test_the_emulator_gets_the_cas_and_no_shell_sees_a_name(tmp_path):
    script = tmp_path / "my emulator.py"
    script.write_text("import json, sys\nopen('ran', 'w').write(json.dumps(sys.argv[1:]))")
    async with editing("it's $(touch x) [a].tvcsong") as user:
        command = f'"{sys.executable}" "{script}" --load={{file}} "; touch y"'
        await user.type(SHORT + "ctrl+r")
        await user.press(["space" if key == " " else key for key in command] + ["enter"])
        ran = tmp_path / "ran"
        await user.until(lambda: ran.exists() and ran.read_text())
        cas = tmp_path / ".user" / "cache" / "song.cas"
        assert json.loads(ran.read_text()) == [f"--load={cas}", "; touch y"]
        assert cas.read_bytes()[0] == 0x11
        assert not {"x", "y"} & {path.name for path in tmp_path.iterdir()}
        assert "my emulator.py" in user.editor.settings.path.read_text()


def write_midi(path):
    midi = mido.MidiFile()
    for channel, notes in enumerate(([72, 74, 76, 77] * 4, [48, 43] * 8)):
        track = midi.add_track(f"Part [{channel}]")
        for note in notes:
            track.append(mido.Message("note_on", channel=channel, note=note))
            track.append(mido.Message("note_off", channel=channel, note=note, time=480))
    midi.save(path)


async def test_an_import_is_heard_before_it_is_accepted(tmp_path):
    def first_note(song):
        order = song.tunes[0].lead.orders[0]
        return song.pattern_named[order.pattern].rows[0].note + order.transpose

    write_midi(tmp_path / "tune.mid")
    async with editing() as user:
        before = user.song
        await user.type(":import_file =tune enter f5")
        await user.sees("C-5 to F-5", "Part [1]", "Built")
        assert first_note(user.audio.last(SetSong).song) == 72
        assert user.audio.sent[-1] == Play(0)
        assert user.song is before
        await user.type("=x")
        await user.sees("'x'")
        await user.type("backspace =2 tab =1 enter")
        await user.sees("Imported")
        assert first_note(user.song) == 48
        assert user.audio.last(SetSong).song is user.song
        assert user.editor.document.dirty


async def test_a_refused_import_leaves_the_song(tmp_path):
    (tmp_path / "notes.txt").write_text("not music")
    async with editing() as user:
        before = user.song
        await user.type(":import_file =notes enter enter")
        await user.until(lambda: user.app.dialog.problem)
        await user.type("escape")
        assert user.song is before


async def test_an_import_joins_the_song_as_a_tune_and_its_folder_is_remembered(tmp_path):
    (tmp_path / "far").mkdir()
    write_midi(tmp_path / "far" / "boss.mid")
    async with editing() as user:
        await user.type("=z :import_file =far/boss enter enter")
        await user.sees("Add it as a tune")
        await user.type("alt+a")
        assert len(user.song.tunes) == 2
        assert user.notes("lead 1", 1) == "C-4"
        assert user.editor.cell.sounding.note == 72
        await user.type(":import_file")
        await user.sees("boss.mid")


async def test_the_last_export_is_repeated_for_its_tune_wherever_that_has_moved(tmp_path):
    async with editing() as user:
        await user.type(SHORT + "f10 alt+n =Boss enter f2 =m ctrl+e =m enter")
        await user.finishes_work()
        boss = (tmp_path / "song.mid").read_bytes()
        await user.type("f10 shift+up ctrl+w")
        await user.finishes_work()
        assert (tmp_path / "song.mid").read_bytes() == boss
        await user.type("delete ctrl+w")
        assert "no tune 'Boss' any more" in user.message


async def test_an_emulator_that_fails_is_quoted():
    command = f"""'{sys.executable}'\N{NO-BREAK SPACE}-c 'raise SystemExit("no ROMs")'"""
    async with editing(settings=tomlkit.dumps({"emulator": command})) as user:
        await user.type(SHORT + "ctrl+r")
        await user.until(lambda: "ended with status 1: no ROMs" in user.message)


def test_a_name_without_its_ending_starts_and_finds_the_same_song(tmp_path):
    editor = open_editor("my.tune")
    press(editor, "z")
    press(editor, "ctrl+s")
    assert open_editor("my.tune").song == load(tmp_path / "my.tune.tvcsong") == editor.song


async def test_a_midi_file_named_on_the_command_line_is_imported(tmp_path):
    write_midi(tmp_path / "tune.MID")
    async with editing("tune.MID") as user:
        await user.sees("Import tune.MID")
        await user.type("enter")
        await user.sees("Imported")
        assert (user.editor.document.path, user.editor.document.stem) == (None, "tune")


async def test_the_export_form_leaves_out_what_the_format_and_player_do_not_use():
    async with editing() as user:
        await user.type("ctrl+e")
        await user.sees("Machine")
        assert not [it for it in ("Disk ", "High ", "Sound ") if it in user.screen]
        await user.type("right right down down down b")
        await user.sees("Disk ", "High ")
