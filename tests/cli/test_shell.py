"""The command as shells run it: with pipes, closed streams, odd names and signals."""

import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner

from tests.audio.cards import wait_for
from tests.importers.midi_files import tiny_midi
from tests.songs_by_text import effect, song_of
from tracker.cli import commands
from tracker.song.file import load, save
from tracker.song.model import Instrument

PROGRAM = [sys.executable, "-m", "tracker"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and devices")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(song_of("A-4, ==="), tmp_path / "a.tvcsong")
    return tmp_path


def test_a_name_with_brackets_is_taken_as_typed(folder):
    (folder / "tune2.mid").write_bytes(b"mine")
    subprocess.run([*PROGRAM, "export", "a.tvcsong", "-o", "tune[2].mid"], check=True)
    assert (folder / "tune2.mid").read_bytes() == b"mine"
    assert (folder / "tune[2].mid").read_bytes().startswith(b"MThd")


@posix_only
def test_standard_output_gets_the_file_and_not_the_report(folder):
    (folder / "log").write_bytes(b"earlier\n")
    with (folder / "log").open("ab") as log:
        command = [*PROGRAM, "export", "a.tvcsong", "--format", "mid", "-o", "/dev/stdout"]
        result = subprocess.run(command, stdout=log, stderr=subprocess.PIPE, check=True)
    CliRunner().invoke(commands, ["export", "a.tvcsong", "-o", "a.mid"])
    assert (folder / "log").read_bytes() == b"earlier\n" + (folder / "a.mid").read_bytes()
    assert result.stderr.startswith(b"Wrote")


@posix_only
def test_closed_streams_end_cleanly():
    shell = ["sh", "-c", '"$@" <&- >&-', "sh", *PROGRAM, "info", "a.tvcsong"]
    result = subprocess.run(shell, stderr=subprocess.PIPE, check=False)
    assert (result.returncode, result.stderr) == (0, b"")


@posix_only
def test_a_terminated_render_leaves_nothing(folder):
    command = [*PROGRAM, "render", "a.tvcsong", "-o", "long.flac", "--seconds", "7000"]
    with subprocess.Popen(command) as process:
        wait_for(lambda: any(path.stat().st_size for path in folder.glob(".long*")))
        process.terminate()
    assert process.returncode == -signal.SIGTERM
    assert [path.name for path in folder.iterdir()] == ["a.tvcsong"]


def test_imports_into_one_song_at_once_lose_no_tune(folder):
    (folder / "in.mid").write_bytes(tiny_midi())
    command = [*PROGRAM, "import", "in.mid", "--into", "a.tvcsong", "--transpose"]
    processes = [subprocess.Popen([*command, semitones]) for semitones in "12"]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(load(folder / "a.tvcsong").tunes) == 3


@pytest.mark.parametrize(
    "line",
    [
        "songs bad.tvcsong",
        "info bad.tvcsong",
        "export bad.tvcsong -o a.bin",
        "take bad.tvcsong --tune 0 --all-effects --instrument 0 --into a.tvcsong",
        "take bad.tvcsong --tune none --into a.tvcsong",
        "play bad.tvcsong --row 99",
        "info \x1b]0;missing\x07",
    ],
    ids=lambda line: line[:4],
)
def test_escapes_in_names_are_inert_in_every_command(folder, line):
    name = "x\x1b]0;title\x07\x9b2J"
    song = song_of("C-4", "", [Instrument(name)], [replace(effect("C-5"), name=name)])
    tunes = (replace(song.tunes[0], name=name),)
    save(replace(song, title=name, author=name, tunes=tunes), folder / "bad.tvcsong")
    output = CliRunner().invoke(commands, line.split(), color=True, catch_exceptions=False).output
    assert "]0;" in output
    assert not set(output) & set("\x1b\x07\x9b")


@posix_only
def test_a_loop_of_links_is_an_error_and_stays(folder):
    (folder / "in.mid").write_bytes(tiny_midi())
    (folder / "loop").symlink_to("loop")
    for line in (
        "render a.tvcsong -o loop",
        "import in.mid -o loop",
        "import in.mid --into loop",
        "take a.tvcsong --tune 0 --into loop",
    ):
        assert CliRunner().invoke(commands, line.split(), catch_exceptions=False).exit_code == 1
    assert (folder / "loop").is_symlink()
