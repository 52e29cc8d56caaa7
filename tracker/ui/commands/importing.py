"""Bringing music in: importing a file, as a song or as a tune of this one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tracker.importers.options import OPTIONS, ReadOptions, split_options
from tracker.song.edits.parts import change_tune
from tracker.song.model import Song
from tracker.system.errors import TrackerError
from tracker.ui.commands import borrowing as taking
from tracker.ui.commands.banks import TUNES
from tracker.ui.commands.files import CANCEL, folder, unless_unsaved
from tracker.ui.commands.live_form import LiveForm
from tracker.ui.commands.option_form import OptionEntries
from tracker.ui.keymap import Group
from tracker.ui.state.document import Document
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, FileQuestion, Picker
from tracker.ui.system import tasks
from tracker.ui.system.jobs import Job
from tracker.ui.system.source_file import ReadScore, SourceFile, import_source

IMPORTING = Group("Import")

SOURCE_ENDINGS = (
    *(".mid", ".midi", ".kar", ".rmi", ".smf", ".sid", ".psid", ".txt", ".dump"),
    *(".mod", ".xm", ".s3m", ".it", ".med", ".mtm", ".stm", ".669", ".okt", ".dbm"),
    *(".vgm", ".vgz", ".ym", ".ay", ".zip", ".gz"),
)
_Values = dict[str, object]
_MAIN_OPTIONS = ("lead", "bass", "mix", "start", "end", "subtune")  # they come first in the form


class ImportForm(LiveForm[_Values]):
    def __init__(self, editor: Editor, path: Path) -> None:
        self._path = path
        self._unused = tuple(vars(ReadOptions()))  # until the job has found out the format
        self._entries = OptionEntries(
            (OPTIONS[name] for name in (*_MAIN_OPTIONS, *OPTIONS)),
            lambda option: option.name not in self._unused,
        )
        self._source: SourceFile | None = None
        self._reading = ReadOptions()  # what `_score` was read with
        self._score: ReadScore | None = None
        super().__init__(editor, f"Import {path.name}", list(self._entries.values()))

    def values(self) -> _Values:
        return self._entries.given()

    def start(self, values: _Values) -> Job:
        if (reading := split_options(values)[0]) != self._reading:
            self._score, self._reading = None, reading
        return Job(import_source, self._path, self._score, values)

    def take(self, answer: object) -> None:
        if isinstance(answer, ReadScore):
            self._score = answer
        elif isinstance(answer, SourceFile):
            self._source = answer
        elif type(answer) is tuple:
            self._unused = answer
        super().take(answer)

    def activity(self) -> str:
        return "Arranging" if self._score else "Reading"

    def fixed_lines(self) -> Sequence[str]:
        return self._score.parts if self._score else ()

    def accept(self, result: tasks.Proposal) -> None:
        editor, song, document = self.editor, result.song, self.editor.document
        if self._source and (link := song.tunes[0].source):
            editor.source.remember(link, self._source)
        if not (document.dirty or (document.path and document.path.exists())):
            self._open(song)
            return
        tune = change_tune(song, 0, name=song.title or song.tunes[0].name)
        choices = [
            Choice(
                "Open it as a new song", partial(unless_unsaved, editor, partial(self._open, song))
            ),
            Choice("Add it as a tune", partial(taking.take_parts, editor, tune, TUNES, range(1))),
            CANCEL,
        ]
        editor.ask(
            Picker(
                self.form.title,
                choices,
                f"It can replace {document.name} in the editor, or join it.",
            )
        )

    def _open(self, song: Song) -> None:
        """It takes the name of a song that was asked for but never written."""
        named = self.editor.document.path
        document = Document(song, None if named and named.exists() else named, self._path.stem)
        document.saved = None
        self.editor.open(document)
        save, compare = map(self.editor.keymap.label, ("save", "show_source"))
        self.editor.say(f"Imported; {save} saves it, and {compare} compares it with its source")


def is_source(path: Path) -> bool:
    return path.suffix.lower() in SOURCE_ENDINGS


def ask_for_source(editor: Editor, title: str, then: Callable[[Path], None], start: Path) -> None:
    """The picker lists likely files, but any name can be typed."""

    def accept(path: Path) -> None:
        if not path.is_file():
            raise TrackerError(f"{path}: there is no such file")
        then(path)

    editor.ask(FileQuestion(title, accept, start, suffix=SOURCE_ENDINGS))


@IMPORTING.command(
    "", "Import MIDI, MOD or a chip tune", words="convert open xm s3m it sid vgm ym ay dump"
)
def import_file(editor: Editor) -> None:
    start = editor.import_folder or folder(editor)
    ask_for_source(editor, "Import", partial(start_import, editor), start)


def start_import(editor: Editor, path: Path) -> None:
    editor.import_folder = path.parent
    editor.ask(ImportForm(editor, path).form)


IMPORTING.add("take", "", "Take sounds or tunes from another song", taking.take)
