"""A piano roll beside the rows, where there is room: pitch runs across, and time down."""

from functools import lru_cache

from rich.segment import Segment

from tracker.engine.flatten import FlatTrack, flatten_track
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE
from tracker.song.model import Song, Track, Tune
from tracker.ui import theme
from tracker.ui.text import Line
from tracker.ui.theme import ink

_DRUM = 0  # in place of a note
_DRUM_CELLS = 2
_Mark = tuple[int, bool] | None  # a note, and whether it starts on this row


class _Notes:
    """What one track holds on each row."""

    def __init__(self, song: Song, track: Track) -> None:
        self.song, self.track = song, track
        self._flat: FlatTrack = flatten_track(song, track)
        self._marks: list[_Mark] = []
        held: _Mark = None
        for step in self._flat.steps:
            note = step.note
            if note is None and step.slide and LOWEST_NOTE < step.slide.target < HIGHEST_NOTE:
                note = step.slide.target
            if note is not None:
                mark, held = (note, True), (note, False)
                self._marks.append(mark)
            elif step.attack is not None or step.off:
                held = None
                self._marks.append(None if step.off else (_DRUM, True))
            else:
                self._marks.append(held)
        self.pitches = {mark[0] for mark in self._marks if mark} - {_DRUM}

    def is_of(self, song: Song, track: Track) -> bool:
        return (
            track == self.track
            and song.instruments is self.song.instruments
            and all(
                song.pattern_named[name] is self.song.pattern_named[name]
                for name, _ in track.orders
            )
        )

    def at(self, row: int) -> _Mark:
        position = self._flat.position(row)
        return None if position is None else self._marks[position]


class Roll:
    """A cell is one semitone wide if the tune's range allows it."""

    def __init__(self) -> None:
        self._tracks: dict[int, _Notes] = {}
        self._lowest, self._per_cell, self._width = 36, 1, 0

    def follow(self, song: Song, tune: Tune, width: int) -> None:
        for number, track in enumerate(tune.tracks):
            if number not in self._tracks or not self._tracks[number].is_of(song, track):
                self._tracks[number] = _Notes(song, track)
        pitches = self._tracks[0].pitches | self._tracks[1].pitches or {60}
        lowest, highest, cells = min(pitches), max(pitches), width - _DRUM_CELLS
        self._width, self._per_cell = width, -(-(highest - lowest + 1) // cells)
        shown = range(self._lowest, self._lowest + cells * self._per_cell)
        if lowest not in shown or highest not in shown:  # else it keeps still while notes are typed
            self._lowest = max((lowest + highest + 2 - len(shown)) // 2, LOWEST_NOTE)

    def head(self) -> Line:
        text = [" "] * self._width
        for note, x in _octaves(self._lowest, self._per_cell, self._width - 1):
            text[x : x + 2] = f"C{note // 12 - 1}"
        return [Segment("".join(text), ink(theme.MUTED, theme.PANEL))]

    def line(self, row: int, on: str) -> Line:
        marks = (self._tracks[0].at(row), self._tracks[1].at(row))
        return _line(marks, self._lowest, self._per_cell, self._width, on)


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
            elif (x := _DRUM_CELLS + (note - lowest) // per_cell) < width:
                cells[x] = Segment(
                    "█" if starts else "┃", ink(colour if starts else theme.shade(colour, 0.7), on)
                )
    return list(Segment.simplify(cells))
