"""Notes from a MIDI keyboard. Ports need python-rtmidi, which is an optional extra."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import mido

from tracker.system.errors import TrackerError


def input_names() -> list[str]:
    with _backend():
        return list(mido.get_input_names())


class MidiInput:
    def __init__(self, wanted: str) -> None:
        """`wanted` is any part of the port's name, since systems renumber their ports."""
        names = input_names()
        matches = [name for name in names if wanted.lower() in name.lower()]
        if not matches:
            raise TrackerError(f"no MIDI input {wanted!r}; found: {', '.join(names) or 'none'}")
        self.name = matches[0]
        self.notes: deque[int] = deque(maxlen=64)  # filled on the backend's thread
        with _backend():
            self._port = mido.open_input(self.name, callback=self._receive)

    def close(self) -> None:
        self._port.close()

    def _receive(self, message: Any) -> None:
        if message.type == "note_on" and message.velocity:
            self.notes.append(message.note)


@contextmanager
def _backend() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise TrackerError(
            "MIDI input needs python-rtmidi: pip install python-rtmidi"
            " (with pipx: pipx inject tvctracker python-rtmidi)"
        ) from error
    except (OSError, SystemError, RuntimeError) as error:
        raise TrackerError(f"cannot use MIDI input: {error}") from error
