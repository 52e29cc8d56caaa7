"""Giving a tune that was cut into patterns afresh its names and comments back."""

from collections.abc import Collection
from dataclasses import replace

from tracker.song.annotations import is_named
from tracker.song.edits.lanes import TrackLane
from tracker.song.edits.parts import spliced, unique_name, with_patterns, with_track
from tracker.song.edits.patterns import rename
from tracker.song.model import Pattern, Remark, Song


def with_annotations(before: Song, after: Song, tune: int, replaced: Collection[str]) -> Song:
    """Move names and comments to the patterns now at their rows. `replaced` names the old."""
    waiting = {name: before.pattern_named[name] for name in replaced}
    for number, old in enumerate(before.tunes[tune].tracks):
        lane = TrackLane(after, after.tunes[tune].tracks[number])
        orders = lane.track.orders
        for order, start in zip(old.orders, before.order_rows(old), strict=False):
            if order.remarks and (cell := lane.cell(start)):
                new = orders[cell.order]
                orders = spliced(
                    orders, cell.order, 1, new.with_remarks(new.remarks + order.remarks)
                )
            if pattern := waiting.pop(order.pattern, None):
                after = _with_comments_of(after, lane, pattern, start)
        after = with_track(after, tune, number, replace(lane.track, orders=orders))
    return _with_names(before, after, tune, replaced)


def _with_comments_of(song: Song, lane: TrackLane, old: Pattern, start: int) -> Song:
    for remark in old.remarks:
        row = remark.anchor if isinstance(remark.anchor, int) else None
        if cell := lane.cell(start + min(row or 0, len(old.rows) - 1)):
            if row is not None:
                remark = Remark(cell.offset + (row >= len(old.rows)), remark.text, remark.inline)
            pattern = song.pattern_named[cell.block.name]
            song = with_patterns(song, replace(pattern, remarks=(*pattern.remarks, remark)))
    return song


def _with_names(before: Song, after: Song, tune: int, replaced: Collection[str]) -> Song:
    """A new pattern takes the name of the old one at its first row. An exact start wins."""
    fresh = after.pattern_named.keys() - (before.pattern_named.keys() - set(replaced))
    candidates = []
    for old, new in zip(before.tunes[tune].tracks, after.tunes[tune].tracks, strict=True):
        lane = TrackLane(before, old)
        for order, start in zip(new.orders, after.order_rows(new), strict=False):
            if (cell := lane.cell(start)) and is_named(before.pattern_named[cell.block.name]):
                candidates.append((cell.offset > 0, order.pattern, cell.block.name))
    for _, name, wanted in sorted(candidates, key=lambda candidate: candidate[0]):
        if name in fresh:
            fresh.remove(name)
            after = rename(after, name, unique_name(wanted, after.pattern_named))
    return after
