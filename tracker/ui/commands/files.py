"""Saving and quitting. Nothing here drops unsaved work without asking."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tracker.song.file import check_name
from tracker.system.errors import TrackerError
from tracker.system.outputs import SONG_ENDING
from tracker.ui.keymap import Group
from tracker.ui.state.document import with_song_suffix
from tracker.ui.state.editor import Editor, Severity
from tracker.ui.state.questions import Choice, FileQuestion, Picker
from tracker.ui.system import folders, recent

SAVING = Group("Save")
QUITTING = Group("Quit")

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
    editor.ask(Picker("Unsaved work", choices, f"{editor.document.name} has unsaved changes."))


def _discard(editor: Editor, then: Then) -> None:
    try:
        editor.autosave.keep_discarded(editor.document)
    except (TrackerError, OSError) as error:
        choices = [CANCEL, Choice("Yes, discard it for good", then)]
        editor.ask(Picker("Discard?", choices, f"No copy could be kept to recover: {error}"))
    else:
        editor.say(f"To get it back: {editor.keymap.label('recover')}")
        then()


def unless_exists(editor: Editor, path: Path, then: Then) -> None:
    if path.is_file():
        editor.ask(Picker("Replace?", [CANCEL, Choice("Replace", then)], f"{path} exists already."))
    else:
        then()


def _write(editor: Editor, path: Path, then: Then) -> None:
    warnings = editor.document.save(path)
    recent.add(path)
    editor.say(
        "; ".join([f"Saved {path.name}", *warnings]),
        Severity.WARNING if warnings else Severity.INFO,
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
        editor.ask(Picker("Changed on disk", choices, text))
    else:
        try:
            _write(editor, path, _nothing)
        except TrackerError as error:
            choices = [Choice("Save under another name", partial(_save_as, editor, then)), CANCEL]
            editor.ask(Picker("Not saved", choices, f"{error}\nThe song is still open."))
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


SAVING.add("save", "ctrl+s", "Save", partial(_save, then=_nothing))
SAVING.add("save_as", "", "Save as", partial(_save_as, then=_nothing))


@QUITTING.command("ctrl+q", "Quit")
def quit_editor(editor: Editor) -> None:
    def leave() -> None:
        editor.quitting = True

    then = partial(unless_unsaved, editor, leave)
    if editor.work:
        choices = [CANCEL, Choice("Quit anyway", then)]
        editor.ask(Picker("Still busy", choices, f"{editor.work.label} has not finished."))
    else:
        then()
