"""The notes that the tune's mixing never plays, found in the background once the edits pause."""

from contextlib import suppress
from time import monotonic

from tracker.engine.mixer import FURTHER_VOICES
from tracker.song.model import Song, Tune
from tracker.system.errors import TrackerError
from tracker.system.progress import Progress
from tracker.ui.system.jobs import Job

PAUSE = 0.4  # seconds


class LeftOut:
    """The last answer stands meanwhile, unless the tune's orders or settings have changed."""

    def __init__(self) -> None:
        self.rows: dict[int, frozenset[int]] = {}  # of each track's first pass
        self._song: Song | None = None
        self._tune: Tune | None = None
        self._job: Job | None = None
        self._due: float | None = None

    def poll(self, song: Song, tune: Tune) -> None:
        if song is not self._song or tune is not self._tune:
            self.cancel()
            if tune != self._tune:
                self.rows = {}
            self._song, self._tune = song, tune
            needed = any(tune.tracks[track].orders for track in FURTHER_VOICES)
            self._due = monotonic() + PAUSE if needed else None
        elif self._due is not None and monotonic() >= self._due:
            self._job, self._due = Job(_find, song, tune, idle=True), None
        elif self._job:
            with suppress(TrackerError):  # the budget reports a song that cannot be played
                self._job.poll(self._use)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

    def _use(self, rows: dict[int, frozenset[int]]) -> None:
        self.rows = rows


def _find(song: Song, tune: Tune, progress: Progress) -> dict[int, frozenset[int]]:
    from tracker.engine.reduction import left_out

    return dict(enumerate(left_out(song, tune)))
