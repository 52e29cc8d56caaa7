"""The kinds of value that an option takes, the same in a shell, in a form and in Python."""

import re
from collections.abc import Callable, Iterable
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from tracker.system.errors import TrackerError

_DECIMAL = r"(?:[0-9]{1,9}(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[-+]?[0-9]{1,2})?"
# No decimal starts with 0: "000" is what a shell leaves of an unquoted $4000.
# cmd passes on the single quotes that other shells need around it.
_ADDRESS = r"'?(?:(?:\$|0x)([0-9a-f]{1,8})|([0-9a-f]{1,8})h|(0|[1-9][0-9]{0,9}))'?"
_MOST_DECIMALS = 9


class Kind(NamedTuple):
    expected: str  # completes "must be ..."
    parse: Callable[[Any], Any]  # of the text; raises ValueError
    metavar: str = ""  # empty where the flag takes no value
    choices: tuple[str, ...] = ()
    limits: str = ""  # of a number, for help

    def read(self, value: object, subject: str) -> Any:
        """The value of typed text or of a program's object. An error begins with `subject`."""
        try:
            # symbols=True must not name a file "yes".
            return self.parse(value if self.parse is Path else as_text(value))
        except (ValueError, TypeError):
            raise TrackerError(f"{subject} must be {self.expected}, not {value!r}") from None


def as_text(value: object) -> str:
    """A value as a user would type it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.{_MOST_DECIMALS}f}".rstrip("0").removesuffix(".")
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(as_text, value))
    return "" if value is None else str(value)


def matched(pattern: str, text: str) -> re.Match[str]:
    if match := re.fullmatch(pattern, text.strip(), re.IGNORECASE | re.ASCII):
        return match
    raise ValueError(text)


def _ranged(kind: Kind, lowest: float, highest: float) -> Kind:
    def parse(text: str) -> Any:
        if not lowest <= (value := kind.parse(text)) <= highest:
            raise ValueError(text)
        return value

    limits = "" if highest == inf else f"{lowest:,} to {highest:,}"
    expected = f"{kind.expected} from {limits or f'{lowest} up'}"
    return kind._replace(expected=expected, parse=parse, limits=limits)


def _whole(text: str) -> int:
    digits = matched(r"[-+]?(?:[0-9]{1,18}|[1-9][0-9]{0,2}(?:[, ][0-9]{3})+)", text)[0]
    return int(re.sub("[, ]", "", digits))  # reports group their thousands


def _number(text: str) -> float:
    return float(matched(rf"[-+]?{_DECIMAL}", text)[0].replace(",", "."))


def _time(text: str) -> float:
    minutes, seconds = matched(rf"(?:([0-9]{{1,6}}):)?({_DECIMAL})", text).groups()
    return 60 * int(minutes or 0) + _number(seconds)


def _length(text: str) -> float:
    if not (seconds := _time(text)):
        raise ValueError(text)
    return seconds


def _address(text: str) -> int:
    prefixed, suffixed, decimal = matched(_ADDRESS, text).groups()
    return int(decimal) if decimal else int(prefixed or suffixed, 16)


def whole(lowest: int, highest: float = inf) -> Kind:
    return _ranged(Kind("a whole number", _whole, "N"), lowest, highest)


def number(lowest: float, highest: float, metavar: str = "N") -> Kind:
    return _ranged(Kind("a number", _number, metavar), lowest, highest)


def choice(*choices: str) -> Kind:
    names = tuple(map(str, choices))
    return Kind(
        f"one of {', '.join(names)}",
        lambda text: choices[names.index(text.strip().lower())],
        f"[{'|'.join(names)}]",
        names,
    )


def text(metavar: str) -> Kind:
    return Kind("text", str.strip, metavar)


COUNT = whole(0)
TIME = Kind("seconds, like 90.5, or a time like 1:30", _time, "TIME")
LENGTH = Kind("seconds above 0, like 90.5, or a time like 1:30", _length, "TIME")
ADDRESS = Kind("an address like 0x4000, 4000h, '$4000' or 16384", _address, "ADDRESS")
INPUT = Kind("the name of a file to read", Path, "FILE")
OUTPUT = Kind("the name of a file to write", Path, "FILE")
SWITCH = Kind(
    "yes or no", lambda text: matched("yes|no", text)[0].lower() == "yes", "", ("yes", "no")
)
