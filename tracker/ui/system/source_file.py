"""A tune's source file, imported or read in a Job, and made ready to be drawn and heard."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import floor
from pathlib import Path
from typing import NamedTuple

from tracker.audio.messages import SetSourceNotes, SourceNote
from tracker.importers.arrange.lines import LineNote, Selection
from tracker.importers.doubts import Doubt, find_doubts
from tracker.importers.options import OPTIONS, ImportOptions, split_options
from tracker.importers.score import Drum, Note, Part, Score
from tracker.song.model import SourceLink
from tracker.song.timeline import spans_from
from tracker.system.errors import TrackerError
from tracker.system.progress import Progress
from tracker.ui.system.tasks import Proposal

# The pitch of each drum's body, and the share of noise in it.
_DRUM_SOUNDS = {
    Drum.KICK: (38, 0.05),
    Drum.TOM: (48, 0.1),
    Drum.SNARE: (55, 0.6),
    Drum.HI_HAT: (100, 0.9),
    Drum.CRASH: (90, 1.0),
}
_SOFTEST = 0.3  # so that every note can be heard
_LONGEST_DRAWN = 60  # seconds of one note
_STRAYS = 0.005  # the share of notes at each end of the range that the roll need not make room for


class SourcePart(NamedTuple):
    """What can be chosen: all parts or one; and, for taking, one line of a part."""

    name: str
    notes: tuple[Note, ...]  # by start
    numbers: frozenset[int]  # of those notes
    sound: SetSourceNotes
    part: Part | None = None  # None for all
    selection: Selection = Selection.WHOLE
    line: tuple[LineNote, ...] | None = None  # a whole part has one for each track
    lines: tuple["SourcePart", ...] = ()  # what else can be taken from the part


class SourceFile(NamedTuple):
    score: Score
    checksum: str
    transpose: int  # as at the import
    bass_octave: int
    parts: tuple[SourcePart, ...]  # the first is all of them
    pitches: range  # after the transposition
    by_second: Mapping[int, list[Note]]  # the notes that sound in it
    part_of: Mapping[int, int]  # each note's part, by their numbers
    doubts: Sequence[Doubt] | None = None  # None until they have been looked for


class ReadScore(NamedTuple):
    score: bytes  # pickled: only the next job looks inside, and reading again can take seconds
    parts: tuple[str, ...]


def import_source(
    path: Path, known: ReadScore | None, values: Mapping[str, object], progress: Progress
) -> Iterator[tuple[str, ...] | ReadScore | SourceFile | Proposal]:
    """First the options that the format lacks, then the notes, and last the song."""
    from tracker.api.whole_import import import_file
    from tracker.importers.readers import read_score, unused_options
    from tracker.importers.report import summarise

    reading, options = split_options(values)
    if known:
        score = pickle.loads(known.score)
    else:
        yield unused_options(path)
        score = read_score(path, reading, progress)
        parts = tuple(
            f"{number:4} {notes:6,} {drums:6,}  {span:11} {name}"
            for number, name, notes, drums, span in map(summarise, score.parts)
        )
        yield ReadScore(pickle.dumps(score), (f"Part  Notes  Drums  {'Range':11} Name", *parts))
    song, report = import_file(path, values, progress=progress, score=score)
    tune = song.tunes[report.tune]
    doubts = find_doubts(tune, report.arranging.kept, tune.source.spans if tune.source else ())
    yield _source_file(path, score, options)._replace(doubts=doubts)
    yield Proposal(song, (*(f"Warning: {each}" for each in report.warnings), *report.lines()))


def read_source(link: SourceLink, progress: Progress) -> SourceFile:
    return _source_file(Path(link.path), *_read(link, progress))


def read_doubts(link: SourceLink, progress: Progress) -> list[Doubt]:
    """A song file does not hold them, so the source is arranged again."""
    from tracker.importers.pipeline import arrange_score

    song, report, row_times = arrange_score(*_read(link, progress), progress)
    return find_doubts(song.tunes[0], report.kept, spans_from(row_times))


def _read(link: SourceLink, progress: Progress) -> tuple[Score, ImportOptions]:
    from tracker.importers.link import read_linked

    path = Path(link.path)
    if not path.is_file():
        raise TrackerError(f"{path} is missing")
    known = {name: value for name, value in link.options if name in OPTIONS}
    reading, options = split_options(known)
    return read_linked(link, reading, progress), options


def _source_file(path: Path, score: Score, options: ImportOptions) -> SourceFile:
    from tracker.importers.arrange.part_rows import selections
    from tracker.importers.link import checksum
    from tracker.importers.report import plain_text

    shift = options.transpose
    notes = [note for part in score.parts for note in part.notes]
    parts = [_part("All parts", notes, shift)]
    for part in (part for part in score.parts if part.notes):
        name = f"{part.number} {plain_text(part.name)}".strip()
        first, *others = (_selected(name, part, way, shift) for way in selections(part))
        parts.append(first._replace(name=name, lines=tuple(others)))
    pitches = sorted(note.pitch + shift for note in notes if not note.drum) or [60]
    strays = int(_STRAYS * len(pitches))
    span = range(pitches[strays], pitches[-1 - strays] + 1)
    part_of = {note.number: part.number for part in score.parts for note in part.notes}
    return SourceFile(
        score,
        checksum(path),
        shift,
        options.bass_octave,
        tuple(parts),
        span,
        _by_second(notes),
        part_of,
    )


def _selected(name: str, part: Part, selection: Selection, shift: int) -> SourcePart:
    from tracker.importers.arrange.part_rows import selected_notes

    if selection is Selection.WHOLE:
        line, notes = None, [note for note in part.notes if not note.drum]
    else:
        line = selected_notes(part, selection)
        notes = [each.note for each in line]
    whole = _part(f"{name}, {selection}", notes, shift)
    return whole._replace(part=part, selection=selection, line=line)


def _part(name: str, notes: Iterable[Note], shift: int) -> SourcePart:
    ordered = tuple(sorted(notes, key=lambda note: note.start))
    sound = SetSourceNotes.of(_tone(note, shift) for note in ordered)
    numbers = frozenset(note.number for note in ordered)
    return SourcePart(name, ordered, numbers, sound)


def _tone(note: Note, shift: int) -> SourceNote:
    pitch, noise = _DRUM_SOUNDS[note.drum] if note.drum else (note.pitch + shift, 0)
    return SourceNote(note.start, note.end, pitch, max(note.loudness, _SOFTEST), noise)


def _by_second(notes: Iterable[Note]) -> dict[int, list[Note]]:
    index = defaultdict(list)
    for note in notes:
        end = note.start if note.drum else min(note.end, note.start + _LONGEST_DRAWN)
        for second in range(floor(note.start), floor(max(end, note.start)) + 1):
            index[second].append(note)
    return dict(index)
