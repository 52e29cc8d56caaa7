"""Patterns and order lists."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tracker.errors import TrackerError
from tracker.song.edits import orders, patterns
from tracker.song.edits.banks import NEW_PATTERN_ROWS
from tracker.song.edits.comments import comment, reworded, with_comment
from tracker.song.edits.orders import OrderPlace
from tracker.song.edits.parts import with_patterns
from tracker.song.limits import MAX_PATTERN_ROWS, MAX_TRANSPOSE
from tracker.song.model import Order, Song
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus, clamp
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, Entry, Form, Menu, prompt
from tracker.ui.system import tasks

PATTERNS = Group("Patterns (also in the Orders view)", Focus.TRACKS)
ORDER_LIST = Group("Orders view", Focus.ORDERS)


def go_to_order(editor: Editor, index: int) -> None:
    starts = editor.tracks[editor.spot.lane].starts
    editor.spot.marked = None
    editor.go_to_row(starts[clamp(index, 0, len(starts) - 2)])


def _add(editor: Editor, label: str, edit: Callable[[Song, OrderPlace], Song]) -> None:
    place = editor.order_place
    editor.apply(label, edit(editor.song, place))
    go_to_order(editor, place.order + 1)


@PATTERNS.command("alt+n", "New pattern after this one")
def new_pattern(editor: Editor) -> None:
    place = editor.order_place
    rows = len(place.pattern_in(editor.song).rows) if place.order >= 0 else NEW_PATTERN_ROWS
    _add(editor, "new pattern", partial(orders.add_pattern, rows=rows))


@PATTERNS.command("alt+d", "Repeat the pattern (a reference)")
def repeat_pattern(editor: Editor) -> None:
    _add(editor, "repeat pattern", orders.repeat)


@PATTERNS.command("alt+c", "Clone the pattern (a free copy)")
def clone_pattern(editor: Editor) -> None:
    _add(editor, "clone pattern", orders.clone)


@PATTERNS.command("alt+shift+u", "Make this use of the pattern unique")
def make_unique(editor: Editor) -> None:
    editor.apply("make unique", orders.make_unique(editor.song, editor.order_place))


def _choose_pattern(editor: Editor, title: str, choose: Callable[[str], None]) -> None:
    uses = patterns.uses(editor.song)
    choices = [
        Choice(
            each.name,
            partial(choose, each.name),
            f"{len(each.rows)} rows, {_used(uses[each.name])}",
        )
        for each in editor.song.patterns
    ]
    editor.ask(Menu(title, choices))


def _used(times: int) -> str:
    return {0: "unused", 1: "used once"}.get(times, f"used {times} times")


@PATTERNS.command("alt+u", "Use another pattern here")
def use_pattern(editor: Editor) -> None:
    place = editor.order_place
    place.order_in(editor.song)

    def choose(name: str) -> None:
        editor.apply("use pattern", orders.use_pattern(editor.song, place, name))
        go_to_order(editor, place.order)

    _choose_pattern(editor, "Play here instead", choose)


@PATTERNS.command("alt+shift+a", "Add any pattern after this one")
def add_reference(editor: Editor) -> None:
    place = editor.order_place

    def choose(name: str) -> None:
        editor.apply("add pattern", orders.insert_after(editor.song, place, Order(name)))
        go_to_order(editor, place.order + 1)

    _choose_pattern(editor, "Play next", choose)


@PATTERNS.command("alt+r", "Rename the pattern")
def rename_pattern(editor: Editor) -> None:
    pattern = editor.order_place.pattern_in(editor.song)
    name = Entry("Name", pattern.name)
    note = Entry("Comment", comment(pattern.remarks), "Kept in the song file")

    def accept() -> None:
        song = editor.song
        if note.value != comment(pattern.remarks):
            remarks = with_comment(pattern.remarks, note.value)
            song = reworded(with_patterns(song, replace(pattern, remarks=remarks)))
        editor.apply("rename pattern", patterns.rename(song, pattern.name, name.value.strip()))

    editor.ask(Form("Rename the pattern", [name, note], accept))


@PATTERNS.command("alt+z", "Resize the pattern")
def resize_pattern(editor: Editor) -> None:
    pattern = editor.order_place.pattern_in(editor.song)

    def accept(entry: Entry) -> None:
        rows = entry.whole(1, MAX_PATTERN_ROWS)
        editor.apply("resize pattern", patterns.resize(editor.song, pattern.name, rows))

    entry = Entry("Rows", str(len(pattern.rows)), f"1 to {MAX_PATTERN_ROWS}")
    editor.ask(prompt(f"Resize {pattern.name}", entry, accept))


@PATTERNS.command("alt+shift+x", "Split the pattern at the cursor")
def split_pattern(editor: Editor) -> None:
    cell = editor.cell
    editor.apply("split pattern", patterns.split(editor.song, cell.block.name, cell.offset))


@PATTERNS.command("alt+shift+j", "Join the pattern with the next")
def join_patterns(editor: Editor) -> None:
    editor.apply("join patterns", patterns.join(editor.song, editor.order_place))


@PATTERNS.command("alt+l", "Loop back to here, or end the track")
def set_loop(editor: Editor) -> None:
    place = editor.order_place
    song = orders.toggle_loop(editor.song, place)
    ends = place.track_in(song).loop is None
    editor.say("The track now ends" if ends else "The track now loops back to this pattern")
    editor.apply("loop", song)


@PATTERNS.command("alt+y", "Transpose this use of the pattern")
def transpose_order(editor: Editor) -> None:
    place = editor.order_place
    order = place.order_in(editor.song)

    def accept(entry: Entry) -> None:
        semitones = entry.whole(-MAX_TRANSPOSE, MAX_TRANSPOSE)
        editor.apply("transpose order", orders.set_transpose(editor.song, place, semitones))

    entry = Entry("Semitones", str(order.transpose), "Other uses of the pattern stay as they are")
    editor.ask(prompt(f"Transpose {order.pattern}", entry, accept))


@PATTERNS.command("alt+shift+l", "Pad the shorter loop to stop drift")
def pad_loops(editor: Editor) -> None:
    editor.apply("pad loop", orders.pad_loops(editor.song, editor.cursor.tune))
    editor.say("The two loops now have the same length")


@PATTERNS.command("alt+shift+z,u", "Drop the unused patterns")
def drop_unused(editor: Editor) -> None:
    before = len(editor.song.patterns)
    editor.apply("drop unused patterns", patterns.drop_unused(editor.song))
    editor.say(f"Unused patterns dropped: {before - len(editor.song.patterns)}")


@PATTERNS.command("alt+shift+z,p", "Find the structure: share repeats", words="optimise")
def find_structure(editor: Editor) -> None:
    before = editor.song

    def found(song: Song) -> None:
        if editor.song is not before:
            raise TrackerError("the song changed meanwhile, so the structure was not applied")
        editor.apply("find the structure", song)
        was, now = (sum(len(each.rows) for each in it.patterns) for it in (before, song))
        editor.say(
            f"Patterns: {len(before.patterns)} of {was:,} rows before,"
            f" {len(song.patterns)} of {now:,} rows now"
        )

    editor.start_work("Finding the structure", found, tasks.restructure, before, editor.cursor.tune)


def _walk(editor: Editor, by: int) -> None:
    go_to_order(editor, editor.order_place.order + by)


def _to_track(editor: Editor, track: int) -> None:
    editor.spot.lane = track


_PAGE, _ALL_THE_WAY = 8, 100_000
for _name, _keys, _title, _by in (
    ("previous_order", "up", "Previous order", -1),
    ("next_order", "down", "Next order", 1),
    ("orders_page_up", "pageup", "Eight orders back", -_PAGE),
    ("orders_page_down", "pagedown", "Eight orders on", _PAGE),
    ("first_order", "home", "First order", -_ALL_THE_WAY),
    ("last_order", "end", "Last order", _ALL_THE_WAY),
):
    ORDER_LIST.motion(_name, _keys, _title, partial(_walk, by=_by))
ORDER_LIST.motion("lead_orders", "left", "The lead's orders", partial(_to_track, track=0))
ORDER_LIST.motion("bass_orders", "right", "The bass's orders", partial(_to_track, track=1))


@ORDER_LIST.command("enter", "Open the pattern")
def open_pattern(editor: Editor) -> None:
    go_to_order(editor, editor.order_place.order)
    editor.cursor.focus = Focus.PATTERNS


def _transpose(editor: Editor, by: int) -> None:
    place = editor.order_place
    semitones = place.order_in(editor.song).transpose + by
    editor.apply("transpose order", orders.set_transpose(editor.song, place, semitones))


def _shift(editor: Editor, by: int) -> None:
    place = editor.order_place
    editor.apply("move order", orders.move(editor.song, place, by))
    go_to_order(editor, place.order + by)


for _name, _keys, _title, _edit, _by in (
    ("raise_order", "+ ctrl+up alt+shift+y,up", "Transpose the order a semitone up", _transpose, 1),
    (
        "lower_order",
        "- ctrl+down alt+shift+y,down",
        "Transpose the order a semitone down",
        _transpose,
        -1,
    ),
    ("order_earlier", "shift+up alt+shift+w,up", "Move the order earlier", _shift, -1),
    ("order_later", "shift+down alt+shift+w,down", "Move the order later", _shift, 1),
):
    ORDER_LIST.add(_name, _keys, _title, partial(_edit, by=_by))


@ORDER_LIST.command("delete backspace", "Remove the order")
def remove_order(editor: Editor) -> None:
    place = editor.order_place
    editor.apply("remove order", orders.remove(editor.song, place))
    go_to_order(editor, place.order)
