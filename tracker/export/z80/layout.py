"""Two aids to the driver's source that no assembler need know: FIELD lines and assertions."""

import re
from collections.abc import Mapping

from tracker.export.z80.assembler import evaluate

_FIELD = re.compile(r"(?:(\w+):)?\s+FIELDS? (\S+)\s*(;.*)?")
_ASSERTION = re.compile(r"^; ASSERT (\S+)=(\S+)$", re.MULTILINE)
_COMMENT_COLUMN = 47


def with_fields_laid_out(source: str) -> str:
    """`FIELDS origin`, then `Name: FIELD size` for each, becomes an EQU for each."""
    lines, place = [], ""
    for line in source.splitlines():
        if (field := _FIELD.fullmatch(line)) is None:
            lines.append(line)
            continue
        name, size, comment = field.groups()
        if name:
            lines.append(f"{f'{name}: EQU {place}':<{_COMMENT_COLUMN}} {comment or ''}".rstrip())
        place = f"{name}+{size}".removesuffix("+0") if name else size
    return "".join(f"{line}\n" for line in lines)


def check_assertions(source: str, symbols: Mapping[str, int]) -> None:
    """Each `; ASSERT a=b` states a layout that the code around it relies on."""
    for assertion in _ASSERTION.finditer(source):
        if evaluate(assertion[1], symbols) != evaluate(assertion[2], symbols):
            raise AssertionError(f"the driver's layout has changed: {assertion[0]}")
