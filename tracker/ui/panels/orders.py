"""The order lists, and the patterns that they draw on."""

from functools import lru_cache

from rich.segment import Segment

from tracker.engine.advice import loop_drift
from tracker.song.bars import bar_at
from tracker.song.edits import patterns
from tracker.song.model import NOTE_OFF, TRACK_NAMES, Row
from tracker.ui import theme
from tracker.ui.commands.order_list import extend_selection
from tracker.ui.commands.orders import go_to_order
from tracker.ui.panels.base import Panel
from tracker.ui.panels.cells import pattern_colours
from tracker.ui.state.editor import Editor
from tracker.ui.text import Line, clip, counted, heading, list_line, short_order, window
from tracker.ui.theme import ink

_WITHOUT_CONTOUR = 30  # cells that an order's name and bar need
_HEIGHTS = "▁▂▃▄▅▆"


@lru_cache(maxsize=256)
def _contour(rows: tuple[Row, ...], width: int) -> str:
    """A pattern's notes in miniature, to tell it by."""
    size = -(-len(rows) // width)
    notes = [
        next((row.note for row in rows[at : at + size] if row.note and row.note != NOTE_OFF), 0)
        for at in range(0, len(rows), size)
    ]
    lowest = min(filter(None, notes), default=0)
    span = max(notes) - lowest + 1
    marks = (_HEIGHTS[(note - lowest) * len(_HEIGHTS) // span] if note else " " for note in notes)
    return "".join(marks).ljust(width)


class OrderList(Panel):
    def __init__(self, editor: Editor, track: int) -> None:
        super().__init__(editor)
        self._track = track
        self._first = self._pointed = 0

    def draw(self, width: int, height: int) -> list[Line]:
        editor = self.editor
        lane, colours = editor.tracks[self._track], pattern_colours(editor.song)
        orders, active = lane.track.orders, editor.spot.lane == self._track
        cell = lane.cell(min(editor.spot.row, lane.length - 1)) if orders else None
        position = editor.transport.status.positions[self._track]
        playing = None if position is None else lane.cell(position)
        title = f"{TRACK_NAMES[self._track].upper()}  {counted(lane.length, 'row')}"
        lines = [heading(width, title, "bar", active)]
        shown = window(cell.order if cell else 0, len(orders) + 1, height - 1)
        self._first = shown.start
        marked = editor.spot.marked
        marked = marked if marked and marked.fields(self._track) else None
        for index in shown:
            if index == len(orders):
                lines.append([Segment(f"   {self._ending(lane.loop_row)}", ink(theme.MUTED))])
                continue
            on = theme.BACKGROUND
            if cell and index == cell.order:
                on = theme.JAM_ROW if active else theme.BAR
            elif (
                marked
                and marked.rows.start < lane.starts[index + 1]
                and lane.starts[index] < marked.rows.stop
            ):
                on = theme.SELECTED
            elif playing and index == playing.order:
                on = theme.PLAY_ROW
            order, mark = orders[index], "↻" if index == lane.track.loop else "█"
            start = self._bar(lane.starts[index])
            colour, room = colours[order.pattern], max(width - _WITHOUT_CONTOUR, 0)
            name = short_order(order, width - room - max(len(start), 6) - 5)
            line = list_line(width - room, mark, name, f"{start:>6}", on, colour)
            if room:
                rows = editor.song.pattern_named[order.pattern].rows
                line.insert(-1, Segment(_contour(rows, room), ink(theme.shade(colour, 0.8), on)))
            lines.append(line)
        return lines

    def _bar(self, row: int) -> str:
        bar = bar_at(self.editor.tune, row)
        return f"{bar.number}+{row - bar.start}" if row > bar.start else str(bar.number)

    def _ending(self, loop_row: int | None) -> str:
        return "the track ends" if loop_row is None else f"loops to bar {self._bar(loop_row)}"

    def click(self, x: int, y: int) -> None:
        self.editor.spot.lane, self._pointed = self._track, y
        if y:
            go_to_order(self.editor, self._first + y - 1)

    def drag(self, x: int, y: int) -> None:
        if self.editor.spot.lane == self._track and y != self._pointed:
            extend_selection(self.editor, self.editor.order_place.order + y - self._pointed)
            self._pointed = y

    def wheel(self, x: int, y: int, down: int) -> None:
        self.editor.spot.lane = self._track
        go_to_order(self.editor, self.editor.order_place.order + down)


class PatternList(Panel):
    def draw(self, width: int, height: int) -> list[Line]:
        song, place = self.editor.song, self.editor.order_place
        uses, colours = patterns.uses(song), pattern_colours(song)
        current = list(colours).index(place.order_in(song).pattern) if place.order >= 0 else -1
        lines = [heading(width, "Patterns", "rows  uses")]
        for index in window(current, len(song.patterns), height - 1):
            name, rows = song.patterns[index].name, len(song.patterns[index].rows)
            on = theme.BAR if index == current else theme.BACKGROUND
            lines.append(
                list_line(
                    width, "█", name, f"{rows:3} {uses[name] or 'none':>5}", on, colours[name]
                )
            )
        return lines


class DriftWarning(Panel):
    def draw(self, width: int, height: int) -> list[Line]:
        drift = loop_drift(self.editor.song, self.editor.tune)
        if not drift:
            return []
        offer = f"{self.editor.keymap.label('pad_loops')} adds empty rows"
        return [
            [Segment(f" {clip(drift.capitalize(), width - 1)}", ink(theme.WARNING, bold=True))],
            [Segment(f" {clip(offer, width - 1)}", ink(theme.WARNING))],
        ]
