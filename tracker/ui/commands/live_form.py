"""A form that recomputes its result in the background, to be played before it is accepted."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Generic, TypeVar

from tracker.system.errors import TrackerError
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Entry, Form
from tracker.ui.styled_text import sentence
from tracker.ui.system.jobs import Job, LatestJob
from tracker.ui.system.tasks import Proposal

_PAUSE = 0.4  # seconds without typing before the work starts again
ValuesT = TypeVar("ValuesT")


class LiveForm(ABC, Generic[ValuesT]):
    tune = 0  # of the result, to be heard

    def __init__(self, editor: Editor, title: str, entries: Sequence[Entry]) -> None:
        self.editor = editor
        self._values: ValuesT | None = None
        self._job = LatestJob()
        self._result: Proposal | None = None
        self._problem = ""
        self._listening = False
        actions = {"play_tune": ("hear", self._listen), "stop": ("stop", self._stop)}
        self.form = Form(
            title, entries, self._accept, "Accept", self._poll, actions, self._close, self._ready
        )

    @abstractmethod
    def values(self) -> ValuesT:
        """What the form says now. A TrackerError is shown in place of the result."""

    @abstractmethod
    def start(self, values: ValuesT) -> Job:
        """A job whose last answer is a Proposal."""

    @abstractmethod
    def accept(self, result: Proposal) -> None: ...

    @abstractmethod
    def activity(self) -> str:
        """What is shown while the job runs, like "Reading"."""

    def take(self, answer: object) -> None:
        if isinstance(answer, Proposal):
            self._result = answer
            if self._listening:
                self._listen()

    def fixed_lines(self) -> Sequence[str]:
        """Lines that are shown with any result."""
        return ()

    def _poll(self) -> str:
        try:
            self._work()
        except TrackerError as error:
            self._problem = sentence(str(error))
        if self._result:
            return "\n".join([*self.fixed_lines(), "", *self._result.report]).lstrip("\n")
        done = f" {self._job.fraction:.0%}" if self._job.fraction else ""
        return "\n".join([self._problem or f"{self.activity()}…{done}", "", *self.fixed_lines()])

    def _work(self) -> None:
        values = None
        try:
            values = self.values()
        finally:
            if values != self._values:
                self._job.cancel()
                if values is not None:
                    pause = _PAUSE * (self._values is not None)
                    self._job.start(partial(self.start, values), pause)
                self._values, self._result, self._problem = values, None, ""
        self._job.poll(self.take)

    def _listen(self) -> None:
        self._listening = True
        if self._result:
            self.editor.transport.audition(self._result.song, self.tune)

    def _stop(self) -> None:
        self._listening = False
        self.editor.transport.stop()

    def _close(self) -> None:
        self._job.cancel()
        if self._listening:
            self._stop()

    def _ready(self) -> bool:
        return bool(self._result or self._problem)

    def _accept(self) -> None:
        if self._result is None:
            raise TrackerError("there is no result to accept; change a value, or close the dialog")
        self.accept(self._result)
