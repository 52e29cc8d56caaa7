"""The whole tune at a glance. A pattern has the same colour wherever it plays."""

from itertools import groupby
from math import ceil

from rich.segment import Segment

from tracker.song.edits.lanes import TrackLane
from tracker.song.model import TRACK_NAMES
from tracker.song.orders import format_order
from tracker.ui import theme
from tracker.ui.panels.base import Panel
from tracker.ui.panels.cells import pattern_colours
from tracker.ui.state.editor import Editor
from tracker.ui.text import Line, fit
from tracker.ui.theme import ink

_MARGIN = 6
_CELLS_AN_ORDER = 9  # on average, so that most names can be read
_SYSTEM_LINES = 3  # a ruler and the two tracks


def _orders_across(lane: TrackLane, rows: int, cells: int) -> list[int | None]:
    """The order under each of `cells` cells that share the tune's rows."""
    starts = (cell * rows // cells for cell in range(cells))
    return [
        found.order if row < lane.length and (found := lane.cell(row)) else None for row in starts
    ]


class Ribbon(Panel):
    """One line: the lead in its upper half and the bass in its lower."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._drawn_for: object = None
        self._cells: Line = []

    def draw(self, width: int, height: int) -> list[Line]:
        editor = self.editor
        rows = max(editor.rows, 1)
        shape = [(lane.track, lane.starts) for lane in editor.tracks]
        if (wanted := (shape, list(editor.song.pattern_named), width)) != self._drawn_for:
            self._drawn_for = wanted
            lead, bass = (self._colours(lane, rows, width) for lane in editor.tracks)
            self._cells = [Segment("▀", ink(*pair)) for pair in zip(lead, bass, strict=True)]
        cells = self._cells.copy()
        for row, colour in ((editor.transport.row, theme.GOOD), (editor.spot.row, theme.TEXT)):
            if row is not None:
                cells[min(row * width // rows, width - 1)] = Segment("█", ink(colour))
        return [cells]

    def _colours(self, lane: TrackLane, rows: int, width: int) -> list[str]:
        colours = pattern_colours(self.editor.song)
        return [
            theme.BACKGROUND
            if order is None
            else theme.shade(colours[lane.track.orders[order].pattern], 0.48 if order % 2 else 0.6)
            for order in _orders_across(lane, rows, width)
        ]

    def click(self, x: int, y: int) -> None:
        self.editor.go_to_row(x * self.editor.rows // self.size.width)

    drag = click


class Overview(Panel):
    """Wraps like a score, over as many systems as there is room for."""

    def _shape(self) -> tuple[int, int, int]:
        """The tune's rows, the cells of one system, and the number of systems."""
        rows = max(self.editor.rows, 1)
        return (
            rows,
            max(self.size.width - _MARGIN - 1, 1),
            max(self.size.height // _SYSTEM_LINES, 1),
        )

    def wanted_height(self, width: int) -> int:
        orders = max(len(track.orders) for track in self.editor.tune.tracks)
        systems = min(ceil(orders * _CELLS_AN_ORDER / max(width, 1)), self.app.size.height // 10)
        return max(systems, 1) * _SYSTEM_LINES + 1

    def draw(self, width: int, height: int) -> list[Line]:
        rows, across, systems = self._shape()
        lanes = self.editor.tracks
        orders = [_orders_across(lane, rows, across * systems) for lane in lanes]
        lines = []
        for first in range(0, across * systems, across):
            lines.append(self._ruler(first, rows, across, across * systems))
            for number, lane in enumerate(lanes):
                lines.append(self._blocks(number, lane, orders[number][first : first + across]))
        return lines

    def _ruler(self, first: int, rows: int, across: int, cells: int) -> Line:
        editor, bar = self.editor, self.editor.tune.bar
        marks = [Segment(" ", ink(theme.MUTED))] * across
        bars_a_label = 1
        while bars_a_label * bar * cells < 8 * rows:
            bars_a_label *= 2
        for row in range(0, rows, bars_a_label * bar):
            label, x = str(row // bar + 1), -(-row * cells // rows) - first
            if 0 <= x <= across - len(label):
                marks[x : x + len(label)] = [Segment(digit, ink(theme.MUTED)) for digit in label]
        for at, colour in ((editor.transport.row, theme.GOOD), (editor.spot.row, theme.TEXT)):
            if at is not None and 0 <= (x := -(-at * cells // rows) - first) < across:
                marks[x] = Segment("▼", ink(colour))
        return [Segment(" bar".ljust(_MARGIN), ink(theme.MUTED)), *Segment.simplify(marks)]

    def _blocks(self, number: int, lane: TrackLane, orders: list[int | None]) -> Line:
        """The other uses of the pattern under the cursor are lit up."""
        editor, colours = self.editor, pattern_colours(self.editor.song)
        place = editor.order_place
        current = place.order_in(editor.song).pattern if place.order >= 0 else None
        name = f" {TRACK_NAMES[number].upper()}".ljust(_MARGIN)
        line = [Segment(name, ink(theme.SOURCES[number], bold=True))]
        for index, run in groupby(orders):
            cells = len(list(run))
            if index is None:
                line.append(Segment(" " * cells, ink()))
                continue
            order = lane.track.orders[index]
            lit = order.pattern == current
            on = colours[order.pattern] if lit else theme.shade(colours[order.pattern], 0.8)
            edge = "↻" if index == lane.track.loop else "▏"
            label = fit(format_order(order) if cells > 4 else "", cells - 1)
            line.append(Segment(edge + label, ink(theme.BACKGROUND, on, lit)))
        return line

    def click(self, x: int, y: int) -> None:
        rows, across, systems = self._shape()
        system, line = divmod(y, _SYSTEM_LINES)
        if line:
            self.editor.spot.lane = line - 1
        self.editor.go_to_row((system * across + max(x - _MARGIN, 0)) * rows // (across * systems))
