"""The length of each row, which need not be a whole number of frames, with its swing."""

from collections.abc import Iterator, Sequence
from itertools import count

from tracker.engine.beats import bar_place
from tracker.engine.controls import WRITTEN_TEMPO
from tracker.engine.flatten import FlatTrack
from tracker.song.model import STRAIGHT, Tune
from tracker.song.swing import swing_frames

TICKS_A_FRAME = 1 << 16  # the driver keeps 16 bits of a speed's fraction


def speed_ticks(speed: float) -> int:
    return round(speed * TICKS_A_FRAME)


def swung_ticks(tune: Tune, speed: float) -> tuple[int, int]:
    """The length of a row in the first half of a swung pair, and in the second."""
    moved = swing_frames(speed, tune.swing, tune.swing_rows) * TICKS_A_FRAME
    each = -(-moved // tune.swing_rows)  # rounded up, so that the half reaches its whole frame
    return speed_ticks(speed) + each, speed_ticks(speed) - each


def row_ticks(tune: Tune, tracks: Sequence[FlatTrack], row: int, speed: float) -> int:
    """Swung pairs are counted from each bar line."""
    if tune.swing == STRAIGHT:
        return speed_ticks(speed)
    return swung_ticks(tune, speed)[bar_place(tune, tracks, row).offset // tune.swing_rows % 2]


def row_starts(tune: Tune, tracks: Sequence[FlatTrack]) -> Iterator[int]:
    """The frame on which each row starts, without end."""
    return map(int, exact_row_starts(tune, tracks))


def exact_row_starts(tune: Tune, tracks: Sequence[FlatTrack]) -> Iterator[float]:
    """With the fractions of a frame. The first track's speed command wins."""
    ticks, speed = 0, tune.speed
    last_first = [track for track in reversed(tracks) if track.steps]
    for row in count():
        yield ticks / TICKS_A_FRAME
        tail = 0
        for track in last_first:
            step = track.step_at(row)
            speed, tail = step.speed or speed, step.tail or tail
        ticks += tail * TICKS_A_FRAME or row_ticks(tune, tracks, row, speed)


class RowClock:
    def __init__(self, speed: float) -> None:
        self.speed = speed
        self.tail = 0  # the present row's `Step.tail`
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
        self.row, self.tail = self.row + 1, 0
        return True

    def time_row(self, tune: Tune, tracks: Sequence[FlatTrack]) -> None:
        ticks = self.tail * TICKS_A_FRAME or row_ticks(tune, tracks, self.row, self.speed)
        frames, self._fraction = divmod(self._fraction + ticks, TICKS_A_FRAME)
        self.frames_left = frames - 1
