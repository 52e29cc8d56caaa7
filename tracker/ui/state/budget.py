"""The size and cost of the export, measured again in the background once the edits pause."""

from functools import partial

from tracker.engine.machine import FRAME_TSTATES
from tracker.song.model import Song
from tracker.system.errors import TrackerError
from tracker.ui.system import tasks
from tracker.ui.system.jobs import Job, LatestJob

PAUSE = 0.7  # seconds


class Budget:
    def __init__(self) -> None:
        self.measures: tasks.Measures | None = None  # the last known
        self.bytes_fresh = self.cost_fresh = False
        self.problem: str | None = None  # why the song cannot be exported
        self._song: Song | None = None
        self.job = LatestJob()

    def poll(self, song: Song) -> None:
        if song is not self._song:
            self._song, self.bytes_fresh, self.cost_fresh = song, False, False
            self.job.start(partial(Job, tasks.measure, song, idle=True), PAUSE)
        try:
            self.job.poll(self._take)
        except TrackerError as error:
            self.problem = str(error)

    def over(self, song: Song) -> int:
        """The bytes by which the last known size passes the song's budget."""
        return max(self.measures.total - song.budget, 0) if self.measures and song.budget else 0

    def cost_text(self, wordy: bool) -> tuple[str, str]:
        """The header's figure for CPU time, and its unit."""
        measures = self.measures
        if measures and measures.stage:
            _, mean, ceiling = measures.stage
            return (
                f"{mean:.0%}",
                f" CPU, {ceiling:.0%} at most " if wordy else f"/{ceiling:.0%} CPU ",
            )
        unit = " T-states at most " if wordy else " T "
        if measures and measures.ceiling:
            return f"{measures.ceiling:,}", unit
        done = self.job.fraction
        return "…", unit + (f"({done:.0%}{' measured' * wordy}) " if done else "")

    @property
    def cost_line(self) -> str:
        """Empty until the Z80 run has ended."""
        if self.measures is None or (ceiling := self.measures.ceiling) is None:
            return ""
        share = ceiling / FRAME_TSTATES
        line = f"T-states a frame: {self.measures.mean:,}, at most {ceiling:,} ({share:.1%})"
        if stage := self.measures.stage:
            line += f"\nWith {stage[0]}: {stage[1]:.1%} of the CPU, at most {stage[2]:.1%}"
        return line

    def _take(self, measures: tasks.Measures) -> None:
        self.problem, self.bytes_fresh, self.cost_fresh = None, True, measures.ceiling is not None
        if self.measures and not self.cost_fresh:
            last = self.measures
            measures = measures._replace(mean=last.mean, ceiling=last.ceiling, stage=last.stage)
        self.measures = measures
