"""Counts off rows whose length is not a whole number of frames."""

from tracker.engine.controls import WRITTEN_TEMPO
from tracker.engine.timing import TICKS_A_FRAME, speed_ticks, swing_frames


class RowClock:
    def __init__(self, speed: float) -> None:
        self.speed = speed
        self.row = -1
        self.frames_left = 0  # of this row, after the present frame
        self._fraction = 0
        self._credit = 0  # sixteenths of a frame that the rows are ahead

    def frames_due(self, tempo: int) -> int:
        """How many of the written frames pass in this real one."""
        frames, self._credit = divmod(self._credit - tempo, WRITTEN_TEMPO)
        return -frames

    def starts_row(self) -> bool:
        if self.frames_left:
            self.frames_left -= 1
            return False
        self.row += 1
        return True

    def time_row(self, swing: int) -> None:
        frames, self._fraction = divmod(self._fraction + speed_ticks(self.speed), TICKS_A_FRAME)
        borrowed = swing_frames(self.speed, swing)
        self.frames_left = frames - 1 + (-borrowed if self.row % 2 else borrowed)
