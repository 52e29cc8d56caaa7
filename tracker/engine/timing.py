"""Rows in frames, seconds and beats a minute."""

from itertools import islice

from tracker.engine.clock import row_starts
from tracker.engine.machine import FRAME_HZ
from tracker.engine.tails import flatten_tune
from tracker.song.limits import MAX_SECONDS
from tracker.song.model import Song, Tune
from tracker.system.errors import TrackerError


def bpm(speed: float, beat: int) -> float:
    return 60 * FRAME_HZ / (speed * beat)


def speed_for_bpm(beats_a_minute: float, beat: int) -> float:
    return 60 * FRAME_HZ / (beats_a_minute * beat)


def row_frames(song: Song, tune: Tune, rows: int | None = None) -> list[int]:
    """The first frame of each of `rows` rows (one pass by default), then the frame after them."""
    rows = song.tune_rows(tune) if rows is None else rows
    return list(islice(row_starts(tune, flatten_tune(song, tune)), rows + 1))


def loop_rows(song: Song, tune: Tune) -> list[int]:
    """The length of each track's loop, for the tracks that have one."""
    return [
        (starts := song.order_rows(track))[-1] - starts[track.loop]
        for track in tune.tracks
        if track.loop is not None
    ]


def tune_frames(song: Song, tune: Tune, passes: int = 1) -> int:
    """The frames of one pass and `passes - 1` laps of the longest loop, or until the tune ends."""
    tracks = flatten_tune(song, tune)
    if loops := loop_rows(song, tune):
        rows = song.tune_rows(tune) + (passes - 1) * max(loops)
    else:
        rows = max(len(track.steps) for track in tracks)
    return next(islice(row_starts(tune, tracks), rows, None))


def check_duration(song: Song) -> None:
    seconds = sum(tune_frames(song, tune) for tune in song.tunes) / FRAME_HZ
    if seconds > MAX_SECONDS:
        raise TrackerError(
            f"the tunes last {clock_text(seconds)} in all; the limit is {clock_text(MAX_SECONDS)}"
        )


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"
