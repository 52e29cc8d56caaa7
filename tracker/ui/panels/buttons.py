"""Lines whose items run a command when they are clicked."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.ui import theme
from tracker.ui.commands.general import run_command
from tracker.ui.panels.panel import Panel
from tracker.ui.styled_text import Line, spread, width_of


class Button(NamedTuple):
    line: Line
    command: str = ""  # its name, or in a dialog its key; empty for plain text


Sides = tuple[Sequence[Button], Sequence[Button]]  # at the left and right ends of a line


def joined(buttons: Sequence[Button]) -> Line:
    return [segment for button in buttons for segment in button.line]


def command_at(buttons: Sequence[Button], x: int) -> str:
    for line, command in buttons:
        x -= width_of(line)
        if x < 0:
            return command
    return ""


class ButtonBar(Panel):
    _shown: Sequence[Sides] = ()

    def lay_out(self, width: int, lines: Sequence[Sides], on: str = theme.BACKGROUND) -> list[Line]:
        self._shown = lines
        return [spread(width, joined(left), joined(right), on) for left, right in lines]

    def click(self, x: int, y: int) -> None:
        if y >= len(self._shown):
            return
        left, right = self._shown[y]
        right_start = self.size.width - width_of(joined(right))
        name = command_at(right, x - right_start) if x >= right_start else command_at(left, x)
        if name:
            run_command(self.editor, self.editor.keymap.commands[name])
