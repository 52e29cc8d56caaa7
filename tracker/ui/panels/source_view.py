"""The Source view: the piano roll at full width, and the source's parts."""

from collections.abc import Mapping

from rich.segment import Segment

from tracker.song.bars import bar_at
from tracker.ui import theme
from tracker.ui.commands.source import bars_text, chosen_rows, why_no_source
from tracker.ui.panels.grid import Grid
from tracker.ui.panels.panel import Panel
from tracker.ui.panels.roll import DOUBT, SOURCE_SIGNS, Roll, source_style
from tracker.ui.state.cursor import Focus, overlap
from tracker.ui.state.editor import Editor
from tracker.ui.state.roll_marks import OWN_NOTES, NoteStatus
from tracker.ui.styled_text import (
    Line,
    clip,
    heading,
    list_line,
    paragraph,
    sentence,
    spread,
    track_label,
    width_of,
    window,
)
from tracker.ui.theme import PANEL, block, ink

_MOST_COUNTED_ROWS = 512  # a longer selection would make each key wait for the count
_WORDS = {
    NoteStatus.DROPPED: "dropped",
    NoteStatus.KEPT: "moved, or in an arpeggio",
    NoteStatus.HELD: "held in the source",
}
_SHORT_WORDS = {**_WORDS, NoteStatus.KEPT: "moved", NoteStatus.HELD: "held"}


def _legend(words: Mapping[NoteStatus, str]) -> list[Line]:
    signs = [("█", ink(theme.LEAD), "played")]
    for status, text in words.items():
        signs.append((SOURCE_SIGNS[status], source_style(status, theme.BACKGROUND), text))
    signs += [("•", ink(), "drum"), (DOUBT, block(theme.WARNING), "the import was in doubt")]
    return [
        [Segment(" ", ink()), Segment(sign, style), Segment(f" {text} ", ink(theme.MUTED))]
        for sign, style, text in signs
    ]


