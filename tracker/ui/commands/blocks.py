"""Commands on the selection, or on the cursor's row if nothing is selected."""

from functools import partial

from tracker.song.edits import clips, orders, selections
from tracker.song.edits.clips import Copied
from tracker.song.edits.fields import Field
from tracker.song.edits.lanes import TrackLane
from tracker.song.edits.selections import Clip
from tracker.song.model import EMPTY_ROW, NOTE_OFF, Song
from tracker.system.errors import TrackerError
from tracker.system.text import counted
from tracker.ui.commands.tracks import lengthen_after_overrun, remember_overrun
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor, Severity

BLOCKS = Group("Clipboard", Focus.ROWS)
CHANGES = Group("Change the selection", Focus.ROWS)


@BLOCKS.command("ctrl+c", "Copy")
def copy(editor: Editor) -> None:
    """The rows also go to the terminal as text, or its own paste key would have nothing to send."""
    selection = editor.spot.selection
    clip = selections.copy(editor.lanes, selection)
    editor.copied, editor.copied_from = Copied(clip, editor.song.instruments), editor.document
    editor.copied_lane = selection.columns.start // len(Field)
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
    lengthen_after_overrun(editor)
    before = editor.song
    song, clip = clips.with_instruments(
        before, editor.copied, same_song=editor.copied_from is editor.document
    )
    if fill:
        if not editor.spot.marked:
            raise TrackerError("select the rows to fill first")
        clip = selections.repeated(clip, len(editor.spot.marked.rows))
    _put(editor, song, clip, editor.copied_lane, mix)
    if brought := song.instruments[len(before.instruments) :]:
        editor.say(f"Brought along: {', '.join(each.name for each in brought)}")


def _put(editor: Editor, song: Song, clip: Clip, copied_lane: int, mix: bool = False) -> None:
    """The cursor moves past the pasted rows, so that pasting again repeats them."""
    spot, tune = editor.spot, editor.cursor.tune
    start = spot.marked.rows.start if spot.marked else spot.row
    # Rows go back to their own tracks if the cursor is on one of them.
    first = copied_lane if spot.lane - copied_lane in range(len(clip)) else spot.lane
    first = max(min(first, len(editor.lanes) - len(clip)), 0)
    lanes = editor.lanes
    if editor.cursor.focus is not Focus.EFFECT_ROWS:
        for track, column in enumerate(clip, first):
            if not editor.tune.tracks[track].orders and set(column.rows) != {EMPTY_ROW}:
                song = orders.add_track(song, tune, track)
        lanes = [TrackLane(song, track) for track in song.tunes[tune].tracks]
    editor.apply("paste", selections.paste(song, lanes[first:], start, clip, mix))
    spot.marked, stop = None, start + len(clip[0].rows)
    editor.go_to_row(stop)
    remember_overrun(editor, stop)
    if (left_over := stop - editor.lane_rows) > 0:
        editor.say(f"{counted(left_over, 'row')} did not fit before the end", Severity.WARNING)


def paste_text(editor: Editor, text: str) -> None:
    """The terminal's own paste: rows from elsewhere if the text is such, or else our copy."""
    if editor.cursor.focus not in Focus.ROWS:
        raise TrackerError("rows can be pasted in a pattern or an effect")
    clip = clips.parse_clip(text)
    if clip and not (
        editor.copied and clips.clip_text(editor.copied.clip) == clips.clip_text(clip)
    ):
        lengthen_after_overrun(editor)
        _put(editor, editor.song, clip, copied_lane=0)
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
