"""A song names no folder outside its project, and only its owner's editor follows it out."""

import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import tracker
from tests.importers.midi_files import midi_file, run
from tracker.cli import commands
from tracker.song.source_places import may_read
from tracker.system import own_files

OLD_SONG = """format = 2
[[instrument]]
name = "A"
[[tune]]
name = "T"
lead = ["a"]
source = { path = '%s', checksum = "00c0ffee" }
[[pattern]]
name = "a"
rows = "C-4 00"
"""
SONG = Path("game/music/song.tvcsong")


@pytest.fixture(autouse=True)
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "anna"))
    become("anna", monkeypatch)
    SONG.parent.mkdir(parents=True)
    return midi_in(tmp_path / "anna" / "Downloads")


def become(user, monkeypatch):
    folder = Path("state", user, "written").absolute()
    monkeypatch.setattr(own_files, "register_folder", lambda: folder)


def midi_in(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tune.mid").write_bytes(midi_file(run(1, [60, 62, 64, 65])))
    return (folder / "tune.mid").resolve()


def call(*arguments):
    result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def found(song=SONG):
    """Where the last tune's source is, and whether the editor reads it."""
    path = tracker.load_song(song).tunes[-1].source.path
    return Path(path), may_read(path, song)


def test_only_the_importing_user_finds_a_source_outside_the_project(source, monkeypatch):
    call("import", source, "-o", SONG)
    assert 'path = "tune.mid"' in SONG.read_text("utf-8")
    assert found() == (source, True)
    moved = Path(shutil.move("game", "renamed"), "music", SONG.name)
    assert found(moved) == (source, True)
    become("bela", monkeypatch)
    assert found(moved) == (moved.with_name("tune.mid").resolve(), True)


def test_a_namesake_beside_the_song_is_not_taken_for_the_source(source):
    SONG.with_name("tune.mid").write_bytes(b"another tune")
    call("import", source, "-o", SONG)
    assert found() == (source, True)


@pytest.mark.parametrize(
    ("folder", "checkout", "written"),
    [
        ("game/music/midi", "", "midi/tune.mid"),
        ("game", "", "../tune.mid"),
        ("game/midi", "game", "../midi/tune.mid"),
        ("game/midi", "", "tune.mid"),
        ("game/midi", ".", "tune.mid"),  # a checkout that holds the home is no project
    ],
)
def test_folders_of_the_project_are_named(folder, checkout, written):
    if checkout:
        Path(checkout, ".git").mkdir()
    source = midi_in(Path(folder))
    call("import", source, "-o", SONG)
    assert f'path = "{written}"' in SONG.read_text("utf-8")
    assert found() == (source, True)


@pytest.mark.parametrize(
    "path",
    ["../../anna/Downloads/tune.mid", r"D:\anna\Downloads\tune.mid", "//anna/Downloads/tune.mid"],
)
def test_an_older_song_passes_on_no_folder_and_no_right_to_read(path):
    old = SONG.with_name("old.tvcsong")
    old.write_text(OLD_SONG % path)
    place, readable = found(old)
    assert not readable
    call("songs", "first-light", "-o", SONG)
    call("take", old, "--tune", "0", "--into", SONG)
    call("songs", old, "-o", SONG.with_name("copy.tvcsong"))
    for ending in (".asm", ".c", ".mid", ".cas"):
        call("export", old, "-o", old.with_suffix(ending), "--no-verify")
    tracker.save_song(tracker.load_song(old), old)
    assert [it.name for it in SONG.parent.iterdir() if b"Downloads" in it.read_bytes()] == []
    assert found(old) == found() == (place, False)


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_is_judged_by_where_it_leads(source):
    beside = midi_in(SONG.parent)
    call("import", beside, "-o", SONG)
    SONG.with_name("inner.mid").symlink_to("tune.mid")
    SONG.with_name("out").symlink_to(source.parent)
    assert may_read(str(beside.with_name("inner.mid")), SONG)
    assert not may_read(str(beside.with_name("out") / "tune.mid"), SONG)
    beside.unlink()
    beside.symlink_to(source)  # it was chosen while it was a file
    assert found() == (beside, False)
