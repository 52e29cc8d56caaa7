"""Accounts for every note of the source: kept, moved or dropped, and why."""

from collections import Counter
from collections.abc import Sequence

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrange.placing import Placed
from tracker.importers.arrange.roles import Roles
from tracker.importers.options import ImportOptions
from tracker.importers.report import Kept, Share, plain_text
from tracker.importers.score import Score
from tracker.importers.timing.grid import AUDIBLE_ERROR, Grid

OUT_OF_RANGE = "by octaves, into the TVC's range"
OFF_TIME = "in time by more than 50 ms"
REPEAT = "after the loop point, where the music repeats"
NO_ROW = "too close to another note for this grid (try --grid)"
IN_CHORD = "in chords, which keep one note or become an arpeggio"
NO_ROOM_FOR_DRUM = "drums with no free row"
NO_ROOM = "of other voices, with no gap to fill"
NO_FILL = "drums and other voices, since filling is off"


def kept_notes(tracks: Sequence[list[Placed]]) -> tuple[Kept, ...]:
    return tuple(
        Kept(
            number,
            note.row,
            None if note.sound.is_drum else note.pitch,
            note.stroke.part,
            note.stroke.note.start,
            note.filler,
        )
        for number, track in enumerate(tracks)
        for note in track
    )


def shares(score: Score, track: list[Placed]) -> tuple[Share, ...]:
    names = {part.number: plain_text(part.name) for part in score.parts}
    counts = Counter(note.stroke.part for note in track if not note.filler)
    return tuple(Share(part, names[part], notes) for part, notes in counts.most_common())


def count_off_time(kept: Sequence[Kept], grid: Grid, frames: Sequence[int]) -> int:
    errors = (frames[note.row] / FRAME_HZ + grid.skipped - note.source_time for note in kept)
    return sum(abs(error) > AUDIBLE_ERROR for error in errors)


def dropped_notes(
    score: Score,
    roles: Roles,
    tracks: Sequence[list[Placed]],
    end: float,
    options: ImportOptions,
) -> Counter[str]:
    placed = [note.stroke for track in tracks for note in track]
    kept = {id(stroke.note) for stroke in placed}
    chosen = {id(stroke.note) for stroke in (*roles.lead, *roles.bass)}
    in_chords = {id(n) for stroke in (*placed, *roles.lead, *roles.bass) for n in stroke.others}
    reasons: Counter[str] = Counter()
    for note in (note for part in score.parts for note in part.notes if id(note) not in kept):
        if note.start >= end:
            reasons[REPEAT] += 1
        elif id(note) in chosen:
            reasons[NO_ROW] += 1
        elif id(note) in in_chords:
            reasons[IN_CHORD] += 1
        elif options.fill:
            reasons[NO_ROOM_FOR_DRUM if note.drum else NO_ROOM] += 1
        else:
            reasons[NO_FILL] += 1
    return reasons
