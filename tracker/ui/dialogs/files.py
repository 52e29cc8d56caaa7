"""Choosing a file: type its path, or walk the folders."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from tracker.song import demos
from tracker.ui.dialogs.menu import MenuDialog
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, FileQuestion, Menu, expanded

_FOLDER = "folder"


class FileDialog(MenuDialog):
    """When a file is to be written nothing is highlighted, so that Enter takes the typed name."""

    def __init__(self, editor: Editor, question: FileQuestion) -> None:
        super().__init__(editor, Menu(question.title, []), question.name)
        self._question, self._folder = question, question.folder
        self._enter(question.folder)
        if question.name:
            self.no_match = "A new file"

    def on_mount(self) -> None:
        if self.box:
            self.box.placeholder = "Type a name or a path"
            self.box.select_all()

    def list_height(self) -> int:
        return max(self.app.size.height // 2, 1)

    def hints(self) -> list[tuple[str, str]]:
        return [("↑↓", "move"), ("Tab", "complete"), ("Enter", "OK")]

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

    def searched(self) -> None:
        self.index = -1 if self._question.name else 0

    async def take(self, key: str) -> None:
        if key == "tab" and self.box and self.shown:
            head, _ = os.path.split(self.box.text)
            self.box.set_text(os.path.join(head, self.shown[max(self.index, 0)].label))  # noqa: PTH118
            self.poll()
        else:
            await super().take(key)

    def choose(self) -> None:
        typed = self.box.text.strip() if self.box else ""
        if 0 <= self.index < len(self.shown):
            choice = self.shown[self.index]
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
        self._title = f"{self._question.title}  {place if len(place) < 32 else '…' + place[-30:]}"
        if self.box and self.box.is_mounted:
            self.box.set_text(self._question.name)
            self.box.select_all()
        self._searched, self.shown = self._question.name, self.search("")
        self.searched()
