"""Rows in frames, seconds and beats a minute."""

from collections.abc import Iterator, Sequence
from itertools import count, islice

from tracker.engine.flatten import FlatTrack, flatten_track
from tracker.engine.machine import FRAME_HZ
from tracker.errors import TrackerError
from tracker.song.limits import MAX_SECONDS
from tracker.song.model import STRAIGHT, Song, Tune

TICKS_A_FRAME = 1 << 16  # the driver keeps 16 bits of a speed's fraction
_LONGEST_ROW = 127  # frames: the driver counts them in a signed byte


def speed_ticks(speed: float) -> int:
    return round(speed * TICKS_A_FRAME)


def even_row_share(tune: Tune) -> int:
    """The swing as rows 0, 2, 4 and so on have it. Its long rows start on the first bar line."""
    return 100 - tune.swing if tune.pickup % 2 else tune.swing


def swing_frames(speed: float, share: int) -> int:
    """The whole frames that an even row takes from the next. Every row keeps one at least."""
    if share == STRAIGHT:
        return 0
    wanted = int(speed * abs(share - STRAIGHT) / STRAIGHT + 0.5)
    frames = min(wanted, int(speed) - 1, _LONGEST_ROW - int(speed))
    return frames if share > STRAIGHT else -frames


def bpm(speed: float, beat: int) -> float:
    return 60 * FRAME_HZ / (speed * beat)


def speed_for_bpm(beats_a_minute: float, beat: int) -> float:
    return 60 * FRAME_HZ / (beats_a_minute * beat)


def row_starts(tracks: Sequence[FlatTrack], speed: float, share: int = STRAIGHT) -> Iterator[int]:
    """The frame on which each row starts, without end. The first track's speed command wins."""
    ticks, row_ticks = 0, speed_ticks(speed)
    swing = swing_frames(speed, share) * TICKS_A_FRAME
    for row in count():
        yield ticks // TICKS_A_FRAME
        for track in reversed(tracks):
            if (new_speed := track.step_at(row).speed) is not None:
                row_ticks = speed_ticks(new_speed)
                swing = swing_frames(new_speed, share) * TICKS_A_FRAME
        ticks += row_ticks + (-swing if row % 2 else swing)


def row_frames(song: Song, tune: Tune, rows: int | None = None) -> list[int]:
    """The first frame of each of `rows` rows (one pass by default), then the frame after them."""
    tracks = [flatten_track(song, track) for track in tune.tracks]
    rows = song.tune_rows(tune) if rows is None else rows
    return list(islice(row_starts(tracks, tune.speed, even_row_share(tune)), rows + 1))


def loop_rows(song: Song, tune: Tune) -> list[int]:
    """The length of each track's loop, for the tracks that have one."""
    return [
        (starts := song.order_rows(track))[-1] - starts[track.loop]
        for track in tune.tracks
        if track.loop is not None
    ]


def tune_frames(song: Song, tune: Tune, passes: int = 1) -> int:
    """The frames of one pass and `passes - 1` laps of the longer loop."""
    rows = song.tune_rows(tune) + (passes - 1) * max(loop_rows(song, tune), default=0)
    return row_frames(song, tune, rows)[-1]


def check_duration(song: Song) -> None:
    seconds = sum(tune_frames(song, tune) for tune in song.tunes) / FRAME_HZ
    if seconds > MAX_SECONDS:
        raise TrackerError(
            f"the tunes last {clock_text(seconds)} in all; the limit is {clock_text(MAX_SECONDS)}"
        )


def clock_text(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"
