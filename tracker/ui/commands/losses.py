"""Telling the user which of their names and comments an edit took away."""

from tracker.song.annotations import losses
from tracker.song.model import Song
from tracker.ui.state.editor import Editor, Tone


def say_losses(editor: Editor, before: Song) -> None:
    """It goes before any other message, which a narrow terminal may cut off."""
    if lost := losses(before, editor.song):
        rest = f". {editor.message.text}" if editor.message else ""
        editor.say(lost + rest, Tone.WARNING)
