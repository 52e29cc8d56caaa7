import numpy as np
import psutil
import pytest

from tests.audio.cards import needs_alsa, recording_card, wait_for
from tracker.song.file import load

pytest.importorskip("termios")

from tests.ui.pseudo_terminal import editor_on_terminal

SONG = "dal ő.tvcsong"


def audio_process(terminal):
    children = psutil.Process(terminal.process.pid).children()
    return next((each for each in children if "tracker.audio.child" in command_of(each)), None)


def command_of(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def loudest_hz(path):
    samples = np.frombuffer(path.read_bytes()[:96_000], np.int16) if path.exists() else []
    return len(samples) == 48_000 and int(np.abs(np.fft.rfft(samples))[1:].argmax()) + 1


@needs_alsa
def test_a_note_is_heard_and_survives_the_death_of_the_sound_and_of_the_editor(tmp_path):
    card = recording_card(tmp_path)
    with editor_on_terminal(tmp_path, [SONG], card) as terminal:
        wait_for(lambda: "EDIT" in terminal.text)
        first = wait_for(lambda: audio_process(terminal))
        terminal.type(b"\xf5")  # ő from a Latin-2 terminal, which is not UTF-8
        terminal.type("\x1bk\x1bkn")  # Alt+K twice, then A
        wait_for(lambda: "A-4 00" in terminal.text and "step 3" in terminal.text)
        assert wait_for(lambda: loudest_hz(tmp_path / "out.raw")) == pytest.approx(440, abs=2)

        first.kill()
        wait_for(lambda: "died and was started again" in terminal.text)
        assert wait_for(lambda: audio_process(terminal)).pid != first.pid

        wait_for(lambda: list(tmp_path.glob("**/autosave/*.tvcsong")))
        children = psutil.Process(terminal.process.pid).children()
    wait_for(lambda: not any(map(command_of, children)))

    with editor_on_terminal(tmp_path, [SONG], card) as terminal:
        wait_for(lambda: "Recover it" in terminal.text)
        terminal.type("\r\x13\x11")  # recover, Ctrl+S, Ctrl+Q
        assert terminal.process.wait(30) == 0
    assert load(tmp_path / SONG).patterns[0].rows[0].note == 69
    assert not list(tmp_path.glob("**/autosave/*"))
