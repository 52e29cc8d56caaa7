"""Slow work in a child process, so that the screen stays alive. `worker` is the other end."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from typing import IO, Any, NamedTuple

from tracker.audio.messages import receive, send
from tracker.system.errors import TrackerError
from tracker.system.launcher import launch


class Progress(NamedTuple):
    done: int
    total: int


class Result(NamedTuple):
    value: Any


class Failure(NamedTuple):
    message: str


class Job:
    """Runs `task(*arguments, progress=...)`. A generator gives several results.

    Every job yields the CPU to the sound and the screen; an `idle` one yields to other jobs too.
    """

    def __init__(self, task: Callable[..., object], *arguments: object, idle: bool = False) -> None:
        self._niceness = 12 if idle else 3
        self.fraction: float | None = None
        self.finished = False
        self._answers: deque[Result | Failure | None] = deque()  # None is the end
        self._over = Event()
        Thread(target=self._run, args=[(task, arguments)], daemon=True).start()

    def poll(self, on_result: Callable[[Any], None]) -> None:
        """Hand over the results so far, and raise the task's error if it had one."""
        while self._answers:
            match self._answers.popleft():
                case Result(value):
                    on_result(value)
                case Failure(message):
                    self.finished = True
                    raise TrackerError(message)
                case None:
                    self.finished = True

    def cancel(self) -> None:
        self._over.set()

    def _run(self, request: object) -> None:
        try:
            with launch("tracker.ui.system.worker", niceness=self._niceness) as child:
                assert child.stdin and child.stdout
                Thread(target=self._feed, args=[child.stdin, request], daemon=True).start()
                for message in receive(child.stdout):
                    if isinstance(message, Progress):
                        self.fraction = message.done / max(message.total, 1)
                    elif isinstance(message, Result | Failure):
                        self._answers.append(message)
                self._over.set()
                status = child.wait()
            self._answers.append(Failure("the background process died") if status else None)
        except OSError as error:
            self._answers.append(Failure(f"cannot run a background process: {error}"))

    def _feed(self, pipe: IO[bytes], request: object) -> None:
        """The child stops when this pipe closes, as it also does when the editor is killed."""
        with suppress(OSError), pipe:
            send(pipe, request)
            self._over.wait()
