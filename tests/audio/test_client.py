import subprocess
import sys

import psutil
import pytest

from tests.audio.cards import no_portaudio, wait_for
from tracker.audio.client import AudioClient, State
from tracker.engine.mixer import ChannelId
from tracker.song.demos import demo_paths
from tracker.song.file import load

SONG = load(demo_paths()["first-light"])


@pytest.fixture
def client(tmp_path, monkeypatch):
    """Without PortAudio, so it keeps time in silence."""
    for name, value in no_portaudio(tmp_path).items():
        monkeypatch.setenv(name, value)
    decoy = tmp_path / "work" / "tracker"
    decoy.mkdir(parents=True)
    (decoy / "__init__.py").write_text("raise SystemExit")
    monkeypatch.chdir(decoy.parent)
    with AudioClient() as client:
        client.set_song(SONG)
        yield client


def test_the_client_loads_nothing_heavy():
    code = "import sys, tracker.audio.client; print({'numpy', 'sounddevice'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_without_sound_it_says_so_once_and_keeps_time(client):
    client.loop(64, 68)
    assert client.playing
    wait_for(lambda: client.status.row == 67 and client.status.scope)
    wait_for(lambda: client.status.row == 64)
    assert client.state is State.SILENT
    assert ["PortAudio" in notice for notice in client.take_notices()] == [True]
    assert client.take_notices() == []
    client.stop()
    assert not client.playing
    client.preview(60, 1, seconds=60)
    wait_for(lambda: client.status.channels[ChannelId.EFFECT].instrument == 1)
    assert client.status.row is None


def test_a_dead_process_is_replaced_with_the_song_and_the_mutes(client):
    client.set_muted([0])
    client.play()
    wait_for(lambda: client.status.playing)
    client.take_notices()
    psutil.Process(client._process._child.pid).kill()
    assert "started again" in wait_for(client.take_notices)[0]
    assert not client.playing
    client.loop(64, 65)
    assert wait_for(lambda: client.status.sounding) == (ChannelId.BASS,)
    assert client.take_notices() == []


def test_it_gives_up_on_a_process_that_keeps_dying(tmp_path, monkeypatch):
    (tmp_path / "numpy.py").write_text("raise SystemExit(1)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with AudioClient() as client:
        wait_for(lambda: client.state is State.FAILED)
        client.play()
        assert not client.playing
        assert "no sound" in client.take_notices()[-1]


def test_a_frozen_process_holds_up_no_caller_and_is_ended_by_close(client):
    child = psutil.Process(client._process._child.pid)
    child.suspend()
    for _ in range(200):  # far more than a pipe holds
        client.set_song(SONG)
    client.close(wait=0.1)
    wait_for(lambda: not child.is_running())
    assert client.state is State.CLOSED
