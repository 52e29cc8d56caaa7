"""The counters by which the driver follows swing and beats, and the rows that must set them.

They run on by themselves through even bars, so most tunes set them only at the start.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.engine.beats import bar_place, beat_number, lap_track
from tracker.engine.flatten import FlatTrack
from tracker.song.model import STRAIGHT, Tune


class Counters(NamedTuple):
    """Which of them a driver has. Their bytes are those from TvcCounters in variables.asm."""

    swing: bool
    beats: bool

    def at(self, tune: Tune, tracks: Sequence[FlatTrack], row: int) -> bytes:
        """What they must hold just before a row is timed."""
        place = bar_place(tune, tracks, row)
        values = []
        if self.swing:
            in_pair = 0 if tune.swing == STRAIGHT else place.offset % (2 * tune.swing_rows)
            values.append(tune.swing_rows - in_pair)
        if self.beats:
            rows_left = tune.beat - place.offset % tune.beat
            values += beat_number(tune, place), rows_left, tune.beat, place.beats
        return bytes(value % 256 for value in values)

    def marked(
        self, tune: Tune, tracks: Sequence[FlatTrack], played: Sequence[FlatTrack]
    ) -> tuple[FlatTrack, ...]:
        """`played`, of which one sets the counters wherever they would not run on right."""
        if not (self.beats or (self.swing and tune.swing != STRAIGHT)):
            return tuple(played)
        lap = lap_track(tracks)
        carrier = played[tracks.index(lap)] if lap else max(played, key=lambda it: len(it.steps))
        whole = _through_pass(carrier, max(track.rows for track in tracks))
        rows = range(1, len(whole.steps) + (whole.loop is not None))
        marks = {
            whole.position(row): self.at(tune, tracks, row)
            for row in rows
            if not self._run_on(tune, tracks, row)
        }
        if not marks:
            return tuple(played)
        steps = (
            step._replace(counters=marks[row]) if row in marks else step
            for row, step in enumerate(whole.steps)
        )
        whole = FlatTrack(tuple(steps), whole.loop)
        return tuple(whole if track is carrier else track for track in played)

    def _run_on(self, tune: Tune, tracks: Sequence[FlatTrack], row: int) -> bool:
        """Whether counting on from the row before gives this row's values."""
        before, now = bar_place(tune, tracks, row - 1), bar_place(tune, tracks, row)
        jump = now.offset - before.offset - 1
        if self.swing and tune.swing != STRAIGHT and jump % (2 * tune.swing_rows):
            return False
        return not self.beats or (now.beats == before.beats and not jump % (now.beats * tune.beat))


def _through_pass(track: FlatTrack, rows: int) -> FlatTrack:
    """A looping track unrolled until its loop lies after a longer track's first pass."""
    if track.loop is None or track.rows >= rows:
        return track
    lap = track.steps[track.loop :]
    steps = track.steps + lap * -((track.rows - rows) // len(lap))
    return FlatTrack(steps + lap, len(steps))
