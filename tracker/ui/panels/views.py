"""Which panels make up each view. app.tcss gives them their sizes."""

from textual.widget import Widget

from tracker.song.sequences import SEQUENCE_KEYS
from tracker.ui.commands import banks
from tracker.ui.panels.effect_plot import EffectPlot
from tracker.ui.panels.grid import NARROWEST_LANE, EffectGrid, TrackGrid
from tracker.ui.panels.lists import BankList, PianoMap
from tracker.ui.panels.order_lists import DriftWarning, OrderLists, PatternList
from tracker.ui.panels.overview import Overview, Ribbon
from tracker.ui.panels.panel import Across, Down, TrackColumns
from tracker.ui.panels.scope import Scope
from tracker.ui.panels.sequence import SequencePanel
from tracker.ui.panels.source_view import SourceParts, SourceRoll
from tracker.ui.panels.tunes import Comments, Report, Sheet
from tracker.ui.state.cursor import Focus
from tracker.ui.state.editor import Editor

_SIDE_CELLS = 23  # as in app.tcss, with the gap
_PATTERN_LIST_CELLS = 27
_NARROWEST_ORDER_LIST = 16


def make_view(editor: Editor, view: Focus) -> Widget:
    def side(*lists: banks.Bank, piano: bool = True, where: str = "left") -> Widget:
        panels: list[Widget] = [BankList(editor, bank) for bank in lists]
        panels = (
            [OrderLists(editor), *panels] if view is Focus.PATTERNS else [*panels, Scope(editor)]
        )
        return Down(*panels, *[PianoMap(editor)] * piano, classes=f"side {where}")

    if view is Focus.PATTERNS:
        right = side(banks.INSTRUMENTS, banks.EFFECTS, where="right")
        rest = _SIDE_CELLS + TrackGrid.margin_cells
        grid = TrackColumns(editor, TrackGrid(editor), right, NARROWEST_LANE, rest)
        return Down(Ribbon(editor), grid, classes="patterns")
    if view is Focus.SOURCE:
        return Down(Ribbon(editor), Across(SourceRoll(editor), SourceParts(editor)))
    if view is Focus.ORDERS:
        panels = OrderLists(editor), PatternList(editor)
        lists = TrackColumns(editor, *panels, _NARROWEST_ORDER_LIST, _PATTERN_LIST_CELLS)
        return Down(Overview(editor), lists, DriftWarning(editor))
    if view is Focus.INSTRUMENTS:
        sequences = (SequencePanel(editor, number) for number in range(len(SEQUENCE_KEYS)))
        return Across(side(banks.INSTRUMENTS), Down(*sequences))
    if view is Focus.EFFECTS:
        effects = Down(BankList(editor, banks.EFFECTS), classes="side left")
        return Across(
            effects,
            Down(EffectGrid(editor), EffectPlot(editor)),
            side(banks.INSTRUMENTS, where="right"),
        )
    return Across(
        side(banks.TUNES, piano=False), Down(Sheet(editor), Comments(editor), Report(editor))
    )
