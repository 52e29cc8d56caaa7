"""A tokenised BASIC program, and what it shows of the memory that it uses."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from tracker.errors import TrackerError

# 10 PRINT USR(6659), the end of the program, and zeros up to that address.
LAUNCHER = b"\x0f\x0a\x00\xdd USR\x966659\x95\xff".ljust(20, b"\0")

# A line is its length, its number, its text and FFh. Keywords and signs are one byte each.
_LINE_END = 0xFF
_SHORTEST_LINE = 4
_LAST_LINE_NUMBER = 9999
_FEWEST_LINES_BEFORE_CODE = 4  # fewer only start the machine code that follows them
_NOT_CODE = re.compile(rb'"[^"]*"?|[\xfc\xfe].*|\xfb[^\xfd]*', re.DOTALL)  # text, REM, !, DATA
_LINE_NUMBERS = re.compile(rb"[\xef\xf0\xb5\xf4\xda\xd8][0-9\xa4]+")  # after GOTO, THEN and so on
_NUMBER = re.compile(rb"(?<![\w.])[0-9]{1,5}(?![\w.])")
_LOMEM = re.compile(rb"\xe7(?:([0-9]{1,5})(?=[\xfd\xf4]|$))?")
_POKE = re.compile(rb"\xde(\xa2?[0-9]{1,5})(?![\w.])")
_USR = re.compile(rb"USR\x96(\xa2?[0-9]{1,5})(?![\w.])")
_MINUS = b"\xa2"


def starts_with_usr(body: bytes) -> bool:
    """Whether it begins with a BASIC line that calls machine code."""
    return re.match(rb"[\x08-\x50]..[^\0\xff]{0,40}USR *\x96", body, re.DOTALL) is not None


@dataclass(frozen=True)
class BasicProgram:
    body: bytes  # as loaded
    lines: tuple[bytes, ...]  # the statements of each, with no spaces, strings, remarks or DATA
    has_code: bool  # whether other bytes follow the last line

    @classmethod
    def parse(cls, body: bytes) -> Self:
        lines, at = [], 0
        while at < len(body) and len(line := body[at : at + body[at]]) >= _SHORTEST_LINE:
            number = int.from_bytes(line[1:3], "little")
            if line[-1] != _LINE_END or len(line) != line[0] or number > _LAST_LINE_NUMBER:
                break
            lines.append(_NOT_CODE.sub(b"", line[3:-1]).replace(b" ", b""))
            at += len(line)
        has_code = any(body[at:])
        calls_code = starts_with_usr(body) or any(b"USR" in line for line in lines)
        if has_code and calls_code and len(lines) < _FEWEST_LINES_BEFORE_CODE:
            raise TrackerError(
                "this is no BASIC program, but machine code with a line that starts it;"
                " build the music into its source"
            )
        if not lines:
            raise TrackerError("this is no BASIC program: it does not begin with a program line")
        return cls(body if has_code else body[:at] + b"\0", tuple(lines), has_code)

    def lomems(self) -> list[int | None]:
        """The address of each LOMEM; None where it is worked out as the program runs."""
        return [int(found) if found else None for found in self._find(_LOMEM)]

    def pokes(self) -> set[int]:
        """The addresses that are given as plain numbers, as in `calls` too."""
        return self._addresses(_POKE)

    def calls(self) -> set[int]:
        return self._addresses(_USR)

    def numbers(self) -> set[int]:
        """Every whole number that is not a line's."""
        lines = (_LINE_NUMBERS.sub(b" ", line) for line in self.lines)
        return {int(found) for line in lines for found in _NUMBER.findall(line)}

    def _addresses(self, pattern: re.Pattern[bytes]) -> set[int]:
        return {int(found.replace(_MINUS, b"-")) % 0x10000 for found in self._find(pattern)}

    def _find(self, pattern: re.Pattern[bytes]) -> Iterator[bytes]:
        return (found for line in self.lines for found in pattern.findall(line))
