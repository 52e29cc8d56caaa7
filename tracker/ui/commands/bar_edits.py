"""Whole bars on all tracks at once: the selected ones, or the one at the cursor."""

from functools import partial

from tracker.engine.machine import FRAME_HZ
from tracker.engine.timing import bpm, clock_text, tune_frames
from tracker.song.bars import bar_at
from tracker.song.edits import metres, spacing, stretches
from tracker.song.edits.selections import Selection
from tracker.song.edits.tempo import scale_speeds
from tracker.song.limits import MAX_PATTERN_ROWS
from tracker.song.signatures import signature_rows
from tracker.song.unroll import row_speeds, unroll_tune
from tracker.system.errors import TrackerError
from tracker.system.text import counted
from tracker.ui.commands.motion import bar_entry, bar_start
from tracker.ui.commands.orders import selected_rows
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import ALL_TRACKS, Focus
from tracker.ui.state.editor import Editor, Severity
from tracker.ui.state.questions import Entry, prompt

BARS = Group("Bars", Focus.TRACKS)
ENDING = Group("End and loop", Focus.TRACKS)
TIMING = Group("Timing", Focus.TRACKS)

_SLOWEST, _FASTEST = 10, 1000  # percent


def chosen_bars(editor: Editor) -> range:
    """The rows of the bars that the selection touches. The last bar may be short."""
    if not editor.rows:
        raise TrackerError(f"the tune is empty; {editor.keymap.label('new_pattern')} starts it")
    rows = selected_rows(editor)
    last = min(rows.stop, editor.rows) - 1
    start, stop = bar_at(editor.tune, min(rows.start, last)).start, bar_at(editor.tune, last).stop
    return range(start, min(stop, editor.rows))


def bars_name(editor: Editor, rows: range) -> str:
    first, last = (bar_at(editor.tune, row).number for row in (rows[0], rows[-1]))
    return f"bar {first}" if first == last else f"bars {first}-{last}"


def _go_to(editor: Editor, rows: range) -> None:
    """Put the cursor on these rows, and the selection too if there is one."""
    spot = editor.spot
    if spot.marked:
        spot.marked, spot.anchor = Selection(rows, ALL_TRACKS), (rows[-1], ALL_TRACKS[-1])
    editor.go_to_row(rows.start)


def say_length(editor: Editor, done: str) -> None:
    if editor.message:  # a warning of drifting loops matters more
        return
    time = clock_text(tune_frames(editor.song, editor.tune) / FRAME_HZ)
    bars = counted(bar_at(editor.tune, editor.rows - 1).number, "bar")
    loops = [lane.loop_row for lane in editor.tracks if lane.length == editor.rows]
    loop = next((row for row in loops if row is not None), None)
    end = "then stops" if loop is None else f"loops to bar {bar_at(editor.tune, loop).number}"
    editor.say(f"{done}. The tune has {bars} ({time}) and {end}")


def _insert(editor: Editor, after: bool) -> None:
    bars, tune = chosen_bars(editor), editor.tune
    first, last = bar_at(tune, bars[0]), bar_at(tune, bars[-1])
    count = last.stop - first.start if first.number else tune.bar
    at = bars.stop if after else max(bars.start, min(tune.pickup, editor.rows))
    count += (last.stop - bars.stop) * after  # fills up a short last bar
    editor.apply("insert bars", stretches.insert(editor.song, editor.cursor.tune, at, count))
    editor.jump_to(at)
    say_length(editor, f"Inserted {bars_name(editor, range(at, at + count))}")


for _name, _title, _after in (
    ("insert_bars", "Insert empty bars before", False),
    ("append_bars", "Add empty bars after", True),
):
    BARS.add(_name, "", _title, partial(_insert, after=_after), words="measure")


@BARS.command("", "Delete the bars", words="measure remove cut")
def delete_bars(editor: Editor) -> None:
    bars = chosen_bars(editor)
    delete_rows(editor, bars, bars_name(editor, bars))


