"""Rows on one time axis: the two tracks of a tune, or one effect."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from rich.segment import Segment

from tracker.song.edits import patterns
from tracker.song.edits.lanes import Cell, Lane
from tracker.song.model import TRACK_NAMES, Order, Song
from tracker.song.orders import format_order
from tracker.song.rows import format_command, format_speed
from tracker.ui import theme
from tracker.ui.panels.base import Panel
from tracker.ui.panels.cells import RowLook, pattern_colours, row_segments
from tracker.ui.panels.roll import Roll
from tracker.ui.panels.ruler import TIME_CELLS, row_shade, time_label
from tracker.ui.state.cursor import STOPS, Focus, clamp
from tracker.ui.state.editor import Editor
from tracker.ui.text import (
    Line,
    clip,
    counted,
    fit,
    heading,
    paragraph,
    short_order,
    spread,
    width_of,
    window,
    wrap,
)
from tracker.ui.theme import block, ink

_BEFORE_LABEL = 18
_ROW_TEXT = 5  # cells from a lane's left edge to its note
_WIDEST_LANE = 33
_NARROWEST_ROLL = 24


class Grid(Panel):
    focus_on = Focus.PATTERNS
    margin_cells = TIME_CELLS + 1

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._rows = range(0)  # on screen
        self._lane_width = 1
        self._held = False  # a click must not scroll the rows away from under the mouse

    def visible_rows(self, count: int, height: int) -> range:
        row = self.editor.spot.row
        centred = window(row, count, height)
        self._held = self._held and row in self._rows and len(centred) == len(self._rows)
        self._held = self._held and self._rows.stop <= count and not self.editor.transport.following
        if not self._held:
            self._rows = centred
        return self._rows

    def row_ground(self, row: int, playing: int | None, plain: str) -> str:
        editor = self.editor
        if row == editor.spot.row and editor.cursor.focus is self.focus_on:
            return theme.EDIT_ROW if editor.editing else theme.JAM_ROW
        return theme.PLAY_ROW if row == playing else plain

    def look(self, lane: int, row: int, cell: Cell, colour: str, on: str, dim: bool) -> RowLook:
        spot, remarks = self.editor.spot, cell.block.remarks
        selected = spot.marked.fields(lane) if spot.marked and row in spot.marked.rows else ()
        here = (spot.row, spot.lane) == (row, lane) and self.editor.cursor.focus is self.focus_on
        commented = bool(remarks) and any(remark.anchor == cell.offset for remark in remarks)
        cursor = STOPS[spot.stop] if here else None
        return RowLook(cell.sounding, cell.offset, colour, on, dim, commented, selected, cursor)

    def click(self, x: int, y: int) -> None:
        if y and self.editor.lanes:
            self.editor.cursor.focus, self.editor.spot.marked = self.focus_on, None
            self._point(x, y)

    def drag(self, x: int, y: int) -> None:
        if self.editor.cursor.focus is self.focus_on:
            self.editor.spot.begin_marking()
            self._point(x, y)
            self.editor.spot.mark()

    def wheel(self, x: int, y: int, down: int) -> None:
        self._held = False
        self.editor.go_to_row(self.editor.spot.row + 2 * down)

    def _point(self, x: int, y: int) -> None:
        spot, x = self.editor.spot, max(x - self.margin_cells, 0)
        spot.lane = clamp(x // self._lane_width, 0, len(self.editor.lanes) - 1)
        column = x - spot.lane * self._lane_width - _ROW_TEXT
        stops = [at for at, stop in enumerate(STOPS) if stop.column <= column < 12]
        spot.stop, self._held = max(stops, default=0), True
        self.editor.go_to_row(self._rows.start + y - 1)


class TrackGrid(Grid):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._roll = Roll()
        self._drawn_state: object = None
        self._counted: tuple[object, Counter[str]] = (None, Counter())

    def redraw(self) -> None:
        """Most of the music's rows go by out of sight while another place is being edited."""
        editor, transport = self.editor, self.editor.transport
        playing = transport.row if transport.row in self._rows else None
        place = (editor.tracks, replace(editor.spot), editor.editing, self.size, self._held)
        heard = transport.looped, transport.muted
        if (state := (place, playing, *heard, editor.redraw_key)) != self._drawn_state:
            self._drawn_state = state
            super().redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        editor = self.editor
        tune, lanes, colours = editor.tune, editor.tracks, pattern_colours(editor.song)
        half = (width - self.margin_cells) // 2
        roll_width = width - self.margin_cells - 2 * _WIDEST_LANE
        if roll_width < _NARROWEST_ROLL:
            roll_width = 0
        self._lane_width = _WIDEST_LANE if roll_width else half
        head = [Segment(" bar".ljust(self.margin_cells), ink(theme.MUTED, theme.PANEL))]
        for number, lane in enumerate(lanes):
            head += self._lane_head(number, lane)
        if roll_width:
            self._roll.follow(lanes, roll_width, editor.source)
            head += self._roll.head()
        lines = [spread(width, head, on=theme.PANEL)]
        looped, playing = editor.transport.looped or (), editor.transport.row
        rows = self.visible_rows(max(editor.rows, 1), height - 1)
        for row in rows:
            on = self.row_ground(row, playing, row_shade(tune, row))
            line = [
                time_label(tune, row, on),
                Segment(
                    "►" if row == playing else "│" if row in looped else " ", ink(theme.GOOD, on)
                ),
            ]
            for number, lane in enumerate(lanes):
                line += self._lane_row(number, lane, row, on, colours)
            lines.append(line + self._roll.line(row, on) if roll_width else line)
        return lines

    def _uses(self, song: Song) -> Counter[str]:
        if song.tunes is not self._counted[0]:
            self._counted = (song.tunes, patterns.uses(song))
        return self._counted[1]

    def _lane_head(self, number: int, lane: Lane) -> Line:
        editor = self.editor
        muted, active = number in editor.transport.muted, number == editor.spot.lane
        on = theme.RAISED if active else theme.PANEL
        colour = theme.MUTED if muted else theme.SOURCES[number]
        left = [Segment(f" {TRACK_NAMES[number].upper()} ", ink(colour, on, True))]
        cell, right = lane.cell(editor.spot.row), []
        if muted:
            right = [Segment(" muted ", ink(theme.BAD, on, True))]
        elif cell:
            uses = self._uses(editor.song)[cell.block.name]
            right = [
                Segment(
                    f" used {uses}\N{MULTIPLICATION SIGN} ",
                    ink(theme.WARNING if uses > 1 else theme.MUTED, on),
                )
            ]
        room = self._lane_width - width_of(left + right)
        name = short_order(editor.tune.tracks[number].orders[cell.order], room) if cell else "ended"
        left.append(Segment(clip(name, room), ink(on=on)))
        return spread(self._lane_width, left, right, on)

    def _lane_row(
        self, number: int, lane: Lane, row: int, on: str, colours: dict[str, str]
    ) -> Line:
        cell, spot = lane.cell(row), self.editor.spot
        if cell is None:
            here = (spot.row, spot.lane) == (row, number)
            return [
                Segment(fit(" end" if row == lane.length else "", _ROW_TEXT), ink(theme.MUTED, on)),
                Segment("   ", block(theme.TEXT) if here else ink(on=on)),
                Segment(" " * (self._lane_width - _ROW_TEXT - 3), ink(on=on)),
            ]
        lap = row >= lane.length  # of the loop, while the other track plays on
        colour = theme.shade(colours[cell.block.name], 0.6) if lap else colours[cell.block.name]
        last = cell.offset == len(cell.block.rows) - 1
        edge = "┏" if cell.offset == 0 else "┗" if last else "┃"
        dim = lap or number in self.editor.transport.muted
        loops = row - cell.offset == lane.loop_row
        label = _label(cell.block.name, cell.transpose, loops, self._lane_width - _BEFORE_LABEL)
        first = cell.block.rows[0].command
        if first and len(format_command(first)) > 3:  # a fractional speed takes the label's place
            label = ["", *label]
        return _lane_line(
            "↻" if row == lane.loop_row else edge,
            self.look(number, row, cell, theme.SOURCES[number], on, dim),
            label[cell.offset] if cell.offset < len(label) else "",
            colour,
            self._lane_width,
        )


