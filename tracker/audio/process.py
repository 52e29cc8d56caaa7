"""Starts the audio process and carries its messages, on threads of their own."""

import subprocess
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import IO

from tracker.audio.messages import Request, SetSong, SongChange, receive, send
from tracker.song.model import Song
from tracker.system.launcher import launch


def spawn(*arguments: str) -> "subprocess.Popen[bytes]":
    return launch("tracker.audio.child", *arguments)


class AudioProcess:
    """One run of the child process. The callbacks run on its reading thread."""

    def __init__(
        self, device: str | None, on_message: Callable[[object], None], on_exit: Callable[[], None]
    ) -> None:
        self._child = spawn("serve", device or "")
        self._outbox: SimpleQueue[Request | None] = SimpleQueue()
        self._on_message, self._on_exit = on_message, on_exit
        Thread(target=self._write, args=[self._child.stdin], daemon=True).start()
        Thread(target=self._read, args=[self._child.stdout], daemon=True).start()

    def send(self, request: Request) -> None:
        self._outbox.put(request)

    def close(self, wait: float = 0) -> None:
        """Close its input, which ends it. Kill it if that takes more than `wait` seconds."""
        self._outbox.put(None)
        if wait:
            try:
                self._child.wait(wait)
            except subprocess.TimeoutExpired:
                self._child.kill()

    def _write(self, pipe: IO[bytes]) -> None:
        sent = Song()
        with suppress(OSError), pipe:  # the reading thread reports a death
            while (request := self._outbox.get()) is not None:
                if isinstance(request, SetSong):
                    send(pipe, SongChange.between(sent, request.song, request.tune))
                    sent = request.song
                else:
                    send(pipe, request)

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            for message in receive(pipe):
                self._on_message(message)
        self.close(wait=2)
        self._on_exit()
