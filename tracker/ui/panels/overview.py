"""The whole tune at a glance. A pattern has the same colour wherever it plays.

With the costs shown, each bar is coloured by its bytes instead.
"""

from itertools import groupby
from math import ceil

from rich.cells import cell_len
from rich.segment import Segment

from tracker.song.bars import bar_lines
from tracker.song.edits.lanes import TrackLane
from tracker.song.sections import first_name, section_rows
from tracker.ui import theme
from tracker.ui.commands.tracks import add_track
from tracker.ui.panels.cost_colours import cost_cells, cost_levels, cost_summary, heat
from tracker.ui.panels.panel import Panel
from tracker.ui.panels.roll import DOUBT
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor
from tracker.ui.styled_text import Line, fit, plain, short_order, track_label
from tracker.ui.theme import block, ink

_MARGIN = 8
_CELLS_AN_ORDER = 9  # on average, so that most names can be read
_CELLS_A_LABEL = 8
_CELLS_A_COST = 2  # for each bar
_SUMMARY_LINES = 2


def _orders_across(lane: TrackLane, rows: int, cells: int) -> list[int | None]:
    """The order under each of `cells` cells that share the tune's rows."""
    starts = (cell * rows // cells for cell in range(cells))
    return [
        found.order if row < lane.length and (found := lane.cell(row)) else None for row in starts
    ]


def _section_cells(editor: Editor, cells: int) -> Line:
    """A cell each. The cursor's section is named in full, over its neighbours if it must be."""
    rows, line = max(editor.rows, 1), [Segment(" ", ink())] * cells
    sections = list(enumerate(section_rows(editor.tune, rows)))
    for index, (name, span) in sorted(sections, key=lambda it: editor.spot.row in it[1].rows):
        first, stop = (-(-row * cells // rows) for row in (span.start, span.stop))
        style, name = ink(theme.TEXT, theme.PANEL if index % 2 else theme.RAISED), plain(name)
        if editor.spot.row in span:
            style, stop = block(theme.ACCENT), min(max(stop, first + cell_len(name) + 1), cells)
            first = max(min(first, stop - cell_len(name) - 1), 0)
        elif cell_len(name) >= stop - first:
            name = first_name(name)
        # A wide character would not keep to its cell.
        text = "".join(it if cell_len(it) == 1 else "?" for it in f"▏{name}")
        line[first:stop] = [Segment(it, style) for it in text.ljust(stop - first)[: stop - first]]
    return line


class Ribbon(Panel):
    """The whole tune: its sections, half a line for each track, and a button that adds a track.

    A short terminal has only the line of the cursor's track.
    """

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._drawn_for: object = None
        self._lines: list[Line] = []

    def _pairs(self) -> list[list[int]]:
        shown = self.editor.shown_tracks
        pairs = [shown[at : at + 2] for at in range(0, len(shown), 2)]
        return [it for it in pairs if self.is_tall or self.editor.spot.lane in it]

    def _button(self) -> str:
        return "" if all(track.orders for track in self.editor.tune.tracks) else " + Add a track "

    def wanted_height(self, width: int) -> int:
        return len(self._pairs()) + bool(self.editor.tune.sections)

    def draw(self, width: int, height: int) -> list[Line]:
        editor, pairs, button = self.editor, self._pairs(), self._button()
        rows, width = max(editor.rows, 1), max(width - len(button), 1)
        shape = [(lane.track, lane.starts) for lane in editor.tracks]
        costs = editor.costs_shown and editor.redraw_key
        wanted = (shape, pairs, list(editor.song.pattern_named), width, costs)
        if wanted != self._drawn_for:
            self._drawn_for, self._lines = wanted, [self._line(it, rows, width) for it in pairs]
        lines = [line.copy() for line in self._lines]
        if editor.cursor.focus is Focus.SOURCE:
            for doubt in editor.source.doubts:
                x = min(doubt.rows.start * width // rows, width - 1)
                lines[0][x] = Segment(DOUBT, block(theme.WARNING))
        for row, colour in ((editor.transport.row, theme.GOOD), (editor.spot.row, theme.TEXT)):
            for line in lines if row is not None else ():
                line[min((row or 0) * width // rows, width - 1)] = Segment("█", ink(colour))
        lines[0].append(Segment(button, ink(theme.ACCENT, theme.PANEL, True)))
        return [_section_cells(editor, width), *lines] if editor.tune.sections else lines

    def _line(self, tracks: list[int], rows: int, width: int) -> Line:
        upper, lower = (self._colours(track, rows, width) for track in (tracks[0], tracks[-1]))
        return [Segment("▀", ink(*halves)) for halves in zip(upper, lower, strict=True)]

    def _colours(self, track: int, rows: int, width: int) -> list[str]:
        editor = self.editor
        if editor.costs_shown:
            return [heat(editor, level) for level in cost_levels(editor, track, width)]
        colours, lane = editor.pattern_colours, editor.tracks[track]
        return [
            theme.BACKGROUND
            if order is None
            else theme.shade(colours[lane.track.orders[order].pattern], 0.48 if order % 2 else 0.6)
            for order in _orders_across(lane, rows, width)
        ]

    def click(self, x: int, y: int) -> None:
        if x < self.size.width - len(self._button()):
            self.drag(x, y)
        elif y == bool(self.editor.tune.sections):
            add_track(self.editor)

    def drag(self, x: int, y: int) -> None:
        self.editor.go_to_row(x * self.editor.rows // max(self.size.width - len(self._button()), 1))


class Overview(Panel):
    """The order lists on one time axis, wrapped into systems: a ruler and a line for each track."""

    @property
    def _head_lines(self) -> int:
        return 1 + bool(self.editor.tune.sections)  # a ruler, and the sections

    @property
    def _system_lines(self) -> int:
        return self._head_lines + len(self.editor.shown_tracks)

    def _shape(self) -> tuple[int, int, int]:
        """The tune's rows, the cells of one system, and the number of systems."""
        lines = self.size.height - _SUMMARY_LINES * self.editor.costs_shown
        across = max(self.size.width - _MARGIN - 1, 1)
        return max(self.editor.rows, 1), across, max(lines // self._system_lines, 1)

    def wanted_height(self, width: int) -> int:
        editor, costs = self.editor, self.editor.costs_shown
        if costs:
            cells = ceil(editor.rows / editor.tune.bar) * _CELLS_A_COST
        else:
            cells = max(len(track.orders) for track in editor.tune.tracks) * _CELLS_AN_ORDER
        systems = min(
            ceil(cells / max(width, 1)), self.app.size.height // (3 * self._system_lines + 1)
        )
        return max(systems, 1) * self._system_lines + (_SUMMARY_LINES if costs else 1)

    def draw(self, width: int, height: int) -> list[Line]:
        rows, across, systems = self._shape()
        editor, cells, costs = self.editor, across * systems, self.editor.costs_shown
        lanes = {track: editor.tracks[track] for track in editor.shown_tracks}
        levels = {track: cost_levels(editor, track, cells) for track in lanes if costs}
        orders = {at: _orders_across(lane, rows, cells) for at, lane in lanes.items() if not costs}
        lines, sections = [], _section_cells(editor, cells)
        for first in range(0, cells, across):
            lines.append(self._ruler(first, rows, across, cells))
            if editor.tune.sections:
                lines.append([Segment(" " * _MARGIN, ink()), *sections[first : first + across]])
            for track, lane in lanes.items():
                name = f" {track_label(track)}".ljust(_MARGIN)
                if costs:
                    line = cost_cells(editor, levels[track][first : first + across])
                else:
                    line = self._blocks(lane, orders[track][first : first + across])
                lines.append([Segment(name, ink(theme.CHANNELS[track], bold=True)), *line])
        return lines + cost_summary(editor, width) if costs else lines

    def _ruler(self, first: int, rows: int, across: int, cells: int) -> Line:
        editor, tune = self.editor, self.editor.tune
        blank = Segment(" ", ink(theme.MUTED))
        marks = [blank] * across
        for at, colour in ((editor.transport.row, theme.GOOD), (editor.spot.row, theme.TEXT)):
            if (
                at is not None
                and 0 <= (x := min(-(-at * cells // rows), cells - 1) - first) < across
            ):
                marks[x] = Segment("▼", ink(colour))
        bars_a_label = 1
        while bars_a_label * tune.bar * cells < _CELLS_A_LABEL * rows:
            bars_a_label *= 2
        downbeats = bar_lines(tune, rows)[bool(tune.pickup) :]
        for index in range(0, len(downbeats), bars_a_label):
            label, x = str(index + 1), -(-downbeats[index] * cells // rows) - first
            # A number moves right to avoid a mark, and is never drawn in part.
            for start in range(x, x + len(label) + 1) if x >= 0 else ():
                if marks[start : start + len(label)] == [blank] * len(label):
                    marks[start : start + len(label)] = [blank._replace(text=it) for it in label]
                    break
        return [Segment(" bar".ljust(_MARGIN), ink(theme.MUTED)), *Segment.simplify(marks)]

    def _blocks(self, lane: TrackLane, orders: list[int | None]) -> Line:
        """The other uses of the pattern under the cursor are brighter."""
        editor, colours = self.editor, self.editor.pattern_colours
        place = editor.order_place
        current = place.order_in(editor.song).pattern if place.order >= 0 else None
        line = []
        for index, run in groupby(orders):
            cells = len(list(run))
            if index is None:
                line.append(Segment(" " * cells, ink()))
                continue
            order = lane.track.orders[index]
            lit = order.pattern == current
            on = colours[order.pattern] if lit else theme.shade(colours[order.pattern], 0.8)
            edge = "↻" if index == lane.track.loop else "▏"
            label = fit(short_order(order, cells - 1) if cells > 2 else "", cells - 1)
            line.append(Segment(edge + label, ink(theme.BACKGROUND, on, lit)))
        return line

    def click(self, x: int, y: int) -> None:
        rows, across, systems = self._shape()
        system, line = divmod(y, self._system_lines)
        if system >= systems:
            return
        if line >= self._head_lines:
            self.editor.spot.lane = self.editor.shown_tracks[line - self._head_lines]
        self.editor.go_to_row((system * across + max(x - _MARGIN, 0)) * rows // (across * systems))
