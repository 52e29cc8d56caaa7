"""A widget that is a list of lines, of which it repaints only those that changed."""

from collections.abc import Callable
from functools import lru_cache

from rich.segment import Segment
from textual import events
from textual.color import Color
from textual.containers import Horizontal, Vertical
from textual.filter import Monochrome
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tracker.ui import theme
from tracker.ui.state.editor import Editor
from tracker.ui.styled_text import Line

ROOMY = 110  # cells, from which the top and bottom lines use whole words
TALL = 36  # lines, from which the terminal has room for more panels
_BACKGROUND = Color.parse(theme.BACKGROUND)
_MONOCHROME = Monochrome()


@lru_cache(maxsize=1024)
def _strip(line: tuple[Segment, ...], width: int, ground: str) -> Strip:
    """A strip caches its terminal codes, so a line that only scrolled is not styled again."""
    return Strip(line).adjust_cell_length(width, theme.ink(on=ground)).simplify()


class Canvas(Widget):
    ALLOW_SELECT = False
    ground = theme.BACKGROUND

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._strips: list[Strip] = []
        self._drawn_size = Size(0, 0)
        self._asked_height: int | None = None

    @property
    def size(self) -> Size:
        """The same as a widget's, without asking the compositor each time."""
        return self.outer_size

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def wanted_height(self, width: int) -> int:
        """Asked of a canvas whose height is `auto` in the style sheet."""
        return len(self.draw(width, 0))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._asked_height = self.wanted_height(width)
        return self._asked_height

    def redraw(self) -> None:
        width, height = self.size
        if self._asked_height is not None and self._asked_height != self.wanted_height(width):
            self._asked_height = None  # until the layout asks again
            self.refresh(layout=True)
        if not width or not height:
            return
        before, strips = self._strips, self._draw_strips()
        changed = [y for y in range(height) if y >= len(before) or before[y] is not strips[y]]
        if changed:
            self.refresh(Region(0, changed[0], width, changed[-1] + 1 - changed[0]))

    def _draw_strips(self) -> list[Strip]:
        width, height = self._drawn_size = self.size
        lines = self.draw(width, height)[:height]
        lines += [[]] * (height - len(lines))
        self._strips = [_strip(tuple(line), width, self.ground) for line in lines]
        return self._strips

    def render_lines(self, crop: Region) -> list[Strip]:
        """A canvas has no border or padding, so the styling pass, which is slow, is left out."""
        if self._drawn_size != self.size and self.size.area:  # the first paint precedes on_resize
            self._draw_strips()
        blank = _strip((), crop.right, self.ground)
        strips = self._strips[crop.y : crop.bottom]
        strips += [blank] * (crop.height - len(strips))
        if self.app.no_color:
            strips = [strip.apply_filter(_MONOCHROME, _BACKGROUND) for strip in strips]
        return [
            strip.crop_extend(crop.x, crop.right, theme.ink(on=self.ground)) for strip in strips
        ]

    def on_resize(self) -> None:
        self.redraw()


class Across(Horizontal):
    BLANK = True  # its panels cover it, so it need not be styled


class Down(Vertical):
    BLANK = True


class TrackColumns(Across):
    """A panel of tracks, with another beside it that is hidden if the tracks need its room."""

    def __init__(
        self, editor: Editor, tracks: Widget, beside: Widget, cells: int, rest: int
    ) -> None:
        """Each track needs `cells` cells, and all else on the line needs `rest`."""
        super().__init__(tracks, beside)
        self._editor, self._beside, self._cells, self._rest = editor, beside, cells, rest

    def share_width(self) -> None:
        needed = self._rest + self._cells * len(self._editor.shown_tracks)
        if self._beside.display != (fits := needed <= self.app.size.width):
            self._beside.display = fits

    def on_resize(self) -> None:
        self.share_width()


class EditorChanged(Message):
    """Something other than a key has changed the Editor."""


class Panel(Canvas):
    live = False  # whether it changes between rows, with no key pressed

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.editor = editor

    @property
    def is_tall(self) -> bool:
        return self.app.size.height >= TALL

    def click(self, x: int, y: int) -> None:
        pass

    def drag(self, x: int, y: int) -> None:
        pass

    def wheel(self, x: int, y: int, down: int) -> None:
        pass

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._act(lambda: self.click(event.x, event.y))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button:
            self._act(lambda: self.drag(event.x, event.y))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._act(lambda: self.wheel(event.x, event.y, 1))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._act(lambda: self.wheel(event.x, event.y, -1))

    def _act(self, action: Callable[[], None]) -> None:
        with self.editor.user_action():
            action()
        self.post_message(EditorChanged())
