"""Patterns and their places in the order lists."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tracker.song.edits import orders, patterns
from tracker.song.edits.comments import comment, with_comment, without_file_text
from tracker.song.edits.orders import OrderPlace
from tracker.song.edits.parts import with_patterns
from tracker.song.edits.selections import Selection
from tracker.song.limits import MAX_PATTERN_ROWS, MAX_TRANSPOSE
from tracker.song.model import Order, Song
from tracker.song.unroll import is_note
from tracker.system.errors import TrackerError
from tracker.system.text import counted
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus, clamp, lane_columns
from tracker.ui.state.editor import Editor, Severity
from tracker.ui.state.questions import Choice, Entry, Form, Picker, prompt
from tracker.ui.system import tasks

PATTERNS = Group("Add", Focus.TRACKS)
CHANGE = Group("Change", Focus.TRACKS)
TIDY = Group("Tidy up", Focus.TRACKS)


def go_to_order(editor: Editor, index: int) -> None:
    starts = editor.tracks[editor.spot.lane].starts
    editor.jump_to(starts[clamp(index, 0, len(starts) - 2)])


def selected_orders(editor: Editor) -> tuple[OrderPlace, int]:
    """The first of the orders that are selected in the Orders view, and their count."""
    place, marked = editor.order_place, editor.spot.marked
    if not marked or editor.cursor.focus is not Focus.ORDERS or place.order < 0:
        return place, 1
    lane = editor.tracks[place.track]
    first, last = (
        bisect_right(lane.starts, min(row, lane.length - 1)) - 1
        for row in (marked.rows[0], marked.rows[-1])
    )
    return place._replace(order=first), last - first + 1


def selected_rows(editor: Editor) -> range:
    """The selection. Without one, the cursor's row or, in the Orders view, its order."""
    spot, order = editor.spot, editor.order_place.order
    if spot.marked or editor.cursor.focus is not Focus.ORDERS or order < 0:
        return spot.selection.rows
    return range(*editor.tracks[spot.lane].starts[order : order + 2])


def select_orders(editor: Editor, anchor: int, index: int) -> None:
    """Select from one order to another, where the cursor goes."""
    spot, starts = editor.spot, editor.tracks[editor.spot.lane].starts
    if len(starts) > 1:
        anchor, index = (clamp(each, 0, len(starts) - 2) for each in (anchor, index))
        go_to_order(editor, index)
        rows = range(starts[min(anchor, index)], starts[max(anchor, index) + 1])
        spot.marked = Selection(rows, lane_columns(spot.lane))
        spot.anchor = (starts[anchor], spot.marked.columns.start)


def follow_orders(editor: Editor, first: int, count: int) -> None:
    """Put the cursor on orders that have moved, and the selection too if there are several."""
    if count > 1:
        select_orders(editor, first, first + count - 1)
    else:
        go_to_order(editor, first)


def _copy_orders(editor: Editor, label: str, edit: Callable[[Song, OrderPlace, int], Song]) -> None:
    place, count = selected_orders(editor)
    editor.apply(label, edit(editor.song, place, count))
    follow_orders(editor, place.order + count, count)


@PATTERNS.command("& § alt+n", "New pattern after this one")
def new_pattern(editor: Editor) -> None:
    place = editor.order_place
    rows = len(place.pattern_in(editor.song).rows) if place.order >= 0 else orders.NEW_PATTERN_ROWS
    editor.apply("new pattern", orders.add_pattern(editor.song, place, rows))
    go_to_order(editor, place.order + 1)


@PATTERNS.command("% alt+d", "Repeat the pattern (a reference)")
def repeat_pattern(editor: Editor) -> None:
    _copy_orders(editor, "repeat pattern", orders.repeat)


@PATTERNS.command("alt+c", "Clone the pattern (a free copy)")
def clone_pattern(editor: Editor) -> None:
    _copy_orders(editor, "clone pattern", orders.clone)


@CHANGE.command("", "Make this use of the pattern unique")
def make_unique(editor: Editor) -> None:
    place = editor.order_place
    if patterns.uses(editor.song)[name := place.order_in(editor.song).pattern] == 1:
        raise TrackerError(f"this is the only use of {name!r} already")
    editor.apply("make unique", orders.make_unique(editor.song, place))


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
    editor.ask(Picker(title, choices))


def _used(times: int) -> str:
    return {0: "unused", 1: "used once"}.get(times, f"used {times} times")


