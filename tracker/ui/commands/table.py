"""The menus with all commands, and what a key does where the cursor is."""

from collections.abc import Iterator
from contextlib import contextmanager

from tracker.system.errors import TrackerError, located
from tracker.ui.commands import (
    banks,
    bar_edits,
    blocks,
    controls,
    entry,
    files,
    fitting,
    general,
    generators,
    importing,
    instruments,
    motion,
    opening,
    order_list,
    orders,
    output,
    playback,
    recording,
    search,
    sections,
    sheet,
    source,
    tracks,
)
from tracker.ui.key_names import CURSOR_KEYS, key_label, unmodified
from tracker.ui.keymap import Keymap, Prefix
from tracker.ui.piano import LAYOUTS
from tracker.ui.state.editor import DemoEditError, Editor
from tracker.ui.state.questions import Choice, Picker
from tracker.ui.system.settings import Settings

MENUS = {
    "File": (opening.OPENING, files.SAVING, importing.IMPORTING, output.OUTPUT, files.QUITTING),
    "Edit": (
        general.UNDO,
        blocks.BLOCKS,
        entry.ROWS,
        search.SEARCH,
        motion.SELECT,
        general.SETTINGS,
        output.EMULATOR,
    ),
    "View": (general.VIEW, motion.MOTION),
    "Play": (
        playback.PLAYBACK,
        playback.MUTING,
        recording.RECORDING,
        playback.FIRING,
        controls.CONTROLS,
    ),
    "Notes": (entry.ENTRY, entry.PIANO, blocks.CHANGES, generators.ECHO, entry.ROW_COMMANDS),
    "Pattern": (tracks.TRACKS, orders.PATTERNS, orders.CHANGE, orders.TIDY, order_list.ORDER_LIST),
    "Bars": (bar_edits.BARS, sections.SECTIONS, bar_edits.ENDING, bar_edits.TIMING),
    "Tune": (
        banks.NEW_TUNE,
        sections.JINGLE,
        sheet.SHEET,
        playback.MIXING,
        fitting.FITTING,
        general.CHECK,
    ),
    "Sounds": (
        banks.NEW_SOUND,
        generators.GENERATORS,
        instruments.STEPS,
        banks.EFFECT,
        banks.BANKS,
        banks.LISTS,
    ),
    "Source": (source.SOURCE, source.SOURCE_VIEW),
    "Help": (general.HELP,),
}


def make_keymap(settings: Settings) -> Keymap:
    with located(settings.path):
        return Keymap(MENUS, settings.keys, LAYOUTS[settings.layout])


@contextmanager
def key_action(editor: Editor) -> Iterator[None]:
    """A key may be a slip, so it asks before the first edit of a demo. Menus and forms do not."""

    def unlock() -> None:
        editor.editing = True
        editor.say(f"You are editing a copy; {editor.keymap.label('save')} saves it as your own")

    document = editor.document
    editor.demo_locked = document.is_demo and not (editor.editing or document.dirty)
    with editor.user_action():
        try:
            yield
        except DemoEditError:
            choices = [Choice("Keep listening", lambda: None), Choice("Edit a copy", unlock)]
            editor.ask(Picker("Edit the demo?", choices, f"{document.name} is a demo."))
        finally:
            editor.demo_locked = False


def press(editor: Editor, key: str) -> None:
    """`key` is a printable character, or a name such as `f5` or `ctrl+s`."""
    prefix, selecting, focus = editor.prefix, editor.selecting, editor.cursor.focus
    with key_action(editor):
        if prefix and _finish_chord(editor, prefix, key):
            return
        if selecting and key in CURSOR_KEYS:
            key, editor.selecting = f"shift+{key}", True
        if command := editor.keymap.find(key, focus):
            command.run(editor)
        elif editor.keymap.chords(key, focus):
            editor.prefix = Prefix(key)
        elif len(key) == 1:
            entry.type_character(editor, key)


def _finish_chord(editor: Editor, prefix: Prefix, key: str) -> bool:
    """Return whether the key is used up. After a cursor key, more of them need no new prefix."""
    chords = editor.keymap.chords(prefix.key, editor.cursor.focus)
    if key == "escape":
        return True
    if key == prefix.key or (prefix.repeating and not (key in CURSOR_KEYS and key in chords)):
        return False
    second = key if key in chords else unmodified(key)  # the prefix's Alt may still be down
    if second not in chords:
        raise TrackerError(f"{key_label(f'{prefix.key},{second}')} does nothing here")
    if second in CURSOR_KEYS:
        editor.prefix = Prefix(prefix.key, repeating=True)
    chords[second].run(editor)
    return True
