"""Seeing where the bytes go, and fitting the song to a budget."""

from dataclasses import replace

from tracker.song.limits import MAX_BUDGET
from tracker.ui.commands.live_form import LiveForm
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Entry
from tracker.ui.system import tasks
from tracker.ui.system.jobs import Job

FITTING = Group("Size")
_Choices = tuple[int, int | None]  # bytes, and the one tune that may change


class FitForm(LiveForm[_Choices]):
    def __init__(self, editor: Editor) -> None:
        self.tune, song = editor.cursor.tune, editor.song
        self._bytes = Entry("Bytes", str(song.budget or ""), "Driver and data; kept as the budget")
        self._tunes = Entry("Change", "all", "All tunes, or only the current one", ("all", "tune"))
        entries = [self._bytes, *[self._tunes] * (len(song.tunes) > 1)]
        super().__init__(editor, "Fit the song", entries)

    def choices(self) -> _Choices:
        return self._bytes.whole(1, MAX_BUDGET), None if self._tunes.value == "all" else self.tune

    def start(self, choices: _Choices) -> Job:
        return Job(tasks.fit, self.editor.song, *choices)

    def activity(self) -> str:
        return "Fitting"

    def fixed_lines(self) -> list[str]:
        budget = self.editor.budget
        measures = budget.measures if budget.bytes_fresh else None
        return [f"The song takes {measures.total:,} bytes now."] if measures else []

    def accept(self, result: tasks.Proposal) -> None:
        editor, limit = self.editor, self.choices()[0]
        editor.apply("fit", replace(result.song, budget=limit))
        editor.say(f"The song fits in {limit:,} bytes; {editor.keymap.label('undo')} undoes this")


@FITTING.command(
    "",
    "Show or hide where the bytes go",
    words="cost size budget memory heat",
)
def show_costs(editor: Editor) -> None:
    """From another view it leads to the overview; there it switches."""
    there = editor.cursor.focus is Focus.ORDERS
    editor.costs_shown = not (there and editor.costs_shown)
    editor.cursor.focus = Focus.ORDERS


@FITTING.command("", "Fit the song to a budget", words="shrink smaller size bytes max-bytes")
def fit_song(editor: Editor) -> None:
    editor.ask(FitForm(editor).form)
