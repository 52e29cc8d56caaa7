"""Cuts tracks into patterns on bar lines, so that repeats and transposed repeats share one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count, pairwise
from typing import NamedTuple

from tracker.song.annotations import generated_name, is_named
from tracker.song.bars import bar_lines
from tracker.song.edits.parts import spliced, with_tracks, with_tune
from tracker.song.edits.relabelling import with_annotations
from tracker.song.limits import MAX_PATTERN_ROWS, MAX_TRANSPOSE
from tracker.song.model import (
    EMPTY_ROW,
    NOTE_OFF,
    TRACK_NAMES,
    Instrument,
    Order,
    Pattern,
    Row,
    Section,
    Song,
    Track,
    Tune,
)
from tracker.song.order_text import pattern_uses
from tracker.song.sections import first_name, section_index
from tracker.song.unroll import FlatRows, flat_tracks, is_attack
from tracker.song.validation import validate

_BARS = (1, 2, 3, 4, 6, 8, 12, 16)  # the lengths that a pattern may have
_ROUNDS = 5
# How much each choice clutters the song, measured in bars of stored rows.
_ORDER_COST, _PATTERN_COST, _ODD_LENGTH_COST, _OFF_PHRASE_COST = 0.55, 0.5, 0.35, 0.15
_LONG_COST = 0.2  # for each bar past the fourth that a pattern stores
_FEWEST_ROWS = 8  # shorter bars are taken in twos or more
_MOST_BARS = 4000  # so that the orders stay within their limit


class _Piece(NamedTuple):
    """Rows with their pitches counted from `base`, so that a transposed repeat is equal."""

    shape: tuple[Row, ...]
    base: int | None


def restructure(song: Song, tune_index: int) -> Song:
    """The song with one tune cut into patterns afresh. It plays exactly as before."""
    tune, tracks = song.tunes[tune_index], flat_tracks(song, tune_index)
    shared = pattern_uses(spliced(song.tunes, tune_index, 1))
    replaced = pattern_uses([tune]).keys() - shared.keys()
    kept = tuple(pattern for pattern in song.patterns if pattern.name not in replaced)
    results = []
    for lines in _possible_bar_lines(song, tune):
        fixed = [_annotated_cuts(song, track, lines) for track in tune.tracks]
        results.append(cut_tracks(tracks, lines, song.instruments, tune.sections, kept, fixed))
    patterns, orders = min(results, key=lambda cut: sum(len(p.rows) for p in cut[0]))
    after = with_tune(replace(song, patterns=patterns), tune_index, with_tracks(tune, orders))
    return validate(with_annotations(song, after, tune_index, replaced))


def _annotated_cuts(song: Song, track: Track, bar_rows: Sequence[int]) -> set[int]:
    """Where a person's own patterns begin and end. A name alone does not break up a bar."""
    cuts, on_bar_lines = set[int](), set(bar_rows)
    uses = Counter(order.pattern for order in track.orders)
    for order, ends in zip(track.orders, pairwise(song.order_rows(track)), strict=True):
        pattern = song.pattern_named[order.pattern]
        if order.remarks or pattern.remarks or (is_named(pattern) and uses[pattern.name] > 1):
            cuts.update(ends)
        elif is_named(pattern):
            cuts.update(on_bar_lines.intersection(ends))
    return cuts


def _possible_bar_lines(song: Song, tune: Tune) -> list[Sequence[int]]:
    rows = song.tune_rows(tune)
    if tune.pickup or tune.metre:
        return [bar_lines(tune, rows)]
    # A pickup may be unstated; the loop point and the first pattern's end are clues to it.
    clues = [0]
    for track in tune.tracks:
        starts = song.order_rows(track)
        clues += [starts[track.loop or 0], *starts[1:-1][:1]]
    return [range(phase, rows, tune.bar) for phase in sorted({row % tune.bar for row in clues})]


def cut_tracks(
    tracks: Sequence[FlatRows],
    bar_rows: Sequence[int],
    instruments: Sequence[Instrument],
    sections: Sequence[Section] = (),
    existing: Sequence[Pattern] = (),
    fixed: Sequence[set[int]] = (),
) -> tuple[tuple[Pattern, ...], list[Track]]:
    """`existing` and the new patterns, and the order lists. `fixed` has cuts that must be made.

    Each section starts a pattern, and a pattern is named after the first section that plays it.
    """
    drums = frozenset(number for number, sound in enumerate(instruments) if sound.is_drum)
    patterns = {pattern.name: pattern for pattern in existing}
    known: dict[tuple[Row, ...], list[tuple[str, int | None]]] = {}
    for pattern in existing:
        shape, base = _piece(pattern.rows, drums)
        known.setdefault(shape, []).append((pattern.name, base))
    numbers: defaultdict[tuple[str, str], count[int]] = defaultdict(lambda: count(1))
    result = []
    for number, (rows, loop) in enumerate(tracks):
        role, marks = TRACK_NAMES[number], {loop or 0, *(fixed[number] if fixed else ())}
        marks.update(each.row for each in sections if each.row < len(rows))
        cuts = (
            _cuts(rows, _possible_cuts(bar_rows, len(rows), marks), loop, marks, drums)
            if rows
            else [0]
        )
        orders = []
        for start, stop in pairwise(cuts):
            shape, base = _piece(rows[start:stop], drums)
            for name, first_base in known.setdefault(shape, []):
                shift = (base or 0) - (first_base or 0)
                if abs(shift) <= MAX_TRANSPOSE:
                    orders.append(Order(name, shift))
                    break
            else:
                index = section_index(sections, start)
                section = first_name(sections[index].name) if index >= 0 else ""
                stem = ("", "rest") if set(shape) == {EMPTY_ROW} else (section, role)
                while (name := generated_name(*stem, next(numbers[stem]))) in patterns:
                    continue
                patterns[name] = Pattern(name, tuple(rows[start:stop]))
                known[shape].append((name, base))
                orders.append(Order(name))
        result.append(Track(tuple(orders), None if loop is None else cuts.index(loop)))
    return tuple(patterns.values()), result


