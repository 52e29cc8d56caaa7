"""Accounts for every note of the source: kept, moved or dropped, and why."""

from collections import Counter
from collections.abc import Sequence

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrange.lines import numbers
from tracker.importers.arrange.placing import Track
from tracker.importers.arrange.roles import DRUMS, Role
from tracker.importers.options import ImportOptions
from tracker.importers.report import Kept, Share, plain_text
from tracker.importers.score import Note, Score
from tracker.importers.timing.row_grid import AUDIBLE_ERROR, Grid
from tracker.system.errors import option

OUT_OF_RANGE = "by octaves, into the TVC's range"
OFF_TIME = "in time by more than 50 ms"
REPEAT = "after the end of the loop"
NO_ROW = "too close to another note for this grid"
IN_CHORD = "in chords, which keep one note or become an arpeggio"
NO_ROOM_FOR_DRUM = "drums under another drum, between rows or too soft"
NO_ROOM = "of other voices, which double a track or find none free"
NO_FILL = "drums and other voices, since filling is off"


def kept_notes(tracks: Sequence[Track]) -> tuple[Kept, ...]:
    return tuple(
        Kept(
            number,
            note.row,
            None if note.sound.is_drum else note.pitch,
            note.part,
            note.original.start,
        )
        for number, track in enumerate(tracks)
        for note in track
    )


def shares(score: Score, track: Track) -> tuple[Share, ...]:
    names = {part.number: plain_text(part.name) for part in score.parts}
    counts = Counter(note.part for note in track)
    return tuple(Share(part, names[part], notes) for part, notes in counts.most_common())


def count_off_time(kept: Sequence[Kept], grid: Grid, frames: Sequence[int]) -> int:
    errors = (frames[note.row] / FRAME_HZ + grid.skipped - note.source_time for note in kept)
    return sum(abs(error) > AUDIBLE_ERROR for error in errors)


def count_dropped(
    score: Score, roles: Sequence[Role], tracks: Sequence[Track], end: float, options: ImportOptions
) -> Counter[str]:
    """How many notes are on no track, by reason, with those that the reader left out."""
    placed = [note for track in tracks for note in track]
    kept = {note.original.number for note in placed}
    chosen = [each for role in roles if role.name != DRUMS for each in role.notes]
    crowded = numbers(chosen)
    in_chords = {n.number for notes in (placed, chosen) for each in notes for n in each.chord}
    no_row = f"{NO_ROW} (try {option('grid')})"

    def reason(note: Note) -> str:
        if note.start >= end:
            return REPEAT
        if note.number in crowded:
            return no_row
        if note.number in in_chords:
            return IN_CHORD
        if options.fill:
            return NO_ROOM_FOR_DRUM if note.drum else NO_ROOM
        return NO_FILL

    dropped = (note for part in score.parts for note in part.notes if note.number not in kept)
    return Counter(map(reason, dropped)) + Counter(dict(score.left_out))
