"""Find and replace."""

from bisect import bisect_left, bisect_right

from tracker.song.edits import search
from tracker.song.edits.fields import Field
from tracker.song.edits.search import Area, Hit, Search, Target
from tracker.song.rows import row_fields
from tracker.system.errors import TrackerError
from tracker.system.text import counted
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus, first_stop
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Entry, Form

SEARCH = Group("Find", Focus.ROWS)


def _areas(editor: Editor) -> dict[str, list[Area]]:
    cursor = editor.cursor
    is_effect = cursor.focus is Focus.EFFECT_ROWS
    here = Area(is_effect, cursor.effect if is_effect else cursor.tune)
    areas = {"effect" if is_effect else "tune": [here], "song": search.whole_song(editor.song)}
    if editor.spot.marked:
        return {"selection": [here._replace(selection=editor.spot.marked)], **areas}
    return areas


def _at_cursor(editor: Editor) -> tuple[Target, str]:
    """What the cursor is on, as the likeliest thing to look for."""
    spot = editor.spot
    target = Target.NOTE if spot.field is Field.VOLUME else Target[spot.field.name]
    cell = editor.lanes[spot.lane].cell(spot.row)
    return target, row_fields(cell.sounding)[target.field].strip(".~") if cell else ""


@SEARCH.command("", "Find or replace notes, instruments, commands", words="search")
def find_and_replace(editor: Editor) -> None:
    areas, (target, text) = _areas(editor), _at_cursor(editor)
    entries = (
        wanted := Entry(
            "Find",
            text,
            "A note (C-4; C in any octave), an instrument (0A), a command (G10; any G)",
        ),
        new := Entry(
            "Replace with",
            "",
            "Likewise. A dot clears; E is the nearest E; a lone command letter keeps the value",
            if_empty="only find",
        ),
        kind := Entry(
            "Which is a", target, "For text that could be several, like C", tuple(Target)
        ),
        within := Entry(
            "Within", next(iter(areas)), "Other uses of a pattern stay as they are", tuple(areas)
        ),
    )

    def accept() -> None:
        target, where = search.target_of(wanted.value, Target(kind.value)), areas[within.value]
        matches = search.parse_wanted(target, wanted.value)
        editor.search = Search(f"{target} {wanted.value.strip()}", target, matches, where)
        if not new.value.strip():
            find_next(editor)
            return
        change = search.parse_change(target, new.value)
        _hits(editor, editor.search)  # refuses what is not there
        hits = search.find(editor.song, where, lambda slot: matches(slot) and change(slot) != slot)
        if not hits:
            raise TrackerError(f"replacing it with {new.value.strip()} would change nothing")
        editor.apply("replace", search.replace_all(editor.song, where, matches, change))
        editor.say(f"Replaced {editor.search.words} in {counted(len(hits), 'row')}")

    editor.ask(Form("Find and replace", entries, accept))


def _hits(editor: Editor, wanted: Search) -> list[Hit]:
    existing = search.whole_song(editor.song)  # a tune may have been removed since
    areas = [area for area in wanted.areas if area._replace(selection=None) in existing]
    if hits := search.find(editor.song, areas, wanted.matches):
        return hits
    raise TrackerError(f"there is no {wanted.words} there")


@SEARCH.command("|", "Find the next")
def find_next(editor: Editor) -> None:
    _find(editor, backwards=False)


@SEARCH.command("", "Find the previous")
def find_previous(editor: Editor) -> None:
    _find(editor, backwards=True)


def _find(editor: Editor, backwards: bool) -> None:
    if not editor.search:
        find_and_replace(editor)
        return
    hits, cursor = _hits(editor, editor.search), editor.cursor
    is_effect = cursor.focus is Focus.EFFECT_ROWS
    number = cursor.effect if is_effect else cursor.tune
    here = Hit(is_effect, number, editor.spot.row, editor.spot.lane)
    index = (bisect_left(hits, here) - 1 if backwards else bisect_right(hits, here)) % len(hits)
    hit = hits[index]
    if hit.is_effect:
        cursor.focus, cursor.effect = Focus.EFFECT_ROWS, hit.number
    else:
        cursor.focus, cursor.tune = Focus.PATTERNS, hit.number
    spot, field = editor.spot, editor.search.target.field
    spot.lane, spot.stop, spot.marked = hit.lane, first_stop(field), None
    editor.go_to_row(hit.row)
    editor.sync()
    again = editor.keymap.label("find_next")
    editor.say(f"{editor.search.words}: {index + 1} of {len(hits)}; {again} finds the next")
