"""Giving up volume detail: of notes, and of instruments' envelopes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median_high

from tracker.fitting.rewriting import rewrite_tracks
from tracker.song import model
from tracker.song.edits.instruments import renumbered
from tracker.song.edits.parts import change_instrument
from tracker.song.limits import MAX_VOLUME
from tracker.song.model import Instrument, Row, Song
from tracker.song.sequences import dies_away
from tracker.song.unroll import FlatRows, flat_tracks, is_attack

_LEVELS = (0, 2, 6, 9, 12, 15)  # about as far apart as can be told from one note to the next
_COMPARED_FRAMES = 32


def round_volumes(song: Song, tunes: Sequence[int]) -> Song:
    def change(flat: FlatRows, *_: int) -> Iterator[Row]:
        level = None
        for number, row in enumerate(flat.rows):
            volume = None if row.volume is None else _nearest_level(row.volume)
            if is_attack(row):
                level = MAX_VOLUME if volume is None else volume
                volume = None if row.volume != volume == MAX_VOLUME else volume
            elif volume == level and number != flat.loop and row.note is None:
                volume = None
            elif volume is not None:
                level = volume
            if row.command or number == flat.loop:
                level = None  # a volume slide, or the end of the last lap, may have moved it
            yield row if volume == row.volume else row._replace(volume=volume)

    return rewrite_tracks(song, tunes, change)


def level_volumes(song: Song, tunes: Sequence[int]) -> Song:
    """Each instrument plays at its usual volume on each track."""

    def change(flat: FlatRows, *_: int) -> Iterator[Row]:
        played = defaultdict(list)
        for row in filter(is_attack, flat.rows):
            played[row.instrument].append(row.volume or MAX_VOLUME)
        usual = {instrument: median_high(volumes) for instrument, volumes in played.items()}
        return _with_volumes(flat, {it: n for it, n in usual.items() if n != MAX_VOLUME})

    return rewrite_tracks(song, tunes, change)


def drop_volumes(song: Song, tunes: Sequence[int]) -> Song:
    """Every note at full volume, which also spares the driver its volume code."""
    return rewrite_tracks(song, tunes, lambda flat, *_: _with_volumes(flat, {}))


def merge_instruments(song: Song, tunes: Sequence[int], tolerance: float) -> Song:
    """Notes go to a commoner instrument whose envelope differs by at most this much a frame."""
    numbers = {number: number for number in range(len(song.instruments))}
    kept: list[int] = []
    for number, _ in attacks(song, tunes).most_common():
        sound = song.instruments[number]
        gaps = {
            it: envelope_gap(sound, other)
            for it in kept
            if replace(other := song.instruments[it], name=sound.name, volume=sound.volume) == sound
        }
        if gaps and min(gaps.values()) <= tolerance:
            numbers[number] = min(gaps, key=gaps.__getitem__)
        else:
            kept.append(number)
    return rewrite_tracks(song, tunes, lambda flat, *_: renumbered(flat.rows, numbers))


def coarsen_envelopes(song: Song, tunes: Sequence[int]) -> Song:
    """An envelope holds its volume until it is two steps off. Shared instruments are left alone."""
    for number in own_instruments(song, tunes):
        envelope = song.instruments[number].volume
        steps = list(envelope.steps)
        for frame in range(1, len(steps) - 1):
            if steps[frame] and steps[frame - 1] and abs(steps[frame] - steps[frame - 1]) == 1:
                steps[frame] = steps[frame - 1]
        song = change_instrument(song, number, volume=replace(envelope, steps=tuple(steps)))
    return song


def own_instruments(song: Song, tunes: Sequence[int]) -> set[int]:
    """Those that these tunes play, and no other tune or effect."""
    others = [number for number in range(len(song.tunes)) if number not in tunes]
    shared = {row.instrument or 0 for effect in song.effects for row in effect.rows}
    return attacks(song, tunes).keys() - attacks(song, others).keys() - shared


def attacks(song: Song, tunes: Sequence[int]) -> Counter[int]:
    """How often each instrument is started."""
    rows = (row for tune in tunes for flat in flat_tracks(song, tune) for row in flat.rows)
    return Counter(row.instrument or 0 for row in rows if row.note and is_attack(row))


def envelope_frames(envelope: model.Sequence[int]) -> list[int]:
    """Its volumes over as much of a note as is usually heard."""
    laps = envelope.steps[envelope.restart :] * _COMPARED_FRAMES
    return [*envelope.steps, *laps][:_COMPARED_FRAMES]


def _nearest_level(volume: int) -> int:
    return min(_LEVELS[bool(volume) :], key=lambda level: (abs(level - volume), -level))


def _with_volumes(flat: FlatRows, volumes: dict[int | None, int]) -> Iterator[Row]:
    """A volume of 0 is a rest, not a detail: it stays, and so does the volume that ends it."""
    silent = False
    for row in flat.rows:
        if row.volume == 0:
            silent = True
        elif is_attack(row):
            silent = False
            if volumes.get(row.instrument, MAX_VOLUME) != (row.volume or MAX_VOLUME):
                row = row._replace(volume=volumes.get(row.instrument))
        elif row.volume is not None:
            row, silent = row._replace(volume=row.volume if silent else None), False
        yield row


def envelope_gap(one: Instrument, other: Instrument) -> float:
    """The mean difference in volume. Infinite unless both die away or neither does."""
    if dies_away(one) != dies_away(other):
        return float("inf")
    pairs = zip(envelope_frames(one.volume), envelope_frames(other.volume), strict=True)
    gaps = [abs(first - second) for first, second in pairs if first or second]
    return sum(gaps) / max(len(gaps), 1)
