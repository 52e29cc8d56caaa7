"""The size and cost of the export, measured again in the background once the edits pause."""

from time import monotonic

from tracker.errors import TrackerError
from tracker.song.model import Song
from tracker.ui.system import tasks
from tracker.ui.system.jobs import Job

PAUSE = 0.7  # seconds


class Budget:
    def __init__(self) -> None:
        self.measures: tasks.Measures | None = None  # the last known
        self.bytes_fresh = self.cost_fresh = False
        self.problem: str | None = None  # why the song cannot be exported
        self._song: Song | None = None
        self._job: Job | None = None
        self._due: float | None = None

    def poll(self, song: Song) -> None:
        if song is not self._song:
            self.cancel()
            self._song, self._due = song, monotonic() + PAUSE
            self.bytes_fresh = self.cost_fresh = False
        elif self._due is not None and monotonic() >= self._due:
            self._job, self._due = Job(tasks.measure, song, idle=True), None
        elif self._job:
            try:
                self._job.poll(self._take)
            except TrackerError as error:
                self.problem = str(error)

    @property
    def fraction(self) -> float | None:
        """How far the Z80 run has come."""
        return self._job.fraction if self._job else None

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

    def _take(self, measures: tasks.Measures) -> None:
        self.problem, self.bytes_fresh, self.cost_fresh = None, True, measures.worst is not None
        if self.measures and not self.cost_fresh:
            measures = measures._replace(mean=self.measures.mean, worst=self.measures.worst)
        self.measures = measures
