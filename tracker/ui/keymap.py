"""Commands and their keys. Key handling, hints, help, palette and docs all read this table."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from tracker.errors import TrackerError, located, suggestion
from tracker.ui.state.cursor import Focus

if TYPE_CHECKING:
    from tracker.ui.state.editor import Editor

Action = Callable[["Editor"], None]

_MODIFIERS = ("alt", "ctrl", "shift")  # in the order in which Textual writes them
_NAMED_KEYS = {
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "home": "Home",
    "end": "End",
    "insert": "Ins",
    "delete": "Del",
    "backspace": "Backspace",
    "space": "Space",
    "tab": "Tab",
    "enter": "Enter",
    "escape": "Esc",
    **{f"f{number}": f"F{number}" for number in range(1, 25)},
}
_INDISTINGUISHABLE = {"ctrl+i": "Tab", "ctrl+m": "Enter", "ctrl+h": "Backspace"}


class Command(NamedTuple):
    name: str
    keys: tuple[str, ...]
    title: str
    run: Action
    where: Focus
    group: str
    in_palette: bool


class Group:
    def __init__(self, title: str, where: Focus = Focus.ANYWHERE) -> None:
        self.title, self.where = title, where
        self.commands: list[Command] = []

    def add(
        self,
        name: str,
        keys: str,
        title: str,
        run: Action,
        where: Focus | None = None,
        in_palette: bool = True,
    ) -> None:
        place = where or self.where
        self.commands.append(
            Command(name, tuple(keys.split()), title, run, place, self.title, in_palette)
        )

    def motion(self, name: str, keys: str, title: str, run: Action) -> None:
        """A cursor key, which nobody would look for in the palette."""
        self.add(name, keys, title, run, in_palette=False)

    def command(
        self, keys: str, title: str, where: Focus | None = None
    ) -> Callable[[Action], Action]:
        """A decorator. The function's name is the command's name in the settings file."""

        def register(run: Action) -> Action:
            self.add(run.__name__, keys, title, run, where)
            return run

        return register


class Keymap:
    """A key that the user has bound wins over a command that has it by default."""

    def __init__(self, groups: Iterable[Group], rebound: Mapping[str, tuple[str, ...]]) -> None:
        self.commands = {each.name: each for group in groups for each in group.commands}
        done: list[Command] = []
        for name, keys in rebound.items():
            if name not in self.commands:
                raise TrackerError(f"keys: no command {name!r}.{suggestion(name, self.commands)}")
            with located(f"keys.{name}"):
                command = self.commands[name]._replace(keys=tuple(map(_checked, keys)))
                for other in done:
                    if other.where & command.where and set(other.keys) & set(command.keys):
                        raise TrackerError(f"{other.name} has the same key")
            for other in self.commands.values():
                if other.where & command.where:
                    kept = tuple(key for key in other.keys if key not in command.keys)
                    self.commands[other.name] = other._replace(keys=kept)
            self.commands[name] = command
            done.append(command)
        self._by_key = {
            (key, focus): command
            for command in self.commands.values()
            for key in command.keys
            for focus in command.where
        }

    def find(self, key: str, focus: Focus) -> Command | None:
        return self._by_key.get((key, focus))

    def label(self, name: str) -> str:
        """How to tell the user to run a command."""
        command = self.commands[name]
        return key_label(command.keys[0]) if command.keys else f"'{command.title}'"

    def labels(self, name: str) -> str:
        return "  ".join(map(key_label, self.commands[name].keys))


def key_label(key: str) -> str:
    modifiers, last = _split(key)
    name = _NAMED_KEYS.get(last, last.upper() if modifiers else last)
    return "+".join([*map(str.capitalize, modifiers), name])


def _split(key: str) -> tuple[list[str], str]:
    *modifiers, last = re.split(r"\+(?=.)", key)
    return modifiers, last


def _checked(key: str) -> str:
    """A key as a person wrote it, in the form in which it arrives."""
    if len(key) == 1:
        return key
    modifiers, last = _split(key.lower())
    if not set(modifiers) <= set(_MODIFIERS) or not (last in _NAMED_KEYS or last.isalnum()):
        raise TrackerError(f"{key!r} is not a key; write one like f5, ctrl+t or alt+shift+up")
    if len(last) > 1 and last not in _NAMED_KEYS:
        raise TrackerError(f"{last!r} is not a key.{suggestion(last, _NAMED_KEYS)}")
    if modifiers == ["shift"] and len(last) == 1:
        return last.upper()
    key = "+".join([*sorted(set(modifiers)), last])
    if key in _INDISTINGUISHABLE:
        raise TrackerError(f"terminals send {key} as {_INDISTINGUISHABLE[key]}; choose another key")
    return key
