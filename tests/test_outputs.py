"""No command destroys what it did not write."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tracker.system import own_files
from tracker.system.errors import TrackerError
from tracker.system.outputs import check_ending, write_outputs
from tracker.system.own_files import sealed

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and devices")
SONG = '# Mine\nformat = 1\n\n[[tune]]\nname = "Main"\n'


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setattr(own_files, "register_folder", lambda: tmp_path / "home" / "written")
    (tmp_path / "game").mkdir()
    return tmp_path / "game" / "music.bin"


def write(path, data):
    return write_outputs([(path, data)])


def folder_of(path):
    return {each.name: each.read_bytes() for each in path.parent.iterdir()}


def check_out_elsewhere(path, monkeypatch, data):
    monkeypatch.setattr(own_files, "register_folder", lambda: path.parents[1] / "other home")
    path.unlink()
    path.write_bytes(data)


def test_a_build_replaces_its_own_output_even_in_a_copied_project(out):
    assert write(out, b"one") == write(out, b"two") == ()
    out.unlink()
    out.write_bytes(b"one")
    assert write(out, b"three") == ()
    assert folder_of(out) == {"music.bin": b"three"}


def test_strangers_and_edits_are_kept_and_no_backup_is_replaced(out):
    out.write_bytes(b"theirs")
    [warning] = write(out, b"one")
    assert warning.endswith("kept as music.bin.bak")
    for _ in range(2):
        out.write_bytes(b"one, edited")
        [warning] = write(out, b"two")
        assert warning.endswith("kept as music.bin.2.bak")
    assert folder_of(out) == {
        "music.bin": b"two",
        "music.bin.bak": b"theirs",
        "music.bin.2.bak": b"one, edited",
    }


@pytest.mark.parametrize("old", [b"", b"\0same"])
def test_an_empty_or_identical_file_needs_no_backup(out, old):
    out.write_bytes(old)
    assert write(out, b"\0same") == ()


@pytest.mark.parametrize("comment", ["; {}", "/* {} */"])
@pytest.mark.parametrize(
    "change, backups",
    [
        (lambda text: text, 0),
        (lambda text: text.replace(b"\n", b"\r\n"), 0),
        (lambda text: text.replace(b"NOP", b"RET"), 1),
        (lambda text: text + b" RET\n", 1),
        (lambda text: text.replace(b"NOP\n", b"NOP\nRET "), 1),
    ],
)
def test_sealed_text_is_known_in_a_fresh_checkout(out, monkeypatch, comment, change, backups):
    write(out, sealed(" NOP\n", comment).encode())
    check_out_elsewhere(out, monkeypatch, change(out.read_bytes()))
    assert len(write(out, b"new")) == backups


def test_a_build_with_no_writable_home_leaves_no_litter(out):
    (out.parents[1] / "home").touch()
    try:
        os.setxattr(out.parent, "user.test", b"")
    except (AttributeError, OSError):
        pytest.skip("needs extended attributes")
    assert write(out, b"one") == write(out, b"two") == ()
    out.write_bytes(b"edited in place")
    assert len(write(out, b"three")) == 1


@posix_only
def test_parallel_builds_leave_no_litter(out):
    with ThreadPoolExecutor(4) as pool:
        assert not any(pool.map(lambda number: write(out, b"%d" % number), range(24)))
    assert list(folder_of(out)) == ["music.bin"]


def test_the_register_forgets_its_oldest_entries(out, monkeypatch):
    monkeypatch.setattr(own_files, "_REGISTER_SIZE", 2)
    for age, fingerprint in enumerate(["aa", "bb", "00"]):
        own_files._register(fingerprint)
        os.utime(own_files.register_folder() / fingerprint, (1e9 + age, 1e9 + age))
    assert sorted(os.listdir(own_files.register_folder())) == ["00", "bb"]  # noqa: PTH208


def test_an_updated_file_stays_the_users(out):
    out.write_bytes(b"their disk")
    assert write_outputs([(out, b"their disk, our file")], updated=[out]) == ()
    assert len(write(out, b"something else")) == 1


@pytest.mark.parametrize(
    "name, data",
    [("a.TVCSONG", b"half a song"), ("a.cas", SONG.encode()), ("a", SONG.encode("utf-16"))],
    ids=["by name", "by content", "in UTF-16"],
)
def test_a_song_is_never_replaced_and_nothing_else_is_written(out, name, data):
    song = out.with_name(name)
    song.write_bytes(data)
    with pytest.raises(TrackerError, match="this is a song"):
        write_outputs([(out, b"music"), (song, b"symbols")])
    assert folder_of(out) == {name: data}


def test_an_ending_of_another_format_is_refused(out):
    for name in ("a.wav", "a.OGG", "a", "a.take2"):
        check_ending(out.with_name(name), "audio", [".wav", ".ogg"])
    with pytest.raises(TrackerError, match=r"\.cas is for a TVC program.*in \.wav or \.ogg"):
        check_ending(out.with_name("a.Cas"), "audio", [".wav", ".ogg"])


def run(program, *arguments, **options):
    start = "import os, sys; from pathlib import Path; from tracker.system.outputs import *\n"
    command = [sys.executable, "-c", start + program, *map(str, arguments)]
    return subprocess.run(command, check=False, **options).returncode


@posix_only
def test_standard_output_is_appended_to(out):
    out.write_bytes(b"log\n")
    with out.open("ab") as log:
        assert run("write_outputs([(Path('/dev/stdout'), b'new')])", stdout=log) == 0
    assert folder_of(out) == {"music.bin": b"log\nnew"}


@posix_only
def test_a_named_pipe_is_written_to(out):
    os.mkfifo(out)
    with ThreadPoolExecutor() as pool:
        read = pool.submit(out.read_bytes)
        write(out, b"music")
    assert read.result() == b"music" and out.is_fifo()


def test_the_null_device_takes_anything(out):
    assert write(type(out)(os.devnull), b"music") == ()


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_temporary_file(out, name):
    out.write_bytes(b"old")
    number = int(getattr(signal, name))
    program = f"import signal; signal.signal({number}, signal.SIG_DFL)\n"
    program += f"with output_file(Path(sys.argv[1]), []): os.kill(os.getpid(), {number})"
    assert run(program, out) == -number
    assert folder_of(out) == {"music.bin": b"old"}


@pytest.mark.skipif(os.name != "nt", reason="only Windows keeps an open file from being replaced")
def test_a_held_file_is_named_as_the_cause_and_nothing_is_written(out):
    held = out.with_name("music.sym")
    write(held, b"old")
    with held.open("rb"), pytest.raises(TrackerError, match="another program has it open"):
        write_outputs([(out, b"new"), (held, b"new")])
    assert folder_of(out) == {"music.sym": b"old"}


def test_two_outputs_cannot_share_a_name_however_it_is_spelt(out):
    same = out.parent / ".." / out.parent.name / out.name
    with pytest.raises(TrackerError, match="two of the export's files would have this name"):
        write_outputs([(out, b"music"), (same, b"symbols")])
    assert folder_of(out) == {}
