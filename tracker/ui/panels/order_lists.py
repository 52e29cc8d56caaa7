"""The order lists, and the list of patterns."""

from functools import lru_cache
from itertools import zip_longest

from rich.segment import Segment

from tracker.engine.advice import loop_drift
from tracker.song.bars import bar_at
from tracker.song.model import NOTE_OFF, Order, Row
from tracker.system.text import counted
from tracker.ui import theme
from tracker.ui.commands.order_list import extend_selection
from tracker.ui.commands.orders import go_to_order
from tracker.ui.panels.panel import Panel
from tracker.ui.state.cursor import overlap
from tracker.ui.state.editor import Editor
from tracker.ui.styled_text import (
    Line,
    clip,
    fit,
    heading,
    list_line,
    short_order,
    spread,
    track_label,
    window,
)
from tracker.ui.theme import ink

# The widths of a list from which it shows more.
_WITH_GAP, _WITH_BARS, _WITH_LENGTH, _WITH_CONTOUR = 6, 15, 22, 30
_HEIGHTS = "▁▂▃▄▅▆"


def _contour(rows: tuple[Row, ...], width: int) -> str:
    """A pattern's pitches as a row of small bars."""
    size = -(-len(rows) // width)
    notes = [
        next((row.note for row in rows[at : at + size] if row.note and row.note != NOTE_OFF), 0)
        for at in range(0, len(rows), size)
    ]
    lowest = min(filter(None, notes), default=0)
    span = max(notes) - lowest + 1
    marks = (_HEIGHTS[(note - lowest) * len(_HEIGHTS) // span] if note else " " for note in notes)
    return "".join(marks).ljust(width)


class OrderLists(Panel):
    """The order lists of the tracks that are shown, side by side."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._first: dict[int, int] = {}  # each track's top order on the screen
        self._pointed = 0

    def draw(self, width: int, height: int) -> list[Line]:
        shown = self.editor.shown_tracks
        each = (width + 1) // len(shown)
        room = each - (each > _WITH_GAP)
        lists = [self._list(track, room, height) for track in shown]
        blank, gap = [Segment(" " * room, ink())], Segment(" " * (each - room), ink())
        return [
            [segment for line in lines for segment in (*line, gap)]
            for lines in zip_longest(*lists, fillvalue=blank)
        ]

    def _list(self, track: int, width: int, height: int) -> list[Line]:
        editor = self.editor
        lane, colours = editor.tracks[track], editor.pattern_colours
        orders, active = lane.track.orders, editor.spot.lane == track
        cell = lane.cell(editor.spot.row) or (lane.cell(lane.length - 1) if orders else None)
        position = editor.transport.status.positions[track]
        playing = None if position is None else lane.cell(position)
        shown = window(cell.order if cell else 0, len(orders) + 1, height - 1)
        self._first[track] = shown.start
        marked = editor.spot.marked
        rows = marked.rows if marked and marked.fields(track) else range(0)
        lines = [self._heading(track, width, active)]
        for index in shown:
            if index == len(orders):
                lines.append([Segment(self._ending(lane.loop_row, width), ink(theme.MUTED))])
                continue
            on = theme.BACKGROUND
            if cell and index == cell.order:
                on = theme.JAM_ROW if active else theme.BAR
            elif overlap(rows, range(*lane.starts[index : index + 2])):
                on = theme.SELECTED
            elif playing and index == playing.order:
                on = theme.PLAY_ROW
            order, loops = orders[index], index == lane.track.loop
            start = self._bar(lane.starts[index]) if width >= _WITH_BARS else ""
            notes = editor.song.pattern_named[order.pattern].rows if width > _WITH_CONTOUR else ()
            lines.append(_order_line(order, loops, start, notes, colours[order.pattern], on, width))
        return lines

    def _heading(self, track: int, width: int, active: bool) -> Line:
        on, name = theme.RAISED if active else theme.PANEL, track_label(track, width - 1)
        rows = f" {counted(self.editor.tracks[track].length, 'row')}" * (width >= _WITH_LENGTH)
        left = [Segment(f" {name} ", ink(theme.CHANNELS[track], on, True))]
        right = [Segment("bar " * (width >= _WITH_BARS), ink(theme.MUTED, on))]
        return spread(width, [*left, Segment(rows, ink(theme.MUTED, on))], right, on)

    def _bar(self, row: int) -> str:
        bar = bar_at(self.editor.tune, row)
        return f"{bar.number}+{row - bar.start}" if row > bar.start else str(bar.number)

    def _ending(self, loop_row: int | None, width: int) -> str:
        if loop_row is None:
            return fit("   the track ends" if width >= _WITH_LENGTH else " end", width)
        words = "   loops to bar " if width >= _WITH_LENGTH else " ↻ bar " if width > 9 else "↻"
        return fit(words + self._bar(loop_row), width)

    def _choose_track(self, x: int) -> int:
        shown = self.editor.shown_tracks
        column = x // max((self.size.width + 1) // len(shown), 1)
        self.editor.spot.lane = shown[min(column, len(shown) - 1)]
        return self.editor.spot.lane

    def click(self, x: int, y: int) -> None:
        first, self._pointed = self._first.get(self._choose_track(x), 0), y
        if y:
            go_to_order(self.editor, first + y - 1)

    def drag(self, x: int, y: int) -> None:
        if y != self._pointed:
            extend_selection(self.editor, self.editor.order_place.order + y - self._pointed)
            self._pointed = y

    def wheel(self, x: int, y: int, down: int) -> None:
        self._choose_track(x)
        go_to_order(self.editor, self.editor.order_place.order + down)


@lru_cache(maxsize=1024)
def _order_line(
    order: Order, loops: bool, bar: str, notes: tuple[Row, ...], colour: str, on: str, width: int
) -> Line:
    if not bar:
        name = fit(short_order(order, width - 1), width - 1)
        return [Segment("↻" if loops else "▌", ink(colour, on)), Segment(name, ink(on=on))]
    room = max(width - _WITH_CONTOUR, 0)
    name = short_order(order, width - room - max(len(bar), 3) - 5)
    line = list_line(width - room, "↻" if loops else "█", name, f"{bar:>3}", on, colour)
    if room:
        line.insert(-1, Segment(_contour(notes, room), ink(theme.shade(colour, 0.8), on)))
    return line


class PatternList(Panel):
    def draw(self, width: int, height: int) -> list[Line]:
        song, place = self.editor.song, self.editor.order_place
        uses, colours = self.editor.pattern_uses, self.editor.pattern_colours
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
