"""The arranger's commands, for the command table and the hint line."""

from tracker.ui.commands import controls, fitting, recording, source
from tracker.ui.state.cursor import Focus

GROUPS = (
    source.SOURCE,
    source.SOURCE_VIEW,
    recording.RECORDING,
    fitting.FITTING,
    controls.CONTROLS,
)
HINTS = {
    Focus.SOURCE: "previous_source_part,next_source_part:part hear_source_part:source/song"
    " take_source_part:take other_track:track play_or_stop:play play_loop:loop undo:undo"
}
