import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import tracker
from tests.importers.midi_files import tiny_midi
from tests.songs_by_text import song_of
from tracker import Instrument, Pattern, Row, Sequence, TrackerError, TrackerWarning
from tracker.cli import commands

SONG = song_of("A-4, ===")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tune.mid").write_bytes(tiny_midi())


def test_importing_the_package_loads_next_to_nothing():
    program = "import sys, tracker; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {it for it in loaded if it.startswith(("tracker.", "numpy", "click"))} == {
        "tracker.system",
        "tracker.system.errors",
    }
    assert all(getattr(tracker, name) is not None for name in tracker.__all__)
    assert set(tracker.__all__) <= set(dir(tracker)) and not hasattr(tracker, "play_song")


def test_the_functions_write_what_the_commands_write():
    for line in (
        "import tune.mid -o a.tvcsong --lead 1 --no-fill --bass-octave 1 --end 0:04",
        "render a.tvcsong -o a.flac --seconds 1 --mix strict --track lead",
        "export a.tvcsong -o a.bin --org 4000h --mix strict --symbols a.sym",
    ):
        assert CliRunner().invoke(commands, line.split()).exit_code == 0
    song = tracker.import_song("tune.mid", lead=1, fill=False, bass_octave=1, end=4)
    tracker.save_song(song, "b.tvcsong")
    assert tracker.load_song("b.tvcsong") == song
    tracker.render_song(song, "b.flac", seconds=1, mix="strict", track="lead")
    tracker.export_song(song, "b.bin", org=0x4000, mix="strict", symbols="b.sym")
    for ending in ("tvcsong", "flac", "bin", "sym"):
        assert Path(f"a.{ending}").read_bytes() == Path(f"b.{ending}").read_bytes()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: tracker.import_song("tune.mid", leed=1), "Did you mean 'lead'"),
        (lambda: tracker.import_song("tune.mid", grid=4, speed=6), "not both"),
        (lambda: tracker.import_song("tune.mid", lead=9), "9"),
        (lambda: tracker.import_song("tune.mid", max_bytes="small"), "whole number"),
        (lambda: tracker.render_song(SONG, "a.wav", tune=1), "it has 0 to 0"),
        (lambda: tracker.render_song(SONG, "a.wav", passes=1, seconds=2), "not both"),
        (lambda: tracker.render_song(SONG, "a.wav", mix="loud"), "one of strict"),
        (lambda: tracker.render_song(SONG, "a.wav", track="tuba"), "one of lead, bass"),
        (lambda: tracker.render_song(SONG, "a.wav", seconds="long"), "must be seconds"),
        (lambda: tracker.render_song(SONG, "a.wav", rate=44100.5), "a whole number"),
        (lambda: tracker.render_song(SONG, "a.sym"), "is for a list of labels"),
        (lambda: tracker.export_song(SONG, "a.bin", json=True), "the result holds"),
        (lambda: tracker.render_song(SONG, "a.mp3", rate=9000), "rate=9000"),
        (lambda: tracker.export_song(SONG, "a.wav"), "format='tape'"),
        (lambda: tracker.export_song(SONG, "a.cas", ram=0x4000), "ram"),
        (lambda: tracker.save_song(SONG, "a.cas"), ".tvcsong"),
        (lambda: tracker.save_song(SONG, "demo:first-light"), "cannot be changed"),
    ],
)
def test_an_error_names_options_and_no_flags(call, words):
    with pytest.raises(TrackerError, match=words) as refusal:
        call()
    assert not re.search(r"(^|\s)--?[a-z]", str(refusal.value))
    assert list(Path().iterdir()) == [Path("tune.mid")]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"patterns": (Pattern("l", (Row(60), Row(20))),)}, "pattern 'l'"),
        ({"patterns": (Pattern("l", (Row(60, volume=16),)),)}, "volume"),
        ({"patterns": (Pattern("l", (Row("C-4"),)),)}, r"patterns\[0\].rows\[0\].note .* int or"),
        ({"patterns": (Pattern("l", (60, 62)),)}, r"rows\[0\] .* must be Row, not 60"),
        ({"instruments": (Instrument("A", (15, 12)),)}, "volume .* must be Sequence"),
        ({"tunes": (tracker.Tune("A", tracker.Track(("l",), 0)),)}, "lead.orders.* must be Order"),
        ({"patterns": (Pattern("l", (Row(60, 0, legato=True),)),)}, "legato"),
        ({"instruments": (Instrument("Loud", Sequence((99,))),)}, "instrument 'Loud'"),
        ({"instruments": (Instrument("Odd", Sequence((9, 8), loop=5)),)}, "instrument 'Odd'"),
        ({"instruments": ()}, "instrument"),
    ],
)
def test_a_generated_song_is_held_to_the_files_rules(change, words):
    for write, name in ((tracker.save_song, "a.tvcsong"), (tracker.export_song, "a.bin")):
        with pytest.raises(TrackerError, match=words):
            write(replace(SONG, **change), name)


def test_lists_serve_as_tuples():
    tracker.export_song(
        replace(SONG, patterns=[Pattern("l", list(SONG.patterns[0].rows))]), "a.bin"
    )
    tracker.export_song(SONG, "b.bin")
    assert Path("a.bin").read_bytes() == Path("b.bin").read_bytes()


def test_the_imported_midi_survives_an_export_to_its_name_with_a_warning():
    with pytest.warns(TrackerWarning, match="kept as tune.mid.bak"):
        tracker.export_song(tracker.import_song("tune.mid"), "tune.mid")
    assert Path("tune.mid.bak").read_bytes() == tiny_midi()


def test_a_save_replaces_a_song_and_keeps_anything_else():
    Path("notes.txt").write_text("my notes")
    with pytest.warns(TrackerWarning, match="notes.txt.bak"):
        tracker.save_song(SONG, "notes.txt")
    tracker.save_song(replace(SONG, title="Again"), "notes.txt")
    assert [path.read_text() for path in Path().glob("*.bak")] == ["my notes"]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_song_as_other_editors_save_it_is_the_same_song(encoding, newline):
    song = replace(SONG, title="Tűz")
    tracker.save_song(song, "a.tvcsong")
    Path("a.tvcsong").write_text(Path("a.tvcsong").read_text("utf-8"), encoding, newline=newline)
    assert tracker.load_song("a.tvcsong") == song


def test_a_save_keeps_someones_edits_unless_it_carries_them_along():
    path = Path("a.tvcsong")
    tracker.save_song(SONG, path)
    tracker.save_song(replace(SONG, title="Generated again"), path)
    path.write_bytes(b"# Mine\n" + path.read_bytes())
    loaded = tracker.load_song(path)
    for title in ("Changed", "Changed twice"):
        tracker.save_song(replace(loaded, title=title), path)
    assert not list(Path().glob("*.bak"))
    edited = path.read_bytes()
    with pytest.warns(TrackerWarning, match=r"a\.tvcsong\.bak"):
        tracker.save_song(SONG, path)
    assert Path("a.tvcsong.bak").read_bytes() == edited and b"# Mine" in edited


def test_options_may_be_given_as_their_flags_are():
    assert tracker.import_song("tune.mid", max_bytes="2000") == tracker.import_song("tune.mid")
    assert "TvcPause" in tracker.export_song(SONG, "a.bin", control="pause").built.symbols
