import errno
import os
import subprocess
import sys

import pytest

from tracker.system.errors import TrackerError
from tracker.system.files import write_atomically


@pytest.fixture
def song(tmp_path):
    path = tmp_path / "song.tvcsong"
    path.write_bytes(b"old")
    return path


@pytest.mark.parametrize("call, code", [("fsync", errno.ENOSPC), ("replace", errno.EROFS)])
def test_a_full_or_read_only_disk_loses_nothing(song, monkeypatch, call, code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, call, fail)
    with pytest.raises(TrackerError, match=os.strerror(code)):
        write_atomically(song, b"new")
    assert [path.read_bytes() for path in song.parent.iterdir()] == [b"old"]


def test_a_kill_during_a_save_leaves_the_old_file(song):
    program = (
        "import os, pathlib, sys; from tracker.system.files import atomic_output\n"
        "with atomic_output(pathlib.Path(sys.argv[1])) as file:\n"
        "    file.write(b'half'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", program, song], check=False).returncode == 9
    assert song.read_bytes() == b"old"


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and mode bits")
def test_links_and_permissions_are_kept(song):
    song.chmod(0o640)
    link = song.with_name("link")
    link.symlink_to(song)
    write_atomically(link, b"new")
    assert (link.is_symlink(), song.read_bytes(), song.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o640,
    )


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(TrackerError, match="not a regular file"):
        write_atomically(tmp_path, b"new")


@pytest.mark.skipif(os.name != "nt", reason="other systems allow these names")
@pytest.mark.parametrize("name", ["why?.ogg", "Level 1: Caves.ogg"])
def test_a_name_that_windows_forbids_is_explained(tmp_path, name):
    with pytest.raises(TrackerError, match="a name cannot hold"):
        write_atomically(tmp_path / name, b"new")
