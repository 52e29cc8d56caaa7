"""Commands and their keys. Key handling, menus, hints, help and docs all read this table."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product, starmap
from typing import TYPE_CHECKING, NamedTuple

from tracker.system.errors import TrackerError, located, suggestion
from tracker.ui.key_names import arrives_here, clash, key_label, parse_key, strokes
from tracker.ui.piano import Layout
from tracker.ui.state.cursor import Focus

if TYPE_CHECKING:
    from tracker.ui.state.editor import Editor

Action = Callable[["Editor"], None]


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
    words: str = ""  # by which a search also finds it
    is_motion: bool = False  # its menu lists these last


class Group:
    """A section of a menu."""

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
        """A cursor key or the like, which few would look for in a menu."""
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
    """The user's keys win over the piano, and the piano over the default keys."""

    def __init__(
        self,
        menus: Mapping[str, Sequence[Group]],
        rebound: Mapping[str, tuple[str, ...]],
        layout: Layout,
    ) -> None:
        self.menus, self._rebound = menus, rebound
        self.commands = {
            each.name: each._replace(keys=_default_keys(each, layout))
            for groups in menus.values()
            for group in groups
            for each in group.commands
        }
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

    def menu(self, name: str) -> list[EditorCommand]:
        listed = [self.commands[each.name] for group in self.menus[name] for each in group.commands]
        return sorted(listed, key=lambda command: command.is_motion)

    def chords(self, prefix: str, focus: Focus) -> Mapping[str, EditorCommand]:
        """The commands that a prefix leads to, by their second key."""
        return self._chords.get((prefix, focus), {})

    def key(self, name: str) -> str:
        """A command's first key that this terminal passes on; empty if there is none."""
        return next(filter(arrives_here, self.commands[name].keys), "")

    def label(self, name: str) -> str:
        """How to tell the user to run a command: by its key, or else by its place in a menu."""
        key, command = self.key(name), self.commands[name]
        if key and (name in self._rebound or not key.startswith("alt+")):
            return key_label(key)
        menu = next(menu for menu in self.menus if command in self.menu(menu))
        return f"{menu} ▸ {command.title}"


def _default_keys(command: EditorCommand, layout: Layout) -> tuple[str, ...]:
    """Those that this keyboard types without AltGr come first, and those with Alt last."""
    keys = [key for key in command.keys if command.where is Focus.ORDERS or not layout.plays(key)]
    return tuple(sorted(keys, key=lambda key: (key.startswith("alt+"), key in tuple(layout.altgr))))


def conflict(one: EditorCommand, other: EditorCommand) -> bool:
    return bool(one.where & other.where) and any(starmap(clash, product(one.keys, other.keys)))
