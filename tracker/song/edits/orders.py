"""Edits on one track's order list."""

from dataclasses import replace
from typing import NamedTuple

from tracker.errors import TrackerError
from tracker.song.edits.parts import moved, spliced, unique_name, with_patterns, with_track
from tracker.song.limits import MAX_PATTERN_ROWS
from tracker.song.model import EMPTY_ROW, TRACK_NAMES, Order, Pattern, Song, Track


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

    def pattern_in(self, song: Song) -> Pattern:
        return song.pattern_named[self.order_in(song).pattern]


def insert_after(song: Song, place: OrderPlace, order: Order) -> Song:
    track, at = place.track_in(song), place.order + 1
    loop = None if track.loop is None else track.loop + (track.loop >= at)
    if not track.orders and song.tunes[place.tune].tracks[1 - place.track].loop is not None:
        loop = 0
    return _with(song, place, Track(spliced(track.orders, at, 0, order), loop))


def add_pattern(song: Song, place: OrderPlace, rows: int) -> Song:
    name = unique_name(f"{TRACK_NAMES[place.track]} 1", song.pattern_named)
    return insert_after(with_patterns(song, Pattern(name, (EMPTY_ROW,) * rows)), place, Order(name))


def repeat(song: Song, place: OrderPlace) -> Song:
    """Another reference to the same pattern."""
    return insert_after(song, place, place.order_in(song))


def clone(song: Song, place: OrderPlace) -> Song:
    """An independent copy, played after the original."""
    return make_unique(repeat(song, place), place._replace(order=place.order + 1))


def make_unique(song: Song, place: OrderPlace) -> Song:
    """Give this order a copy of its own, so that editing it leaves the other uses alone."""
    pattern = place.pattern_in(song)
    twin = replace(pattern, name=unique_name(pattern.name, song.pattern_named))
    return use_pattern(with_patterns(song, twin), place, twin.name)


def use_pattern(song: Song, place: OrderPlace, name: str) -> Song:
    return _with_order(song, place, place.order_in(song)._replace(pattern=name))


def set_transpose(song: Song, place: OrderPlace, semitones: int) -> Song:
    return _with_order(song, place, place.order_in(song)._replace(transpose=semitones))


def remove(song: Song, place: OrderPlace) -> Song:
    """The pattern itself stays in the song."""
    place.order_in(song)
    track = place.track_in(song)
    orders, loop = spliced(track.orders, place.order, 1), None
    if orders and track.loop is not None:
        loop = min(track.loop - (track.loop > place.order), len(orders) - 1)
    return _with(song, place, Track(orders, loop))


def move(song: Song, place: OrderPlace, by: int) -> Song:
    place.order_in(song)
    track = place.track_in(song)
    orders = moved(track.orders, place.order, place.order + by)
    return _with(song, place, replace(track, orders=orders))


def toggle_loop(song: Song, place: OrderPlace) -> Song:
    """Loop back to this order; if the track does already, let it end instead."""
    place.order_in(song)
    track = place.track_in(song)
    loop = None if track.loop == place.order else place.order
    return _with(song, place, replace(track, loop=loop))


def pad_loops(song: Song, tune: int) -> Song:
    """Add empty rows to the shorter loop until it is as long as the other."""
    lengths = []
    for track in song.tunes[tune].tracks:
        if track.loop is None:
            raise TrackerError("only a tune whose tracks both loop can drift")
        starts = song.order_rows(track)
        lengths.append(starts[-1] - starts[track.loop])
    missing, shorter = max(lengths) - min(lengths), lengths.index(min(lengths))
    if not missing:
        raise TrackerError("the two loops have the same length already")
    whole, rest = divmod(missing, MAX_PATTERN_ROWS)
    track = song.tunes[tune].tracks[shorter]
    for rows, times in ((MAX_PATTERN_ROWS, whole), (rest, 1)):
        if rows and times:
            name = unique_name("pad", song.pattern_named)
            song = with_patterns(song, Pattern(name, (EMPTY_ROW,) * rows))
            track = replace(track, orders=track.orders + (Order(name),) * times)
    return with_track(song, tune, shorter, track)


def _with(song: Song, place: OrderPlace, track: Track) -> Song:
    return with_track(song, place.tune, place.track, track)


def _with_order(song: Song, place: OrderPlace, order: Order) -> Song:
    track = place.track_in(song)
    return _with(song, place, replace(track, orders=spliced(track.orders, place.order, 1, order)))
