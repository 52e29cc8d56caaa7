"""What the piano roll shows on each row: the tracks' notes, and the source's behind them."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from tracker.importers.score import Note
from tracker.song.edits.lanes import TrackLane
from tracker.song.model import NOTE_OFF, FixedNote, Instrument, Row
from tracker.ui.state.source import SourceState
from tracker.ui.system.source_file import SourcePart
from tracker.ui.text import counted

DRUM = -1000  # in place of a pitch
_LOOK_BACK = 32  # rows in which to find the note that is still held


class TrackMark(NamedTuple):
    pitch: int
    starts: bool
    instrument: int


class Fate(IntEnum):
    """Of two source notes in one cell, the higher value is drawn."""

    HELD = 0
    KEPT = 1
    DROPPED = 2


class SourceMark(NamedTuple):
    chosen: bool  # it is in the chosen part
    fate: Fate
    pitch: int


class NoteCount(NamedTuple):
    """The numbers of the source's notes that start on some rows."""

    notes: frozenset[int]
    dropped: frozenset[int]

    def text(self, part: SourcePart) -> str:
        """Empty if the part has none of them."""
        notes, dropped = (len(each & part.numbers) for each in self)
        return f"{counted(notes, 'note')}, {dropped:,} dropped" if notes else ""


TrackMarks = tuple[TrackMark | None, TrackMark | None]


class RollMarks:
    """For one version of the song. A note counts as dropped for as long as no track plays it."""

    def __init__(self, lanes: Sequence[TrackLane], source: SourceState) -> None:
        self._lanes, self._source = lanes, source
        self._instruments = lanes[0].song.instruments
        self._shift = source.file.transpose if source.file else 0
        self._tracks: dict[int, TrackMarks] = {}
        self._behind: dict[int, frozenset[SourceMark]] = {}
        self._played: dict[tuple[int, int], bool] = {}  # by note number and row

    def tracks(self, row: int) -> TrackMarks:
        if row not in self._tracks:
            rows = range(row, row + _LOOK_BACK)
            lead, bass = (self._track_marks(lane, rows) for lane in self._lanes)
            self._tracks |= zip(rows, zip(lead, bass, strict=True), strict=True)
        return self._tracks[row]

    def source(self, row: int) -> frozenset[SourceMark]:
        if (part := self._source.part) is None:
            return frozenset()
        if row not in self._behind:
            starting, held = self._source.notes_on(row)
            fates = [(note, Fate.HELD) for note in held]
            fates += [(n, Fate.KEPT if self._is_played(n, row) else Fate.DROPPED) for n in starting]
            self._behind[row] = frozenset(
                SourceMark(note.number in part.numbers, fate, self._pitch(note))
                for note, fate in fates
            )
        return self._behind[row]

    def notes_in(self, rows: range) -> NoteCount:
        played = {
            note.number: self._is_played(note, row)
            for row in rows
            for note in self._source.notes_on(row).starting
        }
        return NoteCount(frozenset(played), frozenset(n for n in played if not played[n]))

    def _is_played(self, note: Note, row: int) -> bool:
        if (note.number, row) not in self._played:
            self._played[note.number, row] = self._find_played(note, row)
        return self._played[note.number, row]

    def _find_played(self, note: Note, row: int) -> bool:
        """On its row; or in any octave or a row away, by a note that stands for no other."""
        pitch = self._pitch(note)
        if pitch in self._struck(row):
            return True
        for near in range(max(row - 1, 0), row + 2):
            exact = {self._pitch(other) for other in self._source.notes_on(near).starting}
            for spare in self._struck(near) - exact:
                if (spare == DRUM) == (pitch == DRUM) and (spare - pitch) % 12 == 0:
                    return True
        return False

    def _pitch(self, note: Note) -> int:
        return DRUM if note.drum else note.pitch + self._shift

    def _struck(self, row: int) -> set[int]:
        return {
            pitch
            for mark in self.tracks(row)
            if mark and mark.starts
            for pitch in _pitches(mark.pitch, self._instruments[mark.instrument])
        }

    def _track_marks(self, lane: TrackLane, rows: range) -> list[TrackMark | None]:
        marks: list[TrackMark | None] = []
        held: TrackMark | None = None
        number = 0
        for cell in map(lane.cell, range(max(rows.start - _LOOK_BACK, 0), rows.stop)):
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


def _pitches(note: int, instrument: Instrument) -> list[int]:
    """The note, the chord that its arpeggio repeats, and the drum that it may begin with."""
    arpeggio = instrument.arpeggio
    chord = [note + step for step in arpeggio.steps[arpeggio.restart :] if isinstance(step, int)]
    drum = bool(arpeggio.steps) and isinstance(arpeggio.steps[0], FixedNote)
    return [note, *chord, *[DRUM] * drum]
