"""A few labelled values to fill in."""

import re

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Label, Select

from tracker.ui.dialogs.base import WIDTH, Dialog, TextBox, run_binding, show_text
from tracker.ui.panels.base import EditorChanged
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Entry, Form
from tracker.ui.text import plain, wrap

_MOVES = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1}
_TURNS = {"left": -1, "right": 1, "space": 1}
_REPORT_INDENT = 9
_REPORT_LINE = re.compile(r" |\S+  |Warning: ")
_RETYPED_LENGTH = 8  # a refused value this short is selected, as retyping beats mending it
_OTHER_LINES = 5  # title, margins and hints, and one to spare for a long problem
_TALLEST_NOTE = 30
_MOST_LISTED = 8  # choices that the help line names


def _field(entry: Entry) -> TextBox | Select[str]:
    if not entry.choices:
        return TextBox(entry.value, entry.if_empty)
    options = [(Content(plain(each)), each) for each in entry.choices]
    value = entry.value if entry.value in entry.choices else entry.choices[0]
    return Select(options, value=value, allow_blank=False, compact=True)


def _help(entry: Entry) -> str:
    listed = " · ".join(entry.choices) if 2 < len(entry.choices) <= _MOST_LISTED else ""
    return "\n".join(filter(None, [listed, entry.help]))


def _wrapped(note: str, width: int) -> str:
    """A report's lines hang under their first column, and sentences do not."""
    return "\n".join(
        piece
        for line in note.split("\n")
        for piece in wrap(line, width, _REPORT_INDENT * bool(_REPORT_LINE.match(line)))
    )


class FormDialog(Dialog):
    AUTO_FOCUS = ""

    def __init__(self, editor: Editor, form: Form) -> None:
        super().__init__(editor, form.title)
        self._form = form
        self._index = 0
        self._accepting = False
        self._fields = [_field(entry) for entry in form.entries]
        self._values = [entry.value for entry in form.entries]
        self._labels = [Label(classes="label") for _ in form.entries]
        self._help, self._note = Label(classes="help"), Label()
        self._notes = VerticalScroll(self._note, classes="note", can_focus=False)
        self._note_for = ("", 0)  # the text that is shown, and the width that it was wrapped to

    def compose(self) -> ComposeResult:
        for label in self._labels:
            label.styles.width = max(len(each.label) for each in self._form.entries) + 3
        rows = [
            Horizontal(*it, classes="entry") for it in zip(self._labels, self._fields, strict=True)
        ]
        entries = VerticalScroll(*rows, classes="entries", can_focus=False)
        width, height = self.app.size
        helps = [wrap(_help(entry), min(WIDTH, width) - 2) for entry in self._form.entries]
        self._help.styles.height = help_lines = max(map(len, helps))
        room = max(height - _OTHER_LINES - help_lines, 1)
        entries.styles.max_height, self._notes.styles.max_height = room, min(room, _TALLEST_NOTE)
        body = Horizontal(
            entries,
            *[self._notes] * bool(self._form.note),
            classes="body",
        )
        classes = "dialog noted" if self._form.note else "dialog"
        yield Vertical(self.heading, body, self._help, *self.foot(), classes=classes)

    def on_mount(self) -> None:
        self._move_to(0)

    @property
    def _entry(self) -> Entry:
        return self._form.entries[self._index]

    def hints(self) -> list[tuple[str, str]]:
        key = self.editor.keymap.key
        return [
            ("enter", self._form.verb),
            *[("up down", "move")] * (len(self._fields) > 1),
            *[("left right", "change")] * bool(self._entry.choices),
            *((key(name), word) for name, (word, _) in self._form.actions.items()),
            *[("pagedown", "more")] * bool(self._notes.max_scroll_y),
        ]

    async def press(self, key: str) -> None:
        """A list that a click has dropped down takes the keys until it is closed."""
        field = self._fields[self._index]
        if not (isinstance(field, Select) and field.expanded):
            await super().press(key)
        elif key in ("up", "down"):
            self._turn(field, _MOVES[key])
        else:
            field.expanded = False
            self.set_focus(field)

    async def take(self, key: str) -> None:
        field = self._fields[self._index]
        command = self.editor.keymap.find(key, Focus.PATTERNS)
        self._accepting = key == "enter"
        if key in _MOVES:
            self._move_to((self._index + _MOVES[key]) % len(self._fields))
        elif key in ("pageup", "pagedown"):
            if self._form.note:
                await run_binding(self._notes, key)
        elif len(key) > 1 and command and command.name in self._form.actions:
            self._form.actions[command.name][1]()
        elif isinstance(field, TextBox) and key != "enter":
            await field.take(key)
        elif isinstance(field, Select) and key in _TURNS:
            self._turn(field, _TURNS[key])
        elif isinstance(field, Select):
            field.value = next((it for it in self._entry.choices if it[:1] == key), field.value)
        self.poll()

    def poll(self) -> None:
        self._read_fields()
        if self._form.note:
            wanted = (self._form.note(), self._notes.scrollable_content_region.width)
            if wanted != self._note_for:
                self._note_for = text, width = wanted
                show_text(self._note, _wrapped(text, width) if width else "")
                self.call_after_refresh(self.redraw)  # there may now be more to scroll to
        if self._accepting and self._form.ready():
            self._accepting = False
            self.answer(self._form.accept)
            if self.problem and len(self._entry.value) <= _RETYPED_LENGTH:
                self._move_to(self._index)
            self.post_message(EditorChanged())

    def closed(self) -> None:
        if self._form.closed:
            self._form.closed()

    def on_click(self, event: events.Click) -> None:
        clicked = event.widget.ancestors_with_self if event.widget else []
        for index, field in enumerate(self._fields):
            if field.parent in clicked and index != self._index:
                self._move_to(index, focus=field not in clicked)

    def _read_fields(self) -> None:
        values = [it.text if isinstance(it, TextBox) else str(it.value) for it in self._fields]
        if values != self._values:
            self._values = values
            for entry, value in zip(self._form.entries, values, strict=True):
                entry.value = value
            if self._form.changed:
                self._form.changed()
                self._show_values()

    def _show_values(self) -> None:
        """One answer may have changed another."""
        for at, (entry, field) in enumerate(zip(self._form.entries, self._fields, strict=True)):
            if entry.value != self._values[at]:
                self._values[at] = entry.value
                if isinstance(field, TextBox):
                    field.set_text(entry.value)
                else:
                    field.value = entry.value

    def redraw(self) -> None:
        super().redraw()
        self._help.display = not self.problem  # a long form has no room for both
        for entry, label in zip(self._form.entries, self._labels, strict=True):
            label.set_class(not entry.applies(), "idle")

    def _turn(self, field: Select[str], by: int) -> None:
        choices = self._entry.choices
        field.value = choices[(choices.index(field.value) + by) % len(choices)]

    def _move_to(self, index: int, focus: bool = True) -> None:
        if isinstance(left := self._fields[self._index], TextBox):
            left.action_home()
        self._index, field = index, self._fields[index]
        if focus:
            self.set_focus(field)
            if isinstance(field, TextBox):
                field.select_all()
        for label, entry in zip(self._labels, self._form.entries, strict=True):
            show_text(label, f"{'▸' if entry is self._entry else ' '}{entry.label}")
            label.set_class(entry is self._entry, "current")
        show_text(self._help, _help(self._entry))
