"""A list to choose from: searched by typing, or a question answered by a first letter."""

from collections.abc import Sequence

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical

from tracker.ui import theme
from tracker.ui.dialogs.base import Dialog, Lines, TextBox
from tracker.ui.state.cursor import clamp
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, Menu
from tracker.ui.text import Line, list_line, paragraph, window

_MOVES = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1, "pageup": -8, "pagedown": 8}


class MenuDialog(Dialog):
    no_match = "Nothing matches"

    def __init__(self, editor: Editor, menu: Menu, typed: str = "") -> None:
        super().__init__(editor, menu.title)
        self.menu = menu
        self.box = None if menu.text else TextBox(typed, "Type to search")
        self.index = menu.start
        self.shown: Sequence[Choice] = menu.choices
        self._searched = typed
        self._first = 0
        self._list = Lines(self._draw_list, "list")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield self.title_bar()
            yield self.box or Lines(
                lambda width, _: [[], *paragraph(self.menu.text, width, on=theme.PANEL), []], "text"
            )
            self._list.styles.height = self.list_height()
            yield self._list
            yield self.hint_bar()

    def list_height(self) -> int:
        if not self.box:
            return len(self.menu.choices) + 1
        return clamp(len(self.menu.choices), 1, self.app.size.height * 2 // 3 - 2)

    def hints(self) -> list[tuple[str, str]]:
        return [("↑↓", "move") if self.box else ("↑↓ or a letter", "choose"), ("Enter", "OK")]

    def search(self, typed: str) -> Sequence[Choice]:
        """Every word must occur. Labels that start with the text come first."""
        typed = typed.casefold()
        found = [
            choice
            for choice in self.menu.choices
            if all(
                word in f"{choice.label} {choice.detail} {choice.words}".casefold()
                for word in typed.split()
            )
        ]
        return sorted(found, key=lambda choice: not choice.label.casefold().startswith(typed))

    async def take(self, key: str) -> None:
        if key in _MOVES:
            self._highlight(self.index + _MOVES[key])
        elif key == "enter":
            self.choose()
        elif self.box:
            await self.box.take(key)
            self.poll()
        elif choice := next((c for c in self.shown if c.label[0].lower() == key.lower()), None):
            self.answer(choice.choose)

    def choose(self) -> None:
        if 0 <= self.index < len(self.shown):
            self.answer(self.shown[self.index].choose)

    def poll(self) -> None:
        """Text can also be pasted."""
        if self.box and self.box.text != self._searched:
            self._searched = self.box.text
            self.shown = self.search(self._searched)
            self.searched()
            self.redraw()

    def searched(self) -> None:
        self._highlight(0)

    def closed(self) -> None:
        if self.menu.closed:
            self.menu.closed()

    def _highlight(self, index: int) -> None:
        self.index = clamp(index, 0, len(self.shown) - 1)
        if self.shown and (hear := self.shown[self.index].hear):
            hear()

    def _draw_list(self, width: int, height: int) -> list[Line]:
        if not self.shown:
            return paragraph(self.no_match, width, theme.MUTED, theme.PANEL)
        shown = window(self.index, len(self.shown), height)
        self._first = shown.start
        lines = []
        for index in shown:
            label, detail = self.shown[index].label, self.shown[index].detail
            on = theme.JAM_ROW if index == self.index else theme.PANEL
            lines.append(
                list_line(width, "" if self.box else label[0], label, detail, on, theme.ACCENT)
            )
        return lines

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._list:
            self.index = self._first + event.screen_y - self._list.region.y
            self.choose()

    def on_mouse_scroll_down(self) -> None:
        self._highlight(self.index + 1)
        self.redraw()

    def on_mouse_scroll_up(self) -> None:
        self._highlight(self.index - 1)
        self.redraw()
