"""A widget that is a list of lines, of which it repaints only those that changed."""

from collections.abc import Callable

from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tracker.ui import theme
from tracker.ui.editor import Editor
from tracker.ui.text import Line


class Canvas(Widget):
    ALLOW_SELECT = False
    ground = theme.BACKGROUND

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._drawn: list[Line] = []

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def redraw(self) -> None:
        width, height = self.size
        if not width or not height:
            return
        before, self._drawn = self._drawn, self.draw(width, height)[:height]
        changed = [y for y in range(height) if before[y : y + 1] != self._drawn[y : y + 1]]
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def render_line(self, y: int) -> Strip:
        line = self._drawn[y] if y < len(self._drawn) else []
        return Strip(line).adjust_cell_length(self.size.width, theme.ink(on=self.ground))

    def on_resize(self) -> None:
        self.redraw()


class Acted(Message):
    """Something other than a key has changed the Editor."""


class Panel(Canvas):
    live = False  # whether it changes between rows, with no key pressed

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor = editor

    def click(self, x: int, y: int) -> None:
        pass

    def drag(self, x: int, y: int) -> None:
        pass

    def wheel(self, x: int, y: int, down: int) -> None:
        pass

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._act(lambda: self.click(event.x, event.y))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._act(lambda: self.drag(event.x, event.y))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._act(lambda: self.wheel(event.x, event.y, 1))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._act(lambda: self.wheel(event.x, event.y, -1))

    def _act(self, action: Callable[[], None]) -> None:
        with self.editor.acting():
            action()
        self.post_message(Acted())
