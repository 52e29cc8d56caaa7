"""The notes that the tune's mixing never plays, found in the background once the edits pause."""

from contextlib import suppress
from functools import partial

from tracker.engine.mixer import FURTHER_VOICES
from tracker.song.model import Song, Tune
from tracker.system.errors import TrackerError
from tracker.system.progress import Progress
from tracker.ui.system.jobs import Job, LatestJob

PAUSE = 0.4  # seconds


class LeftOut:
    """The last answer stands meanwhile, unless the tune's orders or settings have changed."""

    def __init__(self) -> None:
        self.rows: dict[int, frozenset[int]] = {}  # of each track's first pass
        self._song: Song | None = None
        self._tune: Tune | None = None
        self.job = LatestJob()

    def poll(self, song: Song, tune: Tune) -> None:
        if song is not self._song or tune is not self._tune:
            self.job.cancel()
            if tune != self._tune:
                self.rows = {}
            self._song, self._tune = song, tune
            if any(tune.tracks[track].orders for track in FURTHER_VOICES):
                self.job.start(partial(Job, _find, song, tune, idle=True), PAUSE)
        with suppress(TrackerError):  # the budget reports a song that cannot be played
            self.job.poll(self._use)

    def _use(self, rows: dict[int, frozenset[int]]) -> None:
        self.rows = rows


def _find(song: Song, tune: Tune, progress: Progress) -> dict[int, frozenset[int]]:
    from tracker.engine.reduction import left_out

    return dict(enumerate(left_out(song, tune)))
