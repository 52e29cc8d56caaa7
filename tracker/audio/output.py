"""Where the samples go: PortAudio, or nowhere at the same pace."""

import sys
import time
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from tracker.audio.messages import Device
from tracker.system.errors import TrackerError

RATE = 48_000
BUFFER_SECONDS = 0.05
_NO_BLOCKING_STREAMS = "Windows WDM-KS"  # its cards are listed under the other systems too

_GET_PORTAUDIO = (
    "Install it with 'sudo apt install libportaudio2', or your system's 'portaudio' package"
    if sys.platform.startswith("linux")
    else "Install it again with 'pip install --force-reinstall sounddevice'"
)


class Output(Protocol):
    rate: int
    latency: float  # seconds from a write to the loudspeaker

    def write(self, samples: NDArray[np.int16]) -> bool:
        """Wait for room, and return whether the sound broke off since the last write."""

    def rest(self) -> None:
        """Play what is written, then use no CPU until the next write."""


class SoundCard:
    def __init__(self, device: str) -> None:
        sounddevice = _sounddevice()
        try:
            found = sounddevice.query_devices(_device_number(device), "output")
            try:
                self._stream = _open(found["index"], RATE)
            except sounddevice.PortAudioError:
                self._stream = _open(found["index"], found["default_samplerate"])
        except (sounddevice.PortAudioError, ValueError) as error:
            raise TrackerError(
                f"cannot open the sound device: {error.args[0]}. Close programs that hold it,"
                " or choose another from 'tvctracker play --list-devices'"
            ) from error
        self.rate = round(self._stream.samplerate)
        self.latency = float(self._stream.latency)
        self._running = False

    def write(self, samples: NDArray[np.int16]) -> bool:
        running, self._running = self._running, True
        if not running:
            self._stream.start()
        return bool(self._stream.write(samples)) and running

    def rest(self) -> None:
        if self._running:
            self._running = False
            self._stream.stop()


class Silence:
    """Keeps time, so that the editor's playhead moves without a sound card."""

    rate = RATE
    latency = 0.0

    def __init__(self) -> None:
        self._due = 0.0

    def write(self, samples: NDArray[np.int16]) -> bool:
        now = time.monotonic()
        time.sleep(max(self._due - now, 0))
        self._due = max(self._due, now - BUFFER_SECONDS) + len(samples) / self.rate
        return False

    def rest(self) -> None:
        pass


def devices() -> list[Device]:
    sounddevice = _sounddevice()
    systems = sounddevice.query_hostapis()
    default = sounddevice.default.device["output"]
    found = [
        Device(it["index"], it["name"], systems[it["hostapi"]]["name"], it["index"] == default)
        for it in sounddevice.query_devices()
        if it["max_output_channels"] and systems[it["hostapi"]]["name"] != _NO_BLOCKING_STREAMS
    ]
    if not found:
        raise TrackerError("there is no sound device. Connect or enable one")
    return found


def _device_number(wanted: str) -> int | None:
    """By number, by name or by part of a name. Windows lists one card under several systems."""
    known = devices()
    if not wanted:
        return None
    if wanted.isdecimal():
        matches = [it for it in known if it.number == int(wanted)]
    else:
        matches = [it for it in known if wanted.casefold() in it.name.casefold()]
    if not matches:
        raise TrackerError(
            f"there is no sound device {wanted!r}; 'tvctracker play --list-devices' shows them"
        )
    return min(matches, key=lambda it: it.name.casefold() != wanted.casefold()).number


def _open(device: int, rate: float) -> Any:
    return _sounddevice().OutputStream(
        rate, device=device, channels=1, dtype="int16", latency=BUFFER_SECONDS, dither_off=True
    )


def _sounddevice() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise TrackerError(f"sound needs the PortAudio library. {_GET_PORTAUDIO}") from error
    except Exception as error:  # PortAudioError, which a failed import leaves without a name
        raise TrackerError(f"cannot start PortAudio: {error}. Check the sound set-up") from error
    return sounddevice
