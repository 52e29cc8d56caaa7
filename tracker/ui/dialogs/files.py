"""Choosing a file: type its path, or walk the folders."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from tracker.song import demos
from tracker.ui.dialogs.base import show_text
from tracker.ui.dialogs.menu import MenuDialog
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, FileQuestion, Menu, expanded
from tracker.ui.text import plain

_FOLDER = "folder"


class FileDialog(MenuDialog):
    """When a file is to be written nothing is highlighted, so that Enter takes the typed name."""

    def __init__(self, editor: Editor, question: FileQuestion) -> None:
        super().__init__(editor, Menu(question.title, []), question.name)
        self._question = question
        self._set_folder(question.folder)
        if question.name:
            self.no_match = "A new file"

    def on_mount(self) -> None:
        if self.box:
            self.box.placeholder = "Type a name or a path"
            self.box.select_all()

    def list_height(self) -> int:
        return max(self.app.size.height // 2, 1)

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

    def first_highlight(self, wanted: int = 0) -> int | None:
        return None if self._question.name else wanted

    async def take(self, key: str) -> None:
        if key == "tab" and self.box and self.shown:
            head, _ = os.path.split(self.box.text)
            self.box.set_text(os.path.join(head, (self.choice or self.shown[0]).label))  # noqa: PTH118
            self.poll()
        else:
            await super().take(key)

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

    def _set_folder(self, folder: Path) -> None:
        self._folder = Path(os.path.normpath(folder))
        place = str(self._folder)
        place = place if len(place) < 32 else f"…{place[-30:]}"
        show_text(self.heading, f"{self._question.title}  {plain(place)}")

    def _enter(self, folder: Path) -> None:
        self._set_folder(folder)
        if self.box:
            self.box.set_text(self._question.name)
            self.box.select_all()
        self._searched = self._question.name
        self.show(self.search(""), self.first_highlight())
