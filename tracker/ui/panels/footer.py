"""The last line: the keys that matter here, what may follow a prefix, progress or a message."""

from functools import lru_cache

from rich.segment import Segment

from tracker.song.edits.comments import comment
from tracker.song.edits.fields import Field
from tracker.song.rows import COMMANDS
from tracker.ui import theme
from tracker.ui.keymap import PREFIXES, Keymap, Prefix
from tracker.ui.keys import CURSOR_KEYS, key_label
from tracker.ui.panels.buttons import Button, ButtonBar, Sides, joined
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Tone
from tracker.ui.text import Line, clip, fit, paragraph, width_of
from tracker.ui.theme import block, ink

_TONES = {Tone.INFO: theme.GOOD, Tone.WARNING: theme.WARNING, Tone.ERROR: theme.BAD}
_CHORD_COLUMN = 40  # cells
_MOST_MESSAGE_LINES = 4

# Commands or prefixes with a word for each, the most useful first. As many as fit are shown.
_LIST = "new:new clone:clone rename:rename remove:remove shift_up:move"
_PIANO = "octave_down,octave_up:octave previous_instrument,next_instrument:instrument"
HINTS = {
    Focus.SOURCE: "previous_source_part,next_source_part:part hear_source_part:source/song"
    " take_source_part:take other_track:track play_or_stop:play play_loop:loop undo:undo",
    Focus.PATTERNS: f"play_or_stop:play toggle_edit:jam other_track:track {_PIANO} play_loop:loop"
    " alt+shift+b:bars alt+shift+w:write"
    " new_pattern:pattern smaller_step,larger_step:step undo:undo save:save",
    Focus.ORDERS: "new_pattern:new repeat_pattern:repeat clone_pattern:clone set_loop:loop"
    " select_next_order:select alt+shift+b:bars"
    " raise_order,lower_order:transpose remove_order:remove order_earlier:move use_pattern:swap"
    " open_pattern:open",
    Focus.INSTRUMENT_LIST: f"next_part:edit {_LIST} make_envelope:envelope"
    " make_vibrato:vibrato make_chord:chord",
    Focus.STEPS: "raise_step,lower_step:change edit_as_text:text loop_step:loop next_part:next"
    " delete_step:delete insert_step:double step_kind:fixed/noise make_envelope:envelope",
    Focus.EFFECT_LIST: f"fire_listed:fire next_part:edit generate_effect:generate {_LIST}"
    " effect_settings:settings",
    Focus.EFFECT_ROWS: f"fire_listed:fire next_part:list effect_settings:settings loop_effect:loop"
    f" {_PIANO}",
    Focus.TUNE_LIST: f"next_part:settings play_tune:play {_LIST}",
    Focus.SHEET: "decrease,increase:change type_setting:type play_tune:play next_part:list",
}
_SELECTION_HINTS = (
    "copy:copy cut:cut alt+shift+b:bars transpose_up:transpose play_loop:loop clear:clear"
    " interpolate:interpolate set_instrument:instrument"
)
_ORDER_SELECTION_HINTS = (
    "remove_order:remove alt+shift+b:bars repeat_pattern:repeat raise_order,lower_order:transpose"
    " order_earlier:move clone_pattern:clone play_loop:loop"
)
_FIELD_HELP = {
    Field.INSTRUMENT: "Instrument in hex; ~ is legato",
    Field.VOLUME: "Volume, 0 to F",
}


