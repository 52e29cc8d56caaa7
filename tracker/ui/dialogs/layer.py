"""The widget that shows the open dialog over the view, and gives it the mouse."""

from typing import TYPE_CHECKING

from textual import events
from textual.geometry import Region

from tracker.ui.panels.panel import Canvas, EditorChanged
from tracker.ui.styled_text import Line, width_of

if TYPE_CHECKING:
    from tracker.ui.dialogs.dialog import Dialog


class DialogLayer(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self._dialog: Dialog | None = None
        self._lines: list[Line] = []
        self._area = Region()

    def show(self, dialog: "Dialog | None") -> None:
        if bool(dialog) != bool(self._dialog):
            self.display = bool(dialog)
            self.app.capture_mouse(self if dialog else None)
        self._dialog = dialog
        if dialog:
            columns, lines = self.app.size
            self._lines = dialog.draw(columns, lines)
            width, height = width_of(self._lines[0]), len(self._lines)
            area = Region(*dialog.place(columns - width, lines - height), width, height)
            if area != self._area:
                self._area, styles = area, self.styles
                styles.offset, styles.width, styles.height = (area.x, area.y), width, height
            self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        return self._lines

    def on_mouse_down(self, event: events.MouseDown) -> None:
        x, y = event.screen_offset
        if self._dialog and self._area.contains(x, y):
            self._dialog.click(x - self._area.x, y - self._area.y)
        elif self._dialog:
            self._dialog.click_outside(x, y)
        self.post_message(EditorChanged())

    def on_mouse_scroll_down(self) -> None:
        self.app.post_message(events.Key("down", None))

    def on_mouse_scroll_up(self) -> None:
        self.app.post_message(events.Key("up", None))
