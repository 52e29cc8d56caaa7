"""What a command may ask the user. A TrackerError from an answer keeps the question open."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tracker.system.errors import TrackerError


@dataclass
class Entry:
    label: str
    value: str = ""
    help: str = ""
    choices: Sequence[str] = ()  # if there are any, the value is one of them
    if_empty: str = ""  # shown in place of an empty value
    applies: Callable[[], bool] = lambda: True  # if not, it is dimmed

    def whole(self, lowest: int, highest: int) -> int:
        text = self.value.strip()
        if re.fullmatch(r"[1-9][0-9]{0,2}([, ][0-9]{3})+", text):  # as the screen writes them
            text = re.sub("[, ]", "", text)
        if not re.fullmatch(r"[-+]?[0-9]{1,9}", text) or not lowest <= int(text) <= highest:
            raise TrackerError(f"{self.label} must be a whole number from {lowest} to {highest:,}")
        return int(text)

    def optional_whole(self, lowest: int, highest: int) -> int | None:
        return self.whole(lowest, highest) if self.value.strip() else None

    def number(self, example: str = "6 or 4.5", unit: str = "") -> float:
        text = self.value.strip().removesuffix(unit).strip()
        if not re.fullmatch(r"[0-9]{1,9}([.,][0-9]*)?", text):
            raise TrackerError(f"{self.label} must be a number, like {example}")
        return float(text.replace(",", "."))

    def optional_seconds(self) -> float | None:
        match = re.fullmatch(r"(?:([0-9]{1,6}):)?([0-9]{1,9}([.,][0-9]*)?)", self.value.strip())
        if match:
            return 60 * int(match[1] or 0) + float(match[2].replace(",", "."))
        if self.value.strip():
            raise TrackerError(f"{self.label} must be seconds, like 90.5, or a time like 1:30")
        return None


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


@dataclass
class Menu:
    """With a `text` it is a question, answered by Alt and a first letter; else a search."""

    title: str
    choices: Sequence[Choice]
    text: str = ""
    start: int = 0
    closed: Callable[[], None] | None = None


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
    """The overlay of keys."""


Question = Form | Menu | FileQuestion | Help
