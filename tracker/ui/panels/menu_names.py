"""The top line: the names of the menus."""

from rich.segment import Segment

from tracker.ui import theme
from tracker.ui.keymap import Keymap
from tracker.ui.panels.panel import Panel
from tracker.ui.state.questions import OpenMenu
from tracker.ui.styled_text import Line, spread, width_of
from tracker.ui.theme import RAISED, block, ink


def menu_columns(keymap: Keymap) -> dict[str, range]:
    columns, start = {}, 0
    for name in keymap.menus:
        columns[name] = range(start, start := start + len(name) + 2)
    return columns


class MenuBar(Panel):
    def draw(self, width: int, height: int) -> list[Line]:
        keymap, question = self.editor.keymap, self.editor.open_question
        current = question.name if isinstance(question, OpenMenu) else ""
        names = [
            Segment(f" {name} ", block(theme.TEXT) if name == current else ink(on=RAISED))
            for name in keymap.menus
        ]
        key = Segment(keymap.label("palette"), ink(theme.ACCENT, RAISED, True))
        fits = width_of([*names, key]) <= width
        return [spread(width, names + [key] * fits, on=RAISED)]

    def click(self, x: int, y: int) -> None:
        columns = menu_columns(self.editor.keymap)
        self.editor.ask(next((OpenMenu(it) for it in columns if x in columns[it]), OpenMenu()))
