"""tvctracker render: a name's ending is true."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner

from tests.songs_by_text import song_of
from tracker.cli import commands
from tracker.song.file import save


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(replace(song_of("A-4"), title="Tűz", author="Someone"), tmp_path / "a.tvcsong")
    return tmp_path


def render(name, *more):
    arguments = ["render", "a.tvcsong", "--seconds", "1.5", "-o", name, *more]
    return CliRunner().invoke(commands, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("name", "kind", "title"),
    [("á.OGG", "OGG", "Tűz"), ("a.mp3", "MP3", "Tűz"), ("a.flac", "FLAC", "Tűz"), ("a", "WAV", "")],
)
def test_each_ending_gives_its_format_with_the_tune_in_it(name, kind, title):
    assert render(name).exit_code == render("plain.wav").exit_code == 0
    plain, _ = soundfile.read("plain.wav")
    with soundfile.SoundFile(name) as sound:
        assert (sound.format, sound.samplerate, sound.title) == (kind, 48_000, title)
        samples = sound.read()
    assert len(samples) == len(plain) == 72_000
    error = np.std(samples - plain) / np.std(plain)
    assert error == 0 if kind in ("FLAC", "WAV") else error < 0.15


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("b.tvcsong", "is for a song"),
        ("a.cas", ".cas is for a TVC program"),
        ("a.m4a", "end the name in .wav, .ogg, .mp3 or .flac"),
        ("a.wv", "end the name in .wav, .ogg, .mp3 or .flac"),
        ("a.flac --rate 70001", "above 65,535 its rate is a multiple of 10"),
        ("a.wav --track bass", "has no patterns in its bass"),
        ("a.mp3 --rate 96000", "MP3 cannot have --rate 96000"),
    ],
)
def test_what_would_not_be_true_is_refused(folder, arguments, words):
    result = render(*arguments.split())
    assert result.exit_code == 1 and words in result.stderr
    assert [path.name for path in folder.iterdir()] == ["a.tvcsong"]


def test_a_recording_of_the_users_is_kept_and_our_own_replaced(folder):
    (folder / "a.ogg").write_bytes(b"my recording")
    assert "kept as a.ogg.bak" in render("a.ogg").stderr
    assert render("a.ogg", "--rate", "8000").stderr == ""
    assert (folder / "a.ogg.bak").read_bytes() == b"my recording"
    assert len(list(folder.iterdir())) == 3


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_is_an_error_in_every_format(folder):
    program = """
import resource, tracker
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
for ending in "wav", "ogg", "mp3", "flac":
    try:
        tracker.render_song(tracker.load_song("a.tvcsong"), "a." + ending, seconds=1.5)
    except tracker.TrackerError as error:
        print(error)
"""
    result = subprocess.run([sys.executable, "-B", "-c", program], capture_output=True, text=True)
    assert (result.stdout.count("cannot write"), result.stderr) == (4, "")
    assert [path.name for path in folder.iterdir()] == ["a.tvcsong"]


@pytest.mark.parametrize("name", ["a.flac", "a.mp3"])
def test_the_shortest_render_is_still_a_file_of_its_format(name):
    assert render(name, "--seconds", "0.00001").exit_code == 0
    assert soundfile.info(name).frames >= 1


def test_a_length_may_be_written_as_a_time():
    assert render("a.wav", "--seconds", "0:02", "--fade", "0,5").exit_code == 0
    assert soundfile.info("a.wav").frames == 96_000


@pytest.mark.parametrize(
    ("rows", "arpeggio", "doubted"),
    [
        ("H4\nB4", "0", "line 11: B4"),
        ("b-3 00\nh-3", "0", "line 10: b-3"),
        ("H4", "C#3 ?B3", "line 4: B3"),
        ("H4\nBb4 ; not B4", "0", ""),
        ("B4\nB-3", "0", ""),
    ],
)
def test_b_beside_h_is_doubted(folder, rows, arpeggio, doubted):
    (folder / "a.tvcsong").write_text(
        f'format = 1\n[[instrument]]\nname = "a"\narpeggio = "{arpeggio}"\n'
        f"[[pattern]]\nname = 'p'\n\n\nrows = '''\n{rows}\n'''\n"
        '[[tune]]\nname = "t"\nlead = ["p"]\n'
    )
    result = render("a.wav", "--seconds", "0.1")
    assert result.exit_code == 0 and doubted in result.stderr
    assert ("may mean B flat" in result.stderr) == bool(doubted)


def test_every_command_reads_times_and_numbers_alike(tmp_path):
    render("a.wav", "--seconds", "0:02,5", "--rate", "8,000")
    assert soundfile.info(tmp_path / "a.wav").frames == 20_000
