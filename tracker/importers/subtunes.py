"""The tunes of a file that holds several, and the choice among them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tracker.system.errors import TrackerError, option

ALL = "all"

_SPAN = re.compile(r"([0-9]{1,9})(?:\s*[-\u2013]\s*([0-9]{1,9}))?")


class Subtunes(NamedTuple):
    names: Sequence[str] = ("",)  # empty where the format has none
    default: int = 1

    def chosen(self, wanted: int | None, warnings: list[str]) -> int:
        count = len(self.names)
        if wanted is None and count > 1:
            warnings.append(
                f"this is subtune {self.default} of {count}; {option('subtune')} picks another"
            )
        return self.default if wanted is None else _checked(wanted, count)


def subtune_numbers(wanted: object, count: int) -> list[int]:
    """From "all", from text like "1,3-5", or from numbers; in that order, each once."""
    items = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    text = ",".join(map(str, items))
    if text.strip().lower() == ALL:
        return list(range(1, count + 1))
    numbers: list[int] = []
    for item in re.split(r"\s*,\s*|(?<=\d)\s+(?=\d)", text.strip()):
        span = _SPAN.fullmatch(item)
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise TrackerError(f"{option('subtunes')} must be all, or like 1,3-5, not {text!r}")
        first, last = (_checked(int(each), count) for each in (span[1], span[2] or span[1]))
        numbers += range(first, last + 1)
    return list(dict.fromkeys(numbers))


def _checked(number: int, count: int) -> int:
    if not 1 <= number <= count:
        raise TrackerError(f"there is no subtune {number}; the file has 1 to {count}")
    return number
