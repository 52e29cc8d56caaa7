"""A few labelled values to fill in."""

from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from tracker.ui import theme
from tracker.ui.dialogs.base import Dialog, Lines, TextBox
from tracker.ui.panels.base import Acted
from tracker.ui.state.cursor import Focus, clamp
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Entry, Form
from tracker.ui.text import Line, clip, paragraph, spread, width_of
from tracker.ui.theme import PANEL, ink

_MOVES = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1}
_TURNS = {"left": -1, "right": 1, "space": 1}
_REPORT_INDENT = 9
_RETYPED_LENGTH = 8  # a refused value this short is selected, as retyping beats mending it


class FormDialog(Dialog):
    AUTO_FOCUS = ""

    def __init__(self, editor: Editor, form: Form) -> None:
        super().__init__(editor, form.title)
        self._form = form
        self._index = 0
        self._accepting = False
        self._note, self._note_start = "", 0
        self._fields = [self._field(entry) for entry in form.entries]

    def compose(self) -> ComposeResult:
        rows = []
        for entry, field in zip(self._form.entries, self._fields, strict=True):
            label = self._label(entry)
            label.styles.width = max(len(each.label) for each in self._form.entries) + 3
            rows.append(Horizontal(label, field, classes="entry"))
        with Vertical(classes="dialog noted" if self._form.note else "dialog"):
            yield self.title_bar()
            with Horizontal(classes="body"):
                yield Vertical(*rows, classes="entries")
                if self._form.note:
                    yield Lines(self._draw_note, "note")
            yield Lines(
                lambda width, _: paragraph(self._entry.help, width, theme.MUTED, PANEL), "help"
            )
            yield self.hint_bar()

    def on_mount(self) -> None:
        self._move_to(0)

    @property
    def _entry(self) -> Entry:
        return self._form.entries[self._index]

    def hints(self) -> list[tuple[str, str]]:
        actions = self._form.actions.items()
        return [
            ("Enter", self._form.verb),
            *[("↑↓", "move")] * (len(self._fields) > 1),
            *[("←→", "change")] * bool(self._entry.choices),
            *((self.editor.keymap.label(name), word) for name, (word, _) in actions),
            *[("PgDn", "more")] * bool(self._form.note),
        ]

    async def take(self, key: str) -> None:
        field, entry = self._fields[self._index], self._entry
        command = self.editor.keymap.find(key, Focus.PATTERNS)
        self._accepting = False
        if key == "enter":
            self._accepting = True
            self.poll()
        elif key in _MOVES:
            self._move_to((self._index + _MOVES[key]) % len(self._fields))
        elif key in ("pageup", "pagedown"):
            self._note_start += 8 if key == "pagedown" else -8
        elif len(key) > 1 and command and command.name in self._form.actions:
            self._form.actions[command.name][1]()
        elif isinstance(field, TextBox):
            await field.take(key)
        elif key in _TURNS:
            self._turn(_TURNS[key])
        else:
            entry.value = next((each for each in entry.choices if each[0] == key), entry.value)

    def poll(self) -> None:
        for entry, field in zip(self._form.entries, self._fields, strict=True):
            if isinstance(field, TextBox):
                entry.value = field.text
        if self._form.note and (note := self._form.note()) != self._note:
            self._note = note
            self.redraw()
        if self._accepting and self._form.ready():
            self._accepting = False
            self.answer(self._form.accept)
            if self.problem and len(self._entry.value) <= _RETYPED_LENGTH:
                self._move_to(self._index)
            self.post_message(Acted())

    def closed(self) -> None:
        if self._form.closed:
            self._form.closed()

    def on_click(self, event: events.Click) -> None:
        if event.widget in self._fields:
            self._move_to(self._fields.index(event.widget))
            if self._entry.choices:
                self._turn(1)

    def _turn(self, by: int) -> None:
        entry = self._entry
        entry.value = entry.choices[(entry.choices.index(entry.value) + by) % len(entry.choices)]

    def _move_to(self, index: int) -> None:
        if isinstance(left := self._fields[self._index], TextBox):
            left.action_home()
        self._index, field = index, self._fields[index]
        self.set_focus(field if isinstance(field, TextBox) else None)
        if isinstance(field, TextBox):
            field.select_all()

    def _label(self, entry: Entry) -> Lines:
        def draw(width: int, height: int) -> list[Line]:
            here = entry is self._entry
            style = ink(theme.TEXT if here else theme.MUTED, PANEL, here)
            return [[Segment(f"{'▸' if here else ' '}{entry.label}", style)]]

        return Lines(draw, "label")

    def _field(self, entry: Entry) -> Widget:
        def draw(width: int, height: int) -> list[Line]:
            on = theme.JAM_ROW if entry is self._entry else theme.BACKGROUND
            line = [
                Segment(
                    f"{clip(each, width)}  ",
                    ink(on=on, bold=True) if each == entry.value else ink(theme.DIM, on),
                )
                for each in entry.choices
            ]
            if width_of(line) > width:
                line = [Segment(f"◂ {clip(entry.value, width - 4)} ▸", ink(on=on, bold=True))]
            return [spread(width, line, on=on)]

        return Lines(draw, "choice") if entry.choices else TextBox(entry.value, entry.if_empty)

    def _draw_note(self, width: int, height: int) -> list[Line]:
        lines = paragraph(self._note, width, on=PANEL, indent=_REPORT_INDENT)
        self._note_start = clamp(self._note_start, 0, len(lines) - height)
        return lines[self._note_start :]
