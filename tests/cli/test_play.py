import os
import signal
import subprocess
import sys
import wave

import psutil
import pytest
from click.testing import CliRunner

from tests.audio.cards import needs_alsa, no_card, no_portaudio, recording_card, wait_for
from tracker.cli import commands

JINGLE = ("demo:game-set", "--tune", "3")


def run(*arguments, env=None):
    return CliRunner().invoke(commands, list(map(str, arguments)), env=env)


def rendered(folder, *arguments):
    assert run("render", *arguments, "-o", folder / "out.wav").exit_code == 0
    with wave.open(str(folder / "out.wav")) as wav:
        return wav.readframes(wav.getnframes())


@needs_alsa
@pytest.mark.parametrize(
    "arguments", [JINGLE, ("demo:first-light", "--mix", "dac", "--seconds", "1.5")]
)
def test_portaudio_gets_the_samples_of_render(tmp_path, arguments):
    result = run("play", *arguments, env=recording_card(tmp_path))
    assert result.exit_code == 0, result.output
    expected = rendered(tmp_path, *arguments)
    before, found, after = (tmp_path / "out.raw").read_bytes().partition(expected)
    assert found and any(expected)
    assert not any(before) and not any(after[48_000:])


@needs_alsa
def test_a_device_is_listed_and_chosen_by_name(tmp_path):
    env = recording_card(tmp_path, "recorder")
    assert "recorder (ALSA)" in run("play", "--list-devices", env=env).output
    assert run("play", *JINGLE, "--device", "RECORD", "--row", 20, env=env).exit_code == 0
    sound = (tmp_path / "out.raw").read_bytes().strip(b"\0")
    assert 0 < len(sound) < len(rendered(tmp_path, *JINGLE)) / 2
    result = run("play", *JINGLE, "--device", "gramophone", env=env)
    assert result.exit_code == 1
    assert "'gramophone'" in result.stderr and "--list-devices" in result.stderr


@pytest.mark.parametrize(
    ("card", "advice"),
    [(no_portaudio, "Install it"), pytest.param(no_card, "Connect or enable", marks=needs_alsa)],
)
def test_without_sound_it_says_what_to_do(tmp_path, capfd, card, advice):
    for arguments in (JINGLE, ["--list-devices"]):
        result = run("play", *arguments, env=card(tmp_path))
        assert result.exit_code == 1
        assert advice in result.stderr
    assert capfd.readouterr() == ("", "")  # nothing from ALSA


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--row", "28"], 1, "has 0 to 27"),
        (["--seconds", "99999"], 1, "--loop plays without end"),
        (["--loop", "--passes", "2"], 2, "only one of"),
    ],
)
def test_impossible_requests_are_refused(arguments, status, message):
    result = run("play", *JINGLE, *arguments)
    assert result.exit_code == status
    assert message in result.stderr


@pytest.fixture
def playing(tmp_path):
    """`play --loop` in a process group of its own, and its audio process."""
    with subprocess.Popen(
        [sys.executable, "-m", "tracker", "play", *JINGLE, "--loop"],
        env=os.environ | recording_card(tmp_path),
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as parent:
        try:
            assert "Playing Rubber Ball: Level clear" in parent.stderr.readline()
            (child,) = psutil.Process(parent.pid).children()
            yield parent, child
        finally:
            parent.kill()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@needs_alsa
def test_ctrl_c_stops_cleanly(playing):
    parent, child = playing
    os.killpg(parent.pid, signal.SIGINT)
    assert parent.stderr.read() == "Stopped.\n"
    assert parent.wait(30) == 0
    wait_for(lambda: has_ended(child))


@needs_alsa
def test_the_audio_process_ends_when_its_parent_is_killed(playing):
    parent, child = playing
    assert not has_ended(child)
    parent.kill()
    wait_for(lambda: has_ended(child))


@needs_alsa
def test_the_death_of_the_audio_process_is_reported(playing):
    parent, child = playing
    child.kill()
    assert parent.stderr.read() == "Error: the audio process died\n"
    assert parent.wait(30) == 1
