"""A piano roll: pitch runs across and time down, with the source's notes behind the tracks'."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from tracker.song.limits import LOWEST_NOTE
from tracker.ui import theme
from tracker.ui.state.cursor import clamp
from tracker.ui.state.editor import Editor
from tracker.ui.state.roll_marks import NoteStatus, PlayedMark, RollMarks, SourceMark
from tracker.ui.state.track_marks import DRUM
from tracker.ui.styled_text import Line
from tracker.ui.theme import ink

DROPPED = "\N{MULTIPLICATION SIGN}"
DOUBT = "?"
SOURCE_SIGNS = {NoteStatus.HELD: "░", NoteStatus.KEPT: "▒", NoteStatus.DROPPED: DROPPED}
_DRUM_CELLS = 3  # the tracks', the source's, and a gap


class _Scale(NamedTuple):
    lowest: int
    per_cell: int  # semitones
    cell_width: int
    width: int

    def column(self, pitch: int) -> int:
        return _DRUM_CELLS + (pitch - self.lowest) // self.per_cell * self.cell_width

    def octaves(self) -> list[tuple[int, int]]:
        """Each C in view, with its column."""
        columns = ((note, self.column(note)) for note in range(24, 109, 12))
        return [(note, x) for note, x in columns if _DRUM_CELLS <= x < self.width - 1]


class Roll:
    """The tracks' notes are always in view, and as many of the source's as there is room for."""

    def __init__(self) -> None:
        self._scale = _Scale(36, 1, 1, 0)
        self._marks: RollMarks
        self._editor: Editor

    def fit(self, editor: Editor, width: int) -> None:
        """Choose the pitches in view. Call it before drawing."""
        self._editor, self._marks, file = editor, editor.marks, editor.source.file
        tracks = self._marks.pitches
        wanted = file.pitches if file else tracks
        wanted = range(min(wanted.start, tracks.start), max(wanted.stop, tracks.stop))
        cell_width = 2 if file and 2 * len(wanted) <= width - _DRUM_CELLS else 1
        cells = max((width - _DRUM_CELLS) // cell_width, 1)
        per_cell = -(-len(tracks) // cells)
        room, lowest = cells * per_cell, self._scale.lowest
        centred = (wanted.start + wanted.stop + 1 - room) // 2
        if file:
            lowest = clamp(centred, tracks.stop - room, tracks.start)
        elif tracks.start < lowest or tracks.stop > lowest + room:  # else it keeps still for typing
            lowest = max(centred, LOWEST_NOTE)
        self._scale = _Scale(lowest, per_cell, cell_width, width)

    def head(self) -> Line:
        scale = self._scale
        text = [*"drm".ljust(scale.width)]
        for note, x in scale.octaves():
            if x > _DRUM_CELLS:
                text[x : x + 2] = f"C{note // 12 - 1}"
        return [Segment("".join(text), ink(theme.MUTED, theme.PANEL))]

    def line(self, rows: range, on: str, with_source: bool = True) -> Line:
        source = self._marks.source(rows) if with_source else frozenset()
        played, is_left_out = self._marks.played(rows), self._editor.is_left_out
        on_one_row = played if len(rows) == 1 else ()
        dimmed = frozenset(it for it in on_one_row if is_left_out(it.track, rows[0]))
        return _line(played, dimmed, source, self._scale, on)


def source_style(status: NoteStatus, on: str) -> Style:
    """For a note of the chosen part."""
    if status is NoteStatus.DROPPED:
        return ink(theme.TEXT, theme.shade(theme.BAD, 0.55), True)
    return ink(theme.MUTED if status is NoteStatus.HELD else theme.TEXT, on)


@lru_cache(maxsize=2048)
def _line(
    tracks: frozenset[PlayedMark],
    dimmed: frozenset[PlayedMark],
    source: frozenset[SourceMark],
    scale: _Scale,
    on: str,
) -> Line:
    ground, faint = ink(theme.RAISED, on), ink(theme.FAINT, on)
    cells = [(" ", ground)] * max(scale.width, _DRUM_CELLS + 1)
    for _, x in scale.octaves():
        cells[x] = ("│", ground)

    def put(pitch: int, sign: str, style: Style) -> None:
        if _DRUM_CELLS <= (x := scale.column(pitch)) <= scale.width - scale.cell_width:
            second = [(sign if sign in "█▒░" else " ", style)] * (scale.cell_width - 1)
            cells[x : x + scale.cell_width] = [(sign, style), *second]
        elif sign not in "░┃":
            cells[_DRUM_CELLS if x < _DRUM_CELLS else -1] = ("<" if x < _DRUM_CELLS else ">", style)

    for chosen, status, pitch in sorted(source):
        style = source_style(status, on) if chosen else faint
        if pitch == DRUM:
            cells[1] = (DROPPED if status is NoteStatus.DROPPED else "•", style)
        else:
            put(pitch, SOURCE_SIGNS[status], style)
    for mark in sorted(tracks, key=lambda mark: (mark.starts, -mark.track)):
        starts, track, pitch = mark
        colour = theme.shade(theme.CHANNELS[track], theme.DIMMED if mark in dimmed else 1)
        if pitch == DRUM:
            cells[0] = ("•", ink(colour, on))
        elif starts:
            put(pitch, "█", ink(colour, on))
        else:
            put(pitch, "┃", ink(theme.shade(colour, 0.7), on))
    runs = (list(run) for _, run in groupby(cells, key=lambda cell: id(cell[1])))
    return [Segment("".join(sign for sign, _ in run), run[0][1]) for run in runs]
