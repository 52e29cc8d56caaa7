"""The editor as a process of its own on a pseudo-terminal. POSIX only."""

import os
import pty
import subprocess
import sys
import termios
import time
from contextlib import contextmanager, suppress
from threading import Thread

import pyte

FROM_CHECKOUT = (sys.executable, "-m", "tracker")


class Terminal:
    def __init__(self, process, descriptor, size):
        self.process = process
        self.output = []  # each chunk with the time at which it came
        self._descriptor = descriptor
        self._screen = pyte.Screen(*size)
        self._stream, self._fed = pyte.ByteStream(self._screen), 0
        self.reader = Thread(target=self._read, daemon=True)
        self.reader.start()

    def type(self, text):
        os.write(self._descriptor, text if isinstance(text, bytes) else text.encode())

    @property
    def text(self):
        chunks = self.output[self._fed :]
        self._fed += len(chunks)
        self._stream.feed(b"".join(data for _, data in chunks))
        return "\n".join(self._screen.display)

    def _read(self):
        with suppress(OSError):
            while data := os.read(self._descriptor, 1 << 16):
                self.output.append((time.monotonic(), data))


@contextmanager
def editor_on_terminal(folder, arguments, environment=(), size=(80, 24), program=FROM_CHECKOUT):
    """Settings and autosaves stay in `folder`."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, size[::-1])
    private = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"), str(folder))
    colours = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "PYTHONUTF8": "1"}
    sizes = {"COLUMNS": str(size[0]), "LINES": str(size[1])}
    with subprocess.Popen(
        [*program, *arguments],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        cwd=folder,
        env=os.environ | private | colours | sizes | dict(environment),
        start_new_session=True,
    ) as process:
        os.close(theirs)
        terminal = Terminal(process, ours, size)
        try:
            yield terminal
        finally:
            process.kill()
            terminal.reader.join(10)
            os.close(ours)
