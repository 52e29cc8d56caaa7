"""Putting a changed part back into its song."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

from tracker.song.edits.comments import without_file_text
from tracker.song.limits import MAX_NAME_LENGTH
from tracker.song.model import TRACK_NAMES, Effect, Instrument, Pattern, Song, Track, Tune
from tracker.system.errors import TrackerError

_T = TypeVar("_T")
_PartT = TypeVar("_PartT", Instrument, Tune, Effect)


def spliced(items: tuple[_T, ...], index: int, removed: int, *added: _T) -> tuple[_T, ...]:
    return (*items[:index], *added, *items[index + removed :])


def moved(items: tuple[_T, ...], index: int, to: int, count: int = 1) -> tuple[_T, ...]:
    if not 0 <= to <= len(items) - count:
        raise TrackerError(f"it is the {'first' if to < 0 else 'last'} already")
    return spliced(spliced(items, index, count), to, 0, *items[index : index + count])


def unique_name(wanted: str, taken: Iterable[str]) -> str:
    """`wanted`, or the same with the first free number at its end."""
    names = set(taken)
    if wanted not in names:
        return wanted
    stem = re.sub(r" [0-9]+$", "", wanted)[: MAX_NAME_LENGTH - 6]
    return next(name for number in count(2) if (name := f"{stem} {number}") not in names)


def appended(parts: tuple[_PartT, ...], part: _PartT, limit: int) -> tuple[_PartT, ...]:
    """With `part` last, under a name that no other has."""
    if len(parts) >= limit:
        kind = type(part).__name__.lower()
        raise TrackerError(
            f"no room for {kind} {part.name!r}: a song holds {limit} {kind}s at most"
        )
    name = unique_name(part.name, (each.name for each in parts))
    return spliced(parts, len(parts), 0, replace(part, name=name))


def change_instrument(song: Song, index: int, **changes: Any) -> Song:
    changed = replace(song.instruments[index], **changes)
    return replace(song, instruments=spliced(song.instruments, index, 1, changed))


def change_effect(song: Song, index: int, **changes: Any) -> Song:
    changed = replace(song.effects[index], **changes)
    return replace(song, effects=spliced(song.effects, index, 1, changed))


def change_tune(song: Song, index: int, **changes: Any) -> Song:
    return with_tune(song, index, replace(song.tunes[index], **changes))


def with_tune(song: Song, index: int, tune: Tune) -> Song:
    return replace(song, tunes=spliced(song.tunes, index, 1, tune))


def with_track(song: Song, tune: int, number: int, track: Track) -> Song:
    if any(order.remarks for order in track.orders):
        song = without_file_text(song)  # equal orders may have changed places
    return change_tune(song, tune, **{TRACK_NAMES[number]: track})


def with_tracks(tune: Tune, tracks: Iterable[Track]) -> Tune:
    changes: dict[str, Any] = dict(zip(TRACK_NAMES, tracks, strict=True))
    return replace(tune, **changes)


def with_patterns(song: Song, *patterns: Pattern) -> Song:
    """Each takes the place of the pattern of its name, or goes last if there is none."""
    merged = {**song.pattern_named, **{pattern.name: pattern for pattern in patterns}}
    return replace(song, patterns=tuple(merged.values()))
