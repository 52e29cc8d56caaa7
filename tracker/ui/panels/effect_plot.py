"""What an effect sounds like, frame by frame: its pitch, and under that its volume."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from rich.segment import Segment

from tracker.engine.machine import FRAME_HZ
from tracker.engine.sequencer import Sequencer
from tracker.song.limits import FINE_STEPS, MAX_VOLUME
from tracker.song.model import Effect, Instrument, Song
from tracker.song.notes import note_name
from tracker.ui import theme
from tracker.ui.panels.panel import Panel
from tracker.ui.state.cursor import Focus, clamp
from tracker.ui.styled_text import EIGHTHS, Line, heading
from tracker.ui.theme import ink

_AXIS = 5  # cells left of the plot
_WIDEST_FRAME = 4  # cells
_MOST_FRAMES = 1000  # keeps typing quick in an effect that lasts for minutes
_HALVES = " ▄▀█"  # by bit: the lower half of a cell, then the upper


class _Frame(NamedTuple):
    row: int
    pitch: float  # in semitones, as a MIDI note is
    volume: int


class EffectPlot(Panel):
    live = True

    def draw(self, width: int, height: int) -> list[Line]:
        song, cursor, status = self.editor.song, self.editor.cursor, self.editor.transport.status
        if not song.effects:
            return []
        row = cursor.effect_spot.row if cursor.focus is Focus.EFFECT_ROWS else None
        highlighted = status.effect_row if status.effect == cursor.effect else row
        return list(
            _plot(song.effects[cursor.effect], song.instruments, highlighted, width, height)
        )


@lru_cache(maxsize=1)
def _frames(effect: Effect, instruments: tuple[Instrument, ...]) -> list[_Frame]:
    sequencer = Sequencer(Song(instruments=instruments), None)
    sequencer.fire(effect)
    frames: list[_Frame] = []
    while len(frames) < _MOST_FRAMES:
        (voice,) = sequencer.frame()
        if sequencer.effect_row is None:
            break
        frames.append(_Frame(sequencer.effect_row, voice.note_pitch / FINE_STEPS, voice.volume))
    return frames


@lru_cache(maxsize=1)
def _plot(
    effect: Effect,
    instruments: tuple[Instrument, ...],
    highlighted: int | None,
    width: int,
    height: int,
) -> list[Line]:
    """The frames of row `highlighted` stand out."""
    frames, room = _frames(effect, instruments), max(width - _AXIS - 1, 1)
    length = f"{'the first ' * (len(frames) == _MOST_FRAMES)}{len(frames) / FRAME_HZ:.2f} s"
    pitches = [frame.pitch for frame in frames if frame.volume]
    if not pitches:
        return [heading(width, "Sound", f"silent, {length}")]
    lowest, highest = min(pitches), max(pitches)
    volume_lines = max(height // 5, 1)
    pitch_lines = max(height - volume_lines - 1, 1)
    axis = {pitch_lines - 1: lowest, 0: highest} if highest > lowest else {pitch_lines - 1: lowest}
    labels = [note_name(round(axis[y])) if y in axis else "" for y in range(pitch_lines)]
    labels += [""] * (volume_lines - 1) + ["vol"]
    lines = [[Segment(f" {label}".ljust(_AXIS), ink(theme.DIM))] for label in labels]
    share, cells = ceil(len(frames) / room), clamp(room // len(frames), 1, _WIDEST_FRAME)
    for first in range(0, len(frames), share):
        column = frames[first : first + share]
        on = theme.BAR if any(frame.row == highlighted for frame in column) else theme.BACKGROUND
        marks = [
            *((mark, theme.EFFECT) for mark in _pitch_marks(column, lowest, highest, pitch_lines)),
            *((mark, theme.GOOD) for mark in _volume_marks(column, volume_lines)),
        ]
        for line, (mark, colour) in zip(lines, marks, strict=True):
            line.append(Segment(mark * cells, ink(colour, on)))
    return [heading(width, "Sound", length), *(list(Segment.simplify(line)) for line in lines)]


def _pitch_marks(column: Sequence[_Frame], lowest: float, highest: float, lines: int) -> list[str]:
    bits = [0] * lines
    for frame in column:
        if frame.volume:
            half = round((frame.pitch - lowest) * (2 * lines - 1) / (highest - lowest or 1))
            bits[half // 2] |= 1 << half % 2
    return [_HALVES[each] for each in reversed(bits)]


def _volume_marks(column: Sequence[_Frame], lines: int) -> list[str]:
    eighths = ceil(max(frame.volume for frame in column) * 8 * lines / MAX_VOLUME)
    return [EIGHTHS[clamp(eighths - 8 * line, 0, 8)] for line in reversed(range(lines))]
