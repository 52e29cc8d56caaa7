"""The Source view: the piano roll at full width, and the source's parts."""

from collections.abc import Mapping

from rich.segment import Segment

from tracker.song.model import TRACK_NAMES
from tracker.ui import theme
from tracker.ui.commands.source import bars_text, chosen_rows, why_no_source
from tracker.ui.panels.base import Panel
from tracker.ui.panels.grid import Grid
from tracker.ui.panels.roll import SOURCE_SIGNS, Roll, source_style
from tracker.ui.panels.ruler import row_shade, time_label
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor
from tracker.ui.state.roll_marks import NoteStatus
from tracker.ui.text import (
    Line,
    clip,
    heading,
    list_line,
    paragraph,
    sentence,
    spread,
    width_of,
    window,
)
from tracker.ui.theme import PANEL, block, ink

# Darker than in the Patterns view, since faint notes are drawn on it.
_SELECTED = {
    ground: theme.shade(theme.SELECTED, brightness)
    for ground, brightness in ((theme.BACKGROUND, 0.5), (theme.BEAT, 0.58), (theme.BAR, 0.7))
}
_MOST_COUNTED_ROWS = 512  # a longer selection would make each key wait for the count
_WORDS = {
    NoteStatus.DROPPED: "dropped",
    NoteStatus.KEPT: "moved, or in an arpeggio",
    NoteStatus.HELD: "held in the source",
}
_SHORT_WORDS = {**_WORDS, NoteStatus.KEPT: "moved"}


def _legend(words: Mapping[NoteStatus, str]) -> list[Line]:
    signs = [("█", ink(theme.SOURCES[track]), name) for track, name in enumerate(TRACK_NAMES[:2])]
    for status, text in words.items():
        signs.append((SOURCE_SIGNS[status], source_style(status, theme.BACKGROUND), text))
    signs.append(("•", ink(), "drum"))
    return [
        [Segment(" ", ink()), Segment(sign, style), Segment(f" {text} ", ink(theme.MUTED))]
        for sign, style, text in signs
    ]


