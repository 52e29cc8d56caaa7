"""A piano roll: pitch runs across and time down, with the source's notes behind the tracks'."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from tracker.song.edits.lanes import TrackLane
from tracker.song.limits import LOWEST_NOTE
from tracker.song.model import NOTE_OFF, Pattern
from tracker.song.notes import clamp_note
from tracker.ui import theme
from tracker.ui.state.cursor import clamp
from tracker.ui.state.roll_marks import DRUM, NoteStatus, RollMarks, SourceMark, TrackMarks
from tracker.ui.state.source import SourceState
from tracker.ui.text import Line
from tracker.ui.theme import ink

DROPPED = "\N{MULTIPLICATION SIGN}"
SOURCE_SIGNS = {NoteStatus.HELD: "░", NoteStatus.KEPT: "▒", NoteStatus.DROPPED: DROPPED}
_DRUM_CELLS = 3  # the lead's, the bass's and the source's
_NO_SOURCE = SourceState()


class _Scale(NamedTuple):
    lowest: int
    per_cell: int  # semitones
    zoom: int  # characters a cell
    width: int

    def column(self, pitch: int) -> int:
        return _DRUM_CELLS + (pitch - self.lowest) // self.per_cell * self.zoom

    def octaves(self) -> list[tuple[int, int]]:
        """Each C in view, with its column."""
        columns = ((note, self.column(note)) for note in range(24, 109, 12))
        return [(note, x) for note, x in columns if _DRUM_CELLS <= x < self.width - 1]


class Roll:
    """The tracks' notes are always in view, and as many of the source's as there is room for."""

    def __init__(self) -> None:
        self._followed: tuple[object, ...] = ()
        self._drums: list[bool] = []
        self._pitches: dict[str, tuple[Pattern, set[int]]] = {}
        self._scale = _Scale(36, 1, 1, 0)
        self.marks: RollMarks

    def follow(
        self, lanes: Sequence[TrackLane], width: int, source: SourceState = _NO_SOURCE
    ) -> None:
        followed = (lanes, width, source.link, id(source.file), source.choice)
        if followed == self._followed:
            return
        self._followed, self.marks = followed, RollMarks(lanes, source)
        tracks = self._track_range(lanes)
        both = source.file.pitches if source.file else tracks
        both = range(min(both.start, tracks.start), max(both.stop, tracks.stop))
        zoom = 2 if source.file and 2 * len(both) <= width - _DRUM_CELLS else 1
        cells = max((width - _DRUM_CELLS) // zoom, 1)
        per_cell = -(-len(tracks) // cells)
        room, lowest = cells * per_cell, self._scale.lowest
        centred = (both.start + both.stop + 1 - room) // 2
        if source.file:
            lowest = clamp(centred, tracks.stop - room, tracks.start)
        elif tracks.start < lowest or tracks.stop > lowest + room:  # else it keeps still for typing
            lowest = max(centred, LOWEST_NOTE)
        self._scale = _Scale(lowest, per_cell, zoom, width)

    def _track_range(self, lanes: Sequence[TrackLane]) -> range:
        song = lanes[0].song
        if (drums := [each.is_drum for each in song.instruments]) != self._drums:
            self._drums, self._pitches = drums, {}
        pitches = {
            clamp_note(pitch + transpose)
            for name, transpose in {order for lane in lanes for order in lane.track.orders}
            for pitch in self._extremes(song.pattern_named[name])
        } or {60}
        return range(min(pitches), max(pitches) + 1)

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

    def head(self) -> Line:
        scale = self._scale
        text = [*"drm".ljust(scale.width)]
        for note, x in scale.octaves():
            if x > _DRUM_CELLS:
                text[x : x + 2] = f"C{note // 12 - 1}"
        return [Segment("".join(text), ink(theme.MUTED, theme.PANEL))]

    def line(self, row: int, on: str) -> Line:
        return _line(self.marks.tracks(row), self.marks.source(row), self._scale, on)


def source_style(status: NoteStatus, on: str) -> Style:
    """For a note of the chosen part."""
    if status is NoteStatus.DROPPED:
        return ink(theme.TEXT, theme.shade(theme.BAD, 0.55), True)
    return ink(theme.MUTED if status is NoteStatus.HELD else theme.TEXT, on)


@lru_cache(maxsize=2048)
def _line(tracks: TrackMarks, source: frozenset[SourceMark], scale: _Scale, on: str) -> Line:
    ground, faint = ink(theme.RAISED, on), ink(theme.FAINT, on)
    cells = [(" ", ground)] * scale.width
    for _, x in scale.octaves():
        cells[x] = ("│", ground)

    def put(pitch: int, sign: str, style: Style) -> None:
        if _DRUM_CELLS <= (x := scale.column(pitch)) <= scale.width - scale.zoom:
            second = [(sign if sign in "█▒░" else " ", style)] * (scale.zoom - 1)
            cells[x : x + scale.zoom] = [(sign, style), *second]
        elif sign not in "░┃":
            cells[_DRUM_CELLS if x < _DRUM_CELLS else -1] = ("<" if x < _DRUM_CELLS else ">", style)

    for chosen, status, pitch in sorted(source):
        style = source_style(status, on) if chosen else faint
        if pitch == DRUM:
            cells[_DRUM_CELLS - 1] = (DROPPED if status is NoteStatus.DROPPED else "•", style)
        else:
            put(pitch, SOURCE_SIGNS[status], style)
    for track in (1, 0):
        if mark := tracks[track]:
            colour = theme.SOURCES[track]
            if mark.pitch == DRUM:
                cells[track] = ("•", ink(colour, on))
            elif mark.starts:
                put(mark.pitch, "█", ink(colour, on))
            else:
                put(mark.pitch, "┃", ink(theme.shade(colour, 0.7), on))
    runs = (list(run) for _, run in groupby(cells, key=lambda cell: id(cell[1])))
    return [Segment("".join(sign for sign, _ in run), run[0][1]) for run in runs]
