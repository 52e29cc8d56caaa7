"""Adding and removing tunes and effects."""

from dataclasses import replace

from tracker.song import borrowing
from tracker.song.edits import instruments, orders
from tracker.song.edits.parts import spliced, unique_name, with_patterns, with_tracks
from tracker.song.limits import MAX_EFFECTS, MAX_TUNES
from tracker.song.model import EMPTY_ROW, TRACK_NAMES, Effect, Song, Track, Tune
from tracker.song.presets import FIRST_TUNE, UNTITLED
from tracker.system.errors import TrackerError

NEW_PATTERN_ROWS = 64
_NEW_EFFECT_ROWS = 8


def add_tune(song: Song, tune: Tune) -> Song:
    if len(song.tunes) == MAX_TUNES:
        raise TrackerError(f"a song holds {MAX_TUNES} tunes at most")
    name = unique_name(tune.name, (each.name for each in song.tunes))
    return replace(song, tunes=(*song.tunes, replace(tune, name=name)))


def new_tune(song: Song, name: str) -> Song:
    """With an empty, looping pattern on the lead and on the bass."""
    song = add_tune(song, Tune(name))
    for track in map(TRACK_NAMES.index, ("lead", "bass")):
        place = orders.OrderPlace(len(song.tunes) - 1, track, -1)
        song = orders.add_pattern(song, place, NEW_PATTERN_ROWS)
        if place.track_in(song).loop is None:
            song = orders.toggle_loop(song, place._replace(order=0))
    return song


def take_tune(song: Song, source: Song, index: int) -> Song:
    """`song` with that tune of `source` last, with its patterns and the instruments they play.

    A song's only tune, if it was never named, goes by the song's title.
    """
    name = source.tunes[index].name
    if name == FIRST_TUNE and len(source.tunes) == 1 and source.title.strip() not in ("", UNTITLED):
        name = source.title
    source = instruments.with_first_named(replace(source, tunes=(source.tunes[index],)))
    (tune,) = source.tunes
    played = dict.fromkeys(order.pattern for track in tune.tracks for order in track.orders)
    used = {row.instrument for old in played for row in source.pattern_named[old].rows}
    numbers, names = {}, {}
    for number, instrument in enumerate(source.instruments):
        if number in used:
            song = borrowing.take_instrument(song, source, number)
            numbers[number] = borrowing.find_instrument(song, instrument) or 0
    for old in played:
        pattern, names[old] = source.pattern_named[old], unique_name(old, song.pattern_named)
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
    if len(song.effects) == MAX_EFFECTS:
        raise TrackerError(f"a song holds {MAX_EFFECTS} effects at most")
    name = unique_name(effect.name, (each.name for each in song.effects))
    return replace(song, effects=(*song.effects, replace(effect, name=name)))


def new_effect(song: Song, name: str) -> Song:
    return add_effect(song, Effect(name, (EMPTY_ROW,) * _NEW_EFFECT_ROWS))


def remove_effect(song: Song, index: int) -> Song:
    return replace(song, effects=spliced(song.effects, index, 1))