@lru_cache(maxsize=2048)
def _lane_line(edge: str, look: RowLook, label: str, colour: str, width: int) -> Line:
    line = [Segment(edge, ink(colour, look.on, True)), *row_segments(look)]
    if label:
        style = ink(colour, look.on) if look.number else block(colour)
        label = clip(label, width - width_of(line) - 1)
        line += [Segment(" ", ink(on=look.on)), Segment(label, style)]
    return spread(width, line, on=look.on)


@lru_cache(maxsize=256)
def _label(name: str, transpose: int, loops: bool, width: int) -> list[str]:
    """What stands beside a pattern's first rows."""
    order = Order(name, transpose)
    lines = wrap(format_order(order), width)
    lines = lines if len(lines) <= 3 else [short_order(order, width)]
    return lines + ["↻ loop"] * loops


class EffectGrid(Grid):
    focus_on = Focus.EFFECT_ROWS
    margin_cells = 0
    live = True

    def draw(self, width: int, height: int) -> list[Line]:
        editor, self._lane_width = self.editor, width
        if not editor.song.effects:
            keys = editor.keymap
            words = (
                "An effect is a short pattern that a game fires over the music.\n\n"
                f"{keys.label('generate_effect')} generates one.\n"
                f"{keys.label('new')} starts an empty one.\n"
                f"{keys.label('take')} takes some from a song."
            )
            return [heading(width, "No effects yet"), [], *paragraph(words, width, theme.MUTED)]
        effect, lane = editor.song.effects[editor.cursor.effect], editor.lanes[0]
        status = editor.transport.status
        playing = status.effect_row if status.effect == editor.cursor.effect else None
        title = f"{counted(lane.length, 'row')}, speed {format_speed(effect.speed)}"
        active = editor.cursor.focus is self.focus_on
        lines = [heading(width, title, f"priority {effect.priority}", active)]
        for row in self.visible_rows(lane.length, height - 1):
            on = self.row_ground(row, playing, theme.BACKGROUND if row % 4 else theme.BEAT)
            if cell := lane.cell(row):
                mark = "►" if row == playing else "↻" if row == lane.loop_row else " "
                line = [Segment(mark, ink(theme.GOOD, on))]
                line += row_segments(self.look(0, row, cell, theme.EFFECT, on, dim=False))
                number = cell.written.instrument
                name = "" if number is None else editor.song.instruments[number].name
                line.append(
                    Segment(f"  {clip(name, width - width_of(line) - 3)}", ink(theme.MUTED, on))
                )
                lines.append(spread(width, line, on=on))
        return lines
