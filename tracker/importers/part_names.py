"""Finds the part that a user means by a number or a name."""

from collections import Counter
from dataclasses import replace

from tracker.importers.score import Part, Score
from tracker.system.errors import TrackerError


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
    """The score to arrange, when the user has named these parts or MIDI channels.

    Each such channel becomes one part, however its tracks divide it. Parts that are not music
    are left out, unless they were named or there is nothing else.
    """
    for number in numbers:
        if number and all(part.number != number for part in score.parts):
            score = _with_whole_channel(score, number)
    unwanted = [part for part in score.parts if part.not_music and part.number not in numbers]
    if len(unwanted) in (0, len(score.parts)):
        return score
    left_out = Counter(dict(score.left_out))
    for part in unwanted:
        left_out[part.not_music] += len(part.notes)
    parts = tuple(part for part in score.parts if not part.not_music or part.number in numbers)
    return replace(score, parts=parts, left_out=tuple(left_out.items()))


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
