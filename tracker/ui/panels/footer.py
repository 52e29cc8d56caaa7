"""The last line: the keys that matter here, progress or a message."""

from functools import lru_cache

from rich.segment import Segment

from tracker.song.edits.comments import comment
from tracker.song.edits.fields import Field
from tracker.song.rows import COMMANDS
from tracker.ui import theme
from tracker.ui.commands.entry import drum_keys
from tracker.ui.commands.hints import HINTS, ORDER_SELECTION, ROW_SELECTION, parse
from tracker.ui.key_names import key_label
from tracker.ui.keymap import Keymap
from tracker.ui.panels.buttons import Button, ButtonBar, Sides, joined
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Severity
from tracker.ui.styled_text import Line, clip, paragraph, width_of
from tracker.ui.theme import ink

_COLOURS = {Severity.INFO: theme.GOOD, Severity.WARNING: theme.WARNING, Severity.ERROR: theme.BAD}
_MOST_MESSAGE_LINES = 4
_MOST_DRUM_KEYS = 5

_FIELD_HELP = {
    Field.INSTRUMENT: "Instrument in hex; ~ is legato",
    Field.VOLUME: "Volume, 0 to F",
}


class Hints(ButtonBar):
    live = True

    def draw(self, width: int, height: int) -> list[Line]:
        editor = self.editor
        if editor.message:
            return self._notice(width, editor.message.text, _COLOURS[editor.message.severity])
        if work := editor.work:
            filled = round(20 * (work.job.fraction or 0))
            progress = [
                Segment(f" {work.label}… ", ink()),
                Segment("━" * filled, ink(theme.ACCENT)),
                Segment("━" * (20 - filled), ink(theme.FAINT)),
            ]
            return self.lay_out(width, [([Button(progress)], self._keys(width, "back:cancel"))])
        if editor.open_question:
            return self.lay_out(width, [([], [])])
        if editor.prefix:
            chords = editor.keymap.chords(editor.prefix.key, editor.cursor.focus)
            words = ", ".join(f"{key_label(key)} {each.title}" for key, each in chords.items())
            return self._notice(width, f"{key_label(editor.prefix.key)}, then: {words}")
        if editor.selecting:
            return self._notice(width, "The cursor keys select; any other key works as usual")
        return self.lay_out(width, [self._usual(width)])

    def _notice(self, width: int, text: str, colour: str = theme.ACCENT) -> list[Line]:
        self.lay_out(width, [])
        return paragraph(text, width, colour)[:_MOST_MESSAGE_LINES]

    def _usual(self, width: int) -> Sides:
        """What the cursor is on, if that needs words, then as many keys as there is room for."""
        editor, words = self.editor, clip(self._about_cursor(), width - 1)
        about = [Button([Segment(f" {words} ", ink(theme.MUTED))])] * bool(words)
        room = width - width_of(joined(about))
        always = self._keys(room, "palette:menu show_help:keys")
        hints = HINTS[editor.cursor.focus]
        if editor.spot.marked and editor.cursor.focus in Focus.ROWS:
            hints = f"{ROW_SELECTION} clear:clear play_loop:loop"
        elif editor.spot.marked and editor.cursor.focus is Focus.ORDERS:
            hints = ORDER_SELECTION
        if editor.transport.playing:
            hints = hints.replace("play_or_stop:play", "play_or_stop:stop")
        if not editor.editing:
            hints = hints.replace("toggle_edit:jam", "toggle_edit:edit")
        return about + self._keys(room - width_of(joined(always)), hints), always

    def _keys(self, width: int, hints: str) -> list[Button]:
        return [*_key_buttons(self.editor.keymap, width, hints)]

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
        in_tune = editor.cursor.focus is Focus.PATTERNS
        if in_tune and editor.is_left_out(spot.lane, spot.row) and not remark:
            return f"Not heard in {editor.tune.mix}"
        if editor.on_drum_track and not remark:
            return "  ".join(f"{key} {name}" for key, name in drum_keys(editor)[:_MOST_DRUM_KEYS])
        return f"# {remark}" if remark else ""


@lru_cache(maxsize=64)  # they are drawn several times for each key that is pressed
def _key_buttons(keymap: Keymap, width: int, hints: str) -> list[Button]:
    buttons: list[Button] = []
    for names, word in parse(hints):
        keys = {name: keymap.key(name) for name in names}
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
    """Each command's letter and name, or its short name if they do not fit."""
    whole = ", ".join(f"{kind} {info.name}" for kind, info in COMMANDS.items())
    short = " ".join(f"{kind}:{info.short}" for kind, info in COMMANDS.items())
    return whole if len(whole) < width - 1 else short
