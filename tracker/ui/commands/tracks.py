"""Adding and removing tracks, and lengthening a tune for typing that runs past its end."""

from functools import partial

from tracker.engine.mixer import ChannelId
from tracker.song.edits import lanes, orders, patterns, stretches
from tracker.song.limits import MAX_PATTERN_ROWS
from tracker.song.model import TRACK_NAMES
from tracker.system.errors import TrackerError
from tracker.system.text import counted
from tracker.ui.keymap import Group
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor
from tracker.ui.state.questions import Choice, Picker

TRACKS = Group("Tracks", Focus.TRACKS)


@TRACKS.command("", "Add a track", words="beat drums show hidden voice3 voice4")
def add_track(editor: Editor) -> None:
    def add(track: int) -> None:
        song = orders.add_track(editor.song, editor.cursor.tune, track)
        editor.apply(f"add the {TRACK_NAMES[track]}", song)
        editor.spot.lane, editor.spot.stop, editor.spot.marked = track, 0, None

    empty = [at for at, track in enumerate(editor.tune.tracks) if not track.orders]
    if not empty:
        raise TrackerError("the tune has every track already")
    empty.sort(key=lambda track: track != ChannelId.DRUMS)
    editor.ask(Picker("Add a track", [Choice(TRACK_NAMES[it], partial(add, it)) for it in empty]))


@TRACKS.command("", "Remove this track", words="hide delete")
def remove_track(editor: Editor) -> None:
    before, place = editor.song, editor.order_place
    others = [track for track in editor.shown_tracks if track != place.track]
    if not others:
        raise TrackerError("a tune needs one track at least")
    if count := len(place.track_in(before).orders):
        song = orders.remove(before, place._replace(order=0), count)
        editor.apply(f"remove the {TRACK_NAMES[place.track]}", patterns.drop_orphans(before, song))
    editor.transport.mute(editor.transport.muted - {place.track})
    editor.spot.lane, editor.spot.marked = others[0], None
    editor.say(f"Removed the {TRACK_NAMES[place.track]}; {editor.keymap.label('undo')} undoes")
    editor.say_losses(before)


def remember_overrun(editor: Editor, row: int) -> None:
    """The cursor stops on the last row, but what is typed next belongs on `row`."""
    if row >= editor.lane_rows:
        editor.spot.overrun = (editor.spot.lane, row)


def lengthen_after_overrun(editor: Editor) -> bool:
    """If typing has run past the end, add rows and put the cursor there. Return whether it had."""
    spot, length = editor.spot, editor.lane_rows
    lane, row = spot.overrun or (-1, 0)
    if lane != spot.lane or spot.row != length - 1 or row < length or spot.marked:
        return False
    if editor.cursor.focus is Focus.EFFECT_ROWS:
        if row >= MAX_PATTERN_ROWS:
            raise TrackerError(f"an effect has {MAX_PATTERN_ROWS} rows at most")
        effect = editor.song.effects[editor.cursor.effect]
        song = lanes.store(editor.song, {editor.cursor.effect: lanes.resized(effect, row + 1)})
    else:
        pattern = len(editor.cell.block.rows)
        count = ((row - length) // pattern + 1) * pattern
        song = stretches.insert(editor.song, editor.cursor.tune, length, count)
    editor.apply("add rows", song)
    spot.row, spot.overrun = row, None
    added = editor.lane_rows - length
    editor.say(f"Added {counted(added, 'row')} at the end; {editor.keymap.label('undo')} undoes")
    return True
