"""The overlay of keys, made from the keymap. The groups that work in this view come first."""

from itertools import groupby

from rich.segment import Segment
from textual.app import ComposeResult
from textual.containers import Vertical

from tracker.song.notes import note_name
from tracker.song.rows import COMMAND_HELP
from tracker.ui import theme
from tracker.ui.dialogs.base import Dialog, Lines
from tracker.ui.piano import diagram
from tracker.ui.state.cursor import clamp
from tracker.ui.state.editor import Editor
from tracker.ui.text import Line, spread, wrap
from tracker.ui.theme import PANEL, ink

_COLUMN = 50
_Section = tuple[str, list[tuple[str, str]]]


class HelpDialog(Dialog):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Keys")
        self._start = 0
        self._page = Lines(self._draw, "page")

    def compose(self) -> ComposeResult:
        yield Vertical(self.title_bar(), self._page, self.hint_bar(), classes="dialog full")

    def hints(self) -> list[tuple[str, str]]:
        label = self.editor.keymap.label
        return [
            ("↑↓ PgUp PgDn", "scroll"),
            (label("palette"), "search"),
            (label("quit_editor"), "quit the editor"),
        ]

    async def take(self, key: str) -> None:
        page = self._page.size.height - 1
        moves = {"up": -1, "down": 1, "pageup": -page, "pagedown": page, "space": page}
        command = self.editor.keymap.find(key, self.editor.cursor.focus)
        if key in moves:
            self._start += moves[key]
        elif command and command.name == "palette":
            self.answer(lambda: command.run(self.editor))
        elif key == "enter" or (command and command.name == "show_help"):
            self.answered = True

    def on_mouse_scroll_down(self) -> None:
        self._start += 2
        self.redraw()

    def on_mouse_scroll_up(self) -> None:
        self._start -= 2
        self.redraw()

    def _sections(self) -> list[_Section]:
        editor, keymap = self.editor, self.editor.keymap
        layout, lowest = editor.layout, 12 * (editor.octave + 1)
        piano = []
        for row, note in ((layout.upper, lowest + 12), (layout.lower, lowest)):
            blacks, whites = diagram(row)
            piano += [("", blacks), (f"from {note_name(note)}", whites)]
        groups = [
            list(group) for _, group in groupby(keymap.commands.values(), lambda each: each.group)
        ]
        groups.sort(key=lambda group: not group[0].where & editor.cursor.focus.view)
        return [
            (f"Piano: {layout.name}", [*piano, (layout.off[0], "Note off")]),
            *(
                (
                    group[0].group,
                    [(keymap.labels(each.name) or "(palette)", each.title) for each in group],
                )
                for group in groups
            ),
            ("Row commands", [(f"{kind}xx", words) for kind, words in COMMAND_HELP.items()]),
        ]

    def _draw(self, width: int, height: int) -> list[Line]:
        count = max(width // _COLUMN, 1)
        column_width = width // count
        sections = [_section(*section, column_width) for section in self._sections()]
        share = sum(map(len, sections)) / count
        columns: list[list[Line]] = [[] for _ in range(count)]
        done = 0
        for section in sections:
            columns[min(int((done + len(section) / 2) / share), count - 1)] += section
            done += len(section)
        tallest = max(map(len, columns))
        self._start = clamp(self._start, 0, tallest - height)
        return [
            [
                segment
                for column in columns
                for segment in spread(column_width, column[y] if y < len(column) else [], on=PANEL)
            ]
            for y in range(self._start, min(self._start + height, tallest))
        ]


def _section(title: str, entries: list[tuple[str, str]], width: int) -> list[Line]:
    key_width = 24 if width > 64 else 15
    lines: list[Line] = [[Segment(f" {title}", ink(theme.LEAD, PANEL, True))]]
    for keys, words in entries:
        left, right = wrap(keys, key_width), wrap(words, width - key_width - 3)
        for y in range(max(len(left), len(right))):
            lines.append(
                [
                    Segment(f" {''.join(left[y : y + 1]):{key_width}} ", ink(theme.ACCENT, PANEL)),
                    Segment("".join(right[y : y + 1]), ink(on=PANEL)),
                ]
            )
    return [*lines, []]
