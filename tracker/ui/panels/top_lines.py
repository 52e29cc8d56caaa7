"""The two lines above the view: the file and budget, then the tabs and what is sounding."""

from rich.segment import Segment

from tracker.audio.client import State
from tracker.engine.mixer import ChannelId
from tracker.ui import theme
from tracker.ui.commands.fitting import show_costs
from tracker.ui.commands.general import show, view_command
from tracker.ui.panels.panel import Panel
from tracker.ui.panels.scope import scope_lines
from tracker.ui.state.cursor import VIEWS, Focus
from tracker.ui.styled_text import Line, clip, spread, track_label, width_of
from tracker.ui.theme import PANEL, block, ink

_SHORT_NAMES = {Focus.INSTRUMENTS: "Instr", Focus.EFFECTS: "FX"}  # make room for the Source tab


class Header(Panel):
    live = True

    def draw(self, width: int, height: int) -> list[Line]:
        document, budget = self.editor.document, self._budget(wordy=width >= 110)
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
        return [spread(width, left, budget, PANEL)]

    def click(self, x: int, y: int) -> None:
        if x >= self.size.width - width_of(self._budget(wordy=self.size.width >= 110)):
            show_costs(self.editor)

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


class Tabs(Panel):
    live = True

    @property
    def _silent(self) -> bool:
        return self.editor.transport.audio.state in (State.SILENT, State.FAILED)

    def _tabs(self) -> list[tuple[Focus, Line]]:
        tabs, focus = [], self.editor.cursor.focus
        for view, name in VIEWS.items():
            shown = self.editor.tune.source or focus is view or self.size.width >= 110
            if view is Focus.SOURCE and not shown:
                continue
            keys = self.editor.keymap.commands[view_command(view)].keys
            key = f" {self.editor.keymap.label(view_command(view))}" if keys else ""
            active = focus in view
            key = key if len(key) <= 4 or self.size.width >= 110 else ""
            on = theme.RAISED if active else theme.BACKGROUND
            if self.size.width < 110 and (self.editor.tune.source or focus is Focus.SOURCE):
                crowded = self._silent and focus is not Focus.SOURCE
                name = _SHORT_NAMES.get(
                    view, name[:3] if crowded and view in Focus.TRACKS ^ Focus.SOURCE else name
                )
            label = Segment(f" {name} ", ink(theme.TEXT if active else theme.MUTED, on, active))
            tabs.append((view, [Segment(key, ink(theme.ACCENT, on)), label]))
        return tabs

    def draw(self, width: int, height: int) -> list[Line]:
        transport = self.editor.transport
        tabs = [segment for _, tab in self._tabs() for segment in tab]
        lamps, wide = [], width >= 110
        shown = self.editor.shown_tracks
        letters = 6 if width >= 96 + 10 * len(shown) else 1
        labels = {track: track_label(track, letters) for track in shown}
        for channel, label in {**labels, ChannelId.EFFECT: "FX"}.items():
            colour = theme.BAD if channel in transport.muted else theme.DIM
            heard = channel in transport.status.sounding
            style = block(theme.CHANNELS[channel]) if heard else ink(colour)
            lamps.append(Segment(f" {label} " if wide else label, style))
        room = min(width - width_of(tabs + lamps) - 1, 16)
        if self._silent:
            scope = [Segment(clip("no sound", room), ink(theme.WARNING))]
        else:
            scope = scope_lines(transport.status, room, 1)[0] if room > 0 else []
        return [spread(width, tabs, [*scope, Segment(" ", ink()), *lamps])]

    def click(self, x: int, y: int) -> None:
        for view, tab in self._tabs():
            x -= width_of(tab)
            if x < 0:
                show(self.editor, view)
                return
