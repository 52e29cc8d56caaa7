"""What all dialogs share. The app hands them keys one by one, so typing ahead is never lost."""

from collections.abc import Callable

from rich.segment import Segment
from textual import events
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import Input

from tracker.errors import TrackerError
from tracker.ui import theme
from tracker.ui.panels.base import Acted, Canvas
from tracker.ui.state.editor import Editor
from tracker.ui.text import LINE_BREAK, Line, clip, key_hints, paragraph, plain, sentence, spread
from tracker.ui.theme import PANEL, block

_EDITING_ACTIONS = {each.key: each.action for each in Binding.make_bindings(Input.BINDINGS)}


class TextBox(Input):
    """Starts with its text selected. A line break shows as a symbol, and stays a line break."""

    def __init__(self, text: str = "", placeholder: str = "") -> None:
        super().__init__(plain(text), placeholder, compact=True, select_on_focus=False)
        self._original = text
        self.cursor_blink = False

    @property
    def text(self) -> str:
        unchanged = self.value == plain(self._original)
        return self._original if unchanged else self.value.replace(LINE_BREAK, "\n")

    def set_text(self, text: str) -> None:
        self._original, self.value = text, plain(text)
        self.action_end()

    async def take(self, key: str) -> None:
        if len(key) == 1 or key == "space":
            self.replace(" " if key == "space" else key, *self.selection)
        elif action := _EDITING_ACTIONS.get(key):
            await self.run_action(action)


class Lines(Canvas):
    """Shows what a function draws."""

    ground = PANEL

    def __init__(self, draw: Callable[[int, int], list[Line]], name: str) -> None:
        super().__init__()
        self._draw = draw
        self.add_class(name)

    def draw(self, width: int, height: int) -> list[Line]:
        return self._draw(width, height)


class Dialog(ModalScreen[None]):
    AUTO_FOCUS = "TextBox"

    def __init__(self, editor: Editor, title: str) -> None:
        super().__init__()
        self.editor = editor
        self.answered = False  # the app closes it then
        self.problem = ""
        self._title = title

    async def press(self, key: str) -> None:
        self.problem = ""
        if key == "escape":
            self.answered = True
        else:
            await self.take(key)

    async def take(self, key: str) -> None:
        raise NotImplementedError

    def hints(self) -> list[tuple[str, str]]:
        raise NotImplementedError

    def closed(self) -> None:
        """Called once, however the dialog ended."""

    def poll(self) -> None:
        """Called many times a second."""

    def answer(self, action: Callable[[], None]) -> None:
        """Close if the action succeeds; else say why, and stay."""
        try:
            action()
        except (TrackerError, OSError, ValueError) as error:
            self.problem = str(error)
        else:
            self.answered = True

    def redraw(self) -> None:
        for canvas in self.query(Canvas):
            canvas.redraw()

    def title_bar(self) -> Lines:
        def draw(width: int, height: int) -> list[Line]:
            return [[Segment(f" {clip(self._title, width - 2)}".ljust(width), block(theme.ACCENT))]]

        return Lines(draw, "title")

    def hint_bar(self) -> Lines:
        def draw(width: int, height: int) -> list[Line]:
            hints = key_hints(width, [*self.hints(), ("Esc", "close")], theme.BAR)
            problem = paragraph(sentence(self.problem), width, theme.BAD, PANEL)
            return [*(problem[:4] if self.problem else []), spread(width, hints, on=theme.BAR)]

        return Lines(draw, "hints")

    def on_click(self, event: events.Click) -> None:
        self.post_message(Acted())
