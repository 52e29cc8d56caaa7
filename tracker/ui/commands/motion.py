"""Moving and selecting in a grid of rows."""

from functools import partial

from tracker.song.edits.fields import Field
from tracker.song.edits.selections import Selection
from tracker.ui.keymap import Action, Group
from tracker.ui.state.cursor import STOPS, Focus, clamp, lane_columns
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Entry, prompt

MOTION = Group("Moving and selecting", Focus.ROWS)


def _rows(editor: Editor, by: int) -> None:
    editor.go_to_row(editor.spot.row + by)


def _bars(editor: Editor, by: int) -> None:
    _rows(editor, by * editor.tune.bar)


def _stops(editor: Editor, by: int) -> None:
    spot, last = editor.spot, len(editor.lanes) * len(STOPS) - 1
    spot.lane, spot.stop = divmod(
        clamp(spot.lane * len(STOPS) + spot.stop + by, 0, last), len(STOPS)
    )


def _fields(editor: Editor, by: int) -> None:
    spot, last = editor.spot, len(editor.lanes) * len(Field) - 1
    spot.lane, field = divmod(clamp(spot.column + by, 0, last), len(Field))
    spot.stop = next(at for at, stop in enumerate(STOPS) if stop.field == field)


def _pattern_rows(editor: Editor, row: int) -> range:
    cell = editor.lanes[editor.spot.lane].cell(row)
    if cell is None:
        return range(row, row + 1)
    return range(row - cell.offset, row - cell.offset + len(cell.block.rows))


def _home(editor: Editor) -> None:
    """From a pattern's first row, on to that of the one before."""
    editor.go_to_row(_pattern_rows(editor, max(editor.spot.row - 1, 0)).start)


def _end(editor: Editor) -> None:
    editor.go_to_row(_pattern_rows(editor, editor.spot.row + 1).stop - 1)


def _move(editor: Editor, motion: Action) -> None:
    editor.spot.marked = None
    motion(editor)


def _select(editor: Editor, motion: Action) -> None:
    editor.spot.begin_marking()
    motion(editor)
    editor.go_to_row(editor.spot.row)
    editor.spot.mark()


_MOTIONS: tuple[tuple[str, str, str, Action, Action | None], ...] = (
    ("up", "up", "a row up", partial(_rows, by=-1), None),
    ("down", "down", "a row down", partial(_rows, by=1), None),
    ("left", "left", "left", partial(_stops, by=-1), partial(_fields, by=-1)),
    ("right", "right", "right", partial(_stops, by=1), partial(_fields, by=1)),
    ("bar_up", "pageup", "a bar up", partial(_bars, by=-1), None),
    ("bar_down", "pagedown", "a bar down", partial(_bars, by=1), None),
    ("pattern_start", "home", "to the pattern's start", _home, None),
    ("pattern_end", "end", "to the pattern's end", _end, None),
)
for _name, _key, _words, _motion, _ in _MOTIONS:
    MOTION.motion(f"move_{_name}", _key, f"Move {_words}", partial(_move, motion=_motion))


@MOTION.command("ctrl+home alt+a", "Move to the first row")
def move_first(editor: Editor) -> None:
    editor.spot.marked = None
    editor.go_to_row(0)


@MOTION.command("ctrl+end alt+shift+w,z", "Move to the last row")
def move_last(editor: Editor) -> None:
    editor.spot.marked = None
    editor.go_to_row(max(lane.length for lane in editor.lanes))


@MOTION.command("tab shift+tab", "Move to the other track", Focus.TRACKS)
def other_track(editor: Editor) -> None:
    spot = editor.spot
    spot.lane, spot.stop, spot.marked = 1 - spot.lane, 0, None


@MOTION.command("alt+g", "Go to a bar", Focus.TRACKS)
def go_to_bar(editor: Editor) -> None:
    bar = editor.tune.bar
    bars = max(1, -(-editor.rows // bar))
    entry = Entry("Bar", str(editor.spot.row // bar + 1), f"1 to {bars}")
    editor.ask(prompt("Go to", entry, lambda _: editor.go_to_row((entry.whole(1, bars) - 1) * bar)))


for _name, _key, _words, _motion, _marking in _MOTIONS:
    _run = partial(_select, motion=_marking or _motion)
    _keys = f"shift+{_key} alt+shift+m,{_key}"
    MOTION.motion(f"select_{_name}", _keys, f"Select {_words}", _run)


@MOTION.command("ctrl+a", "Select the pattern, track, then tune")
def select_all(editor: Editor) -> None:
    spot, lanes = editor.spot, editor.lanes
    everything = range(max(1, *(lane.length for lane in lanes)))
    pattern = _pattern_rows(editor, spot.row)
    sizes = [
        Selection(
            range(pattern.start, min(pattern.stop, everything.stop)), lane_columns(spot.lane)
        ),
        Selection(everything, lane_columns(spot.lane)),
        Selection(everything, range(len(lanes) * len(Field))),
    ]
    sizes = list(dict.fromkeys(sizes))
    spot.marked = sizes[(sizes.index(spot.marked) + 1) % len(sizes) if spot.marked in sizes else 0]
    spot.anchor = (spot.marked.rows.start, spot.marked.columns.start)
