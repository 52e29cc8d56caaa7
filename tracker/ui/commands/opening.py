"""The start screen, and new, open and recover."""

from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from tracker.song import demos
from tracker.song.notes import spelling_warnings
from tracker.song.presets import new_song
from tracker.system.errors import TrackerError
from tracker.system.outputs import SONG_ENDING
from tracker.ui.commands import importing
from tracker.ui.commands.files import CANCEL, folder, unless_unsaved
from tracker.ui.key_names import key_label
from tracker.ui.keymap import Group
from tracker.ui.state.document import Document
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, FileQuestion, Picker
from tracker.ui.system import recent
from tracker.ui.system.recovery import SavedWork

OPENING = Group("Open")

_RECENT_AT_START = 4


def show_start_screen(editor: Editor) -> None:
    """An empty song lies behind it. Work that a killed editor left is offered first."""
    keymap, empty = editor.keymap, editor.document
    commands = (keymap.commands[name] for name in ("new_file", "open_file", "import_file"))
    choices = [
        Choice(it.title, partial(it.run, editor), key_label(keymap.key(it.name))) for it in commands
    ]
    choices += _recent_songs(editor)[:_RECENT_AT_START] + _demos(editor)
    start = Picker("Welcome to TVC Tracker", choices, passes_keys=True)

    def unless_recovered() -> None:
        if editor.document is empty and not (editor.question or editor.quitting):
            editor.ask(start)

    if isinstance(editor.question, Picker):
        editor.question.closed = unless_recovered
    unless_recovered()


@OPENING.command("ctrl+n", "New song")
def new_file(editor: Editor) -> None:
    unless_unsaved(editor, partial(editor.open, Document(new_song())))


def _open(editor: Editor, path: Path) -> None:
    if not demos.locate(path).exists():
        raise TrackerError(f"{path}: there is no such file")
    if importing.is_source(path):
        importing.start_import(editor, path)
    else:
        editor.open(Document.open(path))
        after_opening(editor)


@OPENING.command("ctrl+o", "Open a song", words="load")
def open_file(editor: Editor) -> None:
    """It also lists the files that can be imported, but for dumps: any text might be one."""
    endings = (SONG_ENDING, *(each for each in importing.SOURCE_ENDINGS if each != ".txt"))
    question = FileQuestion("Open", partial(_open, editor), folder(editor), "", endings, demos=True)
    unless_unsaved(editor, partial(editor.ask, question))


@OPENING.command("", "Open a recent song")
def open_recent(editor: Editor) -> None:
    if not (choices := _recent_songs(editor)):
        raise TrackerError("no song has been opened or saved yet")
    unless_unsaved(editor, partial(editor.ask, Picker("Recent songs", choices)))


@OPENING.command("", "Open a demo song", words="example")
def open_demo(editor: Editor) -> None:
    unless_unsaved(editor, partial(editor.ask, Picker("Demo songs", _demos(editor))))


def _recent_songs(editor: Editor) -> list[Choice]:
    return [
        Choice(path.name, partial(_open, editor, path), path.parent.name, section="Recent songs")
        for path in recent.songs()
    ]


def _demos(editor: Editor) -> list[Choice]:
    return [
        Choice(name, partial(_open, editor, path), demos.title(path), section="Demos")
        for name, path in demos.demo_paths().items()
    ]


def after_opening(editor: Editor, any_song: bool = False) -> None:
    """Say what was opened, and offer what a killed editor left of this song, or of any song."""
    document = editor.document
    if document.is_demo:
        play, menus = map(editor.keymap.label, ("play_tune", "palette"))
        editor.say(f"A demo: {play} plays it, and {menus} opens the menus")
    elif document.path and document.checksum is None:
        editor.say(f"{document.name} does not exist yet, so this is a new song")
    elif document.path:
        recent.add(document.path)
    for warning in spelling_warnings(document.song.file_text):
        editor.add_warning(warning)
    for work in editor.autosave.recoverable():
        is_this_song = work.belongs_to(document)
        if (any_song or is_this_song) and not work.discarded:
            _ask_to_recover(editor, work._replace(path=document.path) if is_this_song else work)
            return


def _ask_to_recover(editor: Editor, work: SavedWork) -> None:
    delete = Choice("Yes, delete it", work.delete)
    confirm = Picker("Delete?", [CANCEL, delete], "The autosaved work will be gone for good.")
    choices = [
        Choice("Recover it", partial(unless_unsaved, editor, partial(_recover, editor, work))),
        Choice("Delete it", partial(editor.ask, confirm)),
        Choice("Keep it for later", lambda: None),
    ]
    text = f"Unsaved work on {work.path or work.stem} was {_when(work)}."
    editor.ask(Picker("Recover?", choices, text))


def _when(work: SavedWork) -> str:
    how = "discarded" if work.discarded else "autosaved"
    return f"{how} at {datetime.fromtimestamp(work.time):%Y-%m-%d %H:%M}"


def _recover(editor: Editor, work: SavedWork) -> None:
    """Recovering is an edit of the file's song, so that undo shows what the file holds."""
    song = work.song()
    document = Document(song, work.path, work.stem)
    document.saved = None
    if work.path:
        with suppress(TrackerError):
            document = Document.open(work.path)
    document.checksum = work.checksum
    editor.open(document)
    editor.apply("recover", song)
    if editor.autosave.write(document).exception() is None:
        work.delete()
    editor.say(f"Recovered; {editor.keymap.label('save')} saves it")


@OPENING.command("", "Recover autosaved or discarded work", words="backup")
def recover(editor: Editor) -> None:
    choices = [
        Choice(
            each.path.name if each.path else each.stem,
            partial(_ask_to_recover, editor, each),
            _when(each),
        )
        for each in editor.autosave.recoverable()
    ]
    if not choices:
        raise TrackerError("there is no autosaved work to recover")
    editor.ask(Picker("Autosaved work", choices))
