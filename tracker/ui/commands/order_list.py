"""The keys of the Orders view. They work on the selected orders, or on the cursor's."""

from bisect import bisect_right
from functools import partial

from tracker.song.edits import orders, patterns
from tracker.system.text import counted
from tracker.ui.commands.motion import change_track
from tracker.ui.commands.orders import follow_orders, go_to_order, select_orders, selected_orders
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor

ORDER_LIST = Group("In the order list", Focus.ORDERS)


def _move_by(editor: Editor, by: int) -> None:
    go_to_order(editor, editor.order_place.order + by)


def extend_selection(editor: Editor, index: int) -> None:
    """Select from where the selection began, or from the cursor, to this order."""
    spot = editor.spot
    row = spot.anchor[0] if spot.marked else spot.row
    select_orders(editor, bisect_right(editor.tracks[spot.lane].starts, row) - 1, index)


def _select(editor: Editor, by: int) -> None:
    extend_selection(editor, editor.order_place.order + by)


_PAGE, _ALL_THE_WAY = 8, 100_000
for _name, _keys, _title, _by in (
    ("previous_order", "up", "Previous order", -1),
    ("next_order", "down", "Next order", 1),
    ("orders_page_up", "pageup", "Eight orders back", -_PAGE),
    ("orders_page_down", "pagedown", "Eight orders on", _PAGE),
    ("first_order", "home", "First order", -_ALL_THE_WAY),
    ("last_order", "end", "Last order", _ALL_THE_WAY),
):
    ORDER_LIST.motion(_name, _keys, _title, partial(_move_by, by=_by))
for _name, _keys, _by in (("lead_orders", "left", -1), ("bass_orders", "right", 1)):
    _run = partial(change_track, by=_by, wrap=False)
    ORDER_LIST.motion(_name, _keys, f"The order list to the {_keys}", _run)
for _name, _keys, _title, _by in (
    ("select_previous_order", "shift+up shift+left", "Select to the previous order", -1),
    ("select_next_order", "shift+down shift+right", "Select to the next order", 1),
    ("select_orders_up", "shift+pageup", "Select eight orders back", -_PAGE),
    ("select_orders_down", "shift+pagedown", "Select eight orders on", _PAGE),
    ("select_to_first_order", "shift+home", "Select to the first order", -_ALL_THE_WAY),
    ("select_to_last_order", "shift+end", "Select to the last order", _ALL_THE_WAY),
):
    ORDER_LIST.motion(_name, _keys, _title, partial(_select, by=_by))


@ORDER_LIST.command("ctrl+a", "Select all orders")
def select_all_orders(editor: Editor) -> None:
    select_orders(editor, 0, _ALL_THE_WAY)


@ORDER_LIST.command("enter", "Open the pattern")
def open_pattern(editor: Editor) -> None:
    go_to_order(editor, editor.order_place.order)
    editor.cursor.focus = Focus.PATTERNS


def _transpose(editor: Editor, by: int) -> None:
    place, count = selected_orders(editor)
    editor.apply("transpose order", orders.transpose(editor.song, place, by, count))


def _shift(editor: Editor, by: int) -> None:
    place, count = selected_orders(editor)
    editor.apply("move order", orders.move(editor.song, place, by, count))
    follow_orders(editor, place.order + by, count)


for _name, _keys, _title, _edit, _by in (
    ("raise_order", "+ ctrl+up", "Transpose the order a semitone up", _transpose, 1),
    ("lower_order", "- _ ctrl+down", "Transpose the order a semitone down", _transpose, -1),
    ("order_earlier", ",", "Move the order earlier", _shift, -1),
    ("order_later", ".", "Move the order later", _shift, 1),
):
    ORDER_LIST.add(_name, _keys, _title, partial(_edit, by=_by))


@ORDER_LIST.command("delete backspace", "Remove the order")
def remove_order(editor: Editor) -> None:
    """One order's pattern is kept, to be used elsewhere. A selection takes its patterns along."""
    before, (place, count) = editor.song, selected_orders(editor)
    song = orders.remove(before, place, count)
    tidy = patterns.drop_orphans(before, song)
    dropped = counted(len(song.patterns) - len(tidy.patterns), "pattern")
    if editor.spot.marked:
        song = tidy
        editor.say(f"Removed {counted(count, 'order')}, and {dropped} that nothing else plays")
    elif tidy != song:
        editor.say(f"Its pattern is kept; see {editor.keymap.label('drop_unused')}")
    editor.apply("remove order", song)
    go_to_order(editor, place.order)
    if song is tidy or any(it.remarks for it in place.track_in(before).orders):
        editor.say_losses(before)
