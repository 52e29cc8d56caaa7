import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.songs_by_text import effect, song_of
from tracker.cli import commands
from tracker.song.file import save


@pytest.fixture
def song(tmp_path):
    path = tmp_path / "song.tvcsong"
    save(song_of("A-4, ===", "A-3, ...", effects=[effect("C-6")], speed=3), path)
    return path


def run(*arguments):
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


def test_trace(song):
    lines = run("trace", song).stdout.splitlines()
    assert lines[:4] == ["frame,pitch,volume", "0,3652,15", "1,3652,15", "2,3208,15"]
    assert len(lines) == 7
    assert run("trace", song, "--mix", "strict", "--frames", 5).stdout.endswith("\n4,0,0\n")
    assert run("trace", song, "--voices", "--frames", 1).stdout.splitlines() == [
        "frame,lead_pitch,lead_volume,bass_pitch,bass_volume",
        "0,3652,15,3208,15",
    ]


def test_info_json(song):
    facts = json.loads(run("info", song, "--json").stdout)
    assert [facts["tunes"][0][key] for key in ("name", "rows", "frames")] == ["Tune", 2, 6]
    assert (facts["patterns"], facts["effects"]) == (2, 1)
    sizes = facts["bytes"]
    assert sizes["driver"] + sizes["data"] == sizes["total"]
    assert 0 < facts["tstates"]["mean"] <= facts["tstates"]["worst"]
    run("export", song, "-o", song.with_suffix(".bin"))
    assert song.with_suffix(".bin").stat().st_size == sizes["total"] + sizes["ram"]
    assert f"{sizes['total']:,}  in all" in run("info", song).stdout


def test_exit_status_and_untouched_files(song):
    before, out = song.read_bytes(), song.with_suffix(".wav")
    for status, arguments in (
        (1, ("render", song.with_name("missing"), "-o", out)),
        (1, ("render", song, "-o", out, "--tune", 1)),
        (1, ("render", song, "-o", out, "--seconds", 100_000)),
        (1, ("render", song, "-o", song)),
        (2, ("render", song)),
        (2, ("render", song, "-o", out, "--mix", "loud")),
        (2, ("rendr", song)),
    ):
        result = run(*arguments)
        assert (result.exit_code, result.stdout) == (status, ""), arguments
        assert "Error" in result.stderr
    assert [path.read_bytes() for path in song.parent.iterdir()] == [before]


@pytest.mark.parametrize("name", sorted(commands.commands))
def test_each_commands_help_has_an_example(name):
    assert "Example" in run(name, "--help").stdout


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "tracker", "--help"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in loaded
    assert not [name for name in ("numpy", "textual", "rich", "mido") if name in loaded]


def test_a_closed_pipe_ends_quietly(song):
    command = [sys.executable, "-m", "tracker", "trace", song, "--frames", "10000000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
