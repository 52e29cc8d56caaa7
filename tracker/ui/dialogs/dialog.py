"""What all dialogs share.

A dialog is lines of text, which one widget draws over the view. Mounting and styling a Textual
widget for each field would take many times as long, and lose the keys typed ahead of it.
"""

import re
from collections.abc import Callable
from functools import partial

from rich.segment import Segment

from tracker.system.errors import TrackerError
from tracker.ui import theme
from tracker.ui.dialogs.line_edit import LineEdit
from tracker.ui.key_names import key_label
from tracker.ui.panels.buttons import Button, command_at, joined
from tracker.ui.state.editor import Editor
from tracker.ui.styled_text import Line, fit, paragraph, sentence, spread
from tracker.ui.theme import BAR, PANEL, block, ink

_MOST_PROBLEM_LINES = 4


class Dialog:
    width = 74  # at most, with its edges

    def __init__(self, editor: Editor, title: str) -> None:
        self.editor, self.title = editor, title
        self.answered = False  # the app closes it then
        self.problem = ""
        self.box: LineEdit | None = None  # what typing goes to
        self._size = (0, 0)

    def body(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def take(self, key: str) -> None:
        raise NotImplementedError

    def hints(self) -> list[tuple[str, str]]:
        """Keys, with a word for each. Several keys may share a word: `up down`."""
        raise NotImplementedError

    def click_body(self, x: int, y: int) -> None:
        pass

    def click_outside(self, screen_x: int, screen_y: int) -> None:
        pass

    def closed(self) -> None:
        """Called once, however the dialog ended."""

    def poll(self) -> None:
        """Called after each key or click, and many times a second."""

    def press(self, key: str) -> None:
        self.problem = ""
        if key == "escape":
            self.answered = True
        else:
            self.take(key)

    def answer(self, action: Callable[[], None]) -> None:
        """Close if the action succeeds; else say why, and stay."""
        try:
            action()
        except (TrackerError, OSError, ValueError) as error:
            self.problem = str(error)
        else:
            self.answered = True

    def run_command_of(self, key: str) -> bool:
        """Close and run the command of an F-key, or of a letter with Ctrl or Alt."""
        command = self.editor.keymap.find(key, self.editor.cursor.focus)
        if not command or not re.fullmatch(r"(ctrl|alt)\+.|f\d+", key):
            return False
        self.answer(partial(command.run, self.editor))
        return True

    def place(self, free_columns: int, free_lines: int) -> tuple[int, int]:
        """Its top left corner, given the room that it leaves on the screen."""
        return free_columns // 2, free_lines // 2

    def draw(self, screen_width: int, screen_height: int) -> list[Line]:
        width = max(min(self.width, screen_width), 4)
        problem = paragraph(sentence(self.problem), width - 2, theme.BAD, PANEL)
        problem = problem[: _MOST_PROBLEM_LINES * bool(self.problem)]
        height = max(screen_height - 2 - len(problem), 1)
        edge = Segment("│", ink(theme.ACCENT, PANEL))
        lines = [
            [Segment(fit(f" {self.title}", width), block(theme.ACCENT))],
            *(
                [edge, *spread(width - 2, line, on=PANEL), edge]
                for line in self.body(width - 2, height)[:height] + problem
            ),
            spread(width, joined(self._hint_buttons()), on=BAR),
        ]
        self._size = width, len(lines)
        return lines

    def click(self, x: int, y: int) -> None:
        if y == self._size[1] - 1:
            if key := command_at(self._hint_buttons(), x):
                self.press(key)
        elif y:
            self.problem = ""
            self.click_body(x - 1, y - 1)

    def _hint_buttons(self) -> list[Button]:
        return [
            Button([segment], key)
            for keys, word in (*self.hints(), ("escape", "close"))
            if keys
            for segment, key in (
                *(
                    (Segment(f" {key_label(it)}", ink(theme.ACCENT, BAR, True)), it)
                    for it in keys.split()
                ),
                (Segment(f" {word} ", ink(theme.MUTED, BAR)), keys.split()[-1]),
            )
        ]
