"""All commands, and what a key does where the cursor is."""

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
    order_list,
    orders,
    output,
    playback,
    recording,
    search,
    sheet,
    source,
)
from tracker.ui.keymap import Keymap, Prefix
from tracker.ui.keys import CURSOR_KEYS, key_label, unmodified
from tracker.ui.state.editor import Editor
from tracker.ui.system.settings import Settings

GROUPS = (
    general.GENERAL,
    playback.PLAYBACK,
    source.SOURCE,
    source.SOURCE_VIEW,
    recording.RECORDING,
    fitting.FITTING,
    controls.CONTROLS,
    entry.ENTRY,
    motion.MOTION,
    blocks.BLOCKS,
    search.SEARCH,
    bar_edits.BARS,
    orders.PATTERNS,
    order_list.ORDER_LIST,
    banks.BANKS,
    banks.LISTS,
    instruments.STEPS,
    generators.GENERATORS,
    sheet.SHEET,
    files.FILES,
    importing.IMPORTING,
    output.OUTPUT,
)


def make_keymap(settings: Settings) -> Keymap:
    with located(settings.path):
        return Keymap(GROUPS, settings.keys)


def press(editor: Editor, key: str) -> None:
    """`key` is a printable character, or a name such as `f5` or `ctrl+s`."""
    prefix, focus = editor.prefix, editor.cursor.focus
    with editor.user_action():
        if prefix and _finish_chord(editor, prefix, key):
            return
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
