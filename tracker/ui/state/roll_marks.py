"""What the piano roll shows on each row: the tracks' notes, and the source's behind them."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from tracker.importers.score import Note
from tracker.song.edits.lanes import TrackLane
from tracker.song.model import NOTE_OFF, FixedNote, Instrument, Row
from tracker.ui.state.source import SourceState
from tracker.ui.system.source_file import SourcePart
from tracker.ui.text import counted

DRUM = -1000  # in place of a pitch
_BLOCK = 16  # rows that are worked out together
_LOOK_BACK = 128  # rows in which to find the note that is still held


class TrackMark(NamedTuple):
    pitch: int
    starts: bool
    instrument: int


class NoteStatus(IntEnum):
    """Of two source notes in one cell, the higher value is drawn."""

    HELD = 0
    KEPT = 1
    DROPPED = 2


class SourceMark(NamedTuple):
    chosen: bool  # it is in the chosen part
    status: NoteStatus
    pitch: int


class NoteCount(NamedTuple):
    """The numbers of the source's notes that start on some rows."""

    notes: frozenset[int]
    dropped: frozenset[int]

    def text(self, part: SourcePart) -> str:
        """Empty if the part has none of them."""
        notes, dropped = (len(each & part.numbers) for each in self)
        return f"{counted(notes, 'note')}, {dropped:,} dropped" if notes else ""


class _Strikes(NamedTuple):
    """What the tracks start on one row."""

    pitches: set[int]
    spare: set[int]  # the pitch classes of those that the source does not start there
    chord: set[int]  # the pitch classes that their arpeggios add


TrackMarks = tuple[TrackMark | None, TrackMark | None]


class RollMarks:
    """For one version of the song. A note counts as dropped for as long as no track plays it."""

    def __init__(self, lanes: Sequence[TrackLane], source: SourceState) -> None:
        self._lanes, self._source = lanes, source
        self._instruments = lanes[0].song.instruments
        self._shift = source.file.transpose if source.file else 0
        self._tracks: dict[int, TrackMarks] = {}
        self._behind: dict[int, frozenset[SourceMark]] = {}
        self._struck: dict[int, _Strikes] = {}

    def tracks(self, row: int) -> TrackMarks:
        if row not in self._tracks:
            rows = range(row - row % _BLOCK, row - row % _BLOCK + _BLOCK)
            lead, bass = (self._track_marks(lane, rows) for lane in self._lanes)
            self._tracks |= zip(rows, zip(lead, bass, strict=True), strict=True)
        return self._tracks[row]

    def source(self, row: int) -> frozenset[SourceMark]:
        if (part := self._source.part) is None:
            return frozenset()
        if row not in self._behind:
            held = self._source.notes_on(row).held
            self._behind[row] = frozenset(
                SourceMark(note.number in part.numbers, status, self._pitch(note))
                for note, status in (
                    *self._statuses(row),
                    *((note, NoteStatus.HELD) for note in held),
                )
            )
        return self._behind[row]

    def notes_in(self, rows: range) -> NoteCount:
        statuses = {note.number: status for row in rows for note, status in self._statuses(row)}
        dropped = (number for number, status in statuses.items() if status is NoteStatus.DROPPED)
        return NoteCount(frozenset(statuses), frozenset(dropped))

    def _statuses(self, row: int) -> Iterator[tuple[Note, NoteStatus]]:
        """A note is kept on its row; or in any octave or a row away, by a spare note of a track."""
        if notes := self._source.notes_on(row).starting:
            here = self._strikes(row)
            near = self._strikes(max(row - 1, 0)).spare | self._strikes(row + 1).spare
            classes = here.chord | here.spare | near
            for note in notes:
                pitch = self._pitch(note)
                kept = pitch in here.pitches or _class(pitch) in classes
                yield note, NoteStatus.KEPT if kept else NoteStatus.DROPPED

    def _strikes(self, row: int) -> _Strikes:
        if row not in self._struck:
            marks = [mark for mark in self.tracks(row) if mark and mark.starts]
            pitches = {mark.pitch for mark in marks}
            spare = pitches.difference(map(self._pitch, self._source.notes_on(row).starting))
            chord = {
                it for mark in marks for it in _chord(mark, self._instruments[mark.instrument])
            }
            self._struck[row] = _Strikes(pitches, set(map(_class, spare)), chord)
        return self._struck[row]

    def _pitch(self, note: Note) -> int:
        return DRUM if note.drum else note.pitch + self._shift

    def _track_marks(self, lane: TrackLane, rows: range) -> list[TrackMark | None]:
        marks: list[TrackMark | None] = []
        held: TrackMark | None = None
        number = 0
        for cell in map(lane.cell, range(_last_attack(lane, rows.start), rows.stop)):
            row = cell.sounding if cell else Row(NOTE_OFF)
            number = number if row.instrument is None else row.instrument
            if row.note is None:
                marks.append(held)
            elif row.note == NOTE_OFF or self._instruments[number].is_drum:
                marks.append(None if row.note == NOTE_OFF else TrackMark(DRUM, True, number))
                held = None
            else:
                marks.append(TrackMark(row.note, True, number))
                held = TrackMark(row.note, False, number)
        return marks[-len(rows) :]


def _last_attack(lane: TrackLane, row: int) -> int:
    """The latest row up to this one that needs no earlier row to be understood."""
    earliest = max(row - _LOOK_BACK, 0)
    for at in range(row, earliest, -1):
        cell = lane.cell(at)
        if cell is None or (cell.written.note is not None and cell.written.instrument is not None):
            return at
    return earliest


def _class(pitch: int) -> int:
    return DRUM if pitch == DRUM else pitch % 12


def _chord(mark: TrackMark, instrument: Instrument) -> list[int]:
    """The other pitch classes that a note's arpeggio repeats, and the drum that it begins with."""
    steps, restart = instrument.arpeggio.steps, instrument.arpeggio.restart
    if mark.pitch == DRUM or not steps:
        return []
    tones = [mark.pitch + step for step in steps[restart:] if isinstance(step, int) and step]
    return [*map(_class, tones), *[DRUM] * isinstance(steps[0], FixedNote)]
