"""Moving a tune's bar lines. No note moves."""

from dataclasses import replace

from tracker.song.bars import bar_at, metre_at
from tracker.song.edits.parts import with_tune
from tracker.song.model import Metre, Song, Tune


def set_metre(song: Song, index: int, row: int, bar: int, unit: int | None = None) -> Song:
    """A bar line on `row`, and bars of `bar` rows from there until the next change."""
    tune = song.tunes[index]
    unit = unit or metre_at(tune, row).unit
    others = [each for each in tune.metre if each.row != row]
    if row <= tune.pickup:
        return with_tune(song, index, _with_changes(replace(tune, bar=bar, unit=unit), others))
    return with_tune(song, index, _with_changes(tune, sorted([*others, Metre(row, bar, unit)])))


def start_bar(song: Song, index: int, row: int) -> Song:
    """Put a bar line on `row`. In the first bar that makes a pickup; later it cuts a bar short."""
    tune = song.tunes[index]
    if row < tune.bar and not any(each.row <= row for each in tune.metre):
        return with_tune(song, index, _with_changes(replace(tune, pickup=row), list(tune.metre)))
    return set_metre(song, index, row, metre_at(tune, row).bar)


def _with_changes(tune: Tune, changes: list[Metre]) -> Tune:
    """Leaves out those that change nothing."""
    tune = replace(tune, metre=())
    for change in changes:
        if metre_at(tune, change.row)._replace(row=bar_at(tune, change.row).start) != change:
            tune = replace(tune, metre=(*tune.metre, change))
    return tune
