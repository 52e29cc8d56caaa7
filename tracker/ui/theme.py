"""The colours. The greys are near enough to neutral to stay apart in a 256-colour terminal."""

from colorsys import hls_to_rgb
from functools import cache

from rich.style import Style

BACKGROUND = "#15161a"
BEAT = "#1e1f25"
BAR = "#2b2d36"
PANEL = "#24252d"
RAISED = "#3a3c48"

TEXT = "#e2e4ec"
MUTED = "#969aad"
DIM = "#767a8e"
FAINT = "#515463"

LEAD = "#ffbd5e"
BASS = "#62d0ec"
EFFECT = "#f591d2"
CHANNELS = (LEAD, BASS, "#7fe3b4", "#b9a2ff", "#ff9a85", EFFECT)  # by ChannelId
ACCENT = "#8fb0ff"
GOOD = "#9fdc7c"
WARNING = "#ffd966"
BAD = "#ff7b84"
COMMAND = "#c9a6ff"

EDIT_ROW = "#66222f"
JAM_ROW = "#23406e"
PLAY_ROW = "#1d5238"
SELECTED = "#474b86"

DIMMED = 0.55  # the brightness of a note that is not heard, or is only a repeat
_GOLDEN_TURN = 0.381966


@cache
def pattern_colour(number: int) -> str:
    """Each is as far round the colour wheel from the earlier ones as it can be."""
    lightness, saturation = ((0.68, 0.62), (0.76, 0.5), (0.63, 0.42))[number // 5 % 3]
    channels = hls_to_rgb((0.06 + number * _GOLDEN_TURN) % 1, lightness, saturation)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


@cache
def ink(colour: str = TEXT, on: str = BACKGROUND, bold: bool = False) -> Style:
    return Style(color=colour, bgcolor=on, bold=bold)


@cache
def block(colour: str) -> Style:
    """Dark text on a colour. It is reversed, so that it shows in a terminal without colours."""
    return Style(color=colour, bgcolor=BACKGROUND, bold=True, reverse=True)


@cache
def shade(colour: str, brightness: float) -> str:
    red, green, blue = (round(channel * brightness) for channel in bytes.fromhex(colour[1:]))
    return f"#{red:02x}{green:02x}{blue:02x}"
