"""Slow jobs that run only while the audio thread waits, however they are written.

Threads share the GIL, and numpy releases it dozens of times a frame. A job that merely ran beside
the audio thread would make it wait each time, on Windows for up to 16 ms. So the jobs have the main
thread, which a signal handler can stop at any line.
"""

import signal
from _thread import interrupt_main
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from queue import SimpleQueue
from threading import RLock
from typing import Any, NoReturn, TypeVar

_T = TypeVar("_T")
# Seconds. A job may be stopped with a lock that the audio thread wants, such as a future's.
_LONGEST_PAUSE = 0.01


class Background:
    """The main thread makes it and calls `run`. The other methods are for the audio thread."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._paused = RLock()  # the handler can interrupt itself
        # A real Ctrl+C does no more than this either: the parent decides what it means.
        signal.signal(signal.SIGINT, self._wait)

    def run(self) -> NoReturn:
        while True:
            job, future = self._jobs.get()
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)

    def submit(self, job: Callable[[], _T]) -> Future[_T]:
        self._jobs.put((job, future := Future[_T]()))
        return future

    def pause(self) -> None:
        self._paused.acquire()
        interrupt_main()

    @contextmanager
    def resumed(self) -> Iterator[None]:
        self._paused.release()
        try:
            yield
        finally:
            self.pause()

    def _wait(self, *_: object) -> None:
        if self._paused.acquire(timeout=_LONGEST_PAUSE):
            self._paused.release()
