"""An import option's type and range, and its value as a user types it."""

import re
from dataclasses import dataclass
from enum import Enum
from numbers import Integral, Real

from tracker.system.errors import TrackerError

Value = bool | int | float | str | None

_WHOLE = re.compile(r"[-+]?[0-9]{1,9}")
_NUMBER = re.compile(r"[-+]?([0-9]{1,9}([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?")
_TIME = re.compile(r"(?:([0-9]{1,6}):)?([0-9]{1,9}(?:[.,][0-9]*)?)")
_SWITCHES = {"yes": True, "no": False}
_MOST_DECIMALS = 9


class Kind(Enum):
    """The values say what is expected."""

    SWITCH = "yes or no"
    WHOLE = "a whole number"
    NUMBER = "a number"
    TIME = "seconds, like 90.5, or a time like 1:30"
    PART = "a part's name or its number"
    TEXT = "text"


@dataclass(frozen=True)
class Option:
    """Its errors begin with "must be", so that the caller can name it as its users know it."""

    name: str
    default: Value
    kind: Kind
    help: str
    label: str  # in a form
    metavar: str  # in the command's help
    if_empty: str  # what the default means, where it is None
    lowest: int | None
    highest: int | None

    def parse(self, text: str) -> Value:
        """The value of typed text. No text is the default."""
        text = text.strip()
        return self._in_range(self._read(text)) if text else self.default

    def checked(self, value: object) -> Value:
        """A value from a program, which may also give it as text."""
        if value is None:
            return self.default
        if isinstance(value, str):
            return self.parse(value)
        if isinstance(value, bool):
            if self.kind is Kind.SWITCH:
                return value
        elif isinstance(value, Integral) and self.kind in (Kind.WHOLE, Kind.PART):
            return self._in_range(int(value))
        elif isinstance(value, Real) and self.kind in (Kind.NUMBER, Kind.TIME):
            return self._in_range(float(value))
        raise self._refusal()

    def text(self, value: Value) -> str:
        """The text that `parse` reads as this value."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, float):
            return f"{value:.{_MOST_DECIMALS}f}".rstrip("0").removesuffix(".")
        return "" if value is None else str(value)

    def _read(self, text: str) -> Value:
        if self.kind is Kind.SWITCH and text.lower() in _SWITCHES:
            return _SWITCHES[text.lower()]
        if self.kind in (Kind.WHOLE, Kind.PART) and _WHOLE.fullmatch(text):
            return int(text)
        if self.kind is Kind.NUMBER and _NUMBER.fullmatch(text):
            return float(text.replace(",", "."))
        if self.kind is Kind.TIME and (time := _TIME.fullmatch(text)):
            return 60 * int(time[1] or 0) + float(time[2].replace(",", "."))
        if self.kind in (Kind.PART, Kind.TEXT):
            return text
        raise self._refusal()

    def _in_range(self, value: Value) -> Value:
        if isinstance(value, int | float):
            lowest = self.lowest or 0
            # Written so that NaN and infinity fail.
            if not lowest <= value < float("inf") or (self.highest and value > self.highest):
                raise self._refusal()
        return value

    def _refusal(self) -> TrackerError:
        limits = "" if self.lowest is None else f" from {self.lowest:,}"
        limits += "" if self.highest is None else f" to {self.highest:,}"
        return TrackerError(f"must be {self.kind.value}{limits}")
