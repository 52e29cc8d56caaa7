"""The position within the playing row, for the metronome, the source's time and recording."""

from collections import deque

from tracker.audio.messages import Play
from tracker.audio.metronome import Click, click_on, count_in
from tracker.audio.seeking import LiveSequencer
from tracker.song.model import Tune
from tracker.song.timeline import span_at


class Playhead:
    """Its attributes describe the last frame."""

    def __init__(self) -> None:
        self.metronome = self.hears_source = False
        self.click: Click | None = None
        self.source_seconds: tuple[float, float] | None = None
        self.nearest_row: int | None = None
        self.beats_to_count = 0
        self._row_frames = 0  # of the present row, before the last frame
        self._count: deque[Click | None] = deque()  # the frames of the count-in that are left
        self._counted_row, self._early_frames = 0, 0.0

    @property
    def counting(self) -> bool:
        return bool(self._count)

    def start_count(self, tune: Tune, row: int, speed: float) -> None:
        self._count = deque(count_in(tune, row, speed))
        self._counted_row, self._early_frames = row, speed

    def stop_count(self) -> None:
        self._count.clear()

    def rest(self) -> None:
        """Note a frame on which the tune did not run."""
        self.click = self.source_seconds = self.nearest_row = None
        self.beats_to_count = 0
        if self._count:
            self.click = self._count.popleft()
            self.beats_to_count = 1 + sum(map(bool, self._count))
            if len(self._count) < self._early_frames:  # a first note may come a little early
                self.nearest_row = self._counted_row

    def follow(self, sequencer: LiveSequencer, tune: Tune, play: Play, new_row: bool) -> None:
        """Note a frame of the tune."""
        self.rest()
        self._row_frames = 0 if new_row else self._row_frames + 1
        if (row := sequencer.folded(sequencer.row)) is None:
            return
        if self.metronome and new_row:
            self.click = click_on(tune, row)
        if self.hears_source and tune.source and (span := span_at(tune.source.spans, row)):
            length = self._row_frames + 1 + sequencer.frames_left
            start = row + self._row_frames / length
            self.source_seconds = span.time_at(start), span.time_at(start + 1 / length)
        following = sequencer.folded(sequencer.row + 1)
        if play.loop and sequencer.row + 1 >= play.loop.stop:
            following = play.loop.start
        late = self._row_frames > sequencer.frames_left
        self.nearest_row = following if late and following is not None else row
