"""Taking instruments and effects from one song into another."""

from collections.abc import Iterable
from dataclasses import replace

from tracker.song.edits import instruments
from tracker.song.edits.parts import appended, with_tracks
from tracker.song.limits import MAX_EFFECTS
from tracker.song.model import Effect, Instrument, Row, Song, Track, Tune
from tracker.song.unroll import flat_rows


def take_instrument(song: Song, donor: Song, index: int) -> Song:
    """`song` with that instrument of `donor` last, or unchanged if it has one of that sound."""
    instrument = donor.instruments[index]
    is_new = find_instrument(song, instrument) is None
    return instruments.add(song, instrument) if is_new else song


def take_effect(song: Song, donor: Song, index: int) -> Song:
    """`song` with that effect of `donor` last, and its instruments; unchanged if it has it."""
    if find_effect(song, donor, index) is not None:
        return song
    effect, numbers = _with_first_named(donor.effects[index]), {}
    for number in (row.instrument for row in effect.rows if row.instrument is not None):
        song = take_instrument(song, donor, number)
        numbers[number] = find_instrument(song, donor.instruments[number]) or 0
    effect = replace(effect, rows=instruments.renumbered(effect.rows, numbers))
    return replace(song, effects=appended(song.effects, effect, MAX_EFFECTS))


def find_effect(song: Song, donor: Song, index: int) -> int | None:
    """The number in `song` of an effect that sounds like that one of `donor`."""
    wanted = _sound_of_effect(donor, donor.effects[index])
    return next(
        (n for n, it in enumerate(song.effects) if _sound_of_effect(song, it) == wanted), None
    )


def find_tune(song: Song, donor: Song, index: int) -> int | None:
    """The number in `song` of a tune that plays the same as that one of `donor`."""
    wanted = _sound_of_tune(donor, donor.tunes[index])
    return next((n for n, it in enumerate(song.tunes) if _sound_of_tune(song, it) == wanted), None)


def find_instrument(song: Song, instrument: Instrument) -> int | None:
    """The number of the first instrument that sounds the same, whatever its name."""
    for number, other in enumerate(song.instruments):
        if replace(other, name=instrument.name) == instrument:
            return number
    return None


def _with_first_named(effect: Effect) -> Effect:
    """A first note with no instrument plays 00, which is another one in another song."""
    return instruments.with_first_named(Song(effects=(effect,))).effects[0]


def _sound_of_rows(song: Song, rows: Iterable[Row]) -> object:
    """Each row with its instrument's sequences in place of its number."""
    sounds = [replace(instrument, name="") for instrument in song.instruments]
    return [
        row if row.instrument is None else (row._replace(instrument=0), sounds[row.instrument])
        for row in rows
    ]


def _sound_of_effect(song: Song, effect: Effect) -> object:
    return _sound_of_rows(song, _with_first_named(effect).rows), replace(effect, name="", rows=())


def _sound_of_tune(song: Song, tune: Tune) -> object:
    flat = (flat_rows(song, track) for track in tune.tracks)
    tracks = [(_sound_of_rows(song, rows), loop) for rows, loop in flat]
    return tracks, with_tracks(
        replace(tune, name="", source=None, sections=(), locked=()), (Track() for _ in tracks)
    )
