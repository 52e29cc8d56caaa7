"""Finds the part that a user means by a number or a name."""

from dataclasses import replace

from tracker.errors import TrackerError
from tracker.importers.score import Part, Score


def part_number(score: Score, wanted: int | str) -> int:
    """A number stands for itself. Other text is a part's name, or a piece of only one name."""
    if isinstance(wanted, int) or wanted.strip().isdecimal():
        return int(wanted)
    text = wanted.strip().casefold()
    names = {part.number: part.name.casefold() for part in score.parts if part.notes}
    # A MIDI part's name is its track's, and then its instrument in brackets.
    whole = [number for number, name in names.items() if text in (name, name.rsplit(" (", 1)[0])]
    found = whole or [number for number, name in names.items() if text in name]
    if len(found) == 1:
        return found[0]
    problem = "several parts are" if found else "no part is"
    listed = (part for part in score.parts if part.number in (found or names))
    choices = ", ".join(f"{part.number} {part.name!r}" for part in listed)
    raise TrackerError(f"{problem} called {wanted!r}; choose from {choices}")


def with_whole_channels(score: Score, *numbers: int | None) -> Score:
    """The score with each of these MIDI channels as one part, however its tracks divide it."""
    for number in numbers:
        if number and all(part.number != number for part in score.parts):
            score = _with_whole_channel(score, number)
    return score


def _with_whole_channel(score: Score, channel: int) -> Score:
    notes = [note for part in score.parts for note in part.notes if note.channel == channel]
    if not notes:
        return score
    notes.sort(key=lambda note: (note.start, note.pitch))
    parts = [Part(channel, f"channel {channel}", tuple(notes))]
    for part in score.parts:
        if others := tuple(note for note in part.notes if note.channel != channel):
            parts.append(replace(part, notes=others))
    return replace(score, parts=tuple(parts))
