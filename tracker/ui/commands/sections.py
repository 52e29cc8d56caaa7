"""A tune's named sections, and the jingle that some of its bars can become."""

from functools import partial

from tracker.song.bars import bar_at
from tracker.song.edits import section_names, stretches
from tracker.song.edits.jingle import add_jingle
from tracker.song.edits.selections import Selection
from tracker.song.sections import SectionRows, section_index, section_rows
from tracker.system.errors import TrackerError
from tracker.ui.commands.banks import TUNES
from tracker.ui.commands.bar_edits import bars_name, chosen_bars, delete_rows, say_length
from tracker.ui.commands.motion import bar_entry, bar_start
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import ALL_TRACKS, Focus
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, Entry, Form, Picker, prompt

SECTIONS = Group("Sections", Focus.TRACKS)
JINGLE = Group("New", Focus.TRACKS)

_ENDINGS = ("on the home chord", "on its own last notes")


def _sections(editor: Editor) -> list[SectionRows]:
    if not (sections := section_rows(editor.tune, editor.rows)):
        raise TrackerError(f"the tune has no sections; see {editor.keymap.label('start_section')}")
    return sections


def _here(editor: Editor) -> tuple[int, SectionRows]:
    sections, index = _sections(editor), section_index(editor.tune.sections, editor.spot.row)
    if index < 0:
        raise TrackerError("the cursor is above the first section")
    return index, sections[index]


def _go_to(editor: Editor, section: SectionRows) -> None:
    editor.jump_to(section.rows.start)
    editor.say(f"Section {section.name}: {bars_name(editor, section.rows)}")


@SECTIONS.command("", "Go to a section", words="section jump list form verse chorus marker")
def go_to_section(editor: Editor) -> None:
    choices = [
        Choice(each.name, partial(_go_to, editor, each), bars_name(editor, each.rows))
        for each in _sections(editor)
    ]
    here = max(section_index(editor.tune.sections, editor.spot.row), 0)
    editor.ask(Picker("Sections", choices, start=here))


def _step(editor: Editor, by: int) -> None:
    """Past the last comes the first."""
    sections = _sections(editor)[::by]
    ahead = (each for each in sections if (each.rows.start - editor.spot.row) * by > 0)
    _go_to(editor, next(ahead, sections[0]))


SECTIONS.add("next_section", "alt+pagedown", "Next section", partial(_step, by=1))
SECTIONS.add("previous_section", "alt+pageup", "Previous section", partial(_step, by=-1))


@SECTIONS.command("", "Select the section", words="copy")
def select_section(editor: Editor) -> None:
    rows = _here(editor)[1].rows
    editor.go_to_row(rows.start)
    editor.spot.marked, editor.spot.anchor = Selection(rows, ALL_TRACKS), (rows[-1], ALL_TRACKS[-1])


@SECTIONS.command("", "Play the section in a loop")
def loop_section(editor: Editor) -> None:
    editor.transport.loop(_here(editor)[1].rows)


def _name(entry: Entry) -> str:
    if not entry.value.strip():
        raise TrackerError("a section needs a name")
    return entry.value.strip()


@SECTIONS.command("", "Start a section at this bar", words="add new name split marker")
def start_section(editor: Editor) -> None:
    row = chosen_bars(editor).start

    def accept(entry: Entry) -> None:
        song = section_names.start_section(editor.song, editor.cursor.tune, row, _name(entry))
        editor.apply("new section", song)

    entry = Entry("Name", dict(editor.tune.sections).get(row, ""), "It lasts until the next one")
    editor.ask(prompt(f"Section from bar {bar_at(editor.tune, row).number}", entry, accept))


@SECTIONS.command("", "Rename the section")
def rename_section(editor: Editor) -> None:
    index, section = _here(editor)

    def accept(entry: Entry) -> None:
        song = section_names.rename_section(editor.song, editor.cursor.tune, index, _name(entry))
        editor.apply("rename the section", song)

    editor.ask(prompt("Rename the section", Entry("Name", section.name), accept))


@SECTIONS.command("", "Remove the section's name", words="join merge")
def join_section(editor: Editor) -> None:
    index, section = _here(editor)
    editor.apply(
        "join sections", section_names.join_section(editor.song, editor.cursor.tune, index)
    )
    editor.say(f"Removed the name {section.name}; its bars stay")


def _move(editor: Editor, by: int) -> None:
    sections, (index, section) = _sections(editor), _here(editor)
    if not 0 <= index + by < len(sections):
        raise TrackerError(f"it is the {'last' if by > 0 else 'first'} section already")
    passed = sections[index + by]
    to = section.rows.start + by * len(passed.rows)
    editor.apply(
        "move the section", stretches.move(editor.song, editor.cursor.tune, section.rows, to)
    )
    editor.jump_to(to)
    say_length(editor, f"Moved {section.name} {'after' if by > 0 else 'before'} {passed.name}")


SECTIONS.add("section_earlier", "", "Move the section earlier", partial(_move, by=-1))
SECTIONS.add("section_later", "", "Move the section later", partial(_move, by=1))


@SECTIONS.command("", "Cut the section out", words="delete remove shorten")
def delete_section(editor: Editor) -> None:
    section = _here(editor)[1]
    delete_rows(editor, section.rows, f"section {section.name}")


@JINGLE.command("", "Make a jingle of some bars", words="fanfare ending stinger once")
def make_jingle(editor: Editor) -> None:
    """It offers the selected bars or, with no selection, those of the cursor's section."""
    rows, tune = chosen_bars(editor), editor.tune
    if not editor.spot.marked and section_index(tune.sections, editor.spot.row) >= 0:
        rows = _here(editor)[1].rows
    first, last = bar_entry(editor, "From bar", rows[0]), bar_entry(editor, "To bar", rows[-1])
    name = Entry("Name", "Jingle", "It becomes a new tune, which plays once")
    ending = Entry("Ends", _ENDINGS[0], "The last notes ring on and fade", _ENDINGS)

    def accept() -> None:
        start, stop = bar_start(editor, first), bar_at(tune, bar_start(editor, last)).stop
        if stop <= start:
            raise TrackerError("the last bar is before the first")
        bars, resolve = range(start, min(stop, editor.rows)), ending.value == _ENDINGS[0]
        song = add_jingle(editor.song, editor.cursor.tune, bars, name.value, resolve)
        TUNES.append(editor, song)
        editor.jump_to(0)
        play = editor.keymap.label("play_tune")
        editor.say(
            f"This is the new tune {editor.cursor.tune}, {editor.tune.name}; {play} plays it"
        )

    editor.ask(Form("Make a jingle", [first, last, ending, name], accept, verb="Make"))
