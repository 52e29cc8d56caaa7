"""One frame of the sound, drawn in Braille dots."""

from rich.segment import Segment

from tracker.audio.messages import Status
from tracker.ui import theme
from tracker.ui.panels.panel import Panel
from tracker.ui.styled_text import Line, heading

_BRAILLE = 0x2800
_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))  # by column, then row
_FULL_SCALE = 16_000


def scope_lines(status: Status, width: int, height: int) -> list[Line]:
    samples, dots = status.scope or (0,), 4 * height
    samples = samples[: 2 * width]
    cells = [[_BRAILLE] * width for _ in range(height)]
    last = None
    for x in range(2 * width):
        level = samples[x * len(samples) // (2 * width)] / _FULL_SCALE
        y = min(max(int((1 - level) * dots / 2), 0), dots - 1)
        for dot in range(y, y + 1) if last is None else range(min(y, last), max(y, last) + 1):
            cells[dot // 4][x // 2] |= _DOTS[x % 2][dot % 4]
        last = y
    colours = [theme.CHANNELS[channel] for channel in status.sounding] or [theme.FAINT]
    style = theme.ink(colours[0] if len(colours) == 1 else theme.GOOD)
    return [[Segment("".join(map(chr, row)), style)] for row in cells]


class Scope(Panel):
    live = True

    def draw(self, width: int, height: int) -> list[Line]:
        status = self.editor.transport.status
        voice = " + ".join(channel.name.lower() for channel in status.sounding)
        return [heading(width, "Voice", voice), *scope_lines(status, width, height - 1)]