def delete_rows(editor: Editor, bars: range, name: str) -> None:
    before = editor.song
    editor.apply(f"delete {name}", stretches.delete(editor.song, editor.cursor.tune, bars))
    editor.jump_to(bars.start)
    say_length(editor, f"Deleted {name}")
    editor.say_losses(before)


@BARS.command("", "Duplicate the bars", words="measure repeat copy")
def duplicate_bars(editor: Editor) -> None:
    bars = chosen_bars(editor)
    name = bars_name(editor, bars)
    editor.apply(f"duplicate {name}", stretches.duplicate(editor.song, editor.cursor.tune, bars))
    _go_to(editor, range(bars.stop, bars.stop + len(bars)))
    say_length(editor, f"Duplicated {name}")


def _move(editor: Editor, bars: range, to: int) -> None:
    editor.apply("move bars", stretches.move(editor.song, editor.cursor.tune, bars, to))
    moved = range(to, to + len(bars))
    editor.spot.marked = Selection(moved, ALL_TRACKS)  # so that the next move takes the same
    _go_to(editor, moved)


@BARS.command("", "Move the bars a bar earlier")
def bars_earlier(editor: Editor) -> None:
    bars = chosen_bars(editor)
    _move(editor, bars, bar_at(editor.tune, bars.start - 1).start if bars.start else -1)


@BARS.command("", "Move the bars a bar later")
def bars_later(editor: Editor) -> None:
    bars = chosen_bars(editor)
    passed = min(bar_at(editor.tune, bars.stop).rows, editor.rows - bars.stop)
    _move(editor, bars, bars.start + (passed or 1))


@BARS.command("", "Move the bars to another place")
def move_bars(editor: Editor) -> None:
    bars, entry = chosen_bars(editor), bar_entry(editor, "Before bar")
    entry.help += "; empty for the tune's end"

    def accept(entry: Entry) -> None:
        row = bar_start(editor, entry) if entry.value.strip() else editor.rows
        _move(editor, bars, row if row < bars.start else max(row - len(bars), bars.start))

    editor.ask(prompt(f"Move {bars_name(editor, bars)}", entry, accept))


@ENDING.command("", "End the tune at the cursor", words="halve shorten trim cut song length")
def end_here(editor: Editor) -> None:
    """The cursor's row is the first to go; a selection's last row is the last to stay."""
    row = editor.spot.marked.rows.stop if editor.spot.marked else editor.spot.row
    before = editor.song
    editor.apply("end the tune", stretches.end_at(editor.song, editor.cursor.tune, row))
    editor.spot.marked = None
    say_length(editor, "Dropped the rest")
    editor.say_losses(before)


@ENDING.command("", "Loop the tune back to the cursor", words="intro repeat restart")
def loop_here(editor: Editor) -> None:
    chosen_bars(editor)
    row = editor.spot.marked.rows.start if editor.spot.marked else editor.spot.row
    editor.apply("loop the tune", stretches.loop_from(editor.song, editor.cursor.tune, row))
    say_length(editor, "What comes before plays once, as an intro" if row else "All of it repeats")


@ENDING.command("", "Stop at the end, with no loop", words="once")
def no_loop(editor: Editor) -> None:
    chosen_bars(editor)
    editor.apply("remove the loop", stretches.loop_from(editor.song, editor.cursor.tune, None))
    say_length(editor, "No loop")


@TIMING.command("", "Scale the tempo by a percentage", words="faster slower speed")
def scale_tempo(editor: Editor) -> None:
    def accept(entry: Entry) -> None:
        if not _SLOWEST <= (percent := entry.number("80 or 150", unit="%")) <= _FASTEST:
            raise TrackerError(f"Tempo must be from {_SLOWEST} to {_FASTEST:,} percent")
        editor.apply("tempo", scale_speeds(editor.song, editor.cursor.tune, 100 / percent))
        say_length(editor, f"{bpm(editor.main_speed, editor.tune.beat):.1f} BPM")

    words = "200 is twice as fast. The tune's S commands change with it"
    editor.ask(prompt("Scale the tempo", Entry("Percent", "100", words), accept))


