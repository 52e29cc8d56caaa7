"""Playing notes into a track while the tune runs."""

from tracker.song.edits import fields, lanes
from tracker.song.model import NOTE_OFF
from tracker.system.errors import TrackerError
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor
from tracker.ui.state.transport import Clicks

RECORDING = Group("Recording")


@RECORDING.command("$ ü", "Record while the tune plays, or stop", words="live count-in take")
def record(editor: Editor) -> None:
    transport, spot = editor.transport, editor.cursor.music
    if transport.recording:
        transport.stop()
        return
    if editor.cursor.focus is not Focus.SOURCE:
        editor.cursor.focus = Focus.PATTERNS
    loop = spot.marked.rows if spot.marked else None
    transport.record(loop.start if loop else spot.row, loop)


@RECORDING.command("", "Choose when the metronome clicks", words="click")
def next_metronome(editor: Editor) -> None:
    modes = list(Clicks)
    clicks = modes[(modes.index(editor.transport.clicks) + 1) % len(modes)]
    editor.transport.set_clicks(clicks)
    editor.say(f"The metronome clicks {clicks.value}")


def write(editor: Editor, note: int, instrument: int) -> None:
    """Put a note or a note-off on the row nearest to what is heard at this moment."""
    take, row = editor.transport.recording, editor.transport.audio.status.nearest_row
    if take is None or row is None:
        return
    cell = editor.tracks[editor.cursor.music.lane].cell(row)
    if cell is None:
        raise TrackerError(f"this track has ended; {editor.keymap.label('new_pattern')} adds to it")
    if note == NOTE_OFF and take.last_row == row:
        return  # it would overwrite the note that it ends
    played = fields.with_note(cell.sounding, note, instrument)
    before = editor.song
    song = lanes.write(before, [(cell, cell.to_written(played))])
    # An undo or another edit in mid-take starts a new undo step.
    editor.apply("recording", song, merge=take.song is before)
    take.last_row = row
    if editor.song is not before:
        take.song, take.notes = editor.song, take.notes + (note != NOTE_OFF)
