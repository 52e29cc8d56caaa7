"""A list to choose from: searched by typing, or a question with a few answers."""

from collections.abc import Sequence

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Label, OptionList

from tracker.ui import theme
from tracker.ui.dialogs.base import LIST_MOVES, WIDTH, Dialog, TextBox, show_text
from tracker.ui.keys import key_label
from tracker.ui.state.cursor import clamp
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, Menu
from tracker.ui.text import clip, fit


class MenuDialog(Dialog):
    no_match = "Nothing matches"

    def __init__(self, editor: Editor, menu: Menu, typed: str = "") -> None:
        super().__init__(editor, menu.title)
        self.menu = menu
        self.box = None if menu.text else TextBox(typed, "Type to search")
        self.options = OptionList(compact=True)
        self.options.can_focus = False
        self.shown: Sequence[Choice] = ()
        self._searched = typed
        # No bare letter answers a question: it may be a note that was meant for the song.
        self._answers = {
            f"alt+{each.label[0].lower()}": each for each in reversed(menu.choices) if menu.text
        }

    def compose(self) -> ComposeResult:
        show_text(text := Label(classes="text"), self.menu.text)
        self.options.styles.height = self.list_height()
        yield Vertical(self.heading, self.box or text, self.options, *self.foot(), classes="dialog")

    def on_mount(self) -> None:
        self.show(self.search(""), self.first_highlight(self.menu.start))

    def list_height(self) -> int:
        if not self.box:
            return len(self.menu.choices) + 1
        return clamp(len(self.menu.choices), 1, self.app.size.height * 2 // 3 - 2)

    def hints(self) -> list[tuple[str, str]]:
        return [("up down", "move"), ("enter", "OK")]

    def search(self, typed: str) -> Sequence[Choice]:
        """Every word must occur. The likeliest come first, and otherwise the order is kept."""
        typed = typed.casefold()

        def has_words(text: str) -> bool:
            return all(word in text.casefold() for word in typed.split())

        def rank(choice: Choice) -> tuple[bool, ...]:
            label = choice.label.casefold()
            is_synonym = typed in choice.words.casefold().split()[:1]
            return label != typed, not is_synonym, not label.startswith(typed), not has_words(label)

        found = (it for it in self.menu.choices if has_words(f"{it.label} {it.detail} {it.words}"))
        return sorted(found, key=rank)

    def first_highlight(self, wanted: int = 0) -> int | None:
        return wanted

    def show(self, choices: Sequence[Choice], highlighted: int | None) -> None:
        self.shown = choices
        nothing = [Content.styled(f" {self.no_match}", theme.MUTED)]
        self.options.set_options([self._line(choice) for choice in choices] or nothing)
        self.options.highlighted = highlighted if choices else None

    @property
    def choice(self) -> Choice | None:
        index = self.options.highlighted
        return self.shown[index] if self.shown and index is not None else None

    async def take(self, key: str) -> None:
        if key in LIST_MOVES and self.shown:
            index = self.options.highlighted
            self.options.highlighted = 0 if index is None else index + LIST_MOVES[key]
            self._preview()
        elif key == "enter":
            self.choose()
        elif self.box:
            await self.box.take(key)
            self.poll()
        elif key in self._answers:
            self.answer(self._answers[key].choose)

    def choose(self) -> None:
        if self.choice:
            self.answer(self.choice.choose)

    def poll(self) -> None:
        if self.box and self.box.text != self._searched:
            self._searched = self.box.text
            self.show(self.search(self._searched), self.first_highlight())
            self._preview()

    def closed(self) -> None:
        if self.menu.closed:
            self.menu.closed()

    def on_option_list_option_selected(self) -> None:
        """A click."""
        self.app.post_message(events.Key("enter", None))

    def _preview(self) -> None:
        if self.choice and self.choice.preview:
            self.choice.preview()

    def _line(self, choice: Choice) -> Content:
        width = min(WIDTH, self.app.size.width) - 4  # margins and the scroll bar
        key = next((key for key, each in self._answers.items() if each is choice), "")
        detail = clip(choice.detail or key_label(key), width // 2)
        label = fit(choice.label, width - cell_len(detail))
        return Content.assemble(f" {label} ", (detail, theme.ACCENT if key else theme.MUTED))
