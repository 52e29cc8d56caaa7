"""A tune's tempo as a whole: its own speed together with the `S` commands that override it."""

from collections import defaultdict
from dataclasses import replace

from tracker.song.edits.parts import change_tune, with_patterns
from tracker.song.edits.patterns import unshared
from tracker.song.limits import MAX_SPEED, MIN_SPEED, SPEED_DECIMALS
from tracker.song.model import Command, CommandKind, Row, Song, Tune
from tracker.song.order_text import pattern_uses
from tracker.song.unroll import speed_changes, speed_of
from tracker.system.errors import TrackerError


def main_speed(song: Song, tune: Tune) -> float:
    """The speed at which the tune spends the most time."""
    changes: dict[int, float] = {0: tune.speed}
    found = {pattern.name: speed_changes([pattern.rows]) for pattern in song.patterns}
    for track in reversed(tune.tracks):  # the first track's command wins
        for order, start in zip(track.orders, song.order_rows(track), strict=False):
            for offset, speed in found[order.pattern].items():
                changes[start + offset] = speed
    starts = sorted(changes)
    frames: defaultdict[float, float] = defaultdict(float)
    for start, stop in zip(starts, [*starts[1:], song.tune_rows(tune)], strict=True):
        frames[changes[start]] += (stop - start) * changes[start]
    return max(frames, key=frames.__getitem__)


def scale_speeds(song: Song, index: int, factor: float) -> Song:
    """Multiply the frames of every row of one tune. Other tunes keep the patterns they share."""

    def scaled(speed: float) -> float:
        new = round(speed * factor, SPEED_DECIMALS)
        if not MIN_SPEED <= new <= MAX_SPEED:
            raise TrackerError(
                f"speed {speed:g} would become {new:g};"
                f" a row lasts {MIN_SPEED} to {MAX_SPEED} frames"
            )
        return new

    def scaled_row(row: Row) -> Row:
        speed = speed_of(row)
        return row._replace(command=Command(CommandKind.SPEED, scaled(speed))) if speed else row

    song = unshared(song, index, lambda pattern: bool(speed_changes([pattern.rows])))
    tune = song.tunes[index]
    names = pattern_uses([tune])
    changed = [
        replace(pattern, rows=tuple(map(scaled_row, pattern.rows)))
        for pattern in song.patterns
        if pattern.name in names and speed_changes([pattern.rows])
    ]
    return change_tune(with_patterns(song, *changed), index, speed=scaled(tune.speed))


def with_main_speed(song: Song, index: int, speed: float) -> Song:
    return scale_speeds(song, index, speed / main_speed(song, song.tunes[index]))
