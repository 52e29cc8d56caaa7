"""Finds a tune's sections: at the source's markers, or where its music changes and repeats."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, pairwise, product
from math import ceil, log2
from string import ascii_uppercase

import numpy as np

from tracker.importers.arrays import Floats
from tracker.importers.report import plain_text
from tracker.importers.score import Score
from tracker.importers.timing.loop_point import Span
from tracker.importers.timing.row_grid import Grid
from tracker.song.edits.section_names import INTRO
from tracker.song.limits import MAX_SECTION_NAME, MAX_SECTIONS
from tracker.song.model import Section
from tracker.song.sections import AGAIN

_ENDING = "Ending"
_SHORTEST_BAR, _MOST_BARS = 1.0, 512  # seconds, and a count: past these, bars are taken in twos
_FEWEST_BARS = 12  # a shorter tune is seen whole, and gets no sections
_FEW_MARKERS = 8  # more than these, under two bars apart, are chords or lyrics
_FEATURES = 4096
_CONTEXT = 4  # bars on each side of a boundary that are compared
_USUAL_SECONDS = 20  # of a section
_LONGEST = 48  # bars
# In standard deviations of the boundaries' strength.
_BOUNDARY_COST, _LENGTH_COST, _OFF_PHRASE_COSTS = 0.4, 0.9, {8: 0, 4: 0.2, 2: 0.9, 1: 1.3}
_SAME_MUSIC = 0.67  # the likeness from which a section is a repeat


def find_sections(score: Score, grid: Grid, span: Span) -> tuple[Section, ...]:
    """Empty for a tune that is all one."""
    sections = _marked(score, grid, span.rows) or _found(score, grid, span)
    return tuple(sections) if len(sections) > 1 else ()


def _marked(score: Score, grid: Grid, rows: int) -> list[Section]:
    names, lines = {0: INTRO}, np.array(grid.bar_rows)
    for time, text in score.markers:
        row = int(grid.rows([time])[0])  # of those before an excerpt, the last names its start
        line = int(lines[np.abs(lines - row).argmin()])
        row = line if abs(line - row) < grid.beat else row
        if row < rows and (name := plain_text(text)[:MAX_SECTION_NAME].strip()):
            names[row] = name
    starts = sorted(names)
    crowded = len(names) > _FEW_MARKERS and np.median(np.diff(starts)) < 2 * grid.bar
    if len(names) == 1 or crowded or len(names) > MAX_SECTIONS:
        return []
    return [Section(row, names[row]) for row in starts]


def _found(score: Score, grid: Grid, span: Span) -> list[Section]:
    lines = [row for row in grid.downbeats if row < span.rows]
    seconds = float(grid.times[span.rows] - grid.times[0]) / max(len(lines), 1)
    stride = 2 ** max(ceil(log2(max(_SHORTEST_BAR / seconds, len(lines) / _MOST_BARS))), 0)
    loop = int(np.searchsorted(lines, span.loop or 0))
    lines, loop = lines[loop % stride :: stride], loop // stride
    if len(lines) < _FEWEST_BARS:
        return []
    notes, texture = _likeness(score, grid, [*lines, span.rows])
    clues = _changes(texture, _CONTEXT), _changes(texture, 1), _repeat_edges(notes)
    strength = _standard(np.sum([_standard(each) for each in clues], axis=0))
    usual, starts = _USUAL_SECONDS / (seconds * stride), []
    for first, stop in pairwise(sorted({0, loop, len(lines)})):
        starts += [first + bar for bar in _boundaries(strength[first:stop], usual)]
    names = _names([range(*it) for it in pairwise([*starts, len(lines)])], notes, texture, span)
    rows = [span.loop or 0 if bar == loop else lines[bar] for bar in starts[1:]]
    return [Section(*each) for each in zip([0, *rows], names, strict=True)]


def _likeness(score: Score, grid: Grid, lines: Sequence[int]) -> tuple[Floats, Floats]:
    """How alike each two bars are, from 0 to 1: in their notes, and in who plays how."""
    tables = np.zeros((2, len(lines) - 1, _FEATURES))
    columns: dict[tuple[object, ...], int] = {}
    for part in (each for each in score.parts if not each.not_music):
        rows = grid.rows([note.start for note in part.notes])
        bars = np.searchsorted(lines, rows, side="right") - 1
        counts = Counter(bars.tolist())
        for note, row, bar in zip(part.notes, rows.tolist(), bars.tolist(), strict=True):
            if 0 <= bar < len(lines) - 1:
                place, sound = row - lines[bar], (part.number, note.drum, note.timbre)
                weight = counts[bar] ** -0.5  # so that a busy part counts as much as a slow one
                for table, feature, share in (
                    (0, (place, note.drum or note.pitch), 0.5 if note.drum else 1),
                    (1, (sound, place), 1),
                    (1, (sound, "octave", 0 if note.drum else note.pitch // 12), weight),
                ):
                    column = columns.setdefault(feature, len(columns)) % _FEATURES
                    tables[table, bar, column] += weight * share
    tables = tables[:, :, : len(columns) + 1]
    tables[:, :, -1] += ~tables.any(axis=2)  # silent bars are alike
    tables /= np.linalg.norm(tables, axis=2, keepdims=True)
    return tables[0] @ tables[0].T, tables[1] @ tables[1].T


def _changes(texture: Floats, context: int) -> Floats:
    """For each bar line, how unlike the bars before it are to those after."""
    changes = np.zeros(len(texture))
    for bar in range(1, len(texture)):
        before, after = slice(max(bar - context, 0), bar), slice(bar, bar + context)
        within = texture[before, before].mean() + texture[after, after].mean()
        changes[bar] = max(within - 2 * texture[before, after].mean(), 0) ** 0.5
    return changes


def _repeat_edges(notes: Floats) -> Floats:
    """For each bar line, how much of the tune's repetition starts or stops there."""
    # By bar, then by the distance to the bar that it is compared with.
    lags = np.array([np.roll(row, -bar) for bar, row in enumerate(notes**3)])[:, _CONTEXT:]
    edges = np.zeros(len(notes))
    for bar in range(1, len(notes)):
        before, after = lags[max(bar - _CONTEXT, 0) : bar], lags[bar : bar + _CONTEXT]
        edges[bar] = np.sort(np.abs(before.mean(axis=0) - after.mean(axis=0)))[-_CONTEXT:].mean()
    return edges


