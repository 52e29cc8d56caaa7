"""Moving and selecting in a grid of rows."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import NamedTuple

from tracker.engine.mixer import ChannelId
from tracker.song.bars import bar_at, bar_lines
from tracker.song.edits.fields import Field
from tracker.song.edits.lanes import block_rows
from tracker.song.edits.selections import Selection
from tracker.song.model import TRACK_NAMES
from tracker.song.sections import section_rows
from tracker.ui.keymap import Action, Group
from tracker.ui.state.cursor import STOPS, Focus, clamp, first_stop, lane_columns
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Entry, prompt
from tracker.ui.state.track_marks import DRUM
from tracker.ui.state.zoom import LEVELS

MOTION = Group("Cursor", Focus.GRIDS)
SELECT = Group("Select", Focus.GRIDS)

_EFFECT_PAGE = 16  # rows; effects have no bars


def _a_line_from(editor: Editor, row: int, by: int) -> int:
    """In the Source view a line may stand for many rows."""
    if editor.cursor.focus is not Focus.SOURCE:
        return row + by
    lines = editor.roll_lines
    line = lines.line_of(row) + by
    return lines.rows(line).start if line < len(lines) else editor.rows


def _lines(editor: Editor, by: int) -> None:
    editor.go_to_row(_a_line_from(editor, editor.spot.row, by))


def _select_lines(editor: Editor, by: int) -> None:
    spot = editor.spot
    if editor.cursor.focus is Focus.SOURCE and editor.zoom.level:
        if not spot.marked:
            spot.row = _a_line_from(editor, spot.row, 0)
        _select_to_edge(editor, by, _a_line_from)
    else:
        _select(editor, partial(_lines, by=by))


def _a_bar_from(editor: Editor, row: int, by: int) -> int:
    """The same place in the bar before or after, as far as that bar has one."""
    if editor.cursor.focus in Focus.EFFECTS:
        return max(row + by * _EFFECT_PAGE, 0)
    bar = bar_at(editor.tune, row)
    if by < 0 and not bar.start:
        return 0
    other = bar_at(editor.tune, bar.stop if by > 0 else bar.start - 1)
    return other.start + min(row - bar.start, other.rows - 1)


def _bars(editor: Editor, by: int) -> None:
    editor.go_to_row(_a_bar_from(editor, editor.spot.row, by))


def _select_to_edge(editor: Editor, by: int, step: Callable[[Editor, int, int], int]) -> None:
    """Move the selection's edge, which lies between rows, so that it holds whole bars or lines."""
    spot = editor.spot
    rows = spot.marked.rows if spot.marked else range(spot.row, spot.row)
    fixed, edge = (rows.start, rows.stop) if spot.row >= spot.anchor[0] else (rows.stop, rows.start)
    edge = min(step(editor, edge, by), editor.lane_rows)
    spot.begin_marking()
    spot.anchor = (fixed - (edge < fixed), spot.anchor[1])
    editor.go_to_row(edge - (edge > fixed))
    spot.mark()
    if edge == fixed:
        spot.marked = None


def _own_instrument(editor: Editor, track: int) -> int | None:
    """The one in force at the cursor, or else the track's first, or else the one with its name."""
    instruments, row = editor.song.instruments, editor.spot.row
    marks = editor.marks.tracks[track]
    nearest = chain(reversed(marks[: row + 1]), marks[row:])
    played = (it.instrument for it in nearest if it and it.pitch != DRUM)
    named = (at for at, it in enumerate(instruments) if it.name.lower() == TRACK_NAMES[track])
    return next(chain(played, named), None if track == ChannelId.DRUMS else 0)


def enter_lane(editor: Editor, lane: int) -> None:
    """The piano takes the track's instrument, unless one was chosen that no track has here."""
    cursor = editor.cursor
    if lane != editor.spot.lane and cursor.focus in Focus.TRACKS:
        own = {track: _own_instrument(editor, track) for track in editor.shown_tracks}
        if cursor.instrument in own.values() and (instrument := own[lane]) is not None:
            cursor.instrument = instrument
    editor.spot.lane = lane


