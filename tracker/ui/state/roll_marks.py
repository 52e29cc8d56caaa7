"""What the piano roll shows on some rows: the tracks' notes, and the source's behind them."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple, TypeVar

from tracker.importers.score import Note
from tracker.song.edits.lanes import TrackLane
from tracker.song.model import Instrument
from tracker.system.text import counted
from tracker.ui.state.source_state import SourceState
from tracker.ui.state.track_marks import DRUM, TrackMark, TrackMarks, track_marks
from tracker.ui.system.source_file import SourcePart

OWN_NOTES = -1  # in place of a part's number, where a track follows none
_T = TypeVar("_T")


class NoteStatus(IntEnum):
    """Of two source notes in one cell, the higher value is drawn."""

    HELD = 0
    KEPT = 1
    DROPPED = 2


class SourceMark(NamedTuple):
    chosen: bool  # it is in the chosen part
    status: NoteStatus
    pitch: int


_source_mark = cache(SourceMark)  # the whole tune has thousands, and few that differ


class PlayedMark(NamedTuple):
    starts: bool
    track: int
    pitch: int


class NoteCount(NamedTuple):
    """The numbers of the source's notes that start on some rows."""

    notes: frozenset[int]
    dropped: frozenset[int]

    def text(self, part: SourcePart) -> str:
        """Empty if the part has none of them."""
        notes, dropped = (len(each & part.numbers) for each in self)
        return f"{counted(notes, 'note')}, {dropped:,} dropped" if notes else ""

    def ways(self, part: SourcePart) -> list[SourcePart]:
        """The part and its lines, but for those with none of them or the same as an earlier one."""
        ways: dict[frozenset[int], SourcePart] = {}
        for way in (part, *part.lines):
            ways.setdefault(self.notes & way.numbers, way)
        return [way for numbers, way in ways.items() if numbers]


