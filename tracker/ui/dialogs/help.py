"""The keys of the current view, on one screen."""

from itertools import zip_longest

from rich.segment import Segment

from tracker.song.notes import note_name
from tracker.ui import theme
from tracker.ui.commands import hints
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.key_names import key_label
from tracker.ui.piano import diagram
from tracker.ui.state.cursor import VIEWS
from tracker.ui.state.editor import Editor
from tracker.ui.styled_text import Line, clip, spread
from tracker.ui.theme import PANEL, ink

_COLUMNS = 3


class HelpDialog(Dialog):
    width = 96

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor, f"Keys of the {VIEWS[editor.cursor.focus.view]} view")

    def hints(self) -> list[tuple[str, str]]:
        return [(self.editor.keymap.key("palette"), "menus, with every command")]

    def take(self, key: str) -> None:
        command = self.editor.keymap.find(key, self.editor.cursor.focus)
        if key == "enter" or (command and command.name == "show_help"):
            self.answered = True
        else:
            self.run_command_of(key)

    def body(self, width: int, height: int) -> list[Line]:
        cells, piano, lines = width // _COLUMNS, self._piano(), self._keys(width // _COLUMNS)
        down = -(-len(lines) // _COLUMNS)
        columns = (lines[start : start + down] for start in range(0, len(lines), down))
        return [
            *(
                [segment for line in row for segment in spread(cells, line or [], on=PANEL)]
                for row in zip_longest(*columns)
            ),
            *piano,
        ]

    def _keys(self, width: int) -> list[Line]:
        keymap, lines = self.editor.keymap, []
        for title, entries in hints.help_sections(keymap, self.editor.cursor.focus.view).items():
            lines.append([Segment(f" {title}", ink(theme.LEAD, PANEL, True))])
            for names, words in entries:
                if keys := " ".join(key_label(keymap.key(name)) for name in names).strip():
                    key = Segment(f" {keys:6} ", ink(theme.ACCENT, PANEL))
                    lines.append([key, Segment(clip(words, width - len(key.text)), ink(on=PANEL))])
        return lines

    def _piano(self) -> list[Line]:
        layout, lowest = self.editor.layout, self.editor.lowest_note
        (low_blacks, low_whites), (blacks, whites) = diagram(layout.lower), diagram(layout.upper)
        low, high = note_name(lowest), note_name(lowest + 12)
        texts = (
            ("Piano", f"    {low_blacks:22}    {blacks}"),
            ("", f"{low} {low_whites:22}{high} {whites:26}{layout.off[0]} note off"),
        )
        return [
            [Segment(f" {title:6}", ink(theme.LEAD, PANEL, True)), Segment(text, ink(on=PANEL))]
            for title, text in texts
        ]
