"""A piano roll beside the rows, where there is room: pitch runs across, and time down."""

from collections.abc import Sequence
from functools import lru_cache

from rich.segment import Segment

from tracker.song.edits.lanes import TrackLane
from tracker.song.limits import LOWEST_NOTE
from tracker.song.model import NOTE_OFF, Pattern, Row
from tracker.song.notes import clamp_note
from tracker.ui import theme
from tracker.ui.text import Line
from tracker.ui.theme import ink

_DRUM = 0  # in place of a note
_DRUM_CELLS = 2
_LOOK_BACK = 32  # rows in which to find the note that is still held
_Mark = tuple[int, bool] | None  # a note, and whether it starts on this row


class Roll:
    """A cell is one semitone wide if the tune's range allows it."""

    def __init__(self) -> None:
        self._lanes: Sequence[TrackLane] = ()
        self._known: dict[int, tuple[_Mark, _Mark]] = {}  # by row
        self._drums: list[bool] = []
        self._pitches: dict[str, tuple[Pattern, set[int]]] = {}
        self._lowest, self._per_cell, self._width = 36, 1, 0

    def follow(self, lanes: Sequence[TrackLane], width: int) -> None:
        if lanes is self._lanes and width == self._width:
            return
        song = lanes[0].song
        if (drums := [each.is_drum for each in song.instruments]) != self._drums:
            self._drums, self._pitches = drums, {}
        pitches = {
            clamp_note(pitch + transpose)
            for name, transpose in {order for lane in lanes for order in lane.track.orders}
            for pitch in self._extremes(song.pattern_named[name])
        } or {60}
        lowest, highest, cells = min(pitches), max(pitches), width - _DRUM_CELLS
        self._lanes, self._width, self._known = lanes, width, {}
        self._per_cell = -(-(highest - lowest + 1) // cells)
        shown = range(self._lowest, self._lowest + cells * self._per_cell)
        if lowest not in shown or highest not in shown:  # else it keeps still while notes are typed
            self._lowest = max((lowest + highest + 2 - len(shown)) // 2, LOWEST_NOTE)

    def _extremes(self, pattern: Pattern) -> set[int]:
        if self._pitches.get(pattern.name, (None,))[0] is not pattern:
            notes = [
                row.note
                for row in pattern.rows
                if row.note is not None and row.note != NOTE_OFF
                if row.instrument is None or not self._drums[row.instrument]
            ]
            self._pitches[pattern.name] = (pattern, {min(notes), max(notes)} if notes else set())
        return self._pitches[pattern.name][1]

    def _marks(self, lane: TrackLane, rows: range) -> list[_Mark]:
        marks: list[_Mark] = []
        held: _Mark = None
        drum = self._drums[0]
        for cell in map(lane.cell, range(max(rows.start - _LOOK_BACK, 0), rows.stop)):
            row = cell.sounding if cell else Row(NOTE_OFF)
            drum = drum if row.instrument is None else self._drums[row.instrument]
            if row.note is None:
                marks.append(held)
            elif row.note == NOTE_OFF or drum:
                marks.append(None if row.note == NOTE_OFF else (_DRUM, True))
                held = None
            else:
                marks.append((row.note, True))
                held = (row.note, False)
        return marks[-len(rows) :]

    def _marks_at(self, row: int) -> tuple[_Mark, _Mark]:
        if row not in self._known:
            rows = range(row, row + _LOOK_BACK)
            lead, bass = (self._marks(lane, rows) for lane in self._lanes)
            self._known |= zip(rows, zip(lead, bass, strict=True), strict=True)
        return self._known[row]

    def head(self) -> Line:
        text = [" "] * self._width
        for note, x in _octaves(self._lowest, self._per_cell, self._width - 1):
            text[x : x + 2] = f"C{note // 12 - 1}"
        return [Segment("".join(text), ink(theme.MUTED, theme.PANEL))]

    def line(self, row: int, on: str) -> Line:
        return _line(self._marks_at(row), self._lowest, self._per_cell, self._width, on)


def _octaves(lowest: int, per_cell: int, width: int) -> list[tuple[int, int]]:
    """Each C in view, with its cell."""
    cells = ((note, _DRUM_CELLS + (note - lowest) // per_cell) for note in range(36, 109, 12))
    return [(note, x) for note, x in cells if _DRUM_CELLS <= x < width]


@lru_cache(maxsize=2048)
def _line(marks: tuple[_Mark, _Mark], lowest: int, per_cell: int, width: int, on: str) -> Line:
    ground = ink(theme.RAISED, on)
    cells = [Segment(" ", ground)] * width
    for _, x in _octaves(lowest, per_cell, width):
        cells[x] = Segment("│", ground)
    for track in (1, 0):
        if mark := marks[track]:
            (note, starts), colour = mark, theme.SOURCES[track]
            if note == _DRUM:
                cells[track] = Segment("•", ink(colour, on))
            elif _DRUM_CELLS <= (x := _DRUM_CELLS + (note - lowest) // per_cell) < width:
                cells[x] = Segment(
                    "█" if starts else "┃", ink(colour if starts else theme.shade(colour, 0.7), on)
                )
    return list(Segment.simplify(cells))
