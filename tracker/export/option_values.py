"""The kinds of value that export options take, as typed in a shell or given in Python."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from tracker.engine.controls import Control
from tracker.system.errors import TrackerError

# No decimal starts with 0: "000" is what a shell leaves of an unquoted $4000.
_ADDRESS_FORMS = re.compile(r"(?:\$|0x)([0-9a-f]{1,8})|([0-9a-f]{1,8})h|(0|[1-9][0-9]{0,9})")


class Value(NamedTuple):
    read: Callable[[Any], Any]  # checks it and gives the field's value; may be applied twice
    metavar: str = ""  # empty for a switch
    choices: tuple[str, ...] = ()


def choice(*choices: str) -> Value:
    def read(value: object) -> str:
        for each in choices:
            if str(value).strip().lower() == each:
                return each
        raise TrackerError(f"{value!r} is not one of {', '.join(choices)}")

    return Value(read, f"[{'|'.join(choices)}]", tuple(map(str, choices)))


def kilobytes(*sizes: int) -> Value:
    named = choice(*(f"{size}k" for size in sizes))
    return named._replace(
        read=lambda value: int(named.read(f"{value}k" if str(value).isdigit() else value)[:-1])
    )


def _count(value: object) -> int:
    if not re.fullmatch(r"\+?[0-9]{1,18}", str(value).strip()):
        raise TrackerError(f"{value!r} is not a whole number from 0 up")
    return int(str(value))


def _address(value: object) -> int:
    # cmd passes on the single quotes that other shells need around $4000.
    match = _ADDRESS_FORMS.fullmatch(str(value).strip().strip("'").lower())
    if match is None:
        raise TrackerError(f"{value!r} is not an address; write 0x4000, 4000h, '$4000' or 16384")
    return int(match[3]) if match[3] else int(match[1] or match[2], 16)


def _path(value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise TrackerError(f"{value!r} is not a file's name")
    return Path(value)


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise TrackerError(f"{value!r} is not True or False")
    return value


def _prefix(value: object) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,11}", str(value)):
        raise TrackerError(
            f"{value!r} cannot start a label: use a letter, then up to 11 letters, digits or _"
        )
    return str(value)


def _controls(value: object) -> frozenset[Control]:
    """All for True; or some, by a list of names or by names with commas between them."""
    if isinstance(value, bool):
        return frozenset(Control if value else ())
    names = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    words = (word for name in names for word in str(name).replace(",", " ").split())
    return frozenset(Control(choice(*Control).read(word)) for word in words)


COUNT = Value(_count, "N")
ADDRESS = Value(_address, "ADDRESS")
TEXT = Value(str, "NAME")
PREFIX = Value(_prefix, "NAME")
INPUT = Value(_path, "GAME")
OUTPUT = Value(_path, "FILE")
SWITCH = Value(_switch)
CONTROLS = Value(_controls)
OFF_SWITCH = Value(lambda value: not _switch(value))
