"""Sound cards for tests, as the environment variables that select them. They need Linux's ALSA."""

import sys
import time
from ctypes.util import find_library

import pytest

needs_alsa = pytest.mark.skipif(
    sys.platform != "linux" or not find_library("portaudio"), reason="needs PortAudio on ALSA"
)


def alsa_config(folder, text):
    """Replaces the whole configuration, so that the computer's own cards stay out of it."""
    (folder / "alsa.conf").write_text(f"pcm.default {{ type hw; card 31 }}\n{text}")
    return {
        "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
        "PULSE_SERVER": f"unix:{folder / 'socket'}",
        "JACK_NO_START_SERVER": "1",
        "JACK_DEFAULT_SERVER": folder.name,
    }


def recording_card(folder, name="default"):
    """Writes to `folder`/out.raw. It has no clock, so it takes samples as fast as they come."""
    path = folder / "out.raw"
    return alsa_config(
        folder, f'pcm.!{name} {{ type file; slave.pcm {{ type null }} file "{path}"; format raw }}'
    )


def no_card(folder):
    return alsa_config(folder, "")


def no_portaudio(folder):
    """Fails as the real module does when the library is missing."""
    (folder / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    return {"PYTHONPATH": str(folder)}


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return result
