"""The two lines under the view: the state of the piano and the tune, then hints or a message."""

from rich.segment import Segment

from tracker.engine.machine import FRAME_HZ
from tracker.engine.timing import bpm, clock_text
from tracker.song.edits.comments import comment
from tracker.song.edits.fields import Field
from tracker.song.rows import COMMAND_HELP
from tracker.ui import theme
from tracker.ui.panels.base import Panel
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Tone
from tracker.ui.text import Line, clip, key_hints, paragraph, spread, width_of, wrap
from tracker.ui.theme import PANEL, block, ink

_TONES = {Tone.INFO: theme.GOOD, Tone.WARNING: theme.WARNING, Tone.ERROR: theme.BAD}

# Commands with a word for each, the most useful first. As many as fit are shown.
_LIST = "new:new clone:clone rename:rename remove:remove shift_up:move"
_PIANO = "octave_down,octave_up:octave previous_instrument,next_instrument:instrument"
HINTS = {
    Focus.PATTERNS: f"play_or_stop:play toggle_edit:jam other_track:track {_PIANO} play_loop:loop"
    " new_pattern:pattern smaller_step,larger_step:step undo:undo save:save",
    Focus.ORDERS: "new_pattern:new repeat_pattern:repeat clone_pattern:clone set_loop:loop"
    " raise_order,lower_order:transpose remove_order:remove order_earlier:move use_pattern:swap"
    " open_pattern:open",
    Focus.INSTRUMENT_LIST: f"next_part:edit {_LIST} make_envelope:envelope",
    Focus.STEPS: "raise_step,lower_step:change edit_as_text:text loop_step:loop next_part:next"
    " delete_step:delete insert_step:double step_kind:fixed/noise make_envelope:envelope",
    Focus.EFFECT_LIST: f"fire_listed:fire next_part:edit {_LIST} effect_settings:settings",
    Focus.EFFECT_ROWS: f"fire_listed:fire next_part:list effect_settings:settings {_PIANO}",
    Focus.TUNE_LIST: f"next_part:settings play_tune:play {_LIST}",
    Focus.SHEET: "decrease,increase:change type_setting:type play_tune:play next_part:list",
}
_SELECTION_HINTS = (
    "copy:copy cut:cut transpose_up:transpose play_loop:loop clear:clear"
    " interpolate:interpolate set_instrument:instrument"
)
_FIELD_HELP = {
    Field.INSTRUMENT: "Instrument, in hexadecimal; ~ makes the note legato",
    Field.VOLUME: "Volume, 0 to F",
    Field.COMMAND: "Command: U up, D down, G glide, S speed, C cue",
}


class Status(Panel):
    live = True

    def draw(self, width: int, height: int) -> list[Line]:
        editor, roomy = self.editor, width >= 110
        cursor, tune = editor.cursor, editor.tune
        writing = editor.editing and cursor.focus in Focus.ROWS
        left = [
            Segment(
                " EDIT " if writing else " JAM  ", block(theme.BAD if writing else theme.ACCENT)
            ),
            *_item("octave" if roomy else "oct", str(editor.octave)),
            *_item("step", str(editor.edit_step)),
            *_item(f"{cursor.instrument:02X}", clip(editor.instrument.name, 20 if roomy else 10)),
        ]
        right = [
            *(_item(f"tune {cursor.tune}", clip(tune.name, 20)) if roomy else []),
            *_item("BPM", f"{bpm(tune.speed, tune.beat):.0f}"),
            *_item("mix" if roomy else "", str(tune.mix)),
            *_item("row", str(editor.spot.row)),
            *self._playback(),
        ]
        return [spread(width, left, right, PANEL)]

    def _playback(self) -> Line:
        transport = self.editor.transport
        if not transport.playing:
            return [Segment(" ■ stop ", ink(theme.MUTED, PANEL))]
        time = clock_text(transport.status.frames / FRAME_HZ)
        return [Segment(f" {'↻' if transport.looped else '►'} {time} ", block(theme.GOOD))]


def _item(label: str, value: str) -> Line:
    return [
        Segment(f" {label} " if label else " ", ink(theme.MUTED, PANEL)),
        Segment(f"{value} ", ink(on=PANEL, bold=True)),
    ]


class Hints(Panel):
    live = True

    def wanted_height(self, width: int) -> int:
        message = self.editor.message
        return len(wrap(message.text, width - 2)) if message else 1

    def draw(self, width: int, height: int) -> list[Line]:
        editor = self.editor
        if message := editor.message:
            return paragraph(message.text, width, _TONES[message.tone])
        if work := editor.work:
            filled = round(20 * (work.job.fraction or 0))
            progress = [
                Segment(f" {work.label}… ", ink()),
                Segment("━" * filled, ink(theme.ACCENT)),
                Segment("━" * (20 - filled), ink(theme.FAINT)),
            ]
            return [spread(width, progress, self._keys(width, "back:cancel"))]
        if words := self._about_cursor():
            return [[Segment(f" {clip(words, width - 1)}", ink(theme.MUTED))]]
        always = self._keys(width, "palette:menu show_help:keys")
        marked = editor.spot.marked and editor.cursor.focus in Focus.ROWS
        hints = _SELECTION_HINTS if marked else HINTS[editor.cursor.focus]
        if editor.transport.playing:
            hints = hints.replace("play_or_stop:play", "play_or_stop:stop")
        if not editor.editing:
            hints = hints.replace("toggle_edit:jam", "toggle_edit:edit")
        return [spread(width, self._keys(width - width_of(always), hints), always)]

    def _keys(self, width: int, hints: str) -> Line:
        keymap, pairs = self.editor.keymap, []
        for hint in hints.split():
            names, word = hint.split(":")
            keys = [keymap.label(name) for name in names.split(",") if keymap.commands[name].keys]
            pairs += [(" ".join(keys), word)] * bool(keys)
        return key_hints(width, pairs)

    def _about_cursor(self) -> str:
        editor, spot = self.editor, self.editor.spot
        if editor.cursor.focus not in Focus.ROWS or spot.marked:
            return ""
        cell = editor.lanes[spot.lane].cell(spot.row)
        if cell and spot.field is Field.COMMAND and cell.written.command:
            return COMMAND_HELP[cell.written.command.kind]
        if spot.field in _FIELD_HELP:
            return _FIELD_HELP[spot.field]
        remark = comment(cell.block.remarks, cell.offset) if cell else ""
        return f"# {remark}" if remark else ""
