"""Commands on the selection, or on the cursor's row if nothing is selected."""

from functools import partial

from tracker.errors import TrackerError
from tracker.song.edits import selections
from tracker.song.model import NOTE_OFF
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor
from tracker.ui.text import counted

BLOCKS = Group("The selection", Focus.ROWS)


@BLOCKS.command("ctrl+c", "Copy")
def copy(editor: Editor) -> None:
    selection = editor.spot.selection
    editor.clip = selections.copy(editor.lanes, selection)
    editor.say(f"Copied {counted(len(selection.rows), 'row')}")


@BLOCKS.command("ctrl+x", "Cut")
def cut(editor: Editor) -> None:
    editor.clip = selections.copy(editor.lanes, editor.spot.selection)
    editor.apply("cut", selections.clear(editor.song, editor.lanes, editor.spot.selection))


def _paste(editor: Editor, mix: bool) -> None:
    """The cursor moves past the pasted rows, so that pasting again repeats them."""
    if not editor.clip:
        raise TrackerError("nothing has been copied yet")
    spot = editor.spot
    start = spot.marked.rows.start if spot.marked else editor.spot.row
    lanes = editor.lanes[spot.lane if len(editor.clip) == 1 else 0 :]
    editor.apply("paste", selections.paste(editor.song, lanes, start, editor.clip, mix))
    spot.marked = None
    editor.go_to_row(start + len(editor.clip[0].rows))


BLOCKS.add("paste", "ctrl+v alt+shift+v", "Paste", partial(_paste, mix=False))
BLOCKS.add("mix_paste", "alt+v", "Mix paste: fill only the gaps", partial(_paste, mix=True))


def _transpose(editor: Editor, by: int) -> None:
    spot = editor.spot
    editor.apply("transpose", selections.transpose(editor.song, editor.lanes, spot.selection, by))
    if not spot.marked and (row := editor.cell.sounding).note and row.note != NOTE_OFF:
        instrument = editor.cursor.instrument if row.instrument is None else row.instrument
        editor.transport.audio.preview(row.note, instrument)


for _name, _keys, _words, _by in (
    ("up", "ctrl+up alt+shift+y,up", "a semitone up", 1),
    ("down", "ctrl+down alt+shift+y,down", "a semitone down", -1),
    ("octave_up", "ctrl+shift+up alt+shift+y,right", "an octave up", 12),
    ("octave_down", "ctrl+shift+down alt+shift+y,left", "an octave down", -12),
):
    BLOCKS.add(f"transpose_{_name}", _keys, f"Transpose {_words}", partial(_transpose, by=_by))


@BLOCKS.command("alt+q", "Interpolate the volumes")
def interpolate(editor: Editor) -> None:
    song = selections.interpolate(editor.song, editor.lanes, editor.spot.selection)
    editor.apply("interpolate", song)


@BLOCKS.command("alt+w", "Set the current instrument")
def set_instrument(editor: Editor) -> None:
    number, selection = editor.cursor.instrument, editor.spot.selection
    song = selections.set_instrument(editor.song, editor.lanes, selection, number)
    editor.apply("set instrument", song)
