"""Keeping bar lines, sections and source times with their rows when one track's orders are edited.

They follow the first track that is not empty. So the same edit made on each track in
turn moves them once.
"""

from collections.abc import Sequence

from tracker.song.edits.parts import with_tune
from tracker.song.model import Song
from tracker.song.timeline import remap_timeline


def leading_track(song: Song, tune: int) -> int:
    return next((number for number, it in enumerate(song.tunes[tune].tracks) if it.orders), 0)


def remap_for_orders(
    before: Song, after: Song, tune: int, old_orders: Sequence[int | None]
) -> Song:
    """`old_orders` says which order each of the leading track's was before; None for a new one."""
    old, new, track = before.tunes[tune], after.tunes[tune], leading_track(before, tune)
    has_timeline = old.source or old.pickup or old.metre or old.sections or old.locked
    if not has_timeline or not old.tracks[track].orders:
        return after
    was, now = before.order_rows(old.tracks[track]), after.order_rows(new.tracks[track])
    old_rows: list[int | None] = []
    for index, stop in zip(old_orders, now[1:], strict=True):
        rows = () if index is None else range(was[index], was[index + 1])
        old_rows += rows[: stop - len(old_rows)]
        old_rows += [None] * (stop - len(old_rows))
    if all(old_row in (row, None) for row, old_row in enumerate(old_rows)):
        return after  # only the track's end has changed
    return with_tune(
        after, tune, remap_timeline(new, [*old_rows, *range(was[-1], before.tune_rows(old))])
    )
