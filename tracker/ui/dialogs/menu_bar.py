"""The open menu of the menu bar. Typing searches the commands of all menus."""

from collections.abc import Sequence
from functools import partial

from tracker.ui.commands.general import run_command
from tracker.ui.dialogs.choices import ChoiceDialog, matching
from tracker.ui.key_names import key_label
from tracker.ui.keymap import EditorCommand
from tracker.ui.panels.top_lines import menu_columns
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, OpenMenu, Picker


class MenuBarDialog(ChoiceDialog):
    width = 60

    def __init__(self, editor: Editor, question: OpenMenu) -> None:
        super().__init__(editor, Picker("", [], passes_keys=True))
        self._question, self._columns = question, menu_columns(editor.keymap)
        self._open(question.name)

    def hints(self) -> list[tuple[str, str]]:
        return [("left right", "menus"), ("up down", "move"), ("enter", "run")]

    def place(self, free_columns: int, free_lines: int) -> tuple[int, int]:
        return min(self._columns[self._question.name].start, free_columns), 1

    def list_height(self, room: int) -> int:
        room -= 1  # the bar stays in sight
        return room if self.searched else super().list_height(room)

    def search(self, typed: str) -> Sequence[Choice]:
        """The commands of this view come first, and cursor keys last."""
        self.title = "All menus" if typed else self._question.name
        if not typed:
            return self.picker.choices
        keymap, focus = self.editor.keymap, self.editor.cursor.focus
        commands = [(each, name) for name in keymap.menus for each in keymap.menu(name)]
        commands.sort(key=lambda pair: (pair[0].is_motion, focus not in pair[0].where))
        return matching([self._choice(each, f" {name:>7}") for each, name in commands], typed)

    def take(self, key: str) -> None:
        names = list(self._columns)
        if key in ("left", "right"):
            at = names.index(self._question.name) + (1 if key == "right" else -1)
            self._open(names[at % len(names)])
        elif key == "end" or (key == "up" and self.highlighted == 0):
            self.highlighted = max(len(self.shown) - 1, 0)
        elif key == "home" or (key == "down" and self.highlighted == len(self.shown) - 1):
            self.highlighted = 0
        else:
            super().take(key)

    def click_outside(self, screen_x: int, screen_y: int) -> None:
        name = next((name for name, cells in self._columns.items() if screen_x in cells), None)
        if name and name != self._question.name and screen_y == 0:
            self._open(name)
        else:
            self.answered = True

    def _open(self, name: str) -> None:
        assert self.box
        self._question.name, self.searched = name, ""
        self.box.set_text("")
        self.picker.choices = [self._choice(each) for each in self.editor.keymap.menu(name)]
        self.show_matches()

    def _choice(self, command: EditorCommand, menu: str = "") -> Choice:
        return Choice(
            command.title,
            partial(run_command, self.editor, command),
            key_label(self.editor.keymap.key(command.name)) + menu,
            words=f"{command.words or '-'} {command.name}",
            section=f"{command.group}: keys" if command.is_motion else command.group,
        )
