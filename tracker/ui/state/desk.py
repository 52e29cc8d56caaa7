"""The arranger's aids: the tune's source, and the view of where the bytes go."""

from typing import TYPE_CHECKING

from tracker.ui.state.cursor import Focus
from tracker.ui.state.source import SourceState

if TYPE_CHECKING:
    from tracker.ui.state.editor import Editor


class Desk:
    def __init__(self) -> None:
        self.source = SourceState()
        self.costs_shown = False
        self._measured: object = None
        self._was_over = False
        self._place: object = None  # the song that is open, and whether the Source view is

    @property
    def look(self) -> object:
        """Changes whenever the screen has to, with or without a key."""
        source = self.source
        measured = self._measured if self.costs_shown else None
        shown = id(source.link), id(source.file), source.choice, source.problem
        return shown, self.costs_shown, measured

    def poll(self, editor: "Editor") -> None:
        self.follow_source(editor)
        self.source.poll()
        if part := self.source.part:
            editor.transport.audio.set(part.sound)
        else:
            editor.transport.hear_source(False)
        self._watch_budget(editor)
        if editor.cursor.focus not in Focus.TRACKS:
            editor.transport.end_recording()
        if notes := editor.transport.take_recorded_count():
            undo = editor.keymap.label("undo")
            editor.say(f"Recorded {notes} note{'s' * (notes != 1)}; {undo} undoes the take")

    def follow_source(self, editor: "Editor") -> None:
        self.source.follow(editor.tune.source, editor.document.path)
        place = editor.document, editor.cursor.focus is Focus.SOURCE
        if place != self._place:
            self._place = place
            self.source.look_again()

    def close(self) -> None:
        self.source.cancel()

    def mode(self, editor: "Editor") -> str | None:
        """What the status line shows in place of EDIT or JAM."""
        transport = editor.transport
        if not transport.recording:
            return None
        return f" IN {beats} " if (beats := transport.status.count_in) else " REC  "

    def budget_advice(self, editor: "Editor") -> str:
        costs, fit = map(editor.keymap.label, ("show_costs", "fit_song"))
        return f"{costs} shows where the bytes go; {fit} fits the song"

    def _watch_budget(self, editor: "Editor") -> None:
        budget = editor.budget
        self._measured = id(budget.measures), budget.bytes_fresh
        if budget.bytes_fresh and not editor.message:
            over = budget.over(editor.song)
            if over and not self._was_over:
                from tracker.ui.state.editor import Tone  # that module imports this one

                advice = self.budget_advice(editor)
                editor.say(f"{over:,} bytes over budget. {advice}", Tone.WARNING)
            self._was_over = bool(over)
