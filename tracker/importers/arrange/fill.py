"""Drums and third-voice notes, on rows where the lead or the bass leaves its track free."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from tracker.importers.arrange.lines import Line, Side, Stroke
from tracker.importers.arrange.placing import Placed, place
from tracker.importers.score import Drum, Score
from tracker.importers.timing.grid import Grid

_FILLER_VOLUME = 12
_DRUM_ORDER = (Drum.SNARE, Drum.KICK, Drum.TOM, Drum.CRASH, Drum.HI_HAT)
_SOFTEST_DRUM = 0.4  # against the loudest of its kind; softer ones are ghost notes
_LEAD_GAP_BEATS, _BASS_GAP_BEATS = 3, 4  # a shorter rest belongs to the phrase
_HIGHEST_BASS_FILLER = 60
_MOST_DOUBLING = 0.6


def fill(
    drums: list[Placed],
    spare: list[Line],
    lead: list[Placed],
    bass: list[Placed],
    grid: Grid,
    rows: int,
) -> None:
    """Adds to `lead` and `bass`, and changes none of the notes that they have."""
    choices = [(line, place(line.strokes, grid, rows)) for line in spare]
    upper = [notes for line, notes in choices if line.side is Side.TOP]
    lower = [[n for n in notes if n.pitch <= _HIGHEST_BASS_FILLER] for _, notes in choices]
    _add_notes(lead, bass, upper, _LEAD_GAP_BEATS * grid.beat, rows)
    _add_notes(bass, lead, lower, _BASS_GAP_BEATS * grid.beat, rows)
    _add_drums(drums, lead, bass, rows)


def _add_notes(
    track: list[Placed], other: list[Placed], choices: list[list[Placed]], shortest: int, rows: int
) -> None:
    used = {id(note.stroke.note) for note in (*track, *other)}
    doubled = {(note.row, note.pitch % 12) for note in other}
    for choice in choices:
        notes = [note for note in choice if id(note.stroke.note) not in used]
        for start, stop in list(_gaps(track, rows)):
            found = notes[bisect_left(notes, start, key=_row) : bisect_left(notes, stop, key=_row)]
            # A line that only doubles the other track adds nothing.
            doubling = sum((note.row, note.pitch % 12) in doubled for note in found)
            if stop - start >= shortest and doubling <= _MOST_DOUBLING * len(found):
                track += [_as_filler(note, stop) for note in found]
                used.update(id(note.stroke.note) for note in found)
        track.sort(key=_row)


def _as_filler(note: Placed, stop: int) -> Placed:
    length = min(note.length, stop - note.row)
    return replace(note, length=length, volume=_FILLER_VOLUME, filler=True)


def _gaps(track: list[Placed], rows: int) -> Iterator[tuple[int, int]]:
    free = 0
    for note in track:
        if note.row > free:
            yield free, note.row
        free = note.end
    if rows > free:
        yield free, rows


def _add_drums(drums: list[Placed], lead: list[Placed], bass: list[Placed], rows: int) -> None:
    free_lead, free_bass = (
        {row for start, stop in _gaps(track, rows) for row in range(start, stop)}
        for track in (lead, bass)
    )
    struck = {note.row for note in (*lead, *bass) if note.stroke.note.drum}
    bass_attacks = {note.row for note in bass}
    for hit in drums:
        row, drum = hit.row, hit.stroke.note.drum
        if row in struck:
            continue
        if row in free_bass:
            bass.append(hit)
        # On the lead a drum takes the voice from a bass attack, which a hi-hat is not worth.
        elif row in free_lead and not (drum is Drum.HI_HAT and row in bass_attacks):
            lead.append(hit)
    lead.sort(key=_row)
    bass.sort(key=_row)


def drum_hits(score: Score, grid: Grid) -> list[Placed]:
    """The drum that matters most on each row."""
    hits: dict[int, Stroke] = {}
    drums = [Stroke(note, part.number) for part in score.parts for note in part.notes if note.drum]
    for kind in _DRUM_ORDER:
        strokes = [stroke for stroke in drums if stroke.note.drum is kind]
        loudest = max((stroke.note.loudness for stroke in strokes), default=0)
        places = grid.places([stroke.note.start for stroke in strokes]).tolist()
        for stroke, at in zip(strokes, places, strict=True):
            if stroke.note.loudness >= _SOFTEST_DRUM * loudest and abs(at - round(at)) < 0.45:
                hits.setdefault(round(at), stroke)
    return [
        Placed(row, 1, stroke, stroke.note.pitch, stroke.note.sound, filler=True)
        for row, stroke in sorted(hits.items())
    ]


def _row(note: Placed) -> int:
    return note.row
