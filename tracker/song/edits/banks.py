"""Adding and removing tunes and effects."""

from dataclasses import replace

from tracker.song import borrowing
from tracker.song.edits import instruments, orders
from tracker.song.edits.parts import appended, spliced, unique_name, with_patterns, with_tracks
from tracker.song.limits import MAX_EFFECTS, MAX_TUNES
from tracker.song.model import EMPTY_ROW, TRACK_NAMES, Effect, Song, Track, Tune
from tracker.song.order_text import pattern_uses
from tracker.song.presets import FIRST_TUNE, UNTITLED
from tracker.system.errors import TrackerError

_NEW_EFFECT_ROWS = 8


def add_tune(song: Song, tune: Tune) -> Song:
    return replace(song, tunes=appended(song.tunes, tune, MAX_TUNES))


def new_tune(song: Song, name: str) -> Song:
    """With an empty, looping pattern on the lead and on the bass."""
    song = add_tune(song, Tune(name))
    for track in map(TRACK_NAMES.index, ("lead", "bass")):
        place = orders.OrderPlace(len(song.tunes) - 1, track, -1)
        song = orders.add_pattern(song, place, orders.NEW_PATTERN_ROWS)
        if place.track_in(song).loop is None:
            song = orders.toggle_loop(song, place._replace(order=0))
    return song


def take_tune(song: Song, donor: Song, index: int) -> Song:
    """`song` with that tune of `donor` last, with its patterns and the instruments they play.

    A song's only tune, if it was never named, goes by the song's title.
    """
    name = donor.tunes[index].name
    if name == FIRST_TUNE and len(donor.tunes) == 1 and donor.title.strip() not in ("", UNTITLED):
        name = donor.title
    donor = instruments.with_first_named(replace(donor, tunes=(donor.tunes[index],)))
    (tune,) = donor.tunes
    played = pattern_uses([tune])
    used = {row.instrument for old in played for row in donor.pattern_named[old].rows}
    numbers, names = {}, {}
    for number, instrument in enumerate(donor.instruments):
        if number in used:
            song = borrowing.take_instrument(song, donor, number)
            numbers[number] = borrowing.find_instrument(song, instrument) or 0
    for old in played:
        pattern, names[old] = donor.pattern_named[old], unique_name(old, song.pattern_named)
        rows = instruments.renumbered(pattern.rows, numbers)
        song = with_patterns(song, replace(pattern, name=names[old], rows=rows))
    tracks = (
        Track(tuple(it._replace(pattern=names[it.pattern]) for it in track.orders), track.loop)
        for track in tune.tracks
    )
    return add_tune(song, with_tracks(replace(tune, name=name), tracks))


def remove_tune(song: Song, index: int) -> Song:
    if len(song.tunes) == 1:
        raise TrackerError("a song needs one tune at least")
    return replace(song, tunes=spliced(song.tunes, index, 1))


def add_effect(song: Song, effect: Effect) -> Song:
    return replace(song, effects=appended(song.effects, effect, MAX_EFFECTS))


def new_effect(song: Song, name: str) -> Song:
    return add_effect(song, Effect(name, (EMPTY_ROW,) * _NEW_EFFECT_ROWS))


def remove_effect(song: Song, index: int) -> Song:
    return replace(song, effects=spliced(song.effects, index, 1))
