"""What the two text dumps share: a header of any length, then one row a line."""

import re
from collections.abc import Callable, Iterator

from tracker.errors import TrackerError
from tracker.importers.c64.recording import MAX_CALLS, check_calls

_HEAD_BYTES = 16_384
_MAX_LINES = 4 * MAX_CALLS  # leaves room for blank lines and rules between the rows
_PROGRESS_LINES = 4_096
# Colour codes, and the padding that a Windows shell's redirection puts between characters.
_CLUTTER = re.compile(rb"\x1b\[[0-9;]{0,20}m|\A\xff\xfe|\A\xfe\xff")


def head(data: bytes) -> str:
    return _text(data[:_HEAD_BYTES])


def rows(
    data: bytes,
    start: re.Pattern[str],
    row: re.Pattern[str],
    warnings: list[str],
    progress: Callable[[int, int], None] | None,
) -> Iterator[tuple[str, ...]]:
    """The fields of each line that begins like a row. Only the last may be incomplete."""
    if max(data.count(b"\n"), data.count(b"\r")) > _MAX_LINES:
        raise TrackerError(f"the dump is longer than the limit of {_MAX_LINES:,} lines")
    lines = _text(data).splitlines()
    while lines and not lines[-1].strip():
        lines.pop()
    count = 0
    for number, line in enumerate(lines, 1):
        if progress and number % _PROGRESS_LINES == 0:
            progress(number, len(lines))
        if match := row.match(line):
            count += 1
            check_calls(count)
            yield match.groups()
        elif number == len(lines) and count and (start.match(line) or _is_stub(line)):
            warnings.append(f"line {number}: the dump is cut off in mid-row; that row is left out")
        elif start.match(line):
            raise TrackerError(f"line {number}: this row is damaged: {line.strip()[:120]!r}")
    if not count:
        raise TrackerError("the dump has no rows, so there are no notes")


def _is_stub(line: str) -> bool:
    """Whether a line could be a row that ends within its time stamp."""
    return not line.strip("0123456789ABCDEF:.| \t")


def _text(data: bytes) -> str:
    return _CLUTTER.sub(b"", data.translate(None, b"\0\x1a")).decode("utf-8-sig", "replace")
