"""Drums and third-voice notes, on rows where the lead or the bass leaves its track free."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence

from tracker.importers.arrange.lines import Side
from tracker.importers.arrange.placing import Placed, Track, place
from tracker.importers.arrange.roles import Roles
from tracker.importers.score import Drum, Note, Part
from tracker.importers.timing.grid import Grid

_FILLER_VOLUME = 12
_DRUM_ORDER = (Drum.SNARE, Drum.KICK, Drum.TOM, Drum.CRASH, Drum.HI_HAT)
_SOFTEST_DRUM = 0.4  # against the loudest of its kind; softer ones are ghost notes
_FURTHEST_DRUM = 0.45  # rows; one halfway between two belongs to neither
_LEAD_GAP_BEATS, _BASS_GAP_BEATS = 3, 4  # a shorter rest belongs to the phrase
_BREATH = 2.0  # seconds; so does a shorter one than this, however quick the beat
_HIGHEST_BASS_FILLER = 60
_MOST_DOUBLING = 0.6


def fill(
    drums: Track, roles: Roles, lead: Track, bass: Track, grid: Grid, rows: int
) -> tuple[Track, Track]:
    """The lead and the bass with more notes. None of those that they had is changed."""
    choices = [(line, place(line.notes, grid, rows)) for line in roles.fillers]
    upper = [notes for line, notes in choices if line.side is Side.TOP]
    lower = [tuple(n for n in notes if n.pitch <= _HIGHEST_BASS_FILLER) for _, notes in choices]

    def rest_of(beats: int, seconds: float) -> Callable[[int, int], bool]:
        return lambda start, stop: bool(
            stop - start >= beats * grid.beat and grid.times[stop] - grid.times[start] >= seconds
        )

    breath = 0 if roles.chip_music else _BREATH  # chip music leaves few rests open
    lead = _with_notes(lead, bass, upper, rest_of(_LEAD_GAP_BEATS, breath), rows)
    bass = _with_notes(bass, lead, lower, rest_of(_BASS_GAP_BEATS, 0), rows)
    return _with_drums(drums, lead, bass, rows)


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


def _with_notes(
    track: Track,
    other: Track,
    choices: Sequence[Track],
    long_enough: Callable[[int, int], bool],
    rows: int,
) -> Track:
    used = {note.source.number for note in (*track, *other)}
    doubled = {(note.row, note.pitch % 12) for note in other}
    for choice in choices:
        notes = [note for note in choice if note.source.number not in used]
        added: list[Placed] = []
        for start, stop in _gaps(track, rows):
            if not long_enough(start, stop):
                continue
            found = notes[bisect_left(notes, start, key=_row) : bisect_left(notes, stop, key=_row)]
            # A line that only doubles the other track adds nothing.
            doubling = sum((note.row, note.pitch % 12) in doubled for note in found)
            if doubling <= _MOST_DOUBLING * len(found):
                added += [_as_filler(note, stop) for note in found]
        used.update(note.source.number for note in added)
        track = _merged(track, added)
    return track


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


def _with_drums(drums: Track, lead: Track, bass: Track, rows: int) -> tuple[Track, Track]:
    free_lead, free_bass = (
        {row for start, stop in _gaps(track, rows) for row in range(start, stop)}
        for track in (lead, bass)
    )
    struck = {note.row for note in (*lead, *bass) if note.source.drum}
    bass_attacks = {note.row for note in bass}
    on_lead, on_bass = [], []
    for hit in drums:
        if hit.row in struck:
            continue
        # On the lead a drum takes the voice from a bass attack, which a hi-hat is not worth.
        too_slight = hit.source.drum is Drum.HI_HAT and hit.row in bass_attacks
        if hit.row in free_bass:
            on_bass.append(hit)
        elif hit.row in free_lead and not too_slight:
            on_lead.append(hit)
    return _merged(lead, on_lead), _merged(bass, on_bass)


def _merged(track: Track, added: Iterable[Placed]) -> Track:
    return tuple(sorted((*track, *added), key=_row))


def _row(note: Placed) -> int:
    return note.row
