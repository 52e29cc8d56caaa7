"""Taking instruments and effects from one song into another."""

from dataclasses import replace

from tracker.song.edits.parts import unique_name, with_tracks
from tracker.song.limits import MAX_EFFECTS, MAX_INSTRUMENTS
from tracker.song.model import NOTE_OFF, Effect, Instrument, Row, Song, Track, Tune
from tracker.song.unroll import flat_rows
from tracker.system.errors import TrackerError


def take_instrument(song: Song, source: Song, index: int) -> Song:
    """`song` with that instrument of `source` last, or unchanged if it has one of that sound."""
    instrument = source.instruments[index]
    if find_instrument(song, instrument) is not None:
        return song
    if len(song.instruments) >= MAX_INSTRUMENTS:
        raise TrackerError(
            f"no room for instrument {instrument.name!r}: a song holds {MAX_INSTRUMENTS} at most"
        )
    name = unique_name(instrument.name, (each.name for each in song.instruments))
    return replace(song, instruments=(*song.instruments, replace(instrument, name=name)))


def take_effect(song: Song, source: Song, index: int) -> Song:
    """`song` with that effect of `source` last, and its instruments; unchanged if it has it."""
    effect = source.effects[index]
    if find_effect(song, source, index) is not None:
        return song
    if len(song.effects) >= MAX_EFFECTS:
        raise TrackerError(
            f"no room for effect {effect.name!r}: a song holds {MAX_EFFECTS} at most"
        )
    rows = []
    for row in _naming_first_instrument(effect.rows):
        if row.instrument is not None:
            song = take_instrument(song, source, row.instrument)
            row = row._replace(instrument=find_instrument(song, source.instruments[row.instrument]))
        rows.append(row)
    name = unique_name(effect.name, (each.name for each in song.effects))
    effect = replace(effect, name=name, rows=tuple(rows))
    return replace(song, effects=(*song.effects, effect))


def find_effect(song: Song, source: Song, index: int) -> int | None:
    """The number in `song` of an effect that sounds like that one of `source`."""
    wanted = _essence(source, source.effects[index])
    return next((n for n, it in enumerate(song.effects) if _essence(song, it) == wanted), None)


def find_tune(song: Song, source: Song, index: int) -> int | None:
    """The number in `song` of a tune that plays the same as that one of `source`."""
    wanted = _tune_essence(source, source.tunes[index])
    return next((n for n, it in enumerate(song.tunes) if _tune_essence(song, it) == wanted), None)


def find_instrument(song: Song, instrument: Instrument) -> int | None:
    """The number of the first instrument that sounds the same, whatever its name."""
    for number, other in enumerate(song.instruments):
        if replace(other, name=instrument.name) == instrument:
            return number
    return None


def _naming_first_instrument(rows: tuple[Row, ...]) -> tuple[Row, ...]:
    """A first note with no instrument plays 00, which is another one in another song."""
    for number, row in enumerate(rows):
        if row.instrument is not None:
            break
        if row.note not in (None, NOTE_OFF):
            return (*rows[:number], row._replace(instrument=0, legato=False), *rows[number + 1 :])
    return rows


def _essence(song: Song, effect: Effect) -> object:
    """An effect without its names and numbers."""
    sounds = [replace(instrument, name="") for instrument in song.instruments]
    rows = [
        row if row.instrument is None else (row._replace(instrument=0), sounds[row.instrument])
        for row in _naming_first_instrument(effect.rows)
    ]
    return rows, replace(effect, name="", rows=())


def _tune_essence(song: Song, tune: Tune) -> object:
    """A tune without its names, numbers and source."""
    sounds = [replace(instrument, name="") for instrument in song.instruments]
    tracks = []
    for rows, loop in (flat_rows(song, track) for track in tune.tracks):
        played = [None if row.instrument is None else sounds[row.instrument] for row in rows]
        tracks.append(([row._replace(instrument=None) for row in rows], played, loop))
    return tracks, with_tracks(replace(tune, name="", source=None), (Track() for _ in tracks))
