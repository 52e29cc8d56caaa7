"""What the editor asks of the operating system."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pyperclip
import pytest

import tracker
from tests.audio.cards import wait_for
from tracker.audio import output
from tracker.system import launcher
from tracker.ui.system import clipboard, folders, process_locks, terminal
from tracker.ui.system.settings import default_path, load_settings, remember

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX system")


def test_a_lock_is_seen_until_any_thread_closes_it(tmp_path):
    path = tmp_path / "a.lock"
    assert not process_locks.is_held(path) and not path.exists()
    with ThreadPoolExecutor() as other_thread:
        held = other_thread.submit(process_locks.hold, path).result()
    assert process_locks.is_held(path)
    held.close()
    assert not process_locks.is_held(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_remembering_a_setting_keeps_the_rest_of_the_file(encoding):
    text = "# Saját\r\n'layout' = '''\r\nhu''' # QWERTZ\r\n[keys]\r\nplay = 'f5'\r\n"
    default_path().write_bytes(text.encode(encoding))
    remember(remember(load_settings(default_path()), "layout", "de"), "emulator", "C:\\tvc")
    settings = load_settings(default_path())
    assert (settings.layout, settings.emulator, settings.keys) == (
        "de",
        "C:\\tvc",
        {"play": ("f5",)},
    )
    assert all(it in default_path().read_text("utf-8") for it in ("# Saját", "# QWERTZ"))


def test_the_clipboard_says_truly_whether_it_took_the_text(monkeypatch):
    held = ["something else"]
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    monkeypatch.setattr(pyperclip, "paste", lambda: held[-1])
    for failing in (pyperclip.init_no_clipboard()[0], lambda text: None):
        monkeypatch.setattr(pyperclip, "copy", failing)
        assert not clipboard.copy("; Tűz")
    monkeypatch.setattr(pyperclip, "copy", held.append)
    assert clipboard.copy("; Tűz") and held[-1] == "; Tűz"
    monkeypatch.setenv("SSH_CONNECTION", "yes")
    assert not clipboard.copy("; Víz") and held[-1] == "; Tűz"


@posix_only
def test_home_stands_in_for_a_deleted_working_folder(tmp_path, monkeypatch):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    assert folders.working() == Path.home()


def test_textual_still_has_the_table_that_alt_letters_go_into():
    from textual._ansi_sequences import ANSI_SEQUENCES_KEYS

    terminal.recognise_alt_letters()
    assert ANSI_SEQUENCES_KEYS["\x1bk"][0].value == "alt+k"


@posix_only
def test_the_editor_survives_a_byte_from_a_latin_2_terminal(tmp_path):
    from tests.audio.cards import no_portaudio
    from tests.ui.pseudo_terminal import editor_on_terminal

    with editor_on_terminal(tmp_path, ["a.tvcsong"], no_portaudio(tmp_path)) as screen:
        wait_for(lambda: "EDIT" in screen.text)
        os.write(screen._descriptor, b"\xf5z\x13\x11")  # ő, a note, Ctrl+S, Ctrl+Q
        assert screen.process.wait(30) == 0
    assert tracker.load_song("a.tvcsong").patterns[0].rows[0].note


def test_a_device_that_cannot_be_written_to_is_not_listed(monkeypatch):
    card = {"name": "Speakers", "max_output_channels": 2}
    portaudio = SimpleNamespace(
        query_hostapis=lambda: [{"name": "MME"}, {"name": "Windows WDM-KS"}],
        query_devices=lambda: [card | {"index": it, "hostapi": it} for it in (0, 1)],
        default=SimpleNamespace(device={"output": 0}),
    )
    monkeypatch.setattr(output, "_sounddevice", lambda: portaudio)
    assert [device.system for device in output.devices()] == ["MME"]


def test_a_child_runs_beside_a_package_that_shadows_the_standard_library(tmp_path):
    site = tmp_path / "site"
    (site / "tracker").mkdir(parents=True)
    for name in ("pathlib", "fractions"):
        (site / f"{name}.py").write_text("raise SyntaxError")
    (site / "tracker" / "__init__.py").touch()
    (site / "tracker" / "system").mkdir()
    (site / "tracker" / "system" / "launcher.py").write_bytes(Path(launcher.__file__).read_bytes())
    (site / "tracker" / "child.py").write_text(
        "import fractions, os\ndef main(): os.write(1, b'noise'); print(input().upper())"
    )
    program = (
        "import runpy; launch = runpy.run_path('site/tracker/system/launcher.py')['launch']\n"
        "print(launch('tracker.child').communicate(b'hello')[0].decode())"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"HELLO"]
