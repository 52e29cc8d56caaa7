"""A tokenised BASIC program, and what it shows of the memory that it uses."""

import re
from dataclasses import dataclass
from typing import Self

from tracker.export.media.basic_addresses import Addresses, addresses_in
from tracker.export.media.basic_tokens import LAST_LINE_NUMBER, LINE_END
from tracker.export.media.cas import LOAD_ADDRESS
from tracker.system.errors import TrackerError

# 10 PRINT USR(6659), the end of the program, and zeros up to that address.
LAUNCHER = b"\x0f\x0a\x00\xdd USR\x966659\x95\xff".ljust(20, b"\0")

_SHORTEST_LINE = 4  # its length, its number and its end
_FEWEST_LINES_BEFORE_CODE = 4  # fewer only start the machine code that follows them
_NOT_CODE = re.compile(rb'"[^"]*"?|[\xfc\xfe].*|\xfb[^\xfd]*', re.DOTALL)  # text, REM, !, DATA
_NEVER_TYPED = re.compile(rb"[\x09-\x1f!#&(-\-/:->^a-z\x80-\x94]")  # in a statement
_RET_OR_JP = re.compile(rb"[\xc9\xc3\xe9]")
_LINE_NUMBERS = re.compile(rb"[\xef\xf0\xb5\xf4\xda\xd8][0-9\xa4]+")  # after GOTO, THEN and so on
_NUMBER = re.compile(rb"(?<![\w.])[0-9]{1,5}(?![\w.])")
_PLAIN_USR = re.compile(rb"USR\x96([0-9]{1,5})[\xa4\x95]")


def starts_with_usr(body: bytes) -> bool:
    """Whether it begins with a BASIC line that calls machine code."""
    return re.match(rb"[\x08-\x50]..[^\0\xff]{0,40}USR *\x96", body, re.DOTALL) is not None


@dataclass(frozen=True)
class BasicProgram:
    body: bytes  # as loaded
    lines: tuple[bytes, ...]  # the statements of each, with no spaces, strings, remarks or DATA
    has_code: bool  # whether other bytes follow the last line
    code_lines: tuple[range, ...]  # the addresses of each line that seems to hold machine code
    addresses: Addresses

    @classmethod
    def parse(cls, body: bytes) -> Self:
        lines, code_lines, at = [], [], 0
        while at < len(body) and len(line := body[at : at + body[at]]) >= _SHORTEST_LINE:
            number, text = int.from_bytes(line[1:3], "little"), line[3:-1]
            if line[-1] != LINE_END or len(line) != line[0] or number > LAST_LINE_NUMBER:
                break
            lines.append(_NOT_CODE.sub(b"", text).replace(b" ", b""))
            if _NEVER_TYPED.search(lines[-1]) or any(
                map(_RET_OR_JP.search, _NOT_CODE.findall(text))
            ):
                code_lines.append(range(LOAD_ADDRESS + at, LOAD_ADDRESS + at + len(line)))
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
        body = body if has_code else body[:at] + b"\0"
        return cls(body, tuple(lines), has_code, tuple(code_lines), addresses_in(lines))

    def numbers(self) -> set[int]:
        """Every whole number that is not a line's."""
        lines = (_LINE_NUMBERS.sub(b" ", line) for line in self.lines)
        return {int(found) for line in lines for found in _NUMBER.findall(line)}

    def mentions(self, number: int) -> bool:
        """Anywhere, even in DATA."""
        return b"%d" % number in _NUMBER.findall(self.body)

    def plain_calls(self) -> set[int]:
        """The USR addresses that stand as numbers, and so are certain."""
        return {int(found) for line in self.lines for found in _PLAIN_USR.findall(line)}
