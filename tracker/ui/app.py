"""The Textual app: keys go to the Editor or the open dialog, and the screen follows."""

import gc
from time import monotonic

from textual import events
from textual.app import App, ComposeResult
from textual.theme import Theme
from textual.widget import Widget

from tracker.ui import theme
from tracker.ui.commands import blocks, entry, table
from tracker.ui.dialogs.choices import ChoiceDialog
from tracker.ui.dialogs.dialog import Dialog
from tracker.ui.dialogs.file_chooser import FileDialog
from tracker.ui.dialogs.form import FormDialog
from tracker.ui.dialogs.help import HelpDialog
from tracker.ui.dialogs.layer import DialogLayer
from tracker.ui.dialogs.menu_bar import MenuBarDialog
from tracker.ui.panels.footer import Hints
from tracker.ui.panels.panel import TALL, Down, EditorChanged, Panel, TrackColumns
from tracker.ui.panels.status import Status
from tracker.ui.panels.top_lines import Header, MenuBar, Tabs
from tracker.ui.panels.views import make_view
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import ClipboardText, Editor, Severity
from tracker.ui.state.questions import FileQuestion, Form, OpenMenu, Picker, Question
from tracker.ui.system import clipboard
from tracker.ui.system.terminal import key_name, recognise_alt_letters, tolerate_legacy_bytes

TICK = 1 / 25  # seconds between looks at the sound and the background jobs
_LIVE_INTERVAL = 0.06  # at least, between drawings of the scope and the playheads
_MIDI_TICK = 1 / 100

_THEME = Theme("tvctracker", theme.ACCENT, foreground=theme.TEXT, background=theme.BACKGROUND)


def _dialog_for(editor: Editor, question: Question) -> Dialog:
    match question:
        case Form():
            return FormDialog(editor, question)
        case Picker():
            return ChoiceDialog(editor, question)
        case OpenMenu():
            return MenuBarDialog(editor, question)
        case FileQuestion():
            return FileDialog(editor, question)
        case _:
            return HelpDialog(editor)


class EditorApp(App[None], inherit_bindings=False):
    TITLE = "TVC Tracker"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (130, "wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "short"), (TALL, "tall")]  # noqa: RUF012

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        recognise_alt_letters()
        tolerate_legacy_bytes()
        self.editor = editor
        self.dialog: Dialog | None = None
        self.register_theme(_THEME)
        self.theme = _THEME.name
        self.animation_level = "none"
        self._layer = DialogLayer()
        self._bars = [MenuBar(editor), Header(editor), Tabs(editor), Status(editor), Hints(editor)]
        self._view = editor.cursor.focus.view
        self._views: dict[Focus, Widget] = {self._view: make_view(editor, self._view)}
        self._holder = Down(self._views[self._view], id="views")
        self._panels: list[Panel] = []
        self._columns: list[TrackColumns] = []
        self._last_seen: tuple[object, ...] = ()
        self._live_due = 0.0

    def compose(self) -> ComposeResult:
        yield from (*self._bars[:3], self._holder, *self._bars[3:], self._layer)

    async def on_mount(self) -> None:
        self.set_interval(TICK, self._tick)
        self._midi_timer = self.set_interval(_MIDI_TICK, self._take_midi, pause=True)
        self.call_after_refresh(self._after_first_paint)
        await self.update_screen()

    def _after_first_paint(self) -> None:
        self.editor.transport.audio.start()
        if not gc.isenabled():
            gc.freeze()  # what loading made is there to stay, and need never be searched again
            gc.enable()

    async def on_event(self, event: events.Event) -> None:
        """Each key is dealt with in full before the next, whatever dialogs it opens or closes."""
        if isinstance(event, events.Key):
            if (key := key_name(event)) is None:
                return
            self._press(key)
        elif isinstance(event, events.Paste) and self.dialog:
            if self.dialog.box:
                self.dialog.box.insert(event.text.strip("\r\n").replace("\r\n", "\n"))
        elif isinstance(event, events.Paste):
            with table.key_action(self.editor):
                blocks.paste_text(self.editor, event.text)
        else:
            await super().on_event(event)
            return
        await self.update_screen()

    def _press(self, key: str) -> None:
        if self.dialog and self._quits(key):
            self.dialog.answered = True
            table.press(self.editor, key)
        elif self.dialog:
            self.dialog.press(key)
        else:
            table.press(self.editor, key)

    def _quits(self, key: str) -> bool:
        return len(key) > 1 and key in self.editor.keymap.commands["quit_editor"].keys

    async def on_editor_changed(self) -> None:
        await self.update_screen()

    async def update_screen(self) -> None:
        """Do what the Editor is waiting for, and draw it.

        Timers and the mouse post EditorChanged instead, so that two calls never overlap.
        """
        editor = self.editor
        if self.dialog and not self.dialog.answered:
            self.dialog.poll()
        if self.dialog and self.dialog.answered:
            self.dialog.closed()
            self.dialog = editor.open_question = None
            editor.sync()
        if editor.quitting:
            self.exit()
            return
        if editor.for_clipboard is not None:
            self._copy(editor.for_clipboard)
            editor.for_clipboard = None
        if editor.midi:
            self._midi_timer.resume()
        await self._show_view(editor.cursor.focus.view)
        if editor.question and not self.dialog:
            editor.open_question, editor.question = editor.question, None
            self.dialog = _dialog_for(editor, editor.open_question)
            self.dialog.poll()
        for columns in self._columns:
            columns.share_width()
        for panel in self._panels:
            panel.redraw()
        self._layer.show(self.dialog)
        self._last_seen, self._live_due = self._redraw_key(), monotonic() + _LIVE_INTERVAL

    def _copy(self, clipping: ClipboardText) -> None:
        """A terminal never says whether it took the text, so only a system tool counts as proof."""
        self.copy_to_clipboard(clipping.text)
        if clipping.name and clipboard.copy(clipping.text):
            self.editor.say(f"Copied {clipping.name} to the clipboard")
        elif clipping.name:
            doubt = "some terminals ignore that; if nothing pastes, export a file instead"
            self.editor.say(
                f"Asked the terminal to copy {clipping.name}, but {doubt}", Severity.WARNING
            )

    async def _show_view(self, view: Focus) -> None:
        if view is self._view and self._panels:
            return
        self._views[self._view].display, self._view = False, view
        if view not in self._views:
            self._views[view] = make_view(self.editor, view)
            await self._holder.mount(self._views[view])
        self._views[view].display = True
        self._panels = [*self._bars, *self._views[view].query(Panel)]
        self._columns = list(self._views[view].query(TrackColumns))

    def _redraw_key(self) -> tuple[object, ...]:
        """What can change with no key pressed, and needs all of the screen drawn again."""
        editor = self.editor
        shown = id(editor.song), editor.transport.row, editor.redraw_key
        return (*shown, editor.question, editor.for_clipboard, self.dialog and self.dialog.answered)

    def _tick(self) -> None:
        self.editor.poll(take_results=not self.dialog)
        if self.dialog and not self.dialog.answered:
            self.dialog.poll()
            self._layer.show(self.dialog)
        if self._redraw_key() != self._last_seen:
            self.post_message(EditorChanged())
        elif monotonic() >= self._live_due:
            self._live_due = monotonic() + _LIVE_INTERVAL
            for panel in self._panels:
                if panel.live:
                    panel.redraw()

    def _take_midi(self) -> None:
        while self.editor.midi and self.editor.midi.notes:
            note = self.editor.midi.notes.popleft()
            if not self.dialog:
                with self.editor.user_action():
                    entry.play_note(self.editor, note)
                self.post_message(EditorChanged())
