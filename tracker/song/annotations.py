"""The names and comments that a person wrote, and which of them an edit takes away."""

import re
from collections.abc import Iterator

from tracker.song.model import TRACK_NAMES, Pattern, Remark, Song

_GENERATED_NAME = re.compile(rf"(?:{'|'.join(TRACK_NAMES)}|rest) [0-9]+|pad(?: [0-9]+)?")
_MOST_NAMED = 3


def is_named(pattern: Pattern) -> bool:
    """Whether it has another name than those that the editor and the importer give."""
    return not _GENERATED_NAME.fullmatch(pattern.name)


def is_annotated(pattern: Pattern) -> bool:
    return is_named(pattern) or bool(pattern.remarks)


def all_remarks(song: Song) -> Iterator[Remark]:
    yield from song.remarks
    for parts in (song.instruments, song.patterns, song.tunes, song.effects):
        for part in parts:
            yield from part.remarks
    for tune in song.tunes:
        for track in tune.tracks:
            for order in track.orders:
                yield from order.remarks


def losses(before: Song, after: Song) -> str:
    """For a message: the names and comments that are gone, and the patterns that stop playing."""
    names = [it.name for it in before.patterns if is_named(it)]
    gone = [name for name in names if name not in after.pattern_named]
    had, has = (dict.fromkeys(remark.text for remark in all_remarks(it)) for it in (before, after))
    comments = [text[1:].strip() for text in had if text not in has]
    unplayed = _played(before) - _played(after)
    spare = [it.name for it in after.patterns if it.name in unplayed]
    sounds = {it.name for it in after.instruments}
    parts = {
        "Patterns gone": gone,
        "Instruments gone": [it.name for it in before.instruments if it.name not in sounds],
        "Comments gone": comments,
        "Kept unplayed": spare,
    }
    return ". ".join(f"{title}: {_listed(items)}" for title, items in parts.items() if items)


def _played(song: Song) -> set[str]:
    return {it.pattern for tune in song.tunes for track in tune.tracks for it in track.orders}


def _listed(items: list[str]) -> str:
    more = len(items) - _MOST_NAMED
    return ", ".join(f'"{it}"' for it in items[:_MOST_NAMED]) + f" and {more} more" * (more > 0)