class RollMarks:
    """A source note counts as dropped for as long as no track plays it.

    Each answer is kept until an edit changes the rows that it is about.
    """

    def __init__(self, source: SourceState) -> None:
        self.tracks: list[list[TrackMark | None]] = []
        self.pitches = range(0)  # of the tracks
        self._source = source
        self._lanes: Sequence[TrackLane] = ()
        self._marks: dict[int, TrackMarks] = {}
        self._instruments: tuple[Instrument, ...] = ()
        self._compared_with: object = None
        self._known: dict[object, tuple[object, Any]] = {}
        self._prepared = 0  # rows

    def update(self, lanes: Sequence[TrackLane]) -> None:
        instruments, link, file = lanes[0].song.instruments, self._source.link, self._source.file
        now = instruments, link and link.spans, file and file.parts
        if now != self._compared_with:
            self._compared_with, self._instruments = now, instruments
            self._known, self._prepared = {}, 0
        if lanes is not self._lanes:
            rows = max(lane.length for lane in lanes)
            marks = [track_marks(it, rows, self._marks.get(at)) for at, it in enumerate(lanes)]
            self._marks = dict(enumerate(marks))
            pitches = {pitch for each in marks for pitch in each.pitches} or {60}
            self._lanes, self.tracks = lanes, [each.rows for each in marks]
            self.pitches = range(min(pitches), max(pitches) + 1)

    def basis(self, track: int) -> object:
        """It stays equal for as long as the track's rows and their comments do."""
        return self._marks[track].basis

    def prepare(self, count: int) -> None:
        """Compare some more rows with the source, so that zooming out need not wait for all."""
        stop = min(self._prepared + count, len(self.tracks[0]))
        for row in range(self._prepared, stop):
            self._statuses(row)
        self._prepared = stop

    def played(self, rows: range) -> frozenset[PlayedMark]:
        def find() -> frozenset[PlayedMark]:
            return frozenset(
                PlayedMark(mark.starts, track, mark.pitch)
                for track, marks in enumerate(self.tracks)
                for mark in set(marks[rows.start : rows.stop])
                if mark
            )

        return self._cached("played", rows, find)

    def source(self, rows: range) -> frozenset[SourceMark]:
        file, part = self._source.file, self._source.part
        if file is None or part is None:
            return frozenset()

        def one_of_each_kind() -> dict[tuple[int, NoteStatus, int], int]:
            notes = [(note, NoteStatus.HELD) for note in self._source.notes_on(rows.start).held]
            notes += [pair for row in rows for pair in self._statuses(row)]
            return {
                (file.part_of[note.number], status, self._pitch(note)): note.number
                for note, status in notes
            }

        def find() -> frozenset[SourceMark]:
            kinds = self._cached("kinds", rows, one_of_each_kind).items()
            return frozenset(
                _source_mark(number in part.numbers, status, pitch)
                for (_, status, pitch), number in kinds
            )

        return self._cached(self._source.choice, rows, find)

    def notes_in(self, rows: range) -> NoteCount:
        def count() -> NoteCount:
            notes = {note.number: status for row in rows for note, status in self._statuses(row)}
            dropped = (number for number, status in notes.items() if status is NoteStatus.DROPPED)
            return NoteCount(frozenset(notes), frozenset(dropped))

        return self._cached("count", rows, count)

    def followed(self, rows: range) -> list[int | None]:
        """For each track, the part that has most of its notes. None where it starts no note."""
        return self._cached("parts", rows, lambda: [self._part(it, rows) for it in self.tracks])

    def _cached(self, question: object, rows: range, find: Callable[[], _T]) -> _T:
        around = slice(max(rows.start - 1, 0), rows.stop + 1)
        marks = [track[around] for track in self.tracks]
        known = self._known.get((question, rows))
        if known is None or known[0] != marks:
            known = self._known[question, rows] = marks, find()
        answer: _T = known[1]
        return answer

    def _part(self, marks: list[TrackMark | None], rows: range) -> int | None:
        """A note in the same octave counts double. Of equals, the one with fewer notes wins."""
        part_of = self._source.file.part_of if self._source.file else {}
        votes: Counter[int] = Counter()
        starts = 0
        for row, mark in enumerate(marks[rows.start : rows.stop], rows.start):
            if mark and mark.starts:
                starts += 1
                weights: dict[int, int] = {}
                for note in self._source.notes_on(row).starting:
                    if _class(pitch := self._pitch(note)) == _class(mark.pitch):
                        part = part_of[note.number]
                        weights[part] = max(weights.get(part, 1), 1 + (pitch == mark.pitch))
                for part, weight in weights.items():
                    votes[part] += weight
        notes = Counter(
            part_of[note.number] for row in rows for note in self._source.notes_on(row).starting
        )
        part = max(votes, key=lambda each: (votes[each], -notes[each]), default=OWN_NOTES)
        return None if not starts else part if 2 * votes[part] > starts else OWN_NOTES

    def _statuses(self, row: int) -> list[tuple[Note, NoteStatus]]:
        """A note is kept on its row; or in any octave or a row away, by a spare note of a track."""

        def find() -> list[tuple[Note, NoteStatus]]:
            marks = self._starting(row)
            pitches = {mark.pitch for mark in marks}
            classes = {it for mark in marks for it in _chord(mark, self._instruments)}
            for near in range(max(row - 1, 0), row + 2):
                classes.update(map(_class, self._spare(near)))
            kept = (it in pitches or _class(it) in classes for it in map(self._pitch, notes))
            statuses = (NoteStatus.KEPT if each else NoteStatus.DROPPED for each in kept)
            return list(zip(notes, statuses, strict=True))

        notes = self._source.notes_on(row).starting
        return self._cached("statuses", range(row, row + 1), find) if notes else []

    def _starting(self, row: int) -> list[TrackMark]:
        return [mark for it in self.tracks if row < len(it) and (mark := it[row]) and mark.starts]

    def _spare(self, row: int) -> set[int]:
        """The pitches that the tracks start on this row and the source does not."""
        pitches = {mark.pitch for mark in self._starting(row)}
        return pitches.difference(map(self._pitch, self._source.notes_on(row).starting))

    def _pitch(self, note: Note) -> int:
        file = self._source.file
        return DRUM if note.drum else note.pitch + (file.transpose if file else 0)


def _class(pitch: int) -> int:
    return DRUM if pitch == DRUM else pitch % 12


def _chord(mark: TrackMark, instruments: Sequence[Instrument]) -> list[int]:
    """The other pitch classes that a note's arpeggio repeats."""
    arpeggio = instruments[mark.instrument].arpeggio
    if mark.pitch == DRUM or not arpeggio.steps:
        return []
    steps = arpeggio.steps[arpeggio.restart :]
    return [_class(mark.pitch + step) for step in steps if isinstance(step, int) and step]
