"""Seeing where the bytes go, and fitting the song to a budget."""

from dataclasses import replace
from typing import NamedTuple

from tracker.fitting.aspects import CHANGES, Aspect
from tracker.song.edits.parts import with_tune
from tracker.song.limits import MAX_BUDGET
from tracker.song.locked_bars import (
    locked_bars_text,
    locked_rows,
    with_locked_bars,
    with_locked_rows,
)
from tracker.song.model import Tune
from tracker.ui.commands.bar_edits import chosen_bars
from tracker.ui.commands.live_form import LiveForm
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Entry
from tracker.ui.system import tasks
from tracker.ui.system.jobs import Job

FITTING = Group("Size")


class _Values(NamedTuple):
    max_bytes: int
    tune: int | None  # the one that may change
    keep: frozenset[Aspect]
    with_locks: Tune  # the current one


class FitForm(LiveForm[_Values]):
    def __init__(self, editor: Editor) -> None:
        self.tune, song = editor.cursor.tune, editor.song
        self._bytes = Entry("Bytes", str(song.budget or ""), "Driver and data; kept as the budget")
        self._tunes = Entry("Change", "all", "All tunes, or only the current one", ("all", "tune"))
        self._locks = Entry(
            "Lock bars",
            locked_bars_text(editor.tune),
            "Bars of this tune that must stay as they are, like 1-4, 9",
            if_empty="none",
        )
        self._switches = {
            aspect: Entry(aspect.capitalize(), "change", text, ("change", "keep"))
            for aspect, text in CHANGES.items()
        }
        entries = [self._bytes, *[self._tunes] * (len(song.tunes) > 1), self._locks]
        super().__init__(editor, "Fit the song", [*entries, *self._switches.values()])

    def values(self) -> _Values:
        tune, typed = self.editor.tune, self._locks.value
        if typed != locked_bars_text(tune):
            tune = with_locked_bars(tune, self.editor.rows, typed)
        return _Values(
            self._bytes.whole(1, MAX_BUDGET),
            None if self._tunes.value == "all" else self.tune,
            frozenset(aspect for aspect, it in self._switches.items() if it.value == "keep"),
            tune,
        )

    def start(self, values: _Values) -> Job:
        song = with_tune(self.editor.song, self.tune, values.with_locks)
        return Job(tasks.fit, song, values.max_bytes, values.tune, values.keep)

    def activity(self) -> str:
        return "Fitting"

    def fixed_lines(self) -> list[str]:
        budget = self.editor.budget
        measures = budget.measures if budget.bytes_fresh else None
        return [f"The song takes {measures.total:,} bytes now."] if measures else []

    def accept(self, result: tasks.Proposal) -> None:
        editor, limit = self.editor, self.values().max_bytes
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


@FITTING.command("", "Fit the song to a budget", words="smaller shrink size bytes max-bytes")
def fit_song(editor: Editor) -> None:
    editor.ask(FitForm(editor).form)


@FITTING.command("", "Lock or unlock the bars", words="protect keep fit fitting")
def lock_bars(editor: Editor) -> None:
    """They are unlocked only if all are locked."""
    bars, locked = set(chosen_bars(editor)), locked_rows(editor.tune)
    tune = with_locked_rows(editor.tune, locked - bars if bars <= locked else locked | bars)
    editor.apply("change locks", with_tune(editor.song, editor.cursor.tune, tune))
    editor.say(f"Bars that fitting leaves alone: {locked_bars_text(tune) or 'none'}")