def _standard(values: Floats) -> Floats:
    """A floor under the deviation keeps a tune that never changes from being cut by chance."""
    return (values - float(values.mean())) / max(float(values.std()), 0.05)


def _boundaries(strength: Floats, usual: float) -> list[int]:
    """The first bars of the sections: strong boundaries, about `usual` apart, in whole phrases."""
    end = len(strength)
    best: list[tuple[float, list[int]]] = [(0, [])]
    for stop in range(1, end + 1):
        choices = []
        for start in range(max(stop - _LONGEST, 0), stop):
            bars, at_edge = stop - start, start == 0 or stop == end
            off_phrase = next(cost for unit, cost in _OFF_PHRASE_COSTS.items() if bars % unit == 0)
            cost = _LENGTH_COST * log2(bars / usual) ** 2
            # An intro or an ending may well be short, or of an odd length.
            cost = (
                cost / (3 if bars < usual else 1) + off_phrase / 2 if at_edge else cost + off_phrase
            )
            gain = strength[start] - _BOUNDARY_COST if start else 0
            choices.append((best[start][0] + gain - cost, start))
        total, start = max(choices)
        best.append((total, [*best[start][1], start]))
    return best[-1][1]


def _names(sections: Sequence[range], notes: Floats, texture: Floats, span: Span) -> list[str]:
    """A letter for each new piece of music. One that opens or closes and never returns says so."""
    alike = 0.75 * notes + 0.25 * texture

    def likeness(later: range, earlier: range) -> float:
        """Of their bars in step. What one has past the other's end counts against them a little."""
        shared = min(len(later), len(earlier))
        in_step = alike[later.start :, earlier.start :].diagonal()[:shared]
        return float(in_step.mean() * (shared / max(len(later), len(earlier))) ** 0.1)

    firsts: list[int] = []
    for at, section in enumerate(sections):
        best, first = max(
            ((likeness(section, sections[other]), firsts[other]) for other in range(at)),
            default=(0, 0),
        )
        firsts.append(first if best >= _SAME_MUSIC else at)
    names, letters, last = list[str](), _letters(), len(sections) - 1
    usual = np.median([len(section) for section in sections])
    for at, first in enumerate(firsts):
        short = firsts.count(at) == 1 and len(sections[at]) <= usual and last > 1
        if first < at:
            names.append(names[first] + AGAIN)
        elif at == 0 and short:
            names.append(INTRO)
        else:
            ends = at == last and short and (span.loop is None or 2 * len(sections[at]) <= usual)
            names.append(_ENDING if ends else next(letters))
    return names


def _letters() -> Iterator[str]:
    return ("".join(it) for size in count(1) for it in product(ascii_uppercase, repeat=size))
