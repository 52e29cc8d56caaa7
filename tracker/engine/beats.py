"""Where in its bar each played row lies, through pickups, changes of metre and loops."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.engine.flatten import FlatTrack
from tracker.song.bars import metre_at
from tracker.song.model import Tune


class BarPlace(NamedTuple):
    offset: int  # rows since the bar line; in a pickup, minus the rows until the first
    beats: int  # in a whole bar


def lap_track(tracks: Sequence[FlatTrack]) -> FlatTrack | None:
    """The track whose laps are the tune's: the one with the longest loop."""
    looping = (track for track in tracks if track.loop is not None)
    return max(
        looping, key=lambda track: (track.rows - (track.loop or 0), track.rows), default=None
    )


def bar_place(tune: Tune, tracks: Sequence[FlatTrack], row: int) -> BarPlace:
    """`row` counts on through loops. Every lap has the bar lines of the first pass."""
    if all(row >= track.rows for track in tracks) and (lap := lap_track(tracks)):
        row = lap.position(row) or 0
    start, bar, _ = metre_at(tune, row)
    return BarPlace((row - start) % bar if row >= start else row - start, -(-bar // tune.beat))


def beat_number(tune: Tune, place: BarPlace) -> int:
    """From 1 on the bar line. A pickup has the last beats of a bar."""
    return place.offset // tune.beat % place.beats + 1
