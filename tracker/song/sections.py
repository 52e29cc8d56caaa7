"""A tune's named sections. Each lasts until the next, and the last until the tune's end."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from tracker.song.model import Section, Tune

AGAIN = " again"  # ends the name of a section that repeats an earlier one


class SectionRows(NamedTuple):
    name: str
    rows: range


def section_rows(tune: Tune, rows: int) -> list[SectionRows]:
    """The sections of a tune that is `rows` long. Those past its end are left out."""
    inside = [each for each in tune.sections if each.row < rows]
    stops = [*(each.row for each in inside[1:]), rows]
    return [
        SectionRows(it.name, range(it.row, end)) for it, end in zip(inside, stops, strict=False)
    ]


def section_index(sections: Sequence[Section], row: float) -> int:
    """Of the one that holds a row; -1 before the first."""
    return bisect_right(sections, row, key=lambda section: section.row) - 1


def first_name(name: str) -> str:
    """What a section was called the first time that it played."""
    return name.removesuffix(AGAIN)


def remapped_sections(
    sections: Sequence[Section], old_rows: Sequence[float | None], row_length: float
) -> tuple[Section, ...]:
    """Each row keeps its section, and a new row joins the one above it, or else the first.

    A section that is played twice over becomes two.
    """
    end = max((row for row in old_rows if row is not None), default=0)
    stops = [*(each.row for each in sections[1:]), end]
    result: list[Section] = []
    last_index, last_old = -1, None
    for row, old in enumerate(old_rows):
        if old is None:
            continue
        if (index := section_index(sections, old)) >= 0:
            ended = last_old is not None and last_old + row_length >= min(stops[index], end)
            if index != last_index or (ended and old == sections[index].row):
                result.append(Section(0 if last_old is None else row, sections[index].name))
        last_index, last_old = index, old
    return tuple(result)
