"""Drums and third-voice notes, on rows that a track leaves free."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from tracker.importers.arrange.lines import Side
from tracker.importers.arrange.placing import Placed, Track, notes_beside, place
from tracker.importers.arrange.roles import Roles
from tracker.importers.score import Drum, Note, Part
from tracker.importers.timing.row_grid import Grid

_FILLER_VOLUME = 12
_DRUM_ORDER = (Drum.SNARE, Drum.KICK, Drum.TOM, Drum.CRASH, Drum.HI_HAT)
_SOFTEST_DRUM = 0.4  # against the loudest of its kind; softer ones are ghost notes
_FURTHEST_DRUM = 0.45  # rows; one halfway between two belongs to neither
_LEAD_GAP_BEATS, _BASS_GAP_BEATS = 3, 4  # a shorter rest belongs to the phrase
_LEAD_GAP_SECONDS = 2.0  # so does a shorter one than this, however quick the beat
_HIGHEST_BASS_FILLER = 60
_MOST_DOUBLING = 0.6


def fill(drums: Track, roles: Roles, placed: Sequence[Track], grid: Grid, rows: int) -> list[Track]:
    """The tracks with more notes. None of those that they had is changed."""
    lines = [(line.side, place(line.notes, grid, rows)) for line in roles.fillers]
    tracks = list(placed)
    for number, role in enumerate(roles.tracks):
        if role.side is Side.TOP:
            choices = [notes for side, notes in lines if side is Side.TOP]
            # Chip music leaves few rests open.
            beats, seconds = _LEAD_GAP_BEATS, 0 if roles.chip_music else _LEAD_GAP_SECONDS
        else:
            choices = [tuple(n for n in it if n.pitch <= _HIGHEST_BASS_FILLER) for _, it in lines]
            beats, seconds = _BASS_GAP_BEATS, 0
        others = notes_beside(tracks, number)
        for choice in choices:
            gaps = [
                (start, stop)
                for start, stop in _gaps(tracks[number], rows)
                if stop - start >= beats * grid.beat
                and grid.times[stop] - grid.times[start] >= seconds
            ]
            tracks[number] = _with_notes(tracks[number], others, choice, gaps)
    return _with_drums(drums, roles, tracks, rows)


def drum_hits(parts: Sequence[Part], grid: Grid) -> Track:
    """The drum that matters most on each row."""
    hits: dict[int, tuple[Note, int]] = {}
    drums = [(note, part.number) for part in parts for note in part.notes if note.drum]
    for kind in _DRUM_ORDER:
        played = [(note, part) for note, part in drums if note.drum is kind]
        loudest = max((note.loudness for note, _ in played), default=0)
        places = grid.places([note.start for note, _ in played]).tolist()
        for (note, part), at in zip(played, places, strict=True):
            if note.loudness >= _SOFTEST_DRUM * loudest and abs(at - round(at)) < _FURTHEST_DRUM:
                hits.setdefault(round(at), (note, part))
    return tuple(
        Placed(row, 1, note, part, (), note.pitch, note.sound, filler=True)
        for row, (note, part) in sorted(hits.items())
    )


def _with_notes(track: Track, others: Track, choice: Track, gaps: list[tuple[int, int]]) -> Track:
    used = {note.original.number for note in (*track, *others)}
    doubled = {(note.row, note.pitch % 12) for note in others}
    notes = [note for note in choice if note.original.number not in used]
    added: list[Placed] = []
    for start, stop in gaps:
        found = notes[bisect_left(notes, start, key=_row) : bisect_left(notes, stop, key=_row)]
        # A line that only doubles another track adds nothing.
        doubling = sum((note.row, note.pitch % 12) in doubled for note in found)
        if doubling <= _MOST_DOUBLING * len(found):
            added += [_as_filler(note, stop) for note in found]
    return _merged(track, added)


def _as_filler(note: Placed, stop: int) -> Placed:
    length = min(note.length, stop - note.row)
    return note._replace(length=length, volume=_FILLER_VOLUME, filler=True)


def _gaps(track: Track, rows: int) -> Iterator[tuple[int, int]]:
    free = 0
    for note in track:
        if note.row > free:
            yield free, note.row
        free = note.end
    if rows > free:
        yield free, rows


def _with_drums(drums: Track, roles: Roles, tracks: list[Track], rows: int) -> list[Track]:
    """Each drum goes on the last track that is free on its row."""
    has_drum = {note.row for track in tracks for note in track if note.original.drum}
    bass_attacks: set[int] = set()
    filled: list[Track] = []
    for role, track in zip(roles.tracks[::-1], tracks[::-1], strict=True):
        free = {row for start, stop in _gaps(track, rows) for row in range(start, stop)} - has_drum
        # A drum takes the voice from a bass attack, which a hi-hat is not worth.
        hits = [
            hit
            for hit in drums
            if hit.row in free
            and not (hit.original.drum is Drum.HI_HAT and hit.row in bass_attacks)
        ]
        has_drum.update(map(_row, hits))
        if role.side is Side.BOTTOM:
            bass_attacks.update(map(_row, track))
        filled.append(_merged(track, hits))
    return filled[::-1]


def _merged(track: Track, added: Iterable[Placed]) -> Track:
    return tuple(sorted((*track, *added), key=_row))


def _row(note: Placed) -> int:
    return note.row
