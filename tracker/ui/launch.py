"""Starting the editor."""

import signal
import sys
from dataclasses import replace
from pathlib import Path

from tracker.audio.client import AudioClient
from tracker.song.presets import new_song
from tracker.system.errors import TrackerError
from tracker.ui.commands import general, importing, opening, table
from tracker.ui.state.document import Document
from tracker.ui.state.editor import Editor
from tracker.ui.system.settings import Settings, default_path


def make_editor(path: Path | None, settings: Settings, audio: AudioClient) -> Editor:
    to_import = path if path and path.is_file() and importing.is_source(path) else None
    document = Document.open(path) if path and not to_import else Document(new_song())
    editor = Editor(document, settings, table.make_keymap(settings), audio)
    with editor.user_action():
        opening.after_opening(editor, any_song=path is None)
        if to_import:
            importing.start_import(editor, to_import)
        elif path is None:
            opening.show_start_screen(editor)
    if settings.path != default_path() and not settings.path.exists():
        editor.add_warning(f"There is no {settings.path} yet, so no settings apply")
    try:
        general.connect_midi(editor, settings.midi_input)
    except TrackerError as error:
        editor.add_warning(str(error))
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
