"""New, open, save, recover and quit. Nothing here drops unsaved work without asking."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from tracker.song import demos
from tracker.song.file import check_name, load
from tracker.song.notes import spelling_warnings
from tracker.song.presets import new_song
from tracker.system.errors import TrackerError
from tracker.system.outputs import SONG_ENDING
from tracker.ui.keymap import Group
from tracker.ui.state.document import Document, with_song_suffix
from tracker.ui.state.editor import Editor, Tone
from tracker.ui.state.questions import Choice, FileQuestion, Menu
from tracker.ui.system import folders
from tracker.ui.system.recovery import SavedWork

FILES = Group("Files")

Then = Callable[[], None]


def _nothing() -> None:
    pass


CANCEL = Choice("Cancel", _nothing)


def folder(editor: Editor) -> Path:
    path = editor.document.path
    return path.parent if path and path.parent.is_dir() else folders.working()


def unless_unsaved(editor: Editor, then: Then) -> None:
    if not editor.document.dirty:
        then()
        return
    choices = [
        Choice("Save", partial(_save, editor, then)),
        Choice("Discard", partial(_discard, editor, then)),
        CANCEL,
    ]
    editor.ask(Menu("Unsaved work", choices, f"{editor.document.name} has unsaved changes."))


def _discard(editor: Editor, then: Then) -> None:
    try:
        editor.autosave.keep_discarded(editor.document)
    except (TrackerError, OSError) as error:
        choices = [CANCEL, Choice("Yes, discard it for good", then)]
        editor.ask(Menu("Discard?", choices, f"No copy could be kept to recover: {error}"))
    else:
        editor.say(f"{editor.keymap.label('recover')} brings discarded work back")
        then()


def unless_exists(editor: Editor, path: Path, then: Then) -> None:
    if path.is_file():
        editor.ask(Menu("Replace?", [CANCEL, Choice("Replace", then)], f"{path} exists already."))
    else:
        then()


@FILES.command("ctrl+n", "New song")
def new_file(editor: Editor) -> None:
    def start() -> None:
        editor.open(Document(new_song()))
        editor.editing = True

    unless_unsaved(editor, start)


def _open(editor: Editor, path: Path) -> None:
    if not demos.locate(path).exists():
        raise TrackerError(f"{path}: there is no such file")
    editor.open(Document.open(path))
    after_opening(editor)


@FILES.command("ctrl+o", "Open a song")
def open_file(editor: Editor) -> None:
    question = FileQuestion(
        "Open", partial(_open, editor), folder(editor), "", SONG_ENDING, demos=True
    )
    unless_unsaved(editor, partial(editor.ask, question))


@FILES.command("alt+shift+d alt+shift+z,d", "Open a demo song")
def open_demo(editor: Editor) -> None:
    choices = [
        Choice(name, partial(_open, editor, path), load(path).title)
        for name, path in demos.demo_paths().items()
    ]
    unless_unsaved(editor, partial(editor.ask, Menu("Demo songs", choices)))


def _write(editor: Editor, path: Path, then: Then) -> None:
    warnings = editor.document.save(path)
    editor.say(
        "; ".join([f"Saved {path.name}", *warnings]), Tone.WARNING if warnings else Tone.INFO
    )
    then()


def _save(editor: Editor, then: Then) -> None:
    path = editor.document.path
    if path is None:
        _save_as(editor, then)
    elif editor.document.changed_on_disk:
        choices = [
            Choice("Save under another name", partial(_save_as, editor, then)),
            Choice("Overwrite it", partial(_write, editor, path, then)),
            CANCEL,
        ]
        text = f"Another program has changed {path.name} since it was opened or saved here."
        text += " Overwriting keeps a backup of that work."
        editor.ask(Menu("Changed on disk", choices, text))
    else:
        try:
            _write(editor, path, _nothing)
        except TrackerError as error:
            choices = [Choice("Save under another name", partial(_save_as, editor, then)), CANCEL]
            editor.ask(Menu("Not saved", choices, f"{error}\nThe song is still open."))
        else:
            then()


def _save_as(editor: Editor, then: Then) -> None:
    def accept(path: Path) -> None:
        check_name(path)
        path = with_song_suffix(path)
        unless_exists(editor, path, partial(_write, editor, path, then))

    title = "Save your own copy as" if editor.document.is_demo else "Save as"
    editor.ask(
        FileQuestion(title, accept, folder(editor), editor.document.stem + SONG_ENDING, SONG_ENDING)
    )


FILES.add("save", "ctrl+s", "Save", partial(_save, then=_nothing))
FILES.add("save_as", "alt+shift+s", "Save as", partial(_save_as, then=_nothing))


def after_opening(editor: Editor, any_song: bool = False) -> None:
    """After opening: offer what a killed editor left of this song, or else of any song."""
    document = editor.document
    if document.is_demo:
        names = ("play_tune", "new_file", "show_help", "quit_editor")
        play, new, keys, leave = map(editor.keymap.label, names)
        editor.say(
            f"A demo: {play} plays it, {new} starts a song, {keys} shows the keys, {leave} quits"
        )
    elif document.path and document.checksum is None:
        editor.say(f"{document.name} does not exist yet, so this is a new song")
    for warning in spelling_warnings(document.song.file_text):
        editor.say(warning, Tone.WARNING)
    for work in editor.autosave.recoverable():
        is_this_song = work.belongs_to(document)
        if (any_song or is_this_song) and not work.discarded:
            _ask_to_recover(editor, work._replace(path=document.path) if is_this_song else work)
            return


def _ask_to_recover(editor: Editor, work: SavedWork) -> None:
    delete = Choice("Yes, delete it", work.delete)
    confirm = Menu("Delete?", [CANCEL, delete], "The autosaved work will be gone for good.")
    choices = [
        Choice("Recover it", partial(unless_unsaved, editor, partial(_recover, editor, work))),
        Choice("Delete it", partial(editor.ask, confirm)),
        Choice("Keep it for later", _nothing),
    ]
    text = f"Unsaved work on {work.path or work.stem} was {_when(work)}."
    editor.ask(Menu("Recover?", choices, text))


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


@FILES.command("alt+shift+z,r", "Recover autosaved or discarded work", words="backup")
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
    editor.ask(Menu("Autosaved work", choices))


@FILES.command("ctrl+q", "Quit")
def quit_editor(editor: Editor) -> None:
    def leave() -> None:
        editor.quitting = True

    then = partial(unless_unsaved, editor, leave)
    if editor.work:
        choices = [CANCEL, Choice("Quit anyway", then)]
        editor.ask(Menu("Still busy", choices, f"{editor.work.label} has not finished."))
    else:
        then()
