"""Lines of styled text. Whatever a name holds, it is drawn as plain characters on one line."""

import re
import textwrap
from collections.abc import Iterable, Sequence

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment

from tracker.song.annotations import generated_parts
from tracker.song.model import TRACK_NAMES, Order
from tracker.ui import theme
from tracker.ui.theme import ink

Line = list[Segment]
LINE_BREAK = "↵"
EIGHTHS = " ▁▂▃▄▅▆▇█"


def plain(text: str) -> str:
    if text.isprintable():
        return text
    text = text.replace("\r\n", "\n").replace("\n", LINE_BREAK)
    return "".join(each if each.isprintable() else " " if each.isspace() else "?" for each in text)


def clip(text: str, width: int) -> str:
    text = plain(text)
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def fit(text: str, width: int) -> str:
    return set_cell_size(clip(text, width), max(width, 0))


def wrap(text: str, width: int, indent: int = 0) -> list[str]:
    return [
        piece
        for line in text.split("\n")
        for piece in textwrap.wrap(
            plain(line), max(width, indent + 1), subsequent_indent=" " * indent
        )
        or [""]
    ]


def sentence(text: str) -> str:
    """An error's message, which starts in lower case, as the screen shows it."""
    is_file_name = re.match(r"\S*([/\\]|\.\w)", text)
    return text if is_file_name else text[:1].upper() + text[1:]


def paragraph(
    text: str, width: int, colour: str = theme.TEXT, on: str = theme.BACKGROUND
) -> list[Line]:
    return [[Segment(f" {line}", ink(colour, on))] for line in wrap(text, width - 2)]


def width_of(line: Iterable[Segment]) -> int:
    return sum(cell_len(segment.text) for segment in line)


def spread(
    width: int, left: Line, right: Sequence[Segment] = (), on: str = theme.BACKGROUND
) -> Line:
    """Exactly `width` cells. If both sides do not fit, the left one is cut."""
    room = max(width - width_of(right), 0)
    return [*Segment.adjust_line_length(left, room, ink(on=on)), *right]


def heading(width: int, title: str, detail: str = "", active: bool = False) -> Line:
    """The bar over a panel."""
    on = theme.RAISED if active else theme.PANEL
    name = Segment(
        f" {clip(title, width - 2)}", ink(theme.TEXT if active else theme.MUTED, on, True)
    )
    detail = clip(detail, width - cell_len(name.text) - 2)
    return spread(width, [name], [Segment(f"{detail} ", ink(theme.MUTED, on))], on)


def list_line(
    width: int, mark: str, name: str, detail: str, on: str, colour: str = theme.GOOD
) -> Line:
    """A coloured number or mark, a name, and a detail at the right edge."""
    detail = f" {clip(detail, width // 2)} " if detail else " "
    pointer = " " if on in (theme.BACKGROUND, theme.PANEL) else "▸"
    mark = f"{pointer}{mark} " if mark else pointer
    return [
        Segment(mark, ink(colour, on)),
        Segment(fit(name, width - cell_len(mark) - cell_len(detail)), ink(on=on)),
        Segment(detail, ink(theme.MUTED, on)),
    ]


def window(index: int, count: int, height: int) -> range:
    """Which of `count` lines to show so that line `index` is as near the middle as it can be."""
    first = max(min(index - height // 2, count - height), 0)
    return range(first, min(first + height, count))


def short_order(order: Order, width: int) -> str:
    """An order in few cells. The pattern's number and the transposition are the last to go."""
    name, shift = plain(order.pattern), f"{order.transpose:+}" * bool(order.transpose)
    stem = name.rstrip("0123456789 ")
    number = ".".join(name[len(stem) :].split())  # "voice3 1" must not read as "voice31"
    whole = f"{name} {shift}".rstrip()
    if cell_len(whole) <= width:
        return whole
    if (parts := generated_parts(name)) and parts[0]:  # its column shows the track
        stem, number = parts[0], str(parts[2])
        if cell_len(spaced := f"{stem}: {number} {shift}".rstrip()) <= width:
            return spaced
    room = width - len(number + shift)
    if room < 0:
        last = number.rpartition(".")[2]
        return next((it for it in (number, last) if 0 < len(it) <= width), clip(name, width))
    return set_cell_size(stem, min(room, cell_len(stem))) + number + shift


def track_label(track: int, width: int = 6) -> str:
    """The track's name in capitals or, if that is too wide, its digit or first letter."""
    name = TRACK_NAMES[track].upper()
    return name if len(name) <= width else name[-1] if name[-1].isdigit() else name[0]
