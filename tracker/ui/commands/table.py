"""All commands, and what a key does where the cursor is."""

from tracker.errors import located
from tracker.ui.commands import (
    banks,
    blocks,
    entry,
    files,
    general,
    importing,
    instruments,
    motion,
    orders,
    output,
    playback,
    sheet,
)
from tracker.ui.keymap import Keymap
from tracker.ui.state.editor import Editor
from tracker.ui.system.settings import Settings

GROUPS = (
    general.GENERAL,
    playback.PLAYBACK,
    entry.ENTRY,
    motion.MOTION,
    blocks.BLOCKS,
    orders.PATTERNS,
    orders.ORDER_LIST,
    banks.BANKS,
    banks.LISTS,
    instruments.STEPS,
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
    with editor.acting():
        if command := editor.keymap.find(key, editor.cursor.focus):
            command.run(editor)
        elif len(key) == 1:
            entry.type_character(editor, key)
