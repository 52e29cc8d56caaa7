"""Jobs that run in the test's own process. Starting one for each would be most of the time."""

from collections.abc import Generator
from importlib import import_module


class QuickJob:
    fraction = None

    def __init__(self, task, *arguments, idle=False):
        self.finished = False
        self._run = lambda: task(*arguments, progress=lambda *_: None)

    def poll(self, on_result):
        if not self.finished:
            self.finished = True
            answer = self._run()
            for value in answer if isinstance(answer, Generator) else [answer]:
                on_result(value)

    def cancel(self):
        self.finished = True


def use_quick_jobs(monkeypatch, *modules):
    for module in modules:
        monkeypatch.setattr(import_module(f"tracker.ui.{module}"), "Job", QuickJob)
