"""One sequence of an instrument, as a line of text and as bars."""

from functools import lru_cache
from math import ceil

from rich.segment import Segment

from tracker.engine.mixer import TRACKS, ChannelId
from tracker.song.edits import steps
from tracker.song.model import ArpeggioStep, FixedNote
from tracker.song.sequences import (
    ARPEGGIO,
    PITCH,
    SEQUENCE_KEYS,
    format_sequence,
    format_step,
)
from tracker.ui import theme
from tracker.ui.commands.instruments import edit_as_text, nudge, store
from tracker.ui.panels.panel import Panel
from tracker.ui.state.cursor import Focus, clamp
from tracker.ui.state.editor import Editor
from tracker.ui.styled_text import EIGHTHS, Line, clip, heading, spread, window
from tracker.ui.theme import ink

_AXIS = 4  # cells left of the bars
_TOP = 2  # lines above the bars: the heading and the text
_COLOURS = (theme.GOOD, theme.LEAD, theme.BASS, theme.GOOD, theme.COMMAND)
_MOST_UNFOLDED = 3
_SCALE_STEPS = {ARPEGGIO: 12, PITCH: 8}  # the others show their whole range


class SequencePanel(Panel):
    live = True

    def __init__(self, editor: Editor, number: int) -> None:
        super().__init__(editor)
        self._number, self._kind = number, SEQUENCE_KEYS[number]
        self._colour = _COLOURS[number]
        self.add_class(self._kind.key)
        self._first, self._bar_width, self._span = 0, 1, 1
        self._dragged_to: object = None  # the song as a drag last left it; a drag undoes as one
        self._dragging = False

    @property
    def _active(self) -> bool:
        cursor = self.editor.cursor
        return cursor.focus is Focus.STEPS and cursor.sequence == self._number

    def _playhead(self) -> int | None:
        status = self.editor.transport.status
        for number in (ChannelId.EFFECT, *TRACKS):
            channel = status.channels[number]
            if channel.instrument == self.editor.cursor.instrument and channel.level:
                step: int = getattr(channel, f"{self._kind.key}_step")
                return step if step >= 0 else None
        return None

    def redraw(self) -> None:
        self.set_class(self._folded(), "folded")
        super().redraw()

    def _folded(self) -> bool:
        """Whether a short terminal shows only its text, to leave room for the others' bars."""
        used = [kind for kind in SEQUENCE_KEYS if kind.of(self.editor.instrument).steps]
        if len(used) > _MOST_UNFOLDED:
            used = [] if self.editor.cursor.focus is Focus.STEPS else used[:_MOST_UNFOLDED]
        return not (self._active or self._kind in used)

    def draw(self, width: int, height: int) -> list[Line]:
        sequence = self._kind.of(self.editor.instrument)
        count, cursor = len(sequence.steps), self.editor.cursor.step if self._active else None
        playhead, room = self._playhead(), max(width - _AXIS - 1, 1)
        if not self._dragging:  # the scale keeps still under the mouse
            self._bar_width = clamp(room // (count + 2), 1, 5 if width > 90 else 4)
            tallest = max((abs(steps.height(step)) for step in sequence.steps), default=0)
            unit = _SCALE_STEPS.get(self._kind, self._kind.highest)
            self._span = max(ceil(tallest / unit), 1) * unit
            centre = cursor if cursor is not None else playhead or 0
            self._first = window(centre, count + 1, room // self._bar_width).start
        shown = range(self._first, min(self._first + room // self._bar_width, count + 1))
        text = format_sequence(sequence)
        words = Segment(
            f" {clip(text or f'none ({self._kind.help})', width - 2)}",
            ink(theme.TEXT if text else theme.DIM),
        )
        return [
            heading(
                width, self._kind.key.capitalize(), self._detail(sequence, cursor), self._active
            ),
            [words],
            *self._bars(sequence, shown, max(height - _TOP - 1, 1), cursor, playhead),
            self._ruler(sequence, shown, cursor, playhead, width),
        ]

    def _detail(self, sequence: steps.Steps, cursor: int | None) -> str:
        if cursor is not None and cursor < len(sequence.steps):
            return (
                f"step {cursor + 1} of {len(sequence.steps)}: {format_step(sequence.steps[cursor])}"
            )
        if cursor is not None:
            return f"{self.editor.keymap.label('raise_step')} adds a step"
        if not sequence.steps:
            return ""
        return (
            "holds the last step" if sequence.loop is None else f"loops to step {sequence.loop + 1}"
        )

    def _bars(
        self,
        sequence: steps.Steps,
        shown: range,
        rows: int,
        cursor: int | None,
        playhead: int | None,
    ) -> list[Line]:
        below = rows // 2 if self._kind.lowest < 0 else 0
        axis = {rows - 1: -self._span if below else 0, 0: self._span}
        lines: list[Line] = [
            [Segment(f"{axis.get(y, ''):>{_AXIS - 1}} "[-_AXIS:], ink(theme.DIM))]
            for y in range(rows)
        ]
        for index in shown:
            step = sequence.steps[index] if index < len(sequence.steps) else None
            colour = theme.EFFECT if isinstance(step, FixedNote) else self._colour
            on = theme.JAM_ROW if index == cursor else theme.BACKGROUND
            if index in (playhead, cursor):
                colour = theme.TEXT if index == playhead else theme.ACCENT
            elif self._bar_width == 1 and index % 2:  # there is no gap to tell bars apart
                colour = theme.shade(colour, 0.8)
            column = _column(step, self._span, rows - below, below, self._bar_width, colour, on)
            for line, cells in zip(lines, column, strict=True):
                line += cells
        return [list(Segment.simplify(line)) for line in lines]

    def _ruler(
        self,
        sequence: steps.Steps,
        shown: range,
        cursor: int | None,
        playhead: int | None,
        width: int,
    ) -> Line:
        """The values where they fit, on a band that marks the loop."""
        loops = sequence.loop is not None
        line = [Segment("  ↻ " if loops else " " * _AXIS, ink(theme.ACCENT))]
        for index in shown:
            exists = index < len(sequence.steps)
            text = format_step(sequence.steps[index]) if exists else "+"
            if index == playhead:
                text = "▲"
            elif len(text) > self._bar_width - (self._bar_width > 1 and text[0] != "?") or (
                exists and self._bar_width < 3
            ):
                text = "·"
            looped = exists and sequence.loop is not None and index >= sequence.loop
            style = ink(
                theme.TEXT if looped else theme.MUTED,
                theme.SELECTED if looped else theme.BACKGROUND,
            )
            line.append(
                Segment(
                    text.ljust(self._bar_width),
                    theme.block(theme.TEXT) if index == cursor else style,
                )
            )
        return spread(width, line)

    def _point(self, x: int) -> steps.Steps:
        cursor = self.editor.cursor
        cursor.focus, cursor.sequence = Focus.STEPS, self._number
        cursor.step = self._first + max(x - _AXIS, 0) // self._bar_width
        return self._kind.of(self.editor.instrument)

    def click(self, x: int, y: int) -> None:
        sequence, self._dragged_to = self._point(x), None
        if y == 1:
            edit_as_text(self.editor)
        elif y == self.size.height - 1:
            store(self.editor, steps.toggle_loop(sequence, self.editor.cursor.step))
        elif y and x >= _AXIS:
            self._dragging = True
            self.capture_mouse()
            self.drag(x, y)

    def drag(self, x: int, y: int) -> None:
        if not self._dragging:
            return
        rows, before = max(self.size.height - _TOP - 1, 2), self.editor.song
        lowest = -self._span if self._kind.lowest < 0 else 0
        value = self._span - round(
            (self._span - lowest) * clamp(y - _TOP, 0, rows - 1) / (rows - 1)
        )
        sequence = self._point(min(x, self.size.width - 2))
        changed = steps.set_height(self._kind, sequence, self.editor.cursor.step, value)
        store(self.editor, changed, merge=self._dragged_to is before)
        if self.editor.song is not before:
            self._dragged_to = self.editor.song

    def on_mouse_up(self) -> None:
        self._dragging = False
        self.release_mouse()
        self.redraw()

    def wheel(self, x: int, y: int, down: int) -> None:
        if len(self._point(x).steps) >= self.editor.cursor.step:
            nudge(self.editor, -down)


@lru_cache(maxsize=1024)
def _column(
    step: ArpeggioStep | None, span: int, above: int, below: int, width: int, colour: str, on: str
) -> list[Line]:
    """One bar from top to bottom, rising or hanging from the line of zero."""
    value = 0 if step is None else steps.height(step)
    eighths = ceil(abs(value) * 8 * (above if value > 0 else below) / span)
    solid = max(width - 1, 1)
    cells = []
    for row in range(above - 1, -below - 1, -1):
        mine = row >= 0 if value >= 0 else row < 0
        filled = clamp(eighths - 8 * (row if row >= 0 else -row - 1), 0, 8) if mine else 0
        glyph, style = EIGHTHS[filled], ink(colour, on)
        if row < 0 < filled < 8:
            glyph, style = EIGHTHS[8 - filled], ink(on, colour)
        elif filled == 8 and isinstance(step, FixedNote) and step.noise:
            glyph = "▒"
        elif row == 0 and not value:
            glyph, style = "▁", ink(theme.RAISED if step is None else theme.shade(colour, 0.6), on)
        cells.append(
            [Segment(glyph * solid, style), Segment(" " * (width - solid), ink(colour, on))]
        )
    return cells
