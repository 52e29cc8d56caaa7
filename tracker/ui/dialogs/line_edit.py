"""One line of text that is being typed."""

import re

from rich.cells import cell_len
from rich.segment import Segment

from tracker.ui import theme
from tracker.ui.styled_text import Line, fit, plain, spread
from tracker.ui.theme import block, ink


class LineEdit:
    """The text starts out selected, so that typing replaces it."""

    def __init__(self, text: str = "", placeholder: str = "") -> None:
        self.placeholder = placeholder
        self.set_text(text, selected=True)

    def set_text(self, text: str, selected: bool = False) -> None:
        self.text, self.selected = text, selected and bool(text)
        self._cursor, self._first_shown = len(text), 0

    def insert(self, text: str) -> None:
        self._replace(self._cursor, text)

    def press(self, key: str) -> None:
        before, after = self.text[: self._cursor], self.text[self._cursor :]
        word_start = len(re.sub(r"^\W*\w*", "", before[::-1]))
        word_end = len(self.text) - len(re.sub(r"^\W*\w*", "", after))
        left, right, end = max(len(before) - 1, 0), len(before) + bool(after), len(self.text)
        moves = {"left": left, "right": right, "home": 0, "end": end}
        moves |= {"ctrl+left": word_start, "ctrl+right": word_end}
        deletes = {"backspace": left, "delete": right, "ctrl+w": word_start}
        deletes |= {"ctrl+u": 0, "ctrl+k": end}
        if key in moves:
            self._cursor, self.selected = moves[key], False
        elif key in deletes:
            self._replace(deletes[key], "")
        elif key == "ctrl+a":
            self.set_text(self.text, selected=True)
        elif key == "space" or len(key) == 1:
            self.insert(" " if key == "space" else key)

    def click(self, x: int) -> None:
        self._cursor, self.selected = min(self._first_shown + max(x, 0), len(self.text)), False

    def draw(self, width: int, active: bool = True, on: str = theme.BACKGROUND) -> Line:
        text, style = self.text or self.placeholder, ink(theme.TEXT if self.text else theme.DIM, on)
        if not active:
            return [Segment(fit(text, width), style)]
        if self.selected:
            self._first_shown = 0
            return spread(width, [Segment(plain(text), block(theme.ACCENT))], on=on)
        first = max(min(self._first_shown, self._cursor), self._cursor - width)
        while first < self._cursor and cell_len(text[first : self._cursor]) >= width:
            first += 1
        self._first_shown, after = first, plain(text[self._cursor :]) or " "
        line = [
            Segment(plain(text[first : self._cursor]), style),
            Segment(after[0], block(theme.TEXT)),
            Segment(after[1:], style),
        ]
        return spread(width, line, on=on)

    def _replace(self, other_end: int, text: str) -> None:
        """Of the selection, or else of what lies between the cursor and `other_end`."""
        start, stop = (0, len(self.text)) if self.selected else sorted((self._cursor, other_end))
        self.text = self.text[:start] + text + self.text[stop:]
        self._cursor, self.selected = start + len(text), False
