"""Annotations: the pattern names and comments that the user wrote and which an edit loses."""

import re
from collections.abc import Iterator
from itertools import chain

from tracker.song.model import TRACK_NAMES, Pattern, Remark, Remarks, Song
from tracker.song.order_text import pattern_uses

_GENERATED_NAME = re.compile(rf"(?:(.+): )?({'|'.join(TRACK_NAMES)}) ([0-9]{{1,9}})")
_EMPTY_NAME = re.compile("rest [0-9]+|pad(?: [0-9]+)?")
_MOST_NAMED = 3


def generated_name(section: str, track: str, number: int) -> str:
    """`A: lead 2` is the lead's second new pattern in section A; `lead 2` is in no section."""
    return f"{section}: " * bool(section) + f"{track} {number}"


def generated_parts(name: str) -> tuple[str, str, int] | None:
    match = _GENERATED_NAME.fullmatch(name)
    return (match[1] or "", match[2], int(match[3])) if match else None


def is_named(pattern: Pattern) -> bool:
    """Whether it has another name than those that the editor and the importer give."""
    return not (generated_parts(pattern.name) or _EMPTY_NAME.fullmatch(pattern.name))


def is_annotated(pattern: Pattern) -> bool:
    return is_named(pattern) or bool(pattern.remarks)


def remarks_by_part(song: Song) -> list[Remarks]:
    tracks = (track for tune in song.tunes for track in tune.tracks)
    tables = (song.instruments, song.patterns, song.tunes, song.effects)
    return [
        song.remarks,
        *(part.remarks for parts in tables for part in parts),
        *(order.remarks for track in tracks for order in track.orders),
    ]


def all_remarks(song: Song) -> Iterator[Remark]:
    return chain.from_iterable(remarks_by_part(song))


def losses(before: Song, after: Song) -> str:
    """For a message: the names and comments that are gone, and the patterns that stop playing."""
    names = [it.name for it in before.patterns if is_named(it)]
    gone = [name for name in names if name not in after.pattern_named]
    had, has = (dict.fromkeys(remark.text for remark in all_remarks(it)) for it in (before, after))
    comments = [text[1:].strip() for text in had if text not in has]
    unplayed = pattern_uses(before.tunes).keys() - pattern_uses(after.tunes).keys()
    spare = [it.name for it in after.patterns if it.name in unplayed]
    sounds = {it.name for it in after.instruments}
    parts = {
        "Patterns gone": gone,
        "Instruments gone": [it.name for it in before.instruments if it.name not in sounds],
        "Comments gone": comments,
        "Kept unplayed": spare,
    }
    return ". ".join(f"{title}: {_listed(items)}" for title, items in parts.items() if items)


def _listed(items: list[str]) -> str:
    more = len(items) - _MOST_NAMED
    return ", ".join(f'"{it}"' for it in items[:_MOST_NAMED]) + f" and {more} more" * (more > 0)
