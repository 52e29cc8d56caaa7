"""The child process of a Job."""

import _thread
import os
import pickle
import signal
import sys
from collections.abc import Generator
from contextlib import suppress
from threading import Thread
from time import monotonic

from tracker.audio.messages import send
from tracker.system.errors import TrackerError
from tracker.ui.system.jobs import Failure, Result

_PROGRESS_INTERVAL = 0.1


def main() -> None:
    with suppress(KeyboardInterrupt):
        _work()
    os._exit(0)  # without waiting for the thread that is reading


def _work() -> None:
    pipe, sys.stdout = sys.stdout.buffer, sys.stderr
    task, arguments = pickle.load(sys.stdin.buffer)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    Thread(target=_stop_with_parent, daemon=True).start()
    due = 0.0

    def progress(done: int, total: int) -> None:
        nonlocal due
        if monotonic() >= due:
            due = monotonic() + _PROGRESS_INTERVAL
            send(pipe, float(done / max(total, 1)))

    try:
        answer = task(*arguments, progress=progress)
        for value in answer if isinstance(answer, Generator) else [answer]:
            send(pipe, Result(value))
    except (TrackerError, OSError) as error:
        send(pipe, Failure(str(error)))
    except Exception as error:  # a bug here must not take the editor and its song down
        send(pipe, Failure(f"internal error: {error!r}"))


def _stop_with_parent() -> None:
    """Interrupt rather than exit, so that a half-written file is cleared away."""
    os.read(sys.stdin.fileno(), 1)
    _thread.interrupt_main()
