"""A list to choose from: searched by typing, or a question with a few answers."""

from collections.abc import Sequence
from time import monotonic

from rich.cells import cell_len
from rich.segment import Segment

from tracker.ui import theme
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.dialogs.line_edit import LineEdit
from tracker.ui.state.cursor import clamp
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, Picker
from tracker.ui.styled_text import Line, clip, fit, paragraph, window
from tracker.ui.theme import PANEL, ink

_MOVES = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1, "pageup": -8, "pagedown": 8}
_FIRST_PREVIEW = 0.1  # seconds after opening, so that a slow one does not delay the first paint


class ChoiceDialog(Dialog):
    no_match = "Nothing matches"

    def __init__(self, editor: Editor, picker: Picker, typed: str = "") -> None:
        super().__init__(editor, picker.title)
        self.picker = picker
        self.box = None if picker.text else LineEdit(typed, "Type to search")
        self.shown: Sequence[Choice] = picker.choices
        self.highlighted: int | None = picker.start
        self.searched = typed
        self._preview_due = monotonic() + _FIRST_PREVIEW if picker.previews_start else None
        self._on_line: dict[int, int] = {}  # the choice that each line of the body shows

    @property
    def choice(self) -> Choice | None:
        return None if self.highlighted is None or not self.shown else self.shown[self.highlighted]

    def hints(self) -> list[tuple[str, str]]:
        return [("up down", "move"), ("enter", "OK")]

    def search(self, typed: str) -> Sequence[Choice]:
        return matching(self.picker.choices, typed) if typed else self.picker.choices

    def show_matches(self) -> None:
        self.shown, self.highlighted = self.search(self.searched), 0

    def take(self, key: str) -> None:
        if key in _MOVES and self.shown:
            moved = 0 if self.highlighted is None else self.highlighted + _MOVES[key]
            self.highlighted = clamp(moved, 0, len(self.shown) - 1)
            self._preview()
        elif key == "enter":
            self.choose()
        elif self.box:
            if self.searched or not (self.picker.passes_keys and self.run_command_of(key)):
                self.box.press(key)
        # No bare letter answers a question: it may be a note that was meant for the song.
        elif answers := [it for it in self.shown if key == f"alt+{it.label[0].lower()}"]:
            self.answer(answers[0].choose)

    def choose(self) -> None:
        if self.choice:
            self.answer(self.choice.choose)

    def click_body(self, x: int, y: int) -> None:
        if y in self._on_line:
            self.highlighted = self._on_line[y]
            self.choose()

    def poll(self) -> None:
        if self.box and self.box.text != self.searched:
            self.searched = self.box.text
            self.show_matches()
            self._preview()
        elif self._preview_due and monotonic() >= self._preview_due:
            self._preview()

    def closed(self) -> None:
        if self.picker.closed:
            self.picker.closed()

    def list_height(self, room: int) -> int:
        """It stays the same while the list is searched."""
        return clamp(len(_with_headings(self.picker.choices)), 1, room)

    def body(self, width: int, height: int) -> list[Line]:
        if self.box:
            lines = [[Segment(" ", ink(on=PANEL)), *self.box.draw(width - 2)]]
        else:
            text = paragraph(self.picker.text, width, on=PANEL)
            lines = [[], *text[: max(height - len(self.shown) - 2, 1)], []]
        count = self.list_height(height - len(lines))
        rows = _with_headings(self.shown) if not self.searched else [*range(len(self.shown))]
        visible = window(rows.index(self.highlighted or 0) if rows else 0, len(rows), count)
        end, self._on_line = len(lines) + count, {}
        for at in visible:
            more = (
                "▲" if at == visible[0] > 0 else "▼" if at == visible[-1] < len(rows) - 1 else " "
            )
            if isinstance(row := rows[at], str):
                line = [
                    Segment(
                        f"─ {clip(row, width - 4)} ".ljust(width - 1, "─"), ink(theme.DIM, PANEL)
                    )
                ]
            else:
                self._on_line[len(lines)], line = row, self._line(row, width - 1)
            lines.append([*line, Segment(more, ink(theme.ACCENT, PANEL))])
        if not rows:
            lines.append([Segment(f" {self.no_match}", ink(theme.MUTED, PANEL))])
        return lines + [[]] * (end - len(lines))

    def _line(self, index: int, width: int) -> Line:
        choice, here = self.shown[index], index == self.highlighted
        on, detail = theme.JAM_ROW if here else PANEL, clip(choice.detail, width // 2)
        label = fit(choice.label, width - cell_len(detail) - 2)
        return [
            Segment(f"{'▸' if here else ' '}{label} ", ink(on=on, bold=here)),
            Segment(detail, ink(theme.ACCENT, on)),
        ]

    def _preview(self) -> None:
        self._preview_due = None
        if self.choice and self.choice.preview:
            self.choice.preview()


def matching(choices: Sequence[Choice], typed: str) -> list[Choice]:
    """Every word must occur. The likeliest come first, and otherwise the order is kept."""
    typed = typed.casefold().strip()

    def has_words(text: str) -> bool:
        return all(word in text.casefold() for word in typed.split())

    def rank(choice: Choice) -> tuple[bool, ...]:
        label = choice.label.casefold()
        is_synonym = typed in choice.words.casefold().split()[:1]
        return label != typed, not is_synonym, not label.startswith(typed), not has_words(label)

    found = (it for it in choices if has_words(f"{it.label} {it.detail} {it.words} {it.section}"))
    return sorted(found, key=rank)


def _with_headings(choices: Sequence[Choice]) -> list[int | str]:
    """The choices' numbers, with its title before each section but the first."""
    rows: list[int | str] = []
    for index, choice in enumerate(choices):
        if index and choice.section != choices[index - 1].section:
            rows.append(choice.section)
        rows.append(index)
    return rows