class SourceRoll(Grid):
    DEFAULT_CSS = "SourceRoll { height: 1fr; }"
    focus_on = Focus.SOURCE

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._roll = Roll()
        self._head_lines = 0
        self._lines: list[int | None] = []  # the row on each line below the headings

    @property
    def live(self) -> bool:  # type: ignore[override]
        source = self.editor.source
        return source.file is None and source.fraction is not None

    def draw(self, width: int, height: int) -> list[Line]:
        editor, spot = self.editor, self.editor.spot
        self._roll.follow(editor.tracks, width - self.margin_cells, editor.source)
        margin = Segment(" bar".ljust(self.margin_cells), ink(theme.MUTED, PANEL))
        lines = self._heading(width)
        lines.append([margin, *self._roll.head()])
        self._head_lines = len(lines)
        looped, playing = editor.transport.looped or (), editor.transport.row
        legend = [self._legend()] * (editor.source.file is not None and width == self._screen_width)
        self._lines = self._rows_to_draw(height - len(lines) - len(legend))
        for row in self._lines:
            if row is None:
                lines.append([Segment("⋮".rjust(self.margin_cells - 1), ink(theme.MUTED))])
                continue
            shade = row_shade(editor.tune, row)
            marked = spot.marked and row in spot.marked.rows
            on = self.row_ground(row, playing, _SELECTED[shade] if marked else shade)
            sign = "►" if row == playing else "▌" if marked else "│" if row in looped else " "
            label = [time_label(editor.tune, row, on), Segment(sign, ink(theme.GOOD, on))]
            lines.append(label + self._roll.line(row, on))
        return [*lines, *[[]] * (height - len(lines) - len(legend)), *legend]

    @property
    def _screen_width(self) -> int:
        return self.app.size.width if self.is_mounted else 0

    def _legend(self) -> Line:
        """For where there is no room for the list of parts, which has one."""
        return [segment for line in _legend(_SHORT_WORDS) for segment in line]

    def _rows_to_draw(self, height: int) -> list[int | None]:
        """Of a selection that is too long, both ends. None stands for the rows between."""
        editor, spot = self.editor, self.editor.spot
        rows = self.visible_rows(max(editor.rows, 1), height)
        marked = spot.marked.rows if spot.marked else range(0)
        still = not (self._held or editor.transport.following)
        if still and 2 < height < len(marked) and spot.row in (marked[0], marked[-1]):
            head = height // 2
            return [*marked[:head], None, *marked[head + 1 - height :]]
        return [*rows]

    def visible_rows(self, count: int, height: int) -> range:
        """A selection that fits is shown whole, and keeps still while it loops."""
        rows, spot = super().visible_rows(count, height), self.editor.spot
        marked = spot.marked.rows if spot.marked and not self._held else range(0)
        if spot.row in marked and len(marked) <= height:
            self._rows = rows = window(marked.start + len(marked) // 2, count, height)
        return rows

    def _heading(self, width: int) -> list[Line]:
        editor, source = self.editor, self.editor.source
        if source.part is None:
            colour = theme.WARNING if source.problem else theme.MUTED
            return paragraph(sentence(why_no_source(editor)), width, colour)
        track = editor.spot.lane
        right = [
            Segment(f" {self._count()} ", ink(theme.MUTED, PANEL)),
            Segment(f" → {TRACK_NAMES[track].upper()} ", ink(theme.SOURCES[track], PANEL, True)),
        ]
        style = block(theme.GOOD) if editor.transport.hearing_source else ink(on=PANEL, bold=True)
        name = Segment(f" ◂ {clip(source.part.name, width - width_of(right) - 6)} ▸ ", style)
        lines = [spread(width, [name], right, PANEL)]
        if source.changed:
            words = f"{source.name} has changed since the import, and may not line up"
            locate = editor.keymap.label("locate_source")
            lines += paragraph(f"{words}; see {locate}", width, theme.WARNING)
        return lines

    def _count(self) -> str:
        source, rows = self.editor.source, chosen_rows(self.editor)
        place = bars_text(self.editor, rows)
        if source.part is None or len(rows) > _MOST_COUNTED_ROWS:
            return place
        return f"{place}: {self._roll.marks.notes_in(rows).text(source.part) or 'no notes'}"

    def click(self, x: int, y: int) -> None:
        if y >= self._head_lines:
            self.editor.spot.marked = None
            self._point(x, y)

    def _point(self, x: int, y: int) -> None:
        self._held, line = True, y - self._head_lines
        row = self._lines[line] if 0 <= line < len(self._lines) else self._rows.start + line
        if row is not None:
            self.editor.go_to_row(row)


class SourceParts(Panel):
    """Where there is room. Each part has the number of its notes in the chosen bars."""

    DEFAULT_CSS = """
    SourceParts { display: none; height: 1fr; margin-left: 1; max-width: 36; }
    .wide SourceParts { display: block; }
    """
    SCOPED_CSS = False
    _shown = range(0)

    def draw(self, width: int, height: int) -> list[Line]:
        editor, source = self.editor, self.editor.source
        rows, parts = chosen_rows(editor), source.file.parts if source.file else ()
        legend = _legend(_WORDS)
        self._shown = window(source.choice, len(parts), max(height - 2 - len(legend), 1))
        lines = [heading(width, source.name or "No source", bars_text(editor, rows))]
        for at in self._shown:
            on = theme.JAM_ROW if at == source.choice else theme.BACKGROUND
            count = source.count(parts[at], rows)
            lines.append(list_line(width, "", parts[at].name, f"{count:,}" if count else "", on))
        return [*lines, *[[]] * (height - len(lines) - len(legend)), *legend]

    def click(self, x: int, y: int) -> None:
        if 0 < y <= len(self._shown):
            self.editor.source.choice = self._shown[y - 1]
