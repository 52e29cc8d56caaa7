"""Starting, renaming and joining a tune's sections. No note moves."""

from tracker.song.annotations import generated_name, generated_parts
from tracker.song.edits import patterns
from tracker.song.edits.parts import change_tune, spliced, unique_name
from tracker.song.model import Section, Song
from tracker.song.order_text import pattern_uses
from tracker.song.sections import AGAIN, first_name

INTRO = "Intro"


def start_section(song: Song, tune: int, row: int, name: str) -> Song:
    """Rows before the tune's first section become its intro."""
    names = dict(song.tunes[tune].sections or [(0, INTRO)]) | {row: name}
    return change_tune(song, tune, sections=tuple(Section(*it) for it in sorted(names.items())))


def rename_section(song: Song, tune: int, index: int, name: str) -> Song:
    """Its repeats, and the patterns that were named after it, follow unless it has a namesake."""
    sections = song.tunes[tune].sections
    old = sections[index].name
    sections = spliced(sections, index, 1, sections[index]._replace(name=name))
    if all(each.name != old for each in sections):
        again = first_name(name) + AGAIN
        sections = tuple(
            it._replace(name=again) if it.name == old + AGAIN else it for it in sections
        )
        for pattern in pattern_uses([song.tunes[tune]]):
            if (parts := generated_parts(pattern)) and parts[0] == old:
                wanted = generated_name(name, *parts[1:])
                song = patterns.rename(song, pattern, unique_name(wanted, song.pattern_named))
    return change_tune(song, tune, sections=sections)


def join_section(song: Song, tune: int, index: int) -> Song:
    """Its rows go to the section before or, if it is the first, to the next."""
    sections = song.tunes[tune].sections
    rest = spliced(sections, index, 1)
    if rest and not index:
        rest = (rest[0]._replace(row=sections[0].row), *rest[1:])
    return change_tune(song, tune, sections=rest)
