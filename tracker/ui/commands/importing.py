"""Bringing music in: importing a file, as a song or as a tune of this one."""

from functools import partial
from pathlib import Path
from time import monotonic

from tracker.errors import TrackerError
from tracker.importers.options import MAX_ROWS_A_BEAT, ImportOptions
from tracker.importers.score import ReadOptions
from tracker.song.edits.parts import change_tune
from tracker.song.limits import MAX_TRANSPOSE
from tracker.song.model import Song
from tracker.ui.commands import borrowing as taking
from tracker.ui.commands.banks import TUNES
from tracker.ui.commands.files import CANCEL, folder, unless_unsaved
from tracker.ui.keymap import Group
from tracker.ui.state.document import Document
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, Entry, FileQuestion, Form, Menu
from tracker.ui.system import tasks
from tracker.ui.system.jobs import Job

IMPORTING = Group("Bringing music in")

_PAUSE = 0.4  # seconds without typing before the file is arranged again
_Choices = tuple[ReadOptions, ImportOptions]


class ImportTrial:
    """Arranges the file again whenever a choice changes, and plays the result on request."""

    def __init__(self, editor: Editor, path: Path) -> None:
        self._editor, self._path = editor, path
        part = "A part's number from the list; empty lets the importer choose"
        time = "Seconds, or M:SS; may be empty"
        entries = (
            Entry("Lead", "", part, if_empty="auto"),
            Entry("Bass", "", part, if_empty="auto"),
            Entry("Fill", "yes", "Put drums and other voices in the gaps", ("yes", "no")),
            Entry("Loop", "yes", "Loop the song, or let it end", ("yes", "no")),
            Entry("Grid", "", "Rows a beat; empty finds it from the notes", if_empty="auto"),
            Entry(
                "Speed",
                "",
                "Instead of a grid: rows of this many frames, whatever the beat",
                if_empty="auto",
            ),
            Entry("Transpose", "0", "Semitones up or down"),
            Entry("Bass octave", "0", "Octaves up or down for the bass alone"),
            Entry("Start", "", f"Begin here. {time}", if_empty="0:00"),
            Entry("End", "", f"Stop here. {time}", if_empty="the end"),
            Entry("Subtune", "", "Which tune of a .sid file", if_empty="default"),
            Entry("Read", "", f"Read no more than this much. {time}", if_empty="all"),
            Entry(
                "Call rate",
                "",
                "For siddump text: calls of the play routine a second",
                if_empty="auto",
            ),
            Entry("NTSC", "no", "The dump is of an NTSC tune", ("no", "yes")),
        )
        self._entries = {entry.label: entry for entry in entries}
        self._choices: _Choices | None = None
        self._reading = ReadOptions()  # what `_source` was read with
        self._due: float | None = None
        self._job: Job | None = None
        self._source: tasks.Source | None = None
        self._result: tasks.Arrangement | None = None
        self._problem = ""
        self._listening = False
        actions = {"play_tune": ("hear", self._listen), "stop": ("stop", self._stop)}
        self.form = Form(
            f"Import {path.name}",
            entries,
            self._accept,
            "Accept",
            self._poll,
            actions,
            self._close,
            self._ready,
        )

    def _read_choices(self) -> _Choices:
        entry = self._entries
        reading = ReadOptions(
            subtune=entry["Subtune"].optional_whole(1, 256),
            seconds=entry["Read"].optional_seconds() or None,
            rate=entry["Call rate"].optional_number(),
            ntsc=entry["NTSC"].value == "yes",
        )
        if reading.rate is not None and not 1 <= reading.rate <= 2000:
            raise TrackerError("Call rate must be from 1 to 2,000")
        return reading, ImportOptions(
            lead=entry["Lead"].optional_whole(1, 999),
            bass=entry["Bass"].optional_whole(1, 999),
            fill=entry["Fill"].value == "yes",
            loop=entry["Loop"].value == "yes",
            grid=entry["Grid"].optional_whole(1, MAX_ROWS_A_BEAT),
            speed=entry["Speed"].optional_number(),
            transpose=entry["Transpose"].optional_whole(-MAX_TRANSPOSE, MAX_TRANSPOSE) or 0,
            bass_octave=entry["Bass octave"].optional_whole(-4, 4) or 0,
            start=entry["Start"].optional_seconds(),
            end=entry["End"].optional_seconds(),
        )

    def _notice_changes(self) -> _Choices:
        choices = self._read_choices()
        if choices != self._choices:
            self._cancel()
            if choices[0] != self._reading:
                self._source, self._reading = None, choices[0]
            self._due = monotonic() + _PAUSE * bool(self._choices)
            self._choices, self._result, self._problem = choices, None, ""
        return choices

    def _poll(self) -> str:
        parts = ["", *self._source.parts] if self._source else []
        try:
            choices = self._notice_changes()
        except TrackerError as error:
            self._cancel()
            self._choices, self._result, self._problem = None, None, str(error)
            return "\n".join([self._problem, *parts])
        if self._due is not None and monotonic() >= self._due:
            self._job, self._due = Job(tasks.arrange, self._path, self._source, *choices), None
        try:
            if self._job:
                self._job.poll(self._take)
        except TrackerError as error:
            self._problem = str(error)
        if self._result:
            return "\n".join([*parts[1:], "", *self._result.report])
        done = f" {self._job.fraction:.0%}" if self._job and self._job.fraction else ""
        state = self._problem or f"{'Arranging' if self._source else 'Reading'}…{done}"
        return "\n".join([state, *parts])

    def _take(self, answer: tasks.Source | tasks.Arrangement) -> None:
        if isinstance(answer, tasks.Source):
            self._source = answer
        else:
            self._result = answer
            if self._listening:
                self._listen()

    def _listen(self) -> None:
        self._listening = True
        if self._result:
            self._editor.transport.audition(self._result.song)

    def _stop(self) -> None:
        self._listening = False
        self._editor.transport.stop()

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None

    def _close(self) -> None:
        self._cancel()
        if self._listening:
            self._stop()

    def _ready(self) -> bool:
        return bool(self._result or self._problem)

    def _accept(self) -> None:
        if self._result is None:
            raise TrackerError(self._problem)
        editor, song, document = self._editor, self._result.song, self._editor.document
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
            Menu(
                self.form.title,
                choices,
                f"It can replace {document.name} in the editor, or join it.",
            )
        )

    def _open(self, song: Song) -> None:
        document = Document(song, stem=self._path.stem)
        document.saved = None
        self._editor.open(document)
        self._editor.say(f"Imported; {self._editor.keymap.label('save')} saves it as a song")


@IMPORTING.command("alt+shift+i", "Import MIDI, SID, MOD or a dump")
def import_file(editor: Editor) -> None:
    def accept(path: Path) -> None:
        if not path.is_file():
            raise TrackerError(f"{path}: there is no such file")
        editor.import_folder = path.parent
        editor.ask(ImportTrial(editor, path).form)

    editor.ask(FileQuestion("Import", accept, editor.import_folder or folder(editor)))


IMPORTING.add("take", "alt+shift+t", "Take from another song", taking.take)
