"""What the two text dumps share: a header of any length, then one row a line."""

import re
from collections.abc import Iterator

from tracker.importers.chiplog.chip_log import MAX_CALLS
from tracker.importers.options import ReadOptions
from tracker.system.errors import TrackerError, option
from tracker.system.progress import Progress
from tracker.system.text import Decoded, decoded

_HEAD_BYTES = 16_384
_MAX_LINES = 4 * MAX_CALLS  # leaves room for blank lines and rules between the rows
_PROGRESS_LINES = 4_096
_HEADER_LINES = 100
_SHORTEST_ROW = 60
_LONGEST_LINE = 1_000
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_LINE_END = re.compile(r"\r\n?|\n")
_DOS_END = "\x1a"


def head(data: bytes) -> str:
    """Enough of the text to tell the format by."""
    return text_of(data[:_HEAD_BYTES]).text


def text_of(data: bytes, encoding: str | None = None) -> Decoded:
    text, legacy = decoded(data, encoding)
    return Decoded(_COLOUR.sub("", text), legacy)


def assumed_clock(options: ReadOptions) -> tuple[str, ...]:
    if options.ntsc:
        return ()
    return (f"PAL, as the dump does not state its clock; {option('ntsc')} is for an NTSC tune",)


def rows(
    text: str,
    start: re.Pattern[str],
    row: re.Pattern[str],
    warnings: list[str],
    progress: Progress | None,
) -> Iterator[tuple[str, ...]]:
    """The fields of each line that begins like a row. Only the last may be incomplete."""
    if max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        raise TrackerError(f"the dump is longer than the limit of {_MAX_LINES:,} lines")
    lines = _LINE_END.split(text.rstrip().removesuffix(_DOS_END).rstrip())
    # An estimate, so that far too long a dump is refused before it is parsed.
    check_calls(sum(len(raw) > _SHORTEST_ROW and raw[:1] != "+" for raw in lines) - _HEADER_LINES)
    count, tail = 0, ""
    for number, raw in enumerate(lines, 1):
        if progress and number % _PROGRESS_LINES == 0:
            progress(number, len(lines))
        line = raw[:_LONGEST_LINE]
        match = row.match(line)
        if number == len(lines) and count and _is_cut_off(line, start, match, tail):
            warnings.append(f"line {number}: the dump is cut off in mid-row; that row is left out")
        elif match:
            count, tail = count + 1, line[match.end() :]
            check_calls(count)
            yield match.groups()
        elif start.match(line):
            raise TrackerError(f"line {number}: this row is damaged: {line.strip()[:120]!r}")
    if not count:
        raise TrackerError("the dump has no rows, so there are no notes")


def check_calls(calls: int) -> None:
    if calls > MAX_CALLS:
        raise TrackerError(f"the dump is longer than the limit of {MAX_CALLS:,} rows")


def _is_cut_off(line: str, start: re.Pattern[str], row: re.Match[str] | None, tail: str) -> bool:
    """`tail` is what followed the voices in the row before."""
    if row:
        return len(line[row.end() :].split()) < len(tail.split())
    return bool(start.match(line)) or not line.strip("0123456789ABCDEF:.| \t")