class SourceRoll(Grid):
    """Down its right edge, a strip has the number of the part that each track follows."""

    focus_on = Focus.SOURCE

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._roll = Roll()
        self._head_lines = 0
        self._drawn: list[int | None] = []  # the roll's lines that are below the headings

    @property
    def live(self) -> bool:  # type: ignore[override]
        source = self.editor.source
        return source.file is None and source.reading.fraction is not None

    def draw(self, width: int, height: int) -> list[Line]:
        editor, marked = self.editor, self.editor.spot.marked
        tracks = editor.shown_tracks if editor.source.file else []
        self._roll.fit(editor, width - self.margin_cells - self._strip_cells * len(tracks))
        lines = self._heading(width)
        self._head_lines = len(lines) + 1
        # The list of parts has the legend, where there is room for that list.
        alone = bool(tracks) and self.is_mounted and width == self.app.size.width
        legend = [[segment for line in _legend(_SHORT_WORDS) for segment in line]] * alone
        editor.zoom.height = max(height - self._head_lines - len(legend), 1)
        head = [self.margin_head]
        names = [
            Segment(
                f"{track_label(track, 1)} ".rjust(self._strip_cells),
                ink(theme.CHANNELS[track], PANEL, True),
            )
            for track in tracks
        ]
        lines.append(head + self._roll.head() + names)
        self._drawn = self._lines_to_draw(editor.zoom.height)
        for line in self._drawn:
            if line is None:
                lines.append([Segment("⋮".rjust(self.margin_cells - 1), ink(theme.MUTED))])
                continue
            rows = editor.roll_lines.rows(line)
            margin, on = self.margin(rows, bool(marked and overlap(marked.rows, rows)))
            strip = self._strip(tracks, rows, top=line == self._drawn[0])
            lines.append(margin + self._roll.line(rows, on) + strip)
        return [*lines, *[[]] * (height - len(lines) - len(legend)), *legend]

    @property
    def _strip_cells(self) -> int:
        """For each track: a part's number, and the mark of a doubt."""
        parts = self.editor.source.file.score.parts if self.editor.source.file else ()
        return max((len(f"{part.number:2}") for part in parts), default=0) + 1

    def _strip(self, tracks: list[int], rows: range, top: bool) -> Line:
        """Lines within a bar show the bar's part, and number it on the first of them."""
        if not tracks:
            return []
        bar, doubts = bar_at(self.editor.tune, rows.start), self.editor.source.doubts
        parts = self.editor.marks.followed(range(bar.start, max(bar.stop, rows.stop)))
        doubted = {doubt.track for doubt in doubts if overlap(doubt.rows, rows)}
        line, cells = [], self._strip_cells
        for track in tracks:
            part, on = parts[track], theme.BACKGROUND
            text = "" if part is None else "·" if part == OWN_NOTES else str(part)
            if part not in (None, OWN_NOTES):
                on = theme.shade(theme.pattern_colour(part), 0.45)
            text = (text * (top or rows.start == bar.start)).rjust(cells - 1)
            mark = Segment(DOUBT, block(theme.WARNING)) if track in doubted else Segment(" ", ink())
            line += [Segment(text, ink(on=on)), mark]
        return line

    def _lines_to_draw(self, height: int) -> list[int | None]:
        """A selection is shown whole or, if it is too long, by its ends with None between."""
        editor, spot, lines = self.editor, self.editor.spot, self.editor.roll_lines
        here = lines.line_of(spot.row)
        shown = self.visible_rows(here, len(lines), height)
        if not spot.marked or self._scroll_locked:
            return [*shown]
        rows = spot.marked.rows
        marked = range(lines.line_of(rows[0]), min(lines.line_of(rows[-1]) + 1, len(lines)))
        if here in marked and len(marked) <= height:  # it keeps still while it loops
            self._rows = window(marked.start + len(marked) // 2, len(lines), height)
        elif (
            height > 2
            and here in (marked.start, marked.stop - 1)
            and not editor.transport.following
        ):
            return [*marked[: height // 2], None, *marked[height // 2 + 1 - height :]]
        return [*self._rows]

    def _heading(self, width: int) -> list[Line]:
        editor, source = self.editor, self.editor.source
        if source.part is None:
            colour = theme.WARNING if source.problem else theme.MUTED
            return paragraph(sentence(why_no_source(editor)), width, colour)
        track = editor.spot.lane
        right = [
            Segment(f" {self._count()} ", ink(theme.MUTED, PANEL)),
            Segment(f" → {track_label(track)} ", ink(theme.CHANNELS[track], PANEL, True)),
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
        return f"{place}: {self.editor.marks.notes_in(rows).text(source.part) or 'no notes'}"

    def click(self, x: int, y: int) -> None:
        editor, shown = self.editor, self.editor.shown_tracks
        if (
            editor.source.file
            and -len(shown) <= (at := (x - self.size.width) // self._strip_cells) < 0
        ):
            editor.spot.lane = shown[at]
        if y >= self._head_lines:
            editor.spot.marked = None
            self._point(x, y)

    def wheel(self, x: int, y: int, down: int) -> None:
        self._scroll_locked, lines = False, self.editor.roll_lines
        self.editor.go_to_row(lines.rows(lines.line_of(self.editor.spot.row) + 2 * down).start)

    def _point(self, x: int, y: int) -> None:
        """A drag downwards takes in the whole of its last line."""
        self._scroll_locked, at, spot = True, y - self._head_lines, self.editor.spot
        line = self._drawn[at] if 0 <= at < len(self._drawn) else self._rows.start + at
        if line is not None:
            rows = self.editor.roll_lines.rows(line)
            downwards = spot.marked is not None and rows.start >= spot.anchor[0]
            self.editor.go_to_row(rows[-1] if downwards else rows.start)


class SourceParts(Panel):
    """Where there is room. Each part has the number of its notes in the chosen bars."""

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
