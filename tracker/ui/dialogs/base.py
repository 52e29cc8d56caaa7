"""What all dialogs share.

They are made of Textual's own widgets, but the app hands them each key itself and waits for it to
be dealt with. Textual's routing is asynchronous, and would lose keys typed ahead of a new dialog.
"""

from collections.abc import Callable, Iterator

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.screen import ModalScreen
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Input, Label

from tracker.system.errors import TrackerError
from tracker.ui import theme
from tracker.ui.keys import key_label
from tracker.ui.panels.base import EditorChanged
from tracker.ui.state.editor import Editor
from tracker.ui.text import LINE_BREAK, plain, sentence

WIDTH = 72  # as in app.tcss
LIST_MOVES = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1, "pageup": -8, "pagedown": 8}


async def run_binding(widget: Widget, key: str) -> None:
    """Do now what the widget would do with this key if it had the focus."""
    for kind in type(widget).__mro__:
        for binding in Binding.make_bindings(vars(kind).get("BINDINGS", ())):
            if binding.key == key:
                await widget.run_action(binding.action)
                return


def show_text(label: Label, text: str) -> None:
    """Never as markup. A new layout is slow, so a label of fixed height gets none."""
    content = Content("\n".join(map(plain, text.split("\n"))))
    if label.content != content:
        label.update(content, layout=label.styles.is_auto_height)


class TextBox(Input):
    """A line break shows as a symbol, and stays a line break."""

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
        else:
            await run_binding(self, key)


class Dialog(ModalScreen[None]):
    AUTO_FOCUS = "TextBox"
    # The app's size classes would style every widget a second time.
    HORIZONTAL_BREAKPOINTS = VERTICAL_BREAKPOINTS = []  # noqa: RUF012

    def __init__(self, editor: Editor, title: str) -> None:
        super().__init__()
        self.editor = editor
        self.answered = False  # the app closes it then
        self.problem = ""
        self.heading = Label(Content(plain(title)), classes="title")
        self._problem = Label(classes="problem")
        self._hints = Label(classes="hints")

    def foot(self) -> Iterator[Widget]:
        self._draw_foot()
        yield from (self._problem, self._hints)

    async def press(self, key: str) -> None:
        self.problem = ""
        if key == "escape":
            self.answered = True
        else:
            await self.take(key)

    def paste(self, text: str) -> None:
        if isinstance(box := self.focused, TextBox):
            box.replace(plain(text.strip("\r\n")), *box.selection)
            self.poll()

    async def take(self, key: str) -> None:
        raise NotImplementedError

    def hints(self) -> list[tuple[str, str]]:
        """Keys, with a word for each. Several keys may share a word: `up down`."""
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
        self._draw_foot()

    def _draw_foot(self) -> None:
        show_text(self._problem, sentence(self.problem))
        self._problem.display = bool(self.problem)
        hints = Content().join(
            Content.assemble(
                (" " + " ".join(map(key_label, keys.split())), f"bold {theme.ACCENT}"), f" {word} "
            ).stylize(Style.from_meta({"key": keys.split()[-1]}))
            for keys, word in (*self.hints(), ("escape", "close"))
            if keys
        )
        if self._hints.content != hints:
            self._hints.update(hints, layout=False)

    def on_click(self, event: events.Click) -> None:
        key = event.style.meta.get("key")
        self.app.post_message(events.Key(key, None) if key else EditorChanged())
