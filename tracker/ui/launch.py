"""Starting the editor."""

import signal
import sys
from dataclasses import replace
from pathlib import Path

from tracker.audio.client import AudioClient
from tracker.song import demos
from tracker.system.errors import TrackerError
from tracker.ui.commands import files, general, table
from tracker.ui.state.document import Document
from tracker.ui.state.editor import Editor, Tone
from tracker.ui.system.settings import Settings, default_path

FIRST_DEMO = Path(f"{demos.PREFIX}first-light")


def make_editor(path: Path | None, settings: Settings, audio: AudioClient) -> Editor:
    editor = Editor(Document.open(path or FIRST_DEMO), settings, table.make_keymap(settings), audio)
    with editor.user_action():
        files.after_opening(editor, any_song=path is None)
        if settings.path != default_path() and not settings.path.exists():
            editor.say(f"There is no {settings.path} yet, so no settings apply", Tone.WARNING)
        if settings.midi_input:
            general.connect_midi(editor, settings.midi_input)
    return editor


def run(path: Path | None, settings: Settings, layout: str | None, device: str | None) -> int:
    """Return the exit status."""
    settings = replace(settings, layout=layout or settings.layout)
    editor = make_editor(path, settings, AudioClient(device or settings.device or None))
    try:
        if not sys.stdin.isatty():
            raise TrackerError("the editor needs a terminal; 'tvctracker --help' lists the rest")
        from tracker.ui.app import EditorApp

        app = EditorApp(editor)
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):  # Windows has no SIGHUP
                signal.signal(getattr(signal, name), lambda *_: app.exit(return_code=1))
        app.run()
    finally:
        editor.close()
    return app.return_code or 0
