"""Edits on one track's order list."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tracker.song.edits.order_timeline import leading_track, remap_for_orders
from tracker.song.edits.parts import moved, spliced, unique_name, with_patterns, with_track
from tracker.song.limits import MAX_PATTERN_ROWS
from tracker.song.model import EMPTY_ROW, TRACK_NAMES, Order, Pattern, Song, Track
from tracker.system.errors import TrackerError

NEW_PATTERN_ROWS = 64


class OrderPlace(NamedTuple):
    tune: int
    track: int
    order: int  # -1 in an empty track

    def track_in(self, song: Song) -> Track:
        return song.tunes[self.tune].tracks[self.track]

    def order_in(self, song: Song) -> Order:
        if self.order < 0:
            raise TrackerError(f"the {TRACK_NAMES[self.track]} has no pattern yet; add one first")
        return self.track_in(song).orders[self.order]

    def span(self, song: Song, count: int) -> range:
        """This order's number and those after it, `count` in all."""
        self.order_in(song)
        return range(self.order, self.order + count)

    def pattern_in(self, song: Song) -> Pattern:
        return song.pattern_named[self.order_in(song).pattern]


def insert_after(song: Song, place: OrderPlace, order: Order) -> Song:
    return _inserted(song, place, [order], [None])


def add_pattern(song: Song, place: OrderPlace, rows: int) -> Song:
    name = unique_name(f"{TRACK_NAMES[place.track]} 1", song.pattern_named)
    return insert_after(with_patterns(song, Pattern(name, (EMPTY_ROW,) * rows)), place, Order(name))


def add_track(song: Song, tune: int, number: int) -> Song:
    """Fill an empty track with empty patterns that start and loop where the longest track's do."""
    longest = max(song.tunes[tune].tracks, key=lambda track: song.order_rows(track)[-1])
    lengths = [len(song.pattern_named[order.pattern].rows) for order in longest.orders]
    names = (f"{TRACK_NAMES[number]} {each}" for each in itertools.count(1))
    free = (name for name in names if name not in song.pattern_named)
    new = [Pattern(next(free), (EMPTY_ROW,) * rows) for rows in lengths or [NEW_PATTERN_ROWS]]
    track = Track(tuple(Order(pattern.name) for pattern in new), longest.loop)
    return with_track(with_patterns(song, *new), tune, number, track)


def repeat(song: Song, place: OrderPlace, count: int = 1) -> Song:
    """More references to the patterns of `count` orders, after the last of them."""
    span = place.span(song, count)
    again = [it.with_remarks(()) for it in place.track_in(song).orders[span.start : span.stop]]
    return _inserted(song, place._replace(order=span[-1]), again, span)


def clone(song: Song, place: OrderPlace, count: int = 1) -> Song:
    """Independent copies, played after the originals."""
    song, copies = repeat(song, place, count), dict[str, str]()
    for index in range(place.order + count, place.order + 2 * count):
        twin = place._replace(order=index)
        name = twin.order_in(song).pattern
        song = use_pattern(song, twin, copies[name]) if name in copies else make_unique(song, twin)
        copies[name] = twin.order_in(song).pattern
    return song


def make_unique(song: Song, place: OrderPlace) -> Song:
    """Give this order a copy of its own, so that editing it leaves the other uses alone."""
    pattern = place.pattern_in(song)
    twin = replace(pattern, name=unique_name(pattern.name, song.pattern_named))
    return use_pattern(with_patterns(song, twin), place, twin.name)


def use_pattern(song: Song, place: OrderPlace, name: str) -> Song:
    return _with_order(song, place, place.order_in(song)._replace(pattern=name))


def set_transpose(song: Song, place: OrderPlace, semitones: int) -> Song:
    return _with_order(song, place, place.order_in(song)._replace(transpose=semitones))


def transpose(song: Song, place: OrderPlace, by: int, count: int = 1) -> Song:
    for each in (place._replace(order=index) for index in place.span(song, count)):
        song = set_transpose(song, each, each.order_in(song).transpose + by)
    return song


def remove(song: Song, place: OrderPlace, count: int = 1) -> Song:
    """The patterns themselves stay in the song."""
    span, track = place.span(song, count), place.track_in(song)
    orders, loop = spliced(track.orders, span.start, count), None
    if orders and track.loop is not None:
        loop = min(track.loop - sum(index < track.loop for index in span), len(orders) - 1)
    return _with_track(
        song, place, Track(orders, loop), spliced(_numbers(track), span.start, count)
    )


def move(song: Song, place: OrderPlace, by: int, count: int = 1) -> Song:
    span, track = place.span(song, count), place.track_in(song)
    numbers = moved(tuple(range(len(track.orders))), span.start, span.start + by, count)
    orders = tuple(track.orders[number] for number in numbers)
    return _with_track(song, place, replace(track, orders=orders), numbers)


def toggle_loop(song: Song, place: OrderPlace) -> Song:
    """Loop back to this order; if the track does already, let it end instead."""
    place.order_in(song)
    track = place.track_in(song)
    loop = None if track.loop == place.order else place.order
    return _with_track(song, place, replace(track, loop=loop))


def pad_loops(song: Song, tune: int) -> Song:
    """Add empty rows to each loop that drifts, until it is as long as the longest."""
    lengths = {}
    for number, track in enumerate(song.tunes[tune].tracks):
        if track.loop is not None:
            starts = song.order_rows(track)
            lengths[number] = starts[-1] - starts[track.loop]
    if len(lengths) <= 1:
        raise TrackerError("only tracks that loop can drift apart")
    longest = max(lengths.values())
    shorter = [number for number, rows in lengths.items() if rows < longest]
    if not shorter:
        raise TrackerError("the loops have the same length already")
    for number in [it for it in shorter if longest % lengths[it]] or shorter:
        whole, rest = divmod(longest - lengths[number], MAX_PATTERN_ROWS)
        track = song.tunes[tune].tracks[number]
        for rows, times in ((MAX_PATTERN_ROWS, whole), (rest, 1)):
            if rows and times:
                name = unique_name("pad", song.pattern_named)
                song = with_patterns(song, Pattern(name, (EMPTY_ROW,) * rows))
                track = replace(track, orders=track.orders + (Order(name),) * times)
        song = with_track(song, tune, number, track)
    return song


def _numbers(track: Track) -> tuple[int | None, ...]:
    return tuple(range(len(track.orders)))


def _inserted(
    song: Song, place: OrderPlace, new: Sequence[Order], copied_from: Sequence[int | None]
) -> Song:
    track, at = place.track_in(song), place.order + 1
    loop = None if track.loop is None else track.loop + len(new) * (track.loop >= at)
    if not track.orders and any(it.loop is not None for it in song.tunes[place.tune].tracks):
        loop = 0
    old_orders = spliced(_numbers(track), at, 0, *copied_from)
    return _with_track(song, place, Track(spliced(track.orders, at, 0, *new), loop), old_orders)


def _with_track(
    song: Song, place: OrderPlace, track: Track, old_orders: Sequence[int | None] | None = None
) -> Song:
    after = with_track(song, place.tune, place.track, track)
    if place.track != leading_track(song, place.tune):
        return after
    return remap_for_orders(
        song, after, place.tune, _numbers(track) if old_orders is None else old_orders
    )


def _with_order(song: Song, place: OrderPlace, order: Order) -> Song:
    track = place.track_in(song)
    return _with_track(
        song, place, replace(track, orders=spliced(track.orders, place.order, 1, order))
    )
