"""Aids to the driver's source that no assembler need know: FIELD, SEEK, FOR and assertions."""

import re
from collections.abc import Mapping, Sequence

from tracker.export.z80.assembler import evaluate

_FIELD = re.compile(r"(?:(\w+):)?\s+FIELDS? (\S+)\s*(;.*)?")
_ASSERTION = re.compile(r"^; ASSERT (\S+)=(\S+)$", re.MULTILINE)
_SEEK = re.compile(r"^( +)SEEK (\w+),(\S+),(\S+)\n", re.MULTILINE)
_LOOP = re.compile(r"^ +FOR (\w+)\n(.*?)^ +NEXT\n", re.MULTILINE | re.DOTALL)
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


def with_loops_unrolled(source: str, lists: Mapping[str, Sequence[str]]) -> str:
    """The lines from `FOR List` to `NEXT` come once for each name, in the place of TvcTrack."""
    return _LOOP.sub(
        lambda loop: "".join(loop[2].replace("TvcTrack", name) for name in lists[loop[1]]), source
    )


def with_seeks_written(source: str, fields: Mapping[str, int]) -> str:
    """`SEEK HL,from,to` becomes the INCs or DECs between two fields of a channel."""

    def steps(seek: re.Match[str]) -> str:
        indent, pair, start, stop = seek.groups()
        distance = evaluate(stop, fields) - evaluate(start, fields)
        lines = [f"{indent}{'INC' if distance > 0 else 'DEC'} {pair}"] * abs(distance)
        lines[-1:] = (f"{line:<31} ; at {stop}" for line in lines[-1:])
        return "".join(f"{line}\n" for line in lines)

    return _SEEK.sub(steps, source)


def check_assertions(source: str, symbols: Mapping[str, int]) -> None:
    """Each `; ASSERT a=b` states a layout that the code around it relies on."""
    for assertion in _ASSERTION.finditer(source):
        if evaluate(assertion[1], symbols) != evaluate(assertion[2], symbols):
            raise AssertionError(f"the driver's layout has changed: {assertion[0]}")
