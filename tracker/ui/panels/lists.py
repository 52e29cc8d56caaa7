"""The lists of instruments, effects and tunes, and the map of the piano keys."""

from rich.segment import Segment

from tracker.song.notes import note_name
from tracker.ui import theme
from tracker.ui.commands import banks
from tracker.ui.commands.entry import drum_keys
from tracker.ui.panels.panel import Panel
from tracker.ui.piano import diagram
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor
from tracker.ui.styled_text import Line, fit, heading, list_line, window
from tracker.ui.theme import ink

_LOOKS = {
    banks.INSTRUMENTS: (Focus.INSTRUMENT_LIST, theme.GOOD, "{:02X}"),
    banks.EFFECTS: (Focus.EFFECT_LIST, theme.EFFECT, "{:2}"),
    banks.TUNES: (Focus.TUNE_LIST, theme.ACCENT, "{:2}"),
}


class BankList(Panel):
    def __init__(self, editor: Editor, bank: banks.Bank) -> None:
        super().__init__(editor)
        self._bank = bank
        self._focus, self._colour, self._numbering = _LOOKS[bank]
        self._first = 0
        self.add_class(bank.word)

    def wanted_height(self, width: int) -> int:
        count = len(self._bank.items(self.editor.song))
        return count + 2 if count else 0  # with a heading and a gap

    def draw(self, width: int, height: int) -> list[Line]:
        items, current = self._bank.items(self.editor.song), self._bank.number(self.editor)
        active = self.editor.cursor.focus is self._focus
        shown = window(current, len(items), height - 1)
        self._first = shown.start
        more = f"{current + 1}/{len(items)}" if len(shown) < len(items) else ""
        lines = [heading(width, f"{self._bank.word.capitalize()}s", more, active)]
        for number in shown:
            on = (theme.JAM_ROW if active else theme.BAR) if number == current else theme.BACKGROUND
            mark = self._numbering.format(number)
            lines.append(list_line(width, mark, items[number].name, "", on, self._colour))
        return lines

    def click(self, x: int, y: int) -> None:
        if self.editor.cursor.focus in self._focus.view:
            self.editor.cursor.focus = self._focus
        if y:
            self._bank.select(self.editor, self._first + y - 1)

    def wheel(self, x: int, y: int, down: int) -> None:
        self._bank.select(self.editor, self._bank.number(self.editor) + down)


class PianoMap(Panel):
    def draw(self, width: int, height: int) -> list[Line]:
        layout, lowest = self.editor.layout, self.editor.lowest_note
        if self.editor.on_drum_track:
            keys = [fit(f"{key} {name}", width // 2 - 1) for key, name in drum_keys(self.editor)]
            pairs = (" ".join(keys[at : at + 2]) for at in range(0, len(keys), 2))
            return [heading(width, "Drum keys"), *([Segment(f" {it}", ink())] for it in pairs)]
        return [
            heading(width, "Piano", f"{layout.off[0]} note off"),
            *piano_lines(layout.upper, note_name(lowest + 12), width),
            *piano_lines(layout.lower, note_name(lowest), width),
        ]


def piano_lines(row: str, first_note: str, width: int) -> list[Line]:
    keys = max((width - 5) // 2, 0)
    blacks, whites = (text[: 2 * keys - 1] for text in diagram(row))
    return [
        [Segment(f"     {blacks}", ink(theme.MUTED))],
        [Segment(f" {first_note} ", ink(theme.LEAD)), Segment(whites, ink(bold=True))],
    ]
