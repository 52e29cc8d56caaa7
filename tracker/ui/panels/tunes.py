"""The settings of the tune and the song, and where the export's bytes and time go."""

from rich.segment import Segment

from tracker.engine.machine import FRAME_HZ
from tracker.engine.timing import clock_text, tune_frames
from tracker.song.edits.comments import comment
from tracker.song.model import Song, Tune
from tracker.system.text import counted
from tracker.ui import theme
from tracker.ui.commands.sheet import SETTINGS, TUNE_SETTINGS, type_setting
from tracker.ui.panels.panel import Panel
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor
from tracker.ui.styled_text import (
    Line,
    clip,
    fit,
    heading,
    list_line,
    paragraph,
    sentence,
    spread,
    window,
)
from tracker.ui.system.tasks import Measures
from tracker.ui.theme import ink

_PART_COLOURS = (theme.ACCENT, theme.COMMAND, theme.GOOD, theme.LEAD, theme.EFFECT)


class Sheet(Panel):
    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._shown = range(0)
        self._timed: tuple[Song, Tune, str] | None = None

    def draw(self, width: int, height: int) -> list[Line]:
        editor = self.editor
        active = editor.cursor.focus is Focus.SHEET
        value_width = max(min(width - 43, 40), 12)
        lines = []
        for number, setting in enumerate(SETTINGS):
            here = active and number == editor.cursor.setting
            on, value = theme.JAM_ROW if here else theme.BACKGROUND, setting.read(editor)
            if here and (setting.stride or setting.choices):
                value = f"◂ {value or 'none'} ▸"
            words = setting.help if len(value) <= value_width else ""
            line = [
                Segment(f"{'▸' if here else ' '}{setting.label:9}", ink(theme.MUTED, on)),
                Segment(fit(value, value_width if words else width - 11), ink(on=on, bold=True)),
                Segment(
                    f" {clip(words, width - value_width - 12)}",
                    ink(theme.MUTED if here else theme.DIM, on),
                ),
            ]
            lines.append(spread(width, line, on=on))
        lines.insert(len(TUNE_SETTINGS), heading(width, "Song", active=active))
        current = editor.cursor.setting + (editor.cursor.setting >= len(TUNE_SETTINGS))
        self._shown = window(current, len(lines), height - 1 if height else len(lines))
        title = heading(width, f"Tune {editor.cursor.tune}", self._length(), active)
        return [title, *(lines[index] for index in self._shown)]

    def _length(self) -> str:
        song, tune = self.editor.song, self.editor.tune
        if not self._timed or self._timed[0] is not song or self._timed[1] is not tune:
            time = clock_text(tune_frames(song, tune) / FRAME_HZ)
            self._timed = (song, tune, f"{counted(song.tune_rows(tune), 'row')}, {time}")
        return self._timed[2]

    def click(self, x: int, y: int) -> None:
        cursor, line = self.editor.cursor, self._shown.start + y - 1
        number = line - (line > len(TUNE_SETTINGS))
        if line in self._shown and line != len(TUNE_SETTINGS):
            if (cursor.focus, cursor.setting) == (Focus.SHEET, number):
                type_setting(self.editor)
            cursor.focus, cursor.setting = Focus.SHEET, number


class Comments(Panel):
    def draw(self, width: int, height: int) -> list[Line]:
        texts = (comment(part.remarks) for part in (self.editor.song, self.editor.tune))
        text = "\n\n".join(filter(None, texts))
        return [heading(width, "Comments"), *paragraph(text, width), []] if text else []


class Report(Panel):
    live = True

    def draw(self, width: int, height: int) -> list[Line]:
        budget = self.editor.budget
        measures, fresh = budget.measures, budget.cost_fresh or budget.problem
        done = f" {budget.job.fraction:.0%}" if budget.job.fraction else ""
        lines = [heading(width, "Export", "" if fresh else f"measuring…{done}")]
        if budget.problem:
            return lines + paragraph(sentence(budget.problem), width, theme.BAD)
        if measures:
            warnings = [
                line
                for warning in measures.warnings
                for line in paragraph(sentence(warning), width, theme.WARNING)
            ]
            lines += warnings + self._sizes(measures, width)
            if budget.over(self.editor.song):
                lines += paragraph(self.editor.budget_advice, width, theme.BAD)
            if budget.cost_line:
                lines += paragraph(budget.cost_line, width)
            if height > len(lines) + 2:
                lines += [[], *self._tunes(measures, width)]
        return lines

    def _tunes(self, measures: Measures, width: int) -> list[Line]:
        lines = [heading(width, "Tunes", "mixing  length  bytes")]
        for number, (name, mix, seconds, size) in enumerate(measures.tunes):
            detail = f"{mix:>6} {clock_text(seconds):>7} {size:6,}"
            lines.append(
                list_line(width, f"{number:2}", name, detail, theme.BACKGROUND, theme.ACCENT)
            )
        return lines

    def _sizes(self, measures: Measures, width: int) -> list[Line]:
        limit = self.editor.song.budget
        cells, whole = width - 2, max(measures.total, limit or 1)
        bar: Line = [Segment(" ", ink())]
        legend: list[Line] = [[]]
        done = used = 0
        for (name, size), colour in zip(measures.parts, _PART_COLOURS, strict=True):
            bar.append(
                Segment("▄" * ((done + size) * cells // whole - done * cells // whole), ink(colour))
            )
            done, text = done + size, f" {name} {size:,} "
            if used + len(text) > width:
                legend, used = [*legend, []], 0
            legend[-1].append(Segment(text, ink(colour)))
            used += len(text)
        bar.append(Segment("▄" * (cells - done * cells // whole), ink(theme.RAISED)))
        total = f"{measures.total:,} bytes"
        if limit:
            total += f", {abs(limit - done):,} {'over' if done > limit else 'under'} budget"
        return [bar, *legend, *paragraph(f"{total}; variables {measures.ram}", width)]