@TIMING.command("", "Set the metre from this bar on", words="signature time waltz")
def set_metre(editor: Editor) -> None:
    bar, beat = bar_at(editor.tune, max(editor.spot.row, editor.tune.pickup)), editor.tune.beat

    def accept(entry: Entry) -> None:
        if "/" in entry.value:
            rows, unit = signature_rows(entry.value, beat)
        else:
            rows, unit = entry.whole(1, MAX_PATTERN_ROWS), None
        song = metres.set_metre(editor.song, editor.cursor.tune, bar.start, rows, unit)
        editor.apply("metre", song)

    words = f"Or a signature, like 6/8. 3/4 is {3 * beat} rows. No note moves"
    editor.ask(prompt(f"Metre from bar {bar.number}", Entry("Rows", str(bar.rows), words), accept))


@TIMING.command("", "Start a bar at the cursor", words="pickup upbeat downbeat line")
def start_bar(editor: Editor) -> None:
    editor.apply("bar line", metres.start_bar(editor.song, editor.cursor.tune, editor.spot.row))
    editor.say(f"Bar {bar_at(editor.tune, editor.spot.row).number} now starts on this row")


_SPACED = Focus.TRACKS | Focus.EFFECT_ROWS


def _speed(editor: Editor) -> float:
    """Of the first selected row."""
    if editor.cursor.focus is Focus.EFFECT_ROWS:
        return editor.song.effects[editor.cursor.effect].speed
    speeds = row_speeds(unroll_tune(editor.song, editor.tune), editor.tune.speed)
    return (
        speeds[min(editor.spot.selection.rows.start, len(speeds) - 1)]
        if speeds
        else editor.tune.speed
    )


def _spaced_selection(editor: Editor) -> Selection | None:
    """None stands for the whole tune."""
    if editor.cursor.focus is Focus.EFFECT_ROWS and not editor.spot.marked:
        raise TrackerError("select the rows first")
    return editor.spot.marked


@TIMING.command("", "Expand the rows: selection or tune", _SPACED, "double finer grid")
def expand_rows(editor: Editor) -> None:
    if marked := _spaced_selection(editor):
        if notes := spacing.notes_below(editor.lanes, marked):
            raise TrackerError(
                f"it would overwrite {counted(notes, 'note')} below it; clear them or insert bars"
            )
        if marked.rows.stop + len(marked.rows) - 1 > editor.lane_rows:
            raise TrackerError("there are too few rows below it; add some first")
        editor.apply(
            "expand rows", spacing.expand(editor.song, editor.lanes, marked, _speed(editor))
        )
        editor.spot.marked = None
        return
    editor.apply("expand the tune", spacing.expand_tune(editor.song, editor.cursor.tune))
    editor.go_to_row(2 * editor.spot.row)
    editor.say(f"The same music, now with {counted(editor.tune.beat, 'row')} a beat")


@TIMING.command("", "Shrink the rows: selection or tune", _SPACED, "coarser halve grid")
def shrink_rows(editor: Editor) -> None:
    row = editor.spot.row
    if marked := _spaced_selection(editor):
        song, lost, changed = spacing.shrink(editor.song, editor.lanes, marked, _speed(editor))
    else:
        (song, lost, changed), row = spacing.shrink_tune(editor.song, editor.cursor.tune), row // 2
    editor.apply("shrink rows", song)
    editor.jump_to(row)
    problems = [f"no room was left for {counted(lost, 'note')}"] * bool(lost)
    problems += [f"{counted(changed, 'row')} lost a detail or moved up"] * bool(changed)
    if problems:
        editor.say(
            f"{', and '.join(problems)}; {editor.keymap.label('undo')} undoes", Severity.WARNING
        )
    else:
        editor.say("Every note kept a row")