class Hints(ButtonBar):
    live = True

    def draw(self, width: int, height: int) -> list[Line]:
        editor = self.editor
        if editor.prefix and not (editor.prefix.repeating and editor.message):
            return self.lay_out(width, self._chords(width, editor.prefix))
        if editor.message:
            self.lay_out(width, [])
            lines = paragraph(editor.message.text, width, _TONES[editor.message.tone])
            return lines[:_MOST_MESSAGE_LINES]
        if work := editor.work:
            filled = round(20 * (work.job.fraction or 0))
            progress = [
                Segment(f" {work.label}… ", ink()),
                Segment("━" * filled, ink(theme.ACCENT)),
                Segment("━" * (20 - filled), ink(theme.FAINT)),
            ]
            return self.lay_out(width, [([Button(progress)], self._keys(width, "back:cancel"))])
        return self.lay_out(width, [self._usual(width)])

    def _usual(self, width: int) -> Sides:
        """What the cursor is on, if that needs words, then as many keys as there is room for."""
        editor, words = self.editor, clip(self._about_cursor(), width - 1)
        about = [Button([Segment(f" {words} ", ink(theme.MUTED))])] * bool(words)
        room = width - width_of(joined(about))
        always = self._keys(room, "palette:menu show_help:keys")
        hints = HINTS[editor.cursor.focus]
        if editor.spot.marked and editor.cursor.focus in Focus.ROWS:
            hints = _SELECTION_HINTS
        elif editor.spot.marked and editor.cursor.focus is Focus.ORDERS:
            hints = _ORDER_SELECTION_HINTS
        if editor.transport.playing:
            hints = hints.replace("play_or_stop:play", "play_or_stop:stop")
        if not editor.editing:
            hints = hints.replace("toggle_edit:jam", "toggle_edit:edit")
        return about + self._keys(room - width_of(joined(always)), hints), always

    def _keys(self, width: int, hints: str) -> list[Button]:
        return [*_key_buttons(self.editor.keymap, width, hints)]

    def _chords(self, width: int, prefix: Prefix) -> list[Sides]:
        chords = self.editor.keymap.chords(prefix.key, self.editor.cursor.focus)
        name = PREFIXES.get(prefix.key, key_label(prefix.key))
        title = Button([Segment(f" {name} ", block(theme.ACCENT))])
        if prefix.repeating:
            keys = " ".join(key_label(key) for key in chords if key in CURSOR_KEYS)
            words = Segment(" go on; any other key works as usual", ink(theme.MUTED))
            return [
                ([title, Button([Segment(f" {keys}", ink(theme.ACCENT, bold=True)), words])], [])
            ]
        across = max(width // _CHORD_COLUMN, 1)
        first_keys = {command.name: key for key, command in reversed([*chords.items()])}
        buttons = [
            Button(
                [
                    Segment(f"{key_label(key):>5} ", ink(theme.ACCENT, bold=True)),
                    Segment(fit(command.title, width // across - 6), ink()),
                ],
                command.name,
            )
            for key, command in chords.items()
            if key == first_keys[command.name]
        ]
        down = -(-len(buttons) // across)
        words = Segment(" Press one of these keys, or Esc", ink(theme.MUTED))
        return [([title, Button([words])], []), *((buttons[y::down], []) for y in range(down))]

    def _about_cursor(self) -> str:
        editor, spot = self.editor, self.editor.spot
        if editor.cursor.focus not in Focus.ROWS or spot.marked:
            return ""
        cell = editor.lanes[spot.lane].cell(spot.row)
        if spot.field is Field.COMMAND:
            if cell and cell.written.command:
                kind = cell.written.command.kind
                return f"{kind}{COMMANDS[kind].digits}: {COMMANDS[kind].help}"
            if editor.editing:
                return _command_letters(self.size.width)
        if spot.field in _FIELD_HELP and editor.editing:
            return _FIELD_HELP[spot.field]
        remark = comment(cell.block.remarks, cell.offset) if cell else ""
        return f"# {remark}" if remark else ""


@lru_cache(maxsize=64)  # they are drawn several times for each key that is pressed
def _key_buttons(keymap: Keymap, width: int, hints: str) -> list[Button]:
    buttons: list[Button] = []
    for hint in hints.split():
        names, word = hint.split(":")
        keys = {name: name if name in PREFIXES else keymap.key(name) for name in names.split(",")}
        pair = [
            Button([Segment(f" {key_label(key)}", ink(theme.ACCENT, bold=True))], name)
            for name, key in keys.items()
            if key
        ]
        pair += [Button([Segment(f" {word} ", ink(theme.MUTED))], it.command) for it in pair[-1:]]
        if (needed := width_of(joined(pair))) <= width:
            buttons, width = buttons + pair, width - needed
    return buttons


def _command_letters(width: int) -> str:
    """Each command's letter and name, or only the last word of each name if they do not fit."""
    whole = ", ".join(f"{kind} {info.name}" for kind, info in COMMANDS.items())
    short = " ".join(f"{kind}:{info.name.split()[-1]}" for kind, info in COMMANDS.items())
    return whole if len(whole) < width - 1 else short
