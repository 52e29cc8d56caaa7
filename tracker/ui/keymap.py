"""Commands and their keys. Key handling, hints, help, palette and docs all read this table."""

from collections.abc import Callable, Iterable, Mapping
from itertools import product, starmap
from typing import TYPE_CHECKING, NamedTuple

from tracker.system.errors import TrackerError, located, suggestion
from tracker.ui.keys import arrives_here, clash, key_label, parse_key, strokes
from tracker.ui.state.cursor import Focus

if TYPE_CHECKING:
    from tracker.ui.state.editor import Editor

Action = Callable[["Editor"], None]

# The keys that start a chord, with what the hint line calls each family.
PREFIXES = {
    "alt+shift+b": "Bars",
    "alt+shift+m": "Select",
    "alt+shift+y": "Transpose",
    "alt+shift+w": "Write",
    "alt+shift+z": "Settings",
    "alt+shift+q": "Desk",
}


class Prefix(NamedTuple):
    """The first key of a chord, waiting for the second."""

    key: str
    repeating: bool = False  # a chord has run, and its cursor keys go on working


class EditorCommand(NamedTuple):
    name: str  # in the settings file
    keys: tuple[str, ...]
    title: str
    run: Action
    where: Focus
    group: str
    words: str = ""  # by which the palette also finds it
    is_motion: bool = False  # the palette lists these last


class Group:
    def __init__(self, title: str, where: Focus = Focus.ANYWHERE) -> None:
        self.title, self.where = title, where
        self.commands: list[EditorCommand] = []

    def add(
        self,
        name: str,
        keys: str,
        title: str,
        run: Action,
        where: Focus | None = None,
        words: str = "",
    ) -> None:
        place = where or self.where
        self.commands.append(
            EditorCommand(name, tuple(keys.split()), title, run, place, self.title, words)
        )

    def motion(
        self, name: str, keys: str, title: str, run: Action, where: Focus | None = None
    ) -> None:
        """A cursor key or the like, which few would look for in the palette."""
        self.add(name, keys, title, run, where)
        self.commands[-1] = self.commands[-1]._replace(is_motion=True)

    def command(
        self, keys: str, title: str, where: Focus | None = None, words: str = ""
    ) -> Callable[[Action], Action]:
        """A decorator. The function's name is the command's name in the settings file."""

        def register(run: Action) -> Action:
            self.add(run.__name__, keys, title, run, where, words)
            return run

        return register


class Keymap:
    """A key that the user has bound wins over a command that has it by default."""

    def __init__(self, groups: Iterable[Group], rebound: Mapping[str, tuple[str, ...]]) -> None:
        self.commands = {each.name: each for group in groups for each in group.commands}
        done: list[EditorCommand] = []
        for name, keys in rebound.items():
            if name not in self.commands:
                raise TrackerError(f"keys: no command {name!r}.{suggestion(name, self.commands)}")
            with located(f"keys.{name}"):
                command = self.commands[name]._replace(keys=tuple(map(parse_key, keys)))
                for other in done:
                    if conflict(other, command):
                        raise TrackerError(f"{other.name} has the same key")
            for other in self.commands.values():
                if conflict(other, command):
                    kept = (k for k in other.keys if not any(clash(k, it) for it in command.keys))
                    self.commands[other.name] = other._replace(keys=tuple(kept))
            self.commands[name] = command
            done.append(command)
        self._by_key: dict[tuple[str, Focus], EditorCommand] = {}
        self._chords: dict[tuple[str, Focus], dict[str, EditorCommand]] = {}
        for command in self.commands.values():
            for (first, *second), focus in product(map(strokes, command.keys), command.where):
                if second:
                    self._chords.setdefault((first, focus), {})[second[0]] = command
                else:
                    self._by_key[first, focus] = command

    def find(self, key: str, focus: Focus) -> EditorCommand | None:
        return self._by_key.get((key, focus))

    def chords(self, prefix: str, focus: Focus) -> Mapping[str, EditorCommand]:
        """The commands that a prefix leads to, by their second key."""
        return self._chords.get((prefix, focus), {})

    def key(self, name: str) -> str:
        """A command's first key that this terminal passes on; empty if it has no key."""
        keys = self.commands[name].keys
        return next(iter([*filter(arrives_here, keys), *keys]), "")

    def label(self, name: str) -> str:
        """How to tell the user to run a command."""
        return key_label(self.key(name)) or f"'{self.commands[name].title}'"

    def labels(self, name: str) -> str:
        return ", ".join(map(key_label, self.commands[name].keys))


def conflict(one: EditorCommand, other: EditorCommand) -> bool:
    return bool(one.where & other.where) and any(starmap(clash, product(one.keys, other.keys)))
