"""Colouring the overview by what each bar costs in the packed song."""

from bisect import bisect_right
from collections.abc import Sequence

from rich.segment import Segment

from tracker.song.edits.lanes import block_rows
from tracker.ui import theme
from tracker.ui.commands.source import bars_text, chosen_rows
from tracker.ui.state.cursor import overlap
from tracker.ui.state.editor import Editor
from tracker.ui.styled_text import EIGHTHS, Line, clip, sentence, spread
from tracker.ui.system.tasks import BarBytes
from tracker.ui.theme import ink

# By eighths of the costliest bar.
_HEAT = ("#3d5a80", "#4f86a8", "#58b09c", "#9fdc7c", "#ffd966", "#ffae57", "#ff8a65", "#ff5c6c")


def measured_bars(editor: Editor) -> Sequence[BarBytes]:
    """From the last measurement. Empty if the tune's length has changed since."""
    measures, tune = editor.budget.measures, editor.cursor.tune
    bars = measures.bars[tune] if measures and tune < len(measures.bars) else ()
    return bars if sum(bar.rows for bar in bars) == editor.rows else ()


def cost_levels(editor: Editor, track: int, cells: int) -> list[int]:
    """From 0 to 8 for each of `cells` cells that share the tune's rows: its costliest bar."""
    bars, rows = measured_bars(editor), max(editor.rows, 1)
    if not bars:
        return [0] * cells
    starts, costliest = [bar.row for bar in bars], max(max(bar.tracks) for bar in bars) or 1
    edges = [bisect_right(starts, cell * rows // cells) - 1 for cell in range(cells)]
    costs = (
        max(bar.tracks[track] for bar in bars[first : max(stop, first + 1)])
        for first, stop in zip(edges, [*edges[1:], len(bars)], strict=True)
    )
    return [max(round(8 * cost / costliest), 1) if cost else 0 for cost in costs]


def heat(editor: Editor, level: int) -> str:
    colour = _HEAT[level - 1] if level else theme.BACKGROUND
    return colour if editor.budget.bytes_fresh or not level else theme.shade(colour, 0.6)


def cost_cells(editor: Editor, levels: Sequence[int]) -> Line:
    return list(Segment.simplify(Segment(EIGHTHS[at], ink(heat(editor, at))) for at in levels))


def cost_summary(editor: Editor, width: int) -> list[Line]:
    """What the chosen bars cost, what comes after them, and how the song stands to its budget."""
    bars, budget = measured_bars(editor), editor.budget
    if (budget.problem and not budget.bytes_fresh) or not bars or budget.measures is None:
        words = sentence(budget.problem or "measuring…")
        return [[Segment(f" {clip(words, width - 1)}", ink(theme.MUTED))]]
    spot = editor.cursor.music
    pattern = block_rows(editor.tracks[spot.lane], spot.row)
    rows = pattern if pattern and not spot.marked else chosen_rows(editor)
    here = sum(sum(bar.tracks) * _share(bar, rows) for bar in bars)
    later = sum(sum(bar.tracks) * _share(bar, range(rows.stop, editor.rows)) for bar in bars)
    whole = sum(sum(bar.tracks) for bar in bars)
    place = (
        f"{sentence(bars_text(editor, rows))}: {here:,.0f} bytes; after: {later:,.0f};"
        f" the tune: {whole:,.0f}"
    )
    place += "…" * (not budget.bytes_fresh)
    over, fit = budget.over(editor.song), editor.keymap.label("fit_song")
    total = f"{budget.measures.total:,} bytes with the driver"
    total += f", {over:,} over; see {fit}" * bool(over)
    back = f"{editor.keymap.label('back')}: patterns "
    return [
        spread(
            width,
            [Segment(f" {place}", ink(bold=budget.bytes_fresh))],
            [Segment(back, ink(theme.MUTED))],
        ),
        [Segment(f" {clip(total, width - 1)}", ink(theme.BAD if over else theme.MUTED))],
    ]


def _share(bar: BarBytes, rows: range) -> float:
    return len(overlap(range(bar.row, bar.row + bar.rows), rows)) / bar.rows