def _piece(rows: Iterable[Row], drums: frozenset[int]) -> _Piece:
    shape, base = [], None
    for row in rows:
        if (note := row.note) is not None and note != NOTE_OFF:
            if row.instrument in drums and is_attack(row):
                row = row._replace(note=0)
            else:
                base = note if base is None else base
                row = row._replace(note=128 + note - base)
        shape.append(row)
    return _Piece(tuple(shape), base)


def _possible_cuts(bar_rows: Sequence[int], rows: int, fixed: set[int]) -> list[int]:
    """The rows at which a pattern may start, and the end."""
    inside = [row for row in bar_rows if row < rows]
    stride = 1
    while len(inside) > stride * max(min(rows / _FEWEST_ROWS + 1, _MOST_BARS), 1):
        stride *= 2
    marks = sorted({0, *fixed, rows, *inside[::stride]})
    lines = [row for start, stop in pairwise(marks) for row in range(start, stop, MAX_PATTERN_ROWS)]
    return [*lines, rows]


def _cuts(
    rows: Sequence[Row], lines: list[int], loop: int | None, fixed: set[int], drums: frozenset[int]
) -> list[int]:
    """The cheapest cutting, where a pattern's uses share the cost of storing it.

    How often a pattern is used depends on the cutting, so start from how often it could be used
    and repeat a few times.
    """
    runs = _candidate_patterns(rows, lines, fixed, drums)
    uses: Counter[int] = Counter()
    free_from: dict[int, int] = {}
    for start, choices in enumerate(runs):
        for bars, kind in choices:
            if free_from.get(kind, 0) <= start:
                uses[kind] += 1
                free_from[kind] = start + bars
    anchor = lines.index(loop or 0)
    if anchor == 0 and len(lines) > 2 and lines[1] < lines[2] - lines[1]:
        anchor = 1  # a pickup
    best: tuple[float, list[int]] | None = None
    chosen: set[tuple[int, int]] | None = None
    for _ in range(_ROUNDS):
        path = _cheapest(runs, uses, chosen, anchor)
        before, chosen = chosen, {(start, kind) for start, _, kind in path}
        if chosen == before:
            break
        uses = Counter(kind for _, _, kind in path)
        cost = sum(_use_cost(s - anchor, bars) + _store_cost(bars) / uses[k] for s, bars, k in path)
        if best is None or cost < best[0]:
            best = cost, [lines[start] for start, _, _ in path]
    assert best
    return [*best[1], lines[-1]]


def _candidate_patterns(
    rows: Sequence[Row], lines: list[int], fixed: set[int], drums: frozenset[int]
) -> list[list[tuple[int, int]]]:
    """For each bar, the patterns that could start there: (bars, a number that equal ones share)."""
    shapes: dict[tuple[Row, ...], int] = {}
    pieces = [_piece(rows[start:stop], drums) for start, stop in pairwise(lines)]
    bars = [(shapes.setdefault(shape, len(shapes)), base) for shape, base in pieces]
    kinds: dict[tuple[int, int, int], int] = {}
    runs = []
    for start in range(len(bars)):
        choices, kind, first_base = [], -1, None
        for length, (shape, base) in enumerate(bars[start : start + _BARS[-1]], 1):
            too_long = lines[start + length] - lines[start] > MAX_PATTERN_ROWS
            if too_long or (length > 1 and lines[start + length - 1] in fixed):
                break
            first_base = base if first_base is None else first_base
            interval = 0 if base is None or first_base is None else base - first_base
            kind = kinds.setdefault((kind, shape, interval), len(kinds))
            if length in _BARS:
                choices.append((length, kind))
        runs.append(choices)
    return runs


def _cheapest(
    runs: list[list[tuple[int, int]]],
    uses: Counter[int],
    chosen: set[tuple[int, int]] | None,
    anchor: int,
) -> list[tuple[int, int, int]]:
    """(first bar, bars, kind) for each order."""
    costs = [0.0] * (len(runs) + 1)
    steps = [(1, 0)] * len(runs)
    for start in reversed(range(len(runs))):
        options = []
        for bars, kind in runs[start]:
            sharers = uses[kind] + (chosen is not None and (start, kind) not in chosen)
            cost = _use_cost(start - anchor, bars) + _store_cost(bars) / max(sharers, 1)
            options.append((round(cost + costs[start + bars], 6), -bars, kind))
        costs[start], bars, kind = min(options)
        steps[start] = -bars, kind
    path, start = [], 0
    while start < len(runs):
        path.append((start, *steps[start]))
        start += steps[start][0]
    return path


def _use_cost(start: int, bars: int) -> float:
    off_phrase = (bars > 1 and start % 2 != 0) + (bars > 2 and start % 4 != 0)
    return _ORDER_COST + _ODD_LENGTH_COST * (bars % 3 == 0) + _OFF_PHRASE_COST * off_phrase


def _store_cost(bars: int) -> float:
    return _PATTERN_COST + bars + _LONG_COST * max(bars - 4, 0) + _LONG_COST * max(bars - 8, 0)
