"""A few labelled values to fill in, with a note beside them if the form has one."""

import re
from functools import lru_cache
from itertools import zip_longest

from rich.segment import Segment

from tracker.ui import theme
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.dialogs.line_edit import LineEdit
from tracker.ui.state.cursor import Focus, clamp
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Entry, Form
from tracker.ui.styled_text import Line, fit, paragraph, spread, window, wrap
from tracker.ui.theme import PANEL, ink

_MOVES = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1}
_TURNS = {"left": -1, "right": 1, "space": 1}
_REPORT_INDENT = 9
_REPORT_LINE = re.compile(r" |\S+  |Warning: ")
_RETYPED_LENGTH = 8  # a refused value this short is selected, to be typed again
_WIDTH_WITH_NOTE, _VALUE_WIDTH_WITH_NOTE = 112, 10
_TALLEST_NOTE = 30
_MOST_LISTED = 8  # choices that the help line names


def _help(entry: Entry) -> str:
    listed = " · ".join(entry.choices) if 2 < len(entry.choices) <= _MOST_LISTED else ""
    return "\n".join(filter(None, [listed, entry.help]))


@lru_cache(maxsize=1)
def _wrapped(note: str, width: int) -> list[str]:
    """A report's lines hang under their first column, and sentences do not."""
    return [
        piece
        for line in note.split("\n")
        for piece in wrap(line, width, _REPORT_INDENT * bool(_REPORT_LINE.match(line)))
    ]


class FormDialog(Dialog):
    """Only the entries that apply are shown."""

    def __init__(self, editor: Editor, form: Form) -> None:
        super().__init__(editor, form.title)
        self._form = form
        self._accepting = False
        self._note, self._note_top, self._page, self._has_more = "", 0, 1, False
        self._visible: list[Entry] = []
        self._label_width = max(len(each.label) for each in form.entries) + 3
        self._entries_width = 0
        if form.note:
            self.width = _WIDTH_WITH_NOTE
        for entry in form.entries:
            if entry.choices and entry.value not in entry.choices:
                entry.value = entry.choices[0]
        self._move_to(self._entries[0])

    @property
    def _entries(self) -> list[Entry]:
        return [each for each in self._form.entries if each.applies()]

    def hints(self) -> list[tuple[str, str]]:
        key = self.editor.keymap.key
        return [
            ("enter", self._form.verb),
            *[("up down", "move")] * (len(self._entries) > 1),
            *[("left right", "change")] * bool(self._entry.choices),
            *((key(name), word) for name, (word, _) in self._form.actions.items()),
            *[("pagedown", "more")] * self._has_more,
        ]

    def take(self, key: str) -> None:
        entry, entries = self._entry, self._entries
        command = self.editor.keymap.find(key, Focus.PATTERNS)
        self._accepting = key == "enter"
        if key in _MOVES:
            self._move_to(entries[(entries.index(entry) + _MOVES[key]) % len(entries)])
        elif key in ("pageup", "pagedown"):
            self._note_top += self._page if key == "pagedown" else -self._page
        elif command and command.name in self._form.actions and (len(key) > 1 or not self.box):
            self._form.actions[command.name][1]()
        elif self.box:
            self.box.press(key)
        elif key in _TURNS:
            self._turn(_TURNS[key])
        else:
            self._set(next((it for it in entry.choices if it[:1] == key), entry.value))

    def click_body(self, x: int, y: int) -> None:
        if not (0 < y <= len(self._visible) and x < self._entries_width):
            return
        entry, x = self._visible[y - 1], x - self._label_width
        if self.box and entry is self._entry:
            self.box.click(x)
        else:
            self._move_to(entry)
        if entry.choices and x >= 0:
            self._turn(-1 if x < 2 else 1)

    def poll(self) -> None:
        if self.box:
            self._set(self.box.text)
        if self._form.note:
            self._note = self._form.note()
        if self._entry not in self._entries:
            self._move_to(self._entries[0])
        if self._accepting and self._form.ready():
            self._accepting = False
            self.answer(self._form.accept)
            if self.problem and len(self._entry.value) <= _RETYPED_LENGTH:
                self._move_to(self._entry)

    def closed(self) -> None:
        if self._form.closed:
            self._form.closed()

    def body(self, width: int, height: int) -> list[Line]:
        entries, has_note = self._entries, bool(self._form.note)
        help_height = max(len(wrap(_help(each), width - 2)) for each in entries)
        room = max(height - help_height - 2, 1)
        shown = window(entries.index(self._entry), len(entries), room)
        self._visible = entries[shown.start : shown.stop]
        self._entries_width = self._label_width + _VALUE_WIDTH_WITH_NOTE if has_note else width - 1
        lines = [self._line(entry) for entry in self._visible]
        if has_note:
            notes = self._note_lines(width - self._entries_width - 2, min(room, _TALLEST_NOTE))
            lines = [
                spread(self._entries_width + 1, left or [], on=PANEL) + (right or [])
                for left, right in zip_longest(lines, notes)
            ]
        more = [Segment(" ▼ more", ink(theme.DIM, PANEL))] * (shown.stop < len(entries))
        words = paragraph(_help(self._entry), width, theme.MUTED, PANEL)
        return [[], *lines, more, *words, *[[]] * (help_height - len(words))]

    def _note_lines(self, width: int, height: int) -> list[Line]:
        lines = _wrapped(self._note, width)
        self._page, self._has_more = height, len(lines) > height
        self._note_top = top = clamp(self._note_top, 0, len(lines) - height)
        return [[Segment(line, ink(on=PANEL))] for line in lines[top : top + height]]

    def _line(self, entry: Entry) -> Line:
        here, width = entry is self._entry, self._entries_width - self._label_width
        label = f"{'▸' if here else ' '}{entry.label}".ljust(self._label_width)
        on = theme.JAM_ROW if here else theme.BACKGROUND
        if entry.choices:
            value = [Segment(fit(f"◂ {entry.value} ▸" if here else entry.value, width), ink(on=on))]
        else:
            box = self.box if here and self.box else LineEdit(entry.value, entry.if_empty)
            value = box.draw(width, here, on)
        return [Segment(label, ink(theme.TEXT if here else theme.MUTED, PANEL, here)), *value]

    def _set(self, value: str) -> None:
        if value != self._entry.value:
            self._entry.value = value
            if self._form.changed:
                self._form.changed()

    def _turn(self, by: int) -> None:
        choices = self._entry.choices
        self._set(choices[(choices.index(self._entry.value) + by) % len(choices)])

    def _move_to(self, entry: Entry) -> None:
        self._entry = entry
        self.box = None if entry.choices else LineEdit(entry.value, entry.if_empty)
