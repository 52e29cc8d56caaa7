"""Commands on the selection, or on the cursor's row if nothing is selected."""

from functools import partial

from tracker.song.edits import clips, selections
from tracker.song.edits.clips import Copied
from tracker.song.edits.selections import Clip
from tracker.song.model import NOTE_OFF, Song
from tracker.system.errors import TrackerError
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor, Tone
from tracker.ui.text import counted

BLOCKS = Group("Clipboard", Focus.ROWS)
CHANGES = Group("Change the selection", Focus.ROWS)


@BLOCKS.command("ctrl+c", "Copy")
def copy(editor: Editor) -> None:
    """The rows also go to the terminal as text, or its own paste key would have nothing to send."""
    selection = editor.spot.selection
    clip = selections.copy(editor.lanes, selection)
    editor.copied, editor.copied_from = Copied(clip, editor.song.instruments), editor.document
    editor.copy_text(clips.clip_text(clip))
    editor.say(f"Copied {counted(len(selection.rows), 'row')}")


@BLOCKS.command("ctrl+x", "Cut")
def cut(editor: Editor) -> None:
    copy(editor)
    editor.apply("cut", selections.clear(editor.song, editor.lanes, editor.spot.selection))
    editor.say(f"Cut {counted(len(editor.spot.selection.rows), 'row')}")


def _paste(editor: Editor, mix: bool = False, fill: bool = False) -> None:
    if not editor.copied:
        raise TrackerError("nothing has been copied yet")
    before = editor.song
    song, clip = clips.with_instruments(
        before, editor.copied, same_song=editor.copied_from is editor.document
    )
    if fill:
        if not editor.spot.marked:
            raise TrackerError("select the rows to fill first")
        clip = selections.repeated(clip, len(editor.spot.marked.rows))
    _put(editor, song, clip, mix)
    if brought := song.instruments[len(before.instruments) :]:
        editor.say(f"Brought along: {', '.join(each.name for each in brought)}")


def _put(editor: Editor, song: Song, clip: Clip, mix: bool = False) -> None:
    """The cursor moves past the pasted rows, so that pasting again repeats them."""
    spot = editor.spot
    start = spot.marked.rows.start if spot.marked else spot.row
    lanes = editor.lanes[spot.lane if len(clip) == 1 else 0 :]
    editor.apply("paste", selections.paste(song, lanes, start, clip, mix))
    if (left_over := start + len(clip[0].rows) - max(lane.length for lane in editor.lanes)) > 0:
        editor.say(f"{counted(left_over, 'row')} did not fit before the end", Tone.WARNING)
    spot.marked = None
    editor.go_to_row(start + len(clip[0].rows))


def paste_text(editor: Editor, text: str) -> None:
    """The terminal's own paste: rows from elsewhere if the text is such, or else our copy."""
    if editor.cursor.focus not in Focus.ROWS:
        raise TrackerError("rows can be pasted in a pattern or an effect")
    clip = clips.parse_clip(text)
    if clip and not (
        editor.copied and clips.clip_text(editor.copied.clip) == clips.clip_text(clip)
    ):
        _put(editor, editor.song, clip)
    else:
        _paste(editor)


BLOCKS.add("paste", "ctrl+v", "Paste", _paste)
BLOCKS.add("mix_paste", "alt+v", "Mix paste: fill only the gaps", partial(_paste, mix=True))
BLOCKS.add(
    "fill_paste",
    "",
    "Fill the selection by pasting",
    partial(_paste, fill=True),
    words="flood repeat",
)


def _transpose(editor: Editor, by: int) -> None:
    spot = editor.spot
    editor.apply("transpose", selections.transpose(editor.song, editor.lanes, spot.selection, by))
    if not spot.marked and (row := editor.cell.sounding).note and row.note != NOTE_OFF:
        instrument = editor.cursor.instrument if row.instrument is None else row.instrument
        editor.transport.audio.preview(row.note, instrument)


for _name, _keys, _words, _by in (
    ("up", "+ ctrl+up", "a semitone up", 1),
    ("down", "_ ctrl+down", "a semitone down", -1),
    ("octave_up", "ctrl+shift+up", "an octave up", 12),
    ("octave_down", "ctrl+shift+down", "an octave down", -12),
):
    CHANGES.add(f"transpose_{_name}", _keys, f"Transpose {_words}", partial(_transpose, by=_by))


@CHANGES.command("alt+q", "Interpolate the volumes")
def interpolate(editor: Editor) -> None:
    song = selections.interpolate(editor.song, editor.lanes, editor.spot.selection)
    editor.apply("interpolate", song)


@CHANGES.command("alt+w", "Set the current instrument")
def set_instrument(editor: Editor) -> None:
    number, selection = editor.cursor.instrument, editor.spot.selection
    song = selections.set_instrument(editor.song, editor.lanes, selection, number)
    editor.apply("set instrument", song)
