"""Slow work in a child process, so that the screen stays alive. `worker` is the other end."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread
from time import monotonic
from typing import IO, Any, NamedTuple

from tracker.audio.messages import receive, send
from tracker.system.errors import TrackerError
from tracker.system.launcher import launch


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
                    if isinstance(message, float):
                        self.fraction = message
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


class LatestJob:
    """Work that is done again whenever its input changes. Only the latest answers count."""

    def __init__(self) -> None:
        self._make: Callable[[], Job] | None = None
        self._job: Job | None = None
        self._due = 0.0

    def __bool__(self) -> bool:
        return self._make is not None

    @property
    def fraction(self) -> float | None:
        return self._job.fraction if self._job else None

    def start(self, make: Callable[[], Job], pause: float = 0) -> None:
        """The job is made by the first poll after `pause` seconds, so typing starts none."""
        self.cancel()
        self._make, self._due = make, monotonic() + pause

    def poll(self, on_result: Callable[[Any], None]) -> None:
        if self._make and not self._job and monotonic() >= self._due:
            self._job = self._make()
        if self._job:
            self._job.poll(on_result)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._make = self._job = None
