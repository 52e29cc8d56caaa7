"""Rows on one time axis: the tracks of a tune, or one effect."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from rich.segment import Segment

from tracker.song.edits.lanes import Cell
from tracker.song.model import Order
from tracker.song.order_text import format_order
from tracker.song.rows import format_command, format_speed
from tracker.system.text import counted
from tracker.ui import theme
from tracker.ui.commands.motion import enter_lane
from tracker.ui.panels.cells import RowLook, row_segments
from tracker.ui.panels.panel import Panel
from tracker.ui.panels.roll import Roll
from tracker.ui.panels.ruler import TIME_CELLS, row_shade, section_label, time_label
from tracker.ui.state.cursor import STOPS, Focus, clamp, overlap
from tracker.ui.state.editor import Editor
from tracker.ui.state.track_marks import DRUM
from tracker.ui.styled_text import (
    Line,
    clip,
    fit,
    heading,
    paragraph,
    short_order,
    spread,
    track_label,
    width_of,
    window,
    wrap,
)
from tracker.ui.theme import block, ink

_BEFORE_LABEL = 18
_ROW_NUMBER = 3  # cells
NARROWEST_LANE = 14  # with no row numbers
_NUMBERED_LANE, _LABELLED_LANE, _WIDEST_LANE = 17, 22, 33
_NARROWEST_ROLL = 24
_LABEL_LINES = 3
# A selection in the roll is darker than in the rows, since faint notes are drawn on it.
_SELECTED = {
    ground: theme.shade(theme.SELECTED, brightness)
    for ground, brightness in ((theme.BACKGROUND, 0.5), (theme.BEAT, 0.58), (theme.BAR, 0.7))
}


class Grid(Panel):
    focus_on = Focus.PATTERNS
    margin_cells = TIME_CELLS + 1
    margin_head = Segment(" bar".ljust(margin_cells), ink(theme.MUTED, theme.PANEL))

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._rows = range(0)  # on screen
        self._lane_width = 1
        self._scroll_locked = False  # after a click, so that the rows stay under the mouse

    def visible_rows(self, row: int, count: int, height: int) -> range:
        centred = window(row, count, height)
        fits = row in self._rows and len(centred) == len(self._rows) and self._rows.stop <= count
        self._scroll_locked &= fits and not self.editor.transport.following
        if not self._scroll_locked:
            self._rows = centred
        return self._rows

    def row_background(self, rows: range, playing: int | None, plain: str) -> str:
        editor = self.editor
        if editor.spot.row in rows and editor.cursor.focus is self.focus_on:
            return theme.EDIT_ROW if editor.editing else theme.JAM_ROW
        return theme.PLAY_ROW if playing is not None and playing in rows else plain

    def margin(self, rows: range, marked: bool = False) -> tuple[Line, str]:
        """The bar and beat of a line that stands for these rows, and the line's background."""
        editor, playing = self.editor, self.editor.transport.row
        shade = row_shade(editor.tune, rows.start) if len(rows) < editor.tune.bar else theme.BEAT
        on = self.row_background(rows, playing, _SELECTED[shade] if marked else shade)
        sign = "▌" if marked else "│" if overlap(rows, editor.transport.looped or range(0)) else " "
        sign = "►" if playing is not None and playing in rows else sign
        label = section_label(editor.tune, rows) or time_label(editor.tune, rows.start, on)
        return [label, Segment(sign, ink(theme.GOOD, on))], on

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
        self._scroll_locked = False
        self.editor.go_to_row(self.editor.spot.row + 2 * down)

    def _point(self, x: int, y: int) -> None:
        spot, shown, x = self.editor.spot, self.editor.shown_lanes, max(x - self.margin_cells, 0)
        index = min(x // self._lane_width, len(shown) - 1)
        column = x - index * self._lane_width - _note_column(self._lane_width)
        stops = [at for at, stop in enumerate(STOPS) if stop.column <= column < 12]
        spot.stop, self._scroll_locked = max(stops, default=0), True
        self.editor.go_to_row(self._rows.start + y - 1)
        enter_lane(self.editor, shown[index])


class TrackGrid(Grid):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._roll = Roll()
        self._roll_left = 0  # the column where it starts
        self._zoomed: list[range] = []  # the rows on each of its lines, if it has its own
        self._drawn_state: object = None
        self._lanes: dict[int, tuple[object, dict[tuple[int, str], Line]]] = {}

    def redraw(self) -> None:
        """Skipped while only the playing row changes, out of sight."""
        editor, transport = self.editor, self.editor.transport
        playing = transport.row if transport.row in self._rows or self._zoomed else None
        place = (
            editor.tracks,
            replace(editor.spot),
            editor.editing,
            self.size,
            self._scroll_locked,
        )
        heard = transport.looped, transport.muted
        if (state := (place, playing, *heard, editor.redraw_key)) != self._drawn_state:
            self._drawn_state = state
            super().redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        editor, shown, room = self.editor, self.editor.shown_tracks, width - self.margin_cells
        self._lane_width = min((room - _NARROWEST_ROLL) // len(shown), _WIDEST_LANE)
        if not (has_roll := self._lane_width >= _NUMBERED_LANE):
            self._lane_width = max(room // len(shown), 1)
        head = [self.margin_head]
        rows = self.visible_rows(editor.spot.row, max(editor.rows, 1), height - 1)
        margins = [self.margin(range(row, row + 1)) for row in rows]
        lines, backgrounds = [head, *(line for line, _ in margins)], [on for _, on in margins]
        for track in shown:
            column = self._lane_head(track), *self._lane_rows(track, rows, backgrounds)
            for line, cells in zip(lines, column, strict=True):
                line += cells
        self._roll_left, self._zoomed, editor.zoom.beside_rows = width_of(head), [], has_roll
        if has_roll:
            roll = self._roll_lines(rows, backgrounds, width - self._roll_left, height - 1)
            for line, cells in zip(lines, roll, strict=False):
                line += cells
        return [spread(width, lines[0], on=theme.PANEL), *lines[1:]]

    def _roll_lines(
        self, rows: range, backgrounds: list[str], width: int, height: int
    ) -> list[Line]:
        """Zoomed out, the roll has a time axis of its own, and is too narrow for the source."""
        editor, roll = self.editor, self._roll
        editor.zoom.height = max(min(height, editor.rows), 1)
        lines = editor.roll_lines
        if len(lines) >= editor.rows:
            roll.fit(editor, width)
            pairs = zip(rows, backgrounds, strict=True)
            return [roll.head(), *(roll.line(range(row, row + 1), on) for row, on in pairs)]
        roll.fit(editor, width - self.margin_cells)
        shown = window(lines.line_of(editor.spot.row), len(lines), height)
        self._zoomed = [lines.rows(line) for line in shown]
        drawn = [[self.margin_head, *roll.head()]]
        for each in self._zoomed:
            margin, on = self.margin(each)
            drawn.append(margin + roll.line(each, on, with_source=False))
        return drawn

    def _point(self, x: int, y: int) -> None:
        if self._zoomed and x >= self._roll_left:
            self.editor.go_to_row(self._zoomed[clamp(y - 1, 0, len(self._zoomed) - 1)].start)
        else:
            super()._point(x, y)

    def _lane_head(self, track: int) -> Line:
        editor, width = self.editor, self._lane_width
        muted, cell = track in editor.transport.muted, editor.tracks[track].cell(editor.spot.row)
        on = theme.RAISED if track == editor.spot.lane else theme.PANEL
        colour = theme.MUTED if muted else theme.CHANNELS[track]
        left, right = [Segment(f" {track_label(track)} ", ink(colour, on, True))], []
        if muted:
            right = [Segment("muted ", ink(theme.BAD, on, True))]
        elif cell:
            uses = editor.pattern_uses[cell.block.name]
            times = f"{uses}\N{MULTIPLICATION SIGN}"
            text = f" used {times} " if width >= _LABELLED_LANE else f" {times}" * (uses > 1)
            right = [Segment(text, ink(theme.WARNING if uses > 1 else theme.MUTED, on))]
        room, orders = width - width_of(left + right), editor.tune.tracks[track].orders
        name = short_order(orders[cell.order], room) if cell else "ended" if orders else "empty"
        return spread(width, [*left, Segment(clip(name, room), ink(on=on))], right, on)

    def _lane_rows(self, track: int, rows: range, backgrounds: list[str]) -> Iterator[Line]:
        """Rows are drawn once, until their track changes, except under the cursor or selection."""
        editor, spot = self.editor, self.editor.spot
        music = (editor.marks.basis(track), editor.song.instruments, editor.pattern_colours)
        state = (*music, self._lane_width, editor.transport.muted, editor.left_out.rows)
        if track not in self._lanes or self._lanes[track][0] != state:
            self._lanes[track] = state, {}
        drawn = self._lanes[track][1]
        for row, on in zip(rows, backgrounds, strict=True):
            if row == spot.row or (spot.marked and row in spot.marked.rows):
                yield self._lane_row(track, row, on)
            else:
                if (row, on) not in drawn:
                    drawn[row, on] = self._lane_row(track, row, on)
                yield drawn[row, on]

    def _lane_row(self, track: int, row: int, on: str) -> Line:
        editor, width, lane = self.editor, self._lane_width, self.editor.tracks[track]
        if (cell := lane.cell(row)) is None:
            here = (editor.spot.row, editor.spot.lane) == (row, track)
            end = fit("end".rjust(_note_column(width) - 1) * (row == lane.length), 5)
            cursor = Segment("   ", block(theme.TEXT) if here else ink(on=on))
            return spread(width, [Segment(end, ink(theme.MUTED, on)), cursor], on=on)
        lap = row >= lane.length  # of the loop, while a longer track plays on
        colour = theme.shade(editor.pattern_colours[cell.block.name], 0.6 if lap else 1)
        last = cell.offset == len(cell.block.rows) - 1
        edge = "↻" if row == lane.loop_row else "┏" if not cell.offset else "┗" if last else "┃"
        dim = lap or track in editor.transport.muted or editor.is_left_out(track, row)
        look = self.look(track, row, cell, theme.CHANNELS[track], on, dim)
        if (mark := editor.marks.tracks[track][row]) and mark.pitch == DRUM:
            look = look._replace(drum=editor.song.instruments[mark.instrument].name)
        label = _label(cell, row - cell.offset == lane.loop_row, width)
        return _lane_line(edge, look, label, colour, width)


def _note_column(lane_width: int) -> int:
    return 2 + _ROW_NUMBER * (lane_width >= _NUMBERED_LANE)


@lru_cache(maxsize=4096)
def _lane_line(edge: str, look: RowLook, label: str, colour: str, width: int) -> Line:
    line = [Segment(edge, ink(colour, look.on, True)), *row_segments(look, width >= _NUMBERED_LANE)]
    if label:
        style = ink(colour, look.on) if look.number else block(colour)
        label = clip(label, width - width_of(line) - 1)
        line += [Segment(" ", ink(on=look.on)), Segment(label, style)]
    return spread(width, line, on=look.on)


def _label(cell: Cell, loops: bool, lane_width: int) -> str:
    """What stands beside a pattern's first rows: its name, and that the loop starts there."""
    if lane_width < _LABELLED_LANE or cell.offset > _LABEL_LINES + 1:
        return ""
    order, width = Order(cell.block.name, cell.transpose), lane_width - _BEFORE_LABEL
    lines = wrap(format_order(order), width)
    lines = lines if len(lines) <= _LABEL_LINES else [short_order(order, width)]
    first = cell.block.rows[0].command
    crowded = first is not None and len(format_command(first)) > 3  # by a fractional speed
    lines = [""] * crowded + lines + ["↻ loop"] * loops
    return lines[cell.offset] if cell.offset < len(lines) else ""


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
        for row in self.visible_rows(editor.spot.row, lane.length, height - 1):
            shade = theme.BACKGROUND if row % 4 else theme.BEAT
            on = self.row_background(range(row, row + 1), playing, shade)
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
