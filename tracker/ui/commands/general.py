"""Views, help, undo and settings."""

from copy import deepcopy
from functools import partial

from tracker.engine.advice import warnings
from tracker.ui.commands.tracks import remember_overrun
from tracker.ui.keymap import EditorCommand, Group, Keymap
from tracker.ui.piano import LAYOUTS
from tracker.ui.state.cursor import VIEWS, Cursor, Focus
from tracker.ui.state.editor import Editor, Severity
from tracker.ui.state.questions import Choice, Help, OpenMenu, Picker
from tracker.ui.system.settings import remember

HELP = Group("Help")
VIEW = Group("Views")
UNDO = Group("Undo")
CHECK = Group("Check")
SETTINGS = Group("Settings")

_MOST_WARNINGS = 7


@HELP.command("f1 ?", "Show this view's keys", words="keys help shortcuts")
def show_help(editor: Editor) -> None:
    editor.ask(Help())


def run_command(editor: Editor, command: EditorCommand) -> None:
    """Run a command from anywhere: one that belongs to another view goes there first."""
    if editor.cursor.focus not in command.where:
        editor.cursor.focus = (command.where & editor.cursor.focus.view or command.where).first
    with editor.user_action():
        command.run(editor)


@HELP.command("ctrl+p", "Open the menus, or search them", words="palette find command")
def palette(editor: Editor) -> None:
    editor.ask(OpenMenu())


def show(editor: Editor, view: Focus) -> None:
    if editor.cursor.focus not in view:
        editor.cursor.focus = view.first


def view_command(view: Focus) -> str:
    return f"show_{VIEWS[view].lower()}"


for _view, _keys in zip(
    VIEWS, ("f2 alt+p", "f3 alt+o", "f4 alt+i", "f9 alt+e", "f10 alt+t", "f12"), strict=True
):
    VIEW.add(view_command(_view), _keys, f"{VIEWS[_view]} view", partial(show, view=_view))


@VIEW.command("escape", "Cancel, deselect, go back or stop")
def back(editor: Editor) -> None:
    if editor.work:
        editor.say(f"{editor.work.label} was cancelled")
        editor.cancel_work()
    elif editor.spot.marked:
        editor.spot.marked = None
    elif editor.costs_shown and editor.cursor.focus is Focus.ORDERS:
        editor.costs_shown = False
    elif editor.cursor.focus is not Focus.PATTERNS:
        editor.cursor.focus = Focus.PATTERNS
    else:
        editor.transport.stop()


def _return_to(editor: Editor, place: Cursor) -> None:
    editor.cursor = deepcopy(place)
    remember_overrun(editor, editor.spot.row)


@UNDO.command("ctrl+z", "Undo")
def undo(editor: Editor) -> None:
    change = editor.document.history.undo()
    _return_to(editor, change.place)
    editor.say(f"Undid: {change.label}")


@UNDO.command("ctrl+y", "Redo")
def redo(editor: Editor) -> None:
    change = editor.document.history.redo()
    _return_to(editor, change.place)
    editor.say(f"Redid: {change.label}")


@CHECK.command("", "Check the song for mistakes", words="warnings")
def check_song(editor: Editor) -> None:
    budget = editor.budget
    losses = budget.measures.losses if budget.measures and budget.bytes_fresh else ()
    found = [*filter(None, [budget.problem]), *warnings(editor.song), *losses]
    if not found:
        editor.say("Nothing looks wrong")
        return
    more = [f"…and {len(found) - _MOST_WARNINGS} more"] * (len(found) > _MOST_WARNINGS)
    text = "\n".join([*(f"• {each}" for each in found[:_MOST_WARNINGS]), *more])
    editor.ask(Picker("Warnings", [Choice("OK", lambda: None)], text))


@SETTINGS.command("", "Choose the keyboard layout", words="qwertz azerty")
def choose_layout(editor: Editor) -> None:
    def choose(code: str) -> None:
        editor.settings = remember(editor.settings, "layout", code)
        editor.keymap = Keymap(editor.keymap.menus, editor.settings.keys, editor.layout)
        editor.say(f"The piano is now {LAYOUTS[code].name}")

    choices = [Choice(each.name, partial(choose, code), code) for code, each in LAYOUTS.items()]
    editor.ask(
        Picker("Keyboard layout", choices, start=list(LAYOUTS).index(editor.settings.layout))
    )


@SETTINGS.command("", "Choose a MIDI keyboard")
def choose_midi_input(editor: Editor) -> None:
    from tracker.ui.system.midi_keyboard import input_names

    def choose(name: str) -> None:
        connect_midi(editor, name)
        if editor.midi:
            editor.say(f"Notes come from {editor.midi.name}")
        editor.settings = remember(editor.settings, "midi_input", name)

    choices = [Choice(name, partial(choose, name)) for name in input_names()]
    if not choices and not editor.settings.midi_input:
        editor.say("No MIDI keyboard is connected", Severity.WARNING)
    else:
        editor.ask(Picker("MIDI keyboard", [*choices, Choice("None", partial(choose, ""))]))


def connect_midi(editor: Editor, name: str) -> None:
    if editor.midi:
        editor.midi.close()
    editor.midi = None
    if name:
        from tracker.ui.system.midi_keyboard import MidiInput  # mido is slow to load

        editor.midi = MidiInput(name)
