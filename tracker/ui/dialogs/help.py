"""The overlay of keys, made from the keymap. The groups that work in this view come first."""

from itertools import groupby

from rich.segment import Segment
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll

from tracker.song.notes import note_name
from tracker.song.rows import COMMANDS
from tracker.ui import theme
from tracker.ui.dialogs.base import Dialog, run_binding
from tracker.ui.keys import CURSOR_KEYS
from tracker.ui.panels.base import Canvas
from tracker.ui.piano import diagram
from tracker.ui.state.editor import Editor
from tracker.ui.text import Line, spread, wrap
from tracker.ui.theme import PANEL, ink

_COLUMN = 50
_Section = tuple[str, list[tuple[str, str]]]


class HelpDialog(Dialog):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, "Keys")
        self._page = VerticalScroll(_Tables(self._sections()), classes="page")

    def compose(self) -> ComposeResult:
        yield Vertical(self.heading, self._page, *self.foot(), classes="dialog full")

    def hints(self) -> list[tuple[str, str]]:
        key = self.editor.keymap.key
        return [
            ("up down pageup pagedown", "scroll"),
            (key("palette"), "search"),
            (key("quit_editor"), "quit the editor"),
        ]

    async def take(self, key: str) -> None:
        command = self.editor.keymap.find(key, self.editor.cursor.focus)
        if key in (*CURSOR_KEYS, "space"):
            await run_binding(self._page, "pagedown" if key == "space" else key)
        elif command and command.name == "palette":
            self.answer(lambda: command.run(self.editor))
        elif key == "enter" or (command and command.name == "show_help"):
            self.answered = True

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
            ("Row commands", [(kind + it.digits, it.help) for kind, it in COMMANDS.items()]),
        ]


class _Tables(Canvas):
    """The sections, in as many columns of about the same height as there is room for."""

    ground = PANEL

    def __init__(self, sections: list[_Section]) -> None:
        super().__init__()
        self._sections = sections

    def draw(self, width: int, height: int) -> list[Line]:
        count = max(width // _COLUMN, 1)
        column_width = width // count
        sections = [_section(*section, column_width) for section in self._sections]
        share = sum(map(len, sections)) / count
        columns: list[list[Line]] = [[] for _ in range(count)]
        done = 0
        for section in sections:
            columns[min(int((done + len(section) / 2) / share), count - 1)] += section
            done += len(section)
        tallest = max(map(len, columns))
        return [
            [
                segment
                for column in columns
                for segment in spread(column_width, column[y] if y < len(column) else [], on=PANEL)
            ]
            for y in range(tallest)
        ]


def _section(title: str, entries: list[tuple[str, str]], width: int) -> list[Line]:
    key_width = 30 if width > 64 else 18
    lines: list[Line] = [[Segment(f" {title}", ink(theme.LEAD, PANEL, True))]]
    for keys, words in entries:
        left = keys.split(", ") if len(keys) > key_width and ", " in keys else wrap(keys, key_width)
        right = wrap(words, width - key_width - 3)
        for y in range(max(len(left), len(right))):
            lines.append(
                [
                    Segment(f" {''.join(left[y : y + 1]):{key_width}} ", ink(theme.ACCENT, PANEL)),
                    Segment("".join(right[y : y + 1]), ink(on=PANEL)),
                ]
            )
    return [*lines, []]
