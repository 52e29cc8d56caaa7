"""The lines above the view: the menus, the file and budget, and the tabs and what is sounding."""

from rich.segment import Segment

from tracker.audio.client import State
from tracker.engine.mixer import ChannelId
from tracker.ui import theme
from tracker.ui.commands.general import view_command
from tracker.ui.keymap import Keymap
from tracker.ui.panels.buttons import Button, ButtonBar, joined
from tracker.ui.panels.panel import ROOMY, Panel
from tracker.ui.panels.scope import scope_lines
from tracker.ui.state.cursor import VIEWS, Focus
from tracker.ui.state.questions import OpenMenu
from tracker.ui.styled_text import Line, clip, spread, track_label, width_of
from tracker.ui.theme import PANEL, RAISED, block, ink

_SHORT_NAMES = {Focus.INSTRUMENTS: "Instr", Focus.EFFECTS: "FX"}  # make room for the Source tab


def menu_columns(keymap: Keymap) -> dict[str, range]:
    columns, start = {}, 0
    for name in keymap.menus:
        columns[name] = range(start, start := start + len(name) + 2)
    return columns


class MenuBar(Panel):
    def draw(self, width: int, height: int) -> list[Line]:
        keymap, question = self.editor.keymap, self.editor.open_question
        current = question.name if isinstance(question, OpenMenu) else ""
        names = [
            Segment(f" {name} ", block(theme.TEXT) if name == current else ink(on=RAISED))
            for name in keymap.menus
        ]
        key = Segment(keymap.label("palette"), ink(theme.ACCENT, RAISED, True))
        fits = width_of([*names, key]) <= width
        return [spread(width, names + [key] * fits, on=RAISED)]

    def click(self, x: int, y: int) -> None:
        columns = menu_columns(self.editor.keymap)
        self.editor.ask(next((OpenMenu(it) for it in columns if x in columns[it]), OpenMenu()))


class Header(ButtonBar):
    live = True

    def draw(self, width: int, height: int) -> list[Line]:
        document, budget = self.editor.document, self._budget(wordy=width >= ROOMY)
        logo = Segment(" TVC Tracker ", block(theme.ACCENT))
        if self.editor.autosave.failing:
            logo = Segment(" NO AUTOSAVE ", block(theme.BAD))
        room = width - width_of([logo, *budget]) - 5
        name = clip(document.name, room)
        left = [
            logo,
            Segment(f" {name}", ink(on=PANEL, bold=True)),
            Segment(" ● " if document.dirty else "  ", ink(theme.WARNING, PANEL)),
        ]
        if (room := room - width_of(left[1:2])) > 5:
            left.append(Segment(clip(document.song.title, room), ink(theme.MUTED, PANEL)))
        return self.lay_out(width, [([Button(left)], [Button(budget, "show_costs")])], PANEL)

    def _budget(self, wordy: bool) -> Line:
        budget, limit = self.editor.budget, self.editor.song.budget
        if budget.problem:
            where = self.editor.keymap.label("show_tunes")
            return [Segment(f" cannot export: see {where} ", ink(theme.BAD, PANEL, True))]
        measures = budget.measures
        size = f"{measures.total:,}" if measures else "…"
        ceiling, cost = budget.cost_text(wordy)
        over = budget.over(self.editor.song)
        colour = theme.BAD if over > 0 else theme.GOOD if budget.bytes_fresh else theme.MUTED
        unit = f" / {limit:,}" if limit else ""
        unit += (" bytes" if wordy else " B") + f", {over:,} over" * (over > 0)
        return [
            Segment(size, ink(colour, PANEL, budget.bytes_fresh)),
            Segment(f"{unit}  ", ink(theme.BAD if over > 0 else theme.MUTED, PANEL)),
            Segment(
                ceiling,
                ink(theme.GOOD if budget.cost_fresh else theme.MUTED, PANEL, budget.cost_fresh),
            ),
            Segment(cost, ink(theme.MUTED, PANEL)),
        ]


class Tabs(ButtonBar):
    live = True

    @property
    def _silent(self) -> bool:
        return self.editor.transport.audio.state in (State.SILENT, State.FAILED)

    def _tabs(self) -> list[Button]:
        tabs, focus = [], self.editor.cursor.focus
        for view, name in VIEWS.items():
            shown = self.editor.tune.source or focus is view or self.size.width >= ROOMY
            if view is Focus.SOURCE and not shown:
                continue
            keys = self.editor.keymap.commands[view_command(view)].keys
            key = f" {self.editor.keymap.label(view_command(view))}" if keys else ""
            active = focus in view
            key = key if len(key) <= 4 or self.size.width >= ROOMY else ""
            on = theme.RAISED if active else theme.BACKGROUND
            if self.size.width < ROOMY and (self.editor.tune.source or focus is Focus.SOURCE):
                crowded = self._silent and focus is not Focus.SOURCE
                name = _SHORT_NAMES.get(
                    view, name[:3] if crowded and view in Focus.TRACKS ^ Focus.SOURCE else name
                )
            label = Segment(f" {name} ", ink(theme.TEXT if active else theme.MUTED, on, active))
            tabs.append(Button([Segment(key, ink(theme.ACCENT, on)), label], view_command(view)))
        return tabs

    def draw(self, width: int, height: int) -> list[Line]:
        transport, tabs = self.editor.transport, self._tabs()
        lamps, wide = [], width >= ROOMY
        shown = self.editor.shown_tracks
        letters = 6 if width >= 96 + 10 * len(shown) else 1
        labels = {track: track_label(track, letters) for track in shown}
        for channel, label in {**labels, ChannelId.EFFECT: "FX"}.items():
            colour = theme.BAD if channel in transport.muted else theme.DIM
            heard = channel in transport.status.sounding
            style = block(theme.CHANNELS[channel]) if heard else ink(colour)
            lamps.append(Segment(f" {label} " if wide else label, style))
        room = min(width - width_of(joined(tabs) + lamps) - 1, 16)
        if self._silent:
            scope = [Segment(clip("no sound", room), ink(theme.WARNING))]
        else:
            scope = scope_lines(transport.status, room, 1)[0] if room > 0 else []
        return self.lay_out(width, [(tabs, [Button([*scope, Segment(" ", ink()), *lamps])])])