def _across(editor: Editor, place: int, places: int, by: int) -> int:
    """Move through the lanes that are shown, which have so many `places`. Return the new place."""
    spot, shown = editor.spot, editor.shown_lanes
    at = clamp(shown.index(spot.lane) * places + place + by, 0, len(shown) * places - 1)
    enter_lane(editor, shown[at // places])
    spot.overrun = None
    return at % places


def _stops(editor: Editor, by: int) -> None:
    editor.spot.stop = _across(editor, editor.spot.stop, len(STOPS), by)


def _fields(editor: Editor, by: int) -> None:
    editor.spot.stop = first_stop(_across(editor, editor.spot.field, len(Field), by))


def pattern_rows(editor: Editor, row: int) -> range:
    return block_rows(editor.lanes[editor.spot.lane], row) or range(row, row + 1)


def _home(editor: Editor) -> None:
    """From a pattern's first row, on to that of the one before."""
    editor.go_to_row(pattern_rows(editor, max(editor.spot.row - 1, 0)).start)


def _end(editor: Editor) -> None:
    editor.go_to_row(pattern_rows(editor, editor.spot.row + 1).stop - 1)


def _move(editor: Editor, motion: Action) -> None:
    editor.spot.marked = None
    motion(editor)


def _select(editor: Editor, motion: Action) -> None:
    editor.spot.begin_marking()
    motion(editor)
    editor.go_to_row(editor.spot.row)
    editor.spot.mark()


def _selecting(motion: Action) -> Action:
    return partial(_select, motion=motion)


class _Motion(NamedTuple):
    name: str
    key: str
    words: str
    move: Action
    select: Action | None = None  # if it is not the same move with the selection following
    where: Focus = Focus.GRIDS


_LEFT, _RIGHT = (_selecting(partial(_fields, by=by)) for by in (-1, 1))
_BAR_UP, _BAR_DOWN = (partial(_select_to_edge, by=by, step=_a_bar_from) for by in (-1, 1))
_MOTIONS = (
    _Motion("up", "up", "a row up", partial(_lines, by=-1), partial(_select_lines, by=-1)),
    _Motion("down", "down", "a row down", partial(_lines, by=1), partial(_select_lines, by=1)),
    _Motion("left", "left", "left", partial(_stops, by=-1), _LEFT, Focus.ROWS),
    _Motion("right", "right", "right", partial(_stops, by=1), _RIGHT, Focus.ROWS),
    _Motion("bar_up", "pageup", "a bar up", partial(_bars, by=-1), _BAR_UP),
    _Motion("bar_down", "pagedown", "a bar down", partial(_bars, by=1), _BAR_DOWN),
    _Motion("pattern_start", "home", "to the pattern's start", _home),
    _Motion("pattern_end", "end", "to the pattern's end", _end),
)
for _each in _MOTIONS:
    _run: Action = partial(_move, motion=_each.move)
    MOTION.motion(f"move_{_each.name}", _each.key, f"Move {_each.words}", _run, _each.where)


@MOTION.command("ctrl+home alt+a", "Move to the first row")
def move_first(editor: Editor) -> None:
    editor.jump_to(0)


@MOTION.command("ctrl+end", "Move to the last row")
def move_last(editor: Editor) -> None:
    editor.jump_to(editor.lane_rows)


def change_track(editor: Editor, by: int, wrap: bool = True) -> None:
    spot, shown = editor.spot, editor.shown_tracks
    at = shown.index(spot.lane) + by
    enter_lane(editor, shown[at % len(shown) if wrap else clamp(at, 0, len(shown) - 1)])
    spot.stop, spot.marked = 0, None


for _name, _keys, _title, _by in (
    ("other_track", "tab", "Move to the next track", 1),
    ("previous_track", "shift+tab", "Move to the previous track", -1),
):
    MOTION.add(_name, _keys, _title, partial(change_track, by=_by), Focus.TRACKS)


def _zoom(editor: Editor, by: int) -> None:
    zoom = editor.zoom
    if by < 0 or not zoom.shows_all(editor.tune, editor.rows):
        zoom.level = clamp(zoom.level + by, 0, len(LEVELS) - 1)
    if editor.cursor.focus is Focus.PATTERNS and not zoom.beside_rows:
        editor.cursor.focus = Focus.SOURCE
    editor.say(f"The roll shows {zoom.name(editor.tune, editor.rows)}")


for _name, _keys, _title, _by in (
    ("zoom_out", "^ ctrl+pagedown", "Zoom the roll out, up to the whole tune", 1),
    ("zoom_in", "` ctrl+pageup", "Zoom the roll in", -1),
):
    MOTION.add(_name, _keys, _title, partial(_zoom, by=_by), Focus.TIMELINE, "piano overview")


@MOTION.command("ctrl+g alt+g", "Go to a bar or a section", Focus.TRACKS)
def go_to_bar(editor: Editor) -> None:
    def accept(entry: Entry) -> None:
        row = _section_start(editor, entry.value.strip())
        editor.jump_to(bar_start(editor, entry) if row is None else row)

    entry = bar_entry(editor, "Bar")
    entry.help += ", or a section's name" * bool(editor.tune.sections)
    editor.ask(prompt("Go to", entry, accept))


def _section_start(editor: Editor, name: str) -> int | None:
    """Of the next section with this name, or else of one whose name begins so."""
    name, here = name.casefold(), editor.spot.row
    matches = [
        (each.name.casefold() != name, each.rows.start <= here, each.rows.start)
        for each in section_rows(editor.tune, editor.rows)
        if each.name.casefold().startswith(name)
    ]
    return min(matches)[-1] if matches and name and not name.isdecimal() else None


def bar_entry(editor: Editor, label: str, offered: int | None = None) -> Entry:
    """Asks for a bar of the tune, and offers that of a row, or else the cursor's."""
    offered = editor.spot.row if offered is None else offered
    first, here, last = (
        bar_at(editor.tune, row).number for row in (0, offered, max(editor.rows - 1, 0))
    )
    return Entry(label, str(here), f"{first} to {last}")


def bar_start(editor: Editor, entry: Entry) -> int:
    lines, first = bar_lines(editor.tune, max(editor.rows, 1)), bar_at(editor.tune, 0).number
    return lines[entry.whole(first, first + len(lines) - 1) - first]


for _each in _MOTIONS:
    _keys = f"shift+{_each.key}"
    _run = _each.select or _selecting(_each.move)
    SELECT.motion(f"select_{_each.name}", _keys, f"Select {_each.words}", _run, _each.where)


@SELECT.command("ctrl+b", "Select with the cursor keys", Focus.GRIDS | Focus.ORDERS, "block mark")
def select_mode(editor: Editor) -> None:
    """For terminals that do not tell Shift+arrows from arrows."""
    editor.selecting = True


@SELECT.command("ctrl+a", "Select the pattern, track, then tune")
def select_all(editor: Editor) -> None:
    spot, lanes = editor.spot, editor.lanes
    everything = range(max(1, *(lane.length for lane in lanes)))
    pattern = pattern_rows(editor, spot.row)
    sizes = [
        Selection(
            range(pattern.start, min(pattern.stop, everything.stop)), lane_columns(spot.lane)
        ),
        Selection(everything, lane_columns(spot.lane)),
        Selection(everything, range(lane_columns(editor.shown_lanes[-1]).stop)),
    ]
    sizes = list(dict.fromkeys(sizes))
    spot.marked = sizes[(sizes.index(spot.marked) + 1) % len(sizes) if spot.marked in sizes else 0]
    spot.anchor = (spot.marked.rows.start, spot.marked.columns.start)
