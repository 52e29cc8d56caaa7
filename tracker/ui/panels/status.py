"""The status line: the state of the piano and the tune. A click on an item changes it."""

from rich.segment import Segment

from tracker.engine.machine import FRAME_HZ
from tracker.engine.timing import bpm, clock_text
from tracker.song.signatures import Signature, signature_at
from tracker.ui import theme
from tracker.ui.panels.buttons import Button, ButtonBar
from tracker.ui.panels.panel import ROOMY
from tracker.ui.state.cursor import Focus
from tracker.ui.styled_text import Line, clip
from tracker.ui.theme import PANEL, block, ink

_COMMON_TIME = Signature(4, 4)


class Status(ButtonBar):
    live = True

    def draw(self, width: int, height: int) -> list[Line]:
        editor, roomy = self.editor, width >= ROOMY
        cursor, tune = editor.cursor, editor.tune
        writing = editor.editing and cursor.focus in Focus.ROWS
        mode = Segment(
            " EDIT " if writing else " JAM  ", block(theme.BAD if writing else theme.ACCENT)
        )
        if recording := editor.transport.recording:
            beats = editor.transport.status.count_in
            mode = Segment(f" IN {beats} " if beats else " REC  ", block(theme.WARNING))
        instrument = clip(editor.instrument.name, 20 if roomy else 10)
        signature = signature_at(tune, cursor.music.row)
        shows_metre = signature is not None and (roomy or signature != _COMMON_TIME)
        left = [
            Button([mode], "record" if recording else "toggle_edit"),
            _item("octave" if roomy else "oct", str(editor.octave), "choose_octave"),
            _item("step", str(editor.edit_step), "choose_step"),
            _item(f"{cursor.instrument:02X}", instrument, "choose_instrument"),
        ]
        right = [
            *[_item(f"tune {cursor.tune}", clip(tune.name, 20), "show_tunes")] * roomy,
            _item("BPM", f"{bpm(editor.main_speed, tune.beat):.0f}", "set_bpm"),
            *[_item("", str(signature), "set_metre")] * shows_metre,
            _item("mix" if roomy else "", str(tune.mix), "next_mix"),
            _item("row", str(editor.spot.row), "go_to_bar"),
            self._playback(),
        ]
        return self.lay_out(width, [(left, right)], PANEL)

    def _playback(self) -> Button:
        transport = self.editor.transport
        if not transport.playing:
            return Button([Segment(" ■ stop ", ink(theme.MUTED, PANEL))], "play_from_cursor")
        time = clock_text(transport.status.frames / FRAME_HZ)
        sign = ("↻" if transport.looped else "►") + " source" * transport.hearing_source
        return Button([Segment(f" {sign} {time} ", block(theme.GOOD))], "stop")


def _item(label: str, value: str, command: str) -> Button:
    line = [
        Segment(f" {label} " if label else " ", ink(theme.MUTED, PANEL)),
        Segment(f"{value} ", ink(on=PANEL, bold=True)),
    ]
    return Button(line, command)