@CHANGE.command("alt+u", "Use another pattern here")
def use_pattern(editor: Editor) -> None:
    place = editor.order_place
    place.order_in(editor.song)

    def choose(name: str) -> None:
        editor.apply("use pattern", orders.use_pattern(editor.song, place, name))
        go_to_order(editor, place.order)

    _choose_pattern(editor, "Play here instead", choose)


@PATTERNS.command("", "Add any pattern after this one")
def add_reference(editor: Editor) -> None:
    place = editor.order_place

    def choose(name: str) -> None:
        editor.apply("add pattern", orders.insert_after(editor.song, place, Order(name)))
        go_to_order(editor, place.order + 1)

    _choose_pattern(editor, "Play next", choose)


@CHANGE.command("alt+r", "Rename the pattern")
def rename_pattern(editor: Editor) -> None:
    pattern = editor.order_place.pattern_in(editor.song)
    name = Entry("Name", pattern.name)
    note = Entry("Comment", comment(pattern.remarks), "Kept in the song file")

    def accept() -> None:
        song = editor.song
        if note.value != comment(pattern.remarks):
            remarks = with_comment(pattern.remarks, note.value)
            song = without_file_text(with_patterns(song, replace(pattern, remarks=remarks)))
        editor.apply("rename pattern", patterns.rename(song, pattern.name, name.value.strip()))

    editor.ask(Form("Rename the pattern", [name, note], accept))


@CHANGE.command("alt+z", "Resize the pattern", words="length rows")
def resize_pattern(editor: Editor) -> None:
    pattern = editor.order_place.pattern_in(editor.song)

    def accept(entry: Entry) -> None:
        rows = entry.whole(1, MAX_PATTERN_ROWS)
        editor.apply("resize pattern", patterns.resize(editor.song, pattern.name, rows))
        if notes := sum(map(is_note, pattern.rows[rows:])):
            undo = editor.keymap.label("undo")
            editor.say(f"Cut off {counted(notes, 'note')}; {undo} undoes", Severity.WARNING)

    entry = Entry("Rows", str(len(pattern.rows)), f"1 to {MAX_PATTERN_ROWS}")
    editor.ask(prompt(f"Resize {pattern.name}", entry, accept))


@CHANGE.command("", "Split the pattern at the cursor")
def split_pattern(editor: Editor) -> None:
    cell = editor.cell
    editor.apply("split pattern", patterns.split(editor.song, cell.block.name, cell.offset))


@CHANGE.command("", "Join the pattern with the next")
def join_patterns(editor: Editor) -> None:
    editor.apply("join patterns", patterns.join(editor.song, editor.order_place))


@CHANGE.command(": alt+l", "Loop back to here, or end the track")
def set_loop(editor: Editor) -> None:
    place = editor.order_place
    song = orders.toggle_loop(editor.song, place)
    ends = place.track_in(song).loop is None
    editor.say("The track now ends" if ends else "The track now loops back to this pattern")
    editor.apply("loop", song)


@CHANGE.command("alt+y", "Transpose this use of the pattern")
def transpose_order(editor: Editor) -> None:
    place, count = selected_orders(editor)
    order = place.order_in(editor.song)

    def accept(entry: Entry) -> None:
        by = entry.whole(-MAX_TRANSPOSE, MAX_TRANSPOSE) - order.transpose
        editor.apply("transpose order", orders.transpose(editor.song, place, by, count))

    entry = Entry("Semitones", str(order.transpose), "Other uses of the pattern stay as they are")
    editor.ask(prompt(f"Transpose {order.pattern}", entry, accept))


@TIDY.command("", "Pad the shorter loop", words="drift")
def pad_loops(editor: Editor) -> None:
    editor.apply("pad loop", orders.pad_loops(editor.song, editor.cursor.tune))
    editor.say("The loops now stay together")


@TIDY.command("", "Drop the unused patterns")
def drop_unused(editor: Editor) -> None:
    before = editor.song
    editor.apply("drop unused patterns", patterns.drop_unused(editor.song))
    editor.say(f"Unused patterns dropped: {len(before.patterns) - len(editor.song.patterns)}")
    editor.say_losses(before)


@TIDY.command("", "Find the structure: share repeats", words="optimise")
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
        editor.say_losses(before)

    editor.start_work("Finding the structure", found, tasks.restructure, before, editor.cursor.tune)
