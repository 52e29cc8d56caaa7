"""What a command may ask the user. A TrackerError from an answer keeps the question open."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from tracker.system import option_kinds as kinds
from tracker.system.errors import TrackerError


@dataclass(eq=False)
class Entry:
    label: str
    value: str = ""
    help: str = ""
    choices: Sequence[str] = ()  # if there are any, the value is one of them
    if_empty: str = ""  # shown in place of an empty value
    applies: Callable[[], bool] = lambda: True  # if not, it is hidden

    def read(self, kind: kinds.Kind) -> Any:
        try:
            return kind.read(self.value, self.label)
        except TrackerError:
            if self.value.strip():
                raise
            raise TrackerError(f"{self.label}: type {kind.expected}") from None

    def whole(self, lowest: int, highest: int) -> int:
        return int(self.read(kinds.whole(lowest, highest)))

    def optional_whole(self, lowest: int, highest: int) -> int | None:
        return self.whole(lowest, highest) if self.value.strip() else None

    def number(self, example: str = "6 or 4.5", unit: str = "") -> float:
        kind = kinds.number(0, inf)._replace(expected=f"a number, like {example}")
        return float(kind.read(self.value.strip().removesuffix(unit), self.label))


@dataclass
class Form:
    title: str
    entries: Sequence[Entry]  # their values change as the user types
    accept: Callable[[], None]
    verb: str = "OK"
    note: Callable[[], str] | None = None  # asked for again and again while the form is open
    # By the name of the command whose keys run it: a word for the hint line, and what to do.
    actions: Mapping[str, tuple[str, Callable[[], None]]] = field(default_factory=dict)
    closed: Callable[[], None] | None = None
    ready: Callable[[], bool] = lambda: True  # accepting waits for this
    changed: Callable[[], None] | None = None  # after each change of a value


def prompt(title: str, entry: Entry, accept: Callable[[Entry], None]) -> Form:
    return Form(title, [entry], lambda: accept(entry))


class Choice(NamedTuple):
    label: str
    choose: Callable[[], None]
    detail: str = ""
    preview: Callable[[], None] | None = None  # when it is highlighted
    words: str = ""  # a search also looks in these; the first of them puts it on top
    section: str = ""  # the heading that it stands under


@dataclass
class Picker:
    """With a `text` it is a question, with a few answers; else a list that typing searches."""

    title: str
    choices: Sequence[Choice]
    text: str = ""
    start: int = 0
    closed: Callable[[], None] | None = None
    previews_start: bool = False  # and not only the choices that the user moves to
    passes_keys: bool = False  # a command's key closes it and runs the command


@dataclass
class OpenMenu:
    """A menu of the menu bar."""

    name: str = "File"


@dataclass
class FileQuestion:
    title: str
    accept: Callable[[Path], None]
    folder: Path
    name: str = ""  # offered for a file to write
    suffix: str | tuple[str, ...] = ""  # list only such files; a typed path may be any
    demos: bool = False


def expanded(typed: str) -> Path:
    """A path as typed or dropped on the terminal. An unknown ~name is taken as it stands."""
    if len(typed) > 1 and typed[0] == typed[-1] and typed[0] in "'\"":
        typed = typed[1:-1]
    return Path(os.path.expanduser(typed))  # noqa: PTH111


class Help:
    """The keys of the current view."""


Question = Form | Picker | OpenMenu | FileQuestion | Help
