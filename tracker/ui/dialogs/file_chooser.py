"""Choosing a file: type its path, or walk the folders."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from tracker.song import demos
from tracker.ui.dialogs.choices import ChoiceDialog
from tracker.ui.dialogs.line_edit import LineEdit
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, FileQuestion, Picker, expanded

_FOLDER = "folder"


class FileDialog(ChoiceDialog):
    """When a file is to be written nothing is highlighted, so that Enter takes the typed name."""

    def __init__(self, editor: Editor, question: FileQuestion) -> None:
        super().__init__(editor, Picker(question.title, []), question.name)
        self._question = question
        self._enter(question.folder)
        if question.name:
            self.no_match = "A new file"

    def list_height(self, room: int) -> int:
        return max(room * 2 // 3, 1)

    def hints(self) -> list[tuple[str, str]]:
        return [("up down", "move"), ("tab", "complete"), ("enter", "OK")]

    def search(self, typed: str) -> Sequence[Choice]:
        """What the typed folder holds with the rest of the text in its name."""
        head, tail = os.path.split(typed)
        folder, tail, accept = self._folder / expanded(head), tail.casefold(), self._question.accept
        found = []
        with suppress(OSError, ValueError), os.scandir(folder) as entries:
            for entry in entries:
                name, path = entry.name, folder / entry.name
                if tail not in name.casefold() or (name[0] == "." and tail[:1] != "."):
                    continue
                if entry.is_dir():
                    found.append(Choice(name + os.sep, partial(self._enter, path), _FOLDER))
                elif name.lower().endswith(self._question.suffix):
                    found.append(Choice(name, partial(accept, path)))
        found.sort(
            key=lambda choice: (
                choice.label.casefold() != tail,
                bool(choice.detail),
                choice.label.casefold(),
            )
        )
        if not tail:
            found.append(
                Choice(os.pardir + os.sep, partial(self._enter, folder / os.pardir), _FOLDER)
            )
        if self._question.demos and not head:
            names = (demos.PREFIX + name for name in demos.demo_paths())
            found += [
                Choice(name, partial(accept, Path(name)), "demo") for name in names if tail in name
            ]
        return found

    def show_matches(self) -> None:
        untouched = self.searched == self._question.name
        self.shown = self.search("" if untouched else self.searched)
        self.highlighted = None if self._question.name else 0

    def take(self, key: str) -> None:
        if key == "tab" and self.box and self.shown:
            head, _ = os.path.split(self.box.text)
            self.box.set_text(os.path.join(head, (self.choice or self.shown[0]).label))  # noqa: PTH118
        else:
            super().take(key)

    def choose(self) -> None:
        typed = self.box.text.strip() if self.box else ""
        if choice := self.choice:
            if choice.detail == _FOLDER:
                choice.choose()
            else:
                self.answer(choice.choose)
        elif os.path.isdir(path := self._folder / expanded(typed)):  # noqa: PTH112 (never raises)
            self._enter(path)
        else:
            is_demo = self._question.demos and typed.startswith(demos.PREFIX)
            self.answer(partial(self._question.accept, Path(typed) if is_demo else path))

    def _enter(self, folder: Path) -> None:
        self._folder = Path(os.path.normpath(folder))
        place = str(self._folder)
        place = place if len(place) < 32 else f"…{place[-30:]}"
        self.title, self.searched = f"{self._question.title}  {place}", self._question.name
        self.box = LineEdit(self._question.name, "Type a name or a path")
        self.show_matches()
