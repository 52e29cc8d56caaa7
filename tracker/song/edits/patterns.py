"""Edits on patterns, which reach every order that plays them."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from tracker.song.edits.comments import on_rows, renumbered
from tracker.song.edits.lanes import TrackLane, resized, transposed
from tracker.song.edits.order_timeline import leading_track, remap_for_orders
from tracker.song.edits.orders import OrderPlace
from tracker.song.edits.parts import spliced, unique_name, with_patterns, with_tracks
from tracker.song.limits import MAX_PATTERN_ROWS
from tracker.song.model import Order, Pattern, Song, Track
from tracker.song.order_text import check_pattern_name, pattern_uses
from tracker.system.errors import TrackerError


def uses(song: Song) -> Counter[str]:
    return pattern_uses(song.tunes)


def resize(song: Song, name: str, length: int) -> Song:
    after = with_patterns(song, resized(song.pattern_named[name], length))
    for index, tune in enumerate(song.tunes):
        after = remap_for_orders(
            song, after, index, range(len(tune.tracks[leading_track(song, index)].orders))
        )
    return after


def rename(song: Song, old: str, new: str) -> Song:
    check_pattern_name(new)
    if new != old and new in song.pattern_named:
        raise TrackerError(f"another pattern is named {new!r}")
    patterns = tuple(
        replace(each, name=new) if each.name == old else each for each in song.patterns
    )
    return _substitute(replace(song, patterns=patterns), old, (new,))


def split(song: Song, name: str, at: int) -> Song:
    """Row `at` starts a new pattern. Every order plays both halves, so the music is the same."""
    pattern = song.pattern_named[name]
    if not 0 < at < len(pattern.rows):
        raise TrackerError("a pattern starts here already; move to where the second should start")
    head_remarks = renumbered(pattern.remarks, lambda row: row if row < at else None, at)
    rest = pattern.rows[at:]
    tail_remarks = renumbered(
        on_rows(pattern.remarks), lambda row: row - at if row >= at else None, len(rest)
    )
    head = Pattern(name, pattern.rows[:at], head_remarks)
    tail = Pattern(unique_name(name, song.pattern_named), rest, tail_remarks)
    patterns = spliced(song.patterns, song.patterns.index(pattern), 1, head, tail)
    return _substitute(replace(song, patterns=patterns), name, (name, tail.name))


def join(song: Song, place: OrderPlace) -> Song:
    """Make one pattern of this order and the next, wherever the same two follow each other."""
    first, track = place.order_in(song), place.track_in(song)
    if place.order + 1 == len(track.orders):
        raise TrackerError("no pattern follows this one")
    if track.loop == place.order + 1:
        raise TrackerError("the loop starts between the two patterns; move it first")
    second = track.orders[place.order + 1]
    head, tail = song.pattern_named[first.pattern], song.pattern_named[second.pattern]
    interval = second.transpose - first.transpose
    lane = TrackLane(song, track)
    cells = map(lane.cell, range(*lane.starts[place.order + 1 : place.order + 3]))
    rows = head.rows + tuple(transposed(it.written, interval, it.is_drum) for it in cells if it)
    if len(rows) > MAX_PATTERN_ROWS:
        raise TrackerError(f"together they have {len(rows)} rows; the limit is {MAX_PATTERN_ROWS}")
    shifted = renumbered(tail.remarks, lambda row: row + len(head.rows), len(rows))
    whole = Pattern(unique_name(head.name, song.pattern_named), rows, head.remarks + shifted)
    song = replace(song, patterns=spliced(song.patterns, song.patterns.index(head) + 1, 0, whole))
    song = _each_track(song, lambda each: _joined(each, head.name, tail.name, interval, whole.name))
    gone = {head.name, tail.name} - uses(song).keys()
    song = replace(song, patterns=tuple(each for each in song.patterns if each.name not in gone))
    return rename(song, whole.name, head.name) if head.name in gone else song


def drop_unused(song: Song) -> Song:
    used = uses(song)
    return replace(song, patterns=tuple(each for each in song.patterns if each.name in used))


def drop_orphans(before: Song, after: Song) -> Song:
    """Drop the patterns that an edit has left unused. Those that were set aside earlier stay."""
    orphans = uses(before).keys() - uses(after).keys()
    return replace(after, patterns=tuple(it for it in after.patterns if it.name not in orphans))


def unshared(song: Song, index: int, wanted: Callable[[Pattern], bool] = lambda _: True) -> Song:
    """Give a tune its own copy of each wanted pattern that another tune plays too."""
    others = pattern_uses(spliced(song.tunes, index, 1))
    alone = replace(song, tunes=(song.tunes[index],))
    for name in uses(alone):
        if name in others and wanted(pattern := song.pattern_named[name]):
            twin = replace(pattern, name=unique_name(name, alone.pattern_named))
            alone = _substitute(with_patterns(alone, twin), name, (twin.name,))
    return replace(alone, tunes=spliced(song.tunes, index, 1, *alone.tunes))


def _joined(track: Track, head: str, tail: str, interval: int, whole: str) -> Track:
    orders: list[Order] = []
    loop = None
    for index, order in enumerate(track.orders):
        if index == track.loop:
            loop = len(orders)
        elif orders and order.pattern == tail and orders[-1] == (head, order.transpose - interval):
            remarks = orders[-1].remarks + order.remarks
            orders[-1] = orders[-1]._replace(pattern=whole).with_remarks(remarks)
            continue
        orders.append(order)
    return Track(tuple(orders), loop)


def _substitute(song: Song, old: str, names: tuple[str, ...]) -> Song:
    def substituted(track: Track) -> Track:
        orders: list[Order] = []
        loop = None
        for index, order in enumerate(track.orders):
            if index == track.loop:
                loop = len(orders)
            first, *rest = names if order.pattern == old else (order.pattern,)
            orders += [order._replace(pattern=first), *(Order(it, order.transpose) for it in rest)]
        return Track(tuple(orders), loop)

    return _each_track(song, substituted)


def _each_track(song: Song, change: Callable[[Track], Track]) -> Song:
    tunes = (with_tracks(tune, map(change, tune.tracks)) for tune in song.tunes)
    return replace(song, tunes=tuple(tunes))
