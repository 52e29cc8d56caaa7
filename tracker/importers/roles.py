"""Chooses the lead and the bass, bar by bar, from how each line behaves."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tracker.errors import TrackerError
from tracker.importers.lines import Line, Side, Stroke, every_onset, hands, without
from tracker.importers.options import ImportOptions
from tracker.importers.score import Score
from tracker.importers.tracking import Floats, Ints

_LEAD_NAMES = (
    (r"melod|vocal|\bvox|\bvoice(?! ?\d)|solo|\blead|theme|dallam|\bének", 0.5),
    (r"flute|sax|trumpet|violin|oboe|clarinet|harmonica|fiddle|whistle", 0.3),
    (r"\bpad|chord|rhy?thm|accomp|backing|\barp|echo|delay|harmony|strum", -0.5),
    (r"bass(?!oon)|tuba|timpani|effect|orchestra hit", -1.0),
)
_BASS_NAMES = ((r"bass(?!oon| ?drum)|tuba|basszus", 0.8), (r"timpani|effect", -1.0))
# The weight of a line's merit over the whole piece, beside its merit in the bar.
_LEAD_LOYALTY, _BASS_LOYALTY = 0.7, 0.4
_HIGHEST_SOLO_BASS = 57
_SWITCH = 2.5  # the cost of changing line
_INTERRUPT = 2.5  # and more, if the line that is left plays on


@dataclass(frozen=True)
class Roles:
    lead: list[Stroke]
    bass: list[Stroke]
    spare: list[Line]  # every line, the most tuneful first, to fill gaps from


@dataclass(frozen=True)
class _Evidence:
    """What a line does in each bar, taken together with the bars on either side."""

    bar_of_stroke: Ints
    onsets: Floats  # in the bar alone
    presence: Floats  # 0 to 1: how much of the bar alone it fills
    pitch: Floats
    rate: Floats  # onsets a second
    variety: Floats  # 0 to 1: how many different notes
    steps: Floats  # the share of moves that are small but not repeats
    leaps: Floats
    chords: Floats
    rhythm: Floats  # the share of notes whose length differs from the last one's
    loudness: Floats
    novelty: float  # the share of its bars that are not repeats


def choose_roles(score: Score, bar_times: Floats, options: ImportOptions) -> Roles:
    parts = {part.number: part for part in score.parts if part.notes}
    for role, number in (("lead", options.lead), ("bass", options.bass)):
        if number is not None and number not in parts:
            raise TrackerError(
                f"there is no part {number} with notes to be the {role};"
                f" the parts are {', '.join(map(str, parts))}"
            )
    pitched = [part for part in parts.values() if any(not note.drum for note in part.notes)]
    lines = [line for part in pitched for line in hands(part)]
    evidence = {line: _observe(line, bar_times) for line in lines}
    tuneful = _lead_merits(evidence)
    spare = sorted(lines, key=lambda line: -_overall(tuneful[line], evidence[line]))
    if options.lead is not None and options.lead == options.bass:
        upper, *lower = hands(parts[options.lead])
        return Roles(
            list(upper.strokes), [s for h in lower for s in without(h, upper).strokes], spare
        )
    lead = bass = None
    if options.lead is not None:
        lead = list(every_onset(parts[options.lead], Side.TOP).strokes)
    if options.bass is not None:
        bass = list(every_onset(parts[options.bass], Side.BOTTOM).strokes)
    free = [line for line in spare if line.part.number not in (options.lead, options.bass)]
    upper_lines = [line for line in free if line.side is Side.TOP]
    if bass is None:
        # The most tuneful line is kept for the lead, however low it lies.
        bass = _choose_bass(
            free, next(iter(upper_lines), None) if lead is None else None, bar_times
        )
    if lead is None:
        lead = _choose_lead({line: tuneful[line] for line in upper_lines}, evidence, bass)
    if not lead and not bass:  # nothing but drums
        busiest = max(parts.values(), key=lambda part: len(part.notes))
        lead = list(every_onset(busiest, Side.TOP).strokes)
    return Roles(lead, bass, spare)


def _choose_bass(lines: list[Line], melody: Line | None, bar_times: Floats) -> list[Stroke]:
    lowest = {line.part.number: line for line in lines if line.side is Side.TOP}
    lowest |= {line.part.number: line for line in lines if line.side is Side.BOTTOM}
    if melody:
        lowest[melody.part.number] = without(lowest[melody.part.number], melody)
    evidence = {line: _observe(line, bar_times) for line in lowest.values() if line.strokes}
    merits = {line: _bass_merit(line, seen) for line, seen in evidence.items()}
    if melody and merits:
        # A high line that plays alone is the tune for the time being, unless it is the usual bass.
        usual = max(merits, key=lambda line: _standing(merits[line], evidence[line]))
        playing = sum((seen.onsets > 0).astype(int) for seen in evidence.values())
        alone = (playing == 1) & (_observe(melody, bar_times).onsets == 0)
        for line in merits.keys() - {usual}:
            merits[line][alone & (evidence[line].pitch >= _HIGHEST_SOLO_BASS)] = -np.inf
    return _follow(merits, evidence, _BASS_LOYALTY)


def _choose_lead(
    merits: dict[Line, Floats], evidence: dict[Line, _Evidence], bass: list[Stroke]
) -> list[Stroke]:
    """A line is barred from the bars in which the bass has, or doubles, most of its notes."""
    taken = {id(stroke.note) for stroke in bass}
    unison = {(round(stroke.note.start, 1), stroke.note.pitch) for stroke in bass}
    allowed = {}
    for line, merit in merits.items():
        seen = evidence[line]
        doubled = [(round(s.note.start, 1), s.note.pitch) in unison for s in line.strokes]
        lost = np.bincount(seen.bar_of_stroke, doubled, len(merit))
        allowed[line] = np.where(lost > 0.6 * seen.onsets, -np.inf, merit)
    strokes = _follow(allowed, evidence, _LEAD_LOYALTY)
    return [stroke for stroke in strokes if id(stroke.note) not in taken]


def _observe(line: Line, bar_times: Floats) -> _Evidence:
    bars = len(bar_times) - 1
    notes = [stroke.note for stroke in line.strokes]
    starts = np.array([note.start for note in notes])
    ends = np.minimum([note.end for note in notes], np.append(starts[1:], np.inf))
    pitches = np.array([note.pitch for note in notes])
    bar = np.clip(np.searchsorted(bar_times, starts + 0.05) - 1, 0, bars - 1)
    onsets = np.bincount(bar, minlength=bars).astype(float)
    lengths = np.maximum(np.diff(bar_times), 0.01)

    def around(values: ArrayLike) -> Floats:
        return np.convolve(np.asarray(values, float), (1, 2, 1))[1:-1]

    def mean(values: ArrayLike) -> Floats:
        return around(np.bincount(bar, np.asarray(values, float), bars)) / np.maximum(
            around(onsets), 1
        )

    sounded = np.concatenate(([0], np.cumsum(np.maximum(ends - starts, 0))))
    edges = np.column_stack((starts, np.maximum(ends, starts))).ravel()
    cover = np.diff(np.interp(bar_times, edges, np.repeat(sounded, 2)[1:-1])) / lengths
    moves = np.abs(np.diff(pitches, prepend=pitches[0]))
    gaps = np.maximum(np.diff(starts, append=ends[-1]), 0.01)
    used = np.zeros((bars + 2, 12), bool)
    used[bar + 1, pitches % 12] = True
    figures: dict[int, list[int]] = {}
    for number, pitch in zip(bar.tolist(), pitches.tolist(), strict=True):
        figures.setdefault(number, []).append(pitch)
    shapes = {tuple(pitch - figure[0] for pitch in figure) for figure in figures.values()}
    chord_sizes = [
        len({(n.pitch - s.note.pitch) % 12 for n in s.others} - {0}) for s in line.strokes
    ]
    return _Evidence(
        bar,
        onsets,
        np.minimum(np.maximum(2 * cover, onsets / 3), 1),
        mean(pitches),
        around(onsets) / np.maximum(around(lengths * (onsets > 0)), 0.01),
        np.minimum(((used[:-2] | used[1:-1] | used[2:]).sum(1) - 1) / 4, 1),
        mean((moves > 0) & (moves <= 2)) + 0.4 * mean((moves > 2) & (moves <= 5)),
        mean(moves > 7),
        mean(np.minimum(chord_sizes, 2) / 2),
        mean(np.abs(np.diff(np.log(gaps), prepend=np.log(gaps[0]))) > 0.3),
        mean(np.array([note.loudness for note in notes])),
        len(shapes) / len(figures),
    )


def _lead_merits(evidence: dict[Line, _Evidence]) -> dict[Line, Floats]:
    loudest = max((_overall(seen.loudness, seen) for seen in evidence.values()), default=1)
    shadowed = _shadowed(evidence)
    merits = {}
    for line, seen in evidence.items():
        rate = np.log2(np.maximum(seen.rate, 0.1))
        merits[line] = (
            np.interp(seen.pitch, (36, 52, 62, 70, 86, 100), (-2.0, -0.8, 0.1, 0.5, 0.5, -0.3))
            + np.interp(rate, (-1.5, 0.7, 2.4, 3.5), (-1.2, 0, 0, -0.6))
            + 1.0 * seen.variety
            + 1.0 * np.minimum(seen.steps, 0.7)
            - 0.8 * seen.leaps
            - 0.6 * seen.chords
            + 1.2 * np.minimum(seen.rhythm, 0.5)
            + 1.5 * (np.minimum(seen.loudness / max(loudest, 0.01), 1.1) - 1)
            + 0.5 * seen.novelty
            - 0.6 * shadowed[line] ** 3
            + _name_merit(line, _LEAD_NAMES)
            - 1.0 * (line.side is Side.BOTTOM)
        )
    return merits


def _shadowed(evidence: dict[Line, _Evidence]) -> dict[Line, Floats]:
    """The share of each bar's notes that are a second voice: a third to a sixth under a tune."""
    struck: defaultdict[int, set[int]] = defaultdict(set)
    for line in evidence:
        for stroke in line.strokes:
            if not stroke.others:
                struck[round(stroke.note.start * 25)].add(stroke.note.pitch)
    shares = {}
    for line, seen in evidence.items():
        under = [
            any(3 <= above - s.note.pitch <= 9 for above in struck[round(s.note.start * 25)])
            for s in line.strokes
        ]
        counts = np.bincount(seen.bar_of_stroke, under, len(seen.onsets))
        shares[line] = counts / np.maximum(seen.onsets, 1)
    return shares


def _bass_merit(line: Line, seen: _Evidence) -> Floats:
    return np.asarray(
        np.interp(seen.pitch, (24, 40, 50, 60, 72, 90), (1.6, 1.5, 0.7, -0.5, -1.3, -1.8))
        + np.interp(seen.rate, (0, 1.5), (-0.5, 0))
        + 0.5 * np.minimum(seen.variety, 0.5)
        - 0.2 * seen.chords
        + 0.4 * seen.loudness
        + _name_merit(line, _BASS_NAMES)
    )


def _name_merit(line: Line, hints: tuple[tuple[str, float], ...]) -> float:
    return sum(merit for pattern, merit in hints if re.search(pattern, line.part.name.lower()))


def _overall(values: Floats, seen: _Evidence) -> float:
    weights = seen.presence * np.isfinite(values)
    return float((np.where(weights > 0, values, 0) * weights).sum() / max(weights.sum(), 1e-9))


def _standing(merit: Floats, seen: _Evidence) -> float:
    """A line's merit over the whole piece, which is more if it plays for much of it."""
    return _overall(merit, seen) + 0.5 * float(np.sqrt((seen.presence * np.isfinite(merit)).mean()))


def _follow(
    merits: dict[Line, Floats], evidence: dict[Line, _Evidence], loyalty: float
) -> list[Stroke]:
    """The best line for each bar, changing seldom, and by choice where a line falls silent."""
    lines = list(merits)
    if not lines:
        return []
    bars = len(merits[lines[0]])
    gains = np.zeros((bars, len(lines)))
    playing = np.array([(evidence[n].onsets > 0) & np.isfinite(merits[n]) for n in lines]).T
    for column, line in enumerate(lines):
        seen, merit = evidence[line], merits[line]
        allowed = np.isfinite(merit)
        blend = (1 - loyalty) * np.where(allowed, merit, 0) + loyalty * _standing(merit, seen)
        worth = np.logaddexp(0, 2 * (blend)) + 0.1
        gains[:, column] = np.where(allowed, np.sqrt(seen.presence) * worth, -0.01)
    total, columns = gains[0], np.arange(len(lines))
    came_from = np.zeros((bars, len(lines)), np.int64)
    for bar in range(1, bars):
        leaving = total - _SWITCH - _INTERRUPT * playing[bar]
        best = int(leaving.argmax())
        came_from[bar] = np.where(total >= leaving[best], columns, best)
        total = np.maximum(total, leaving[best]) + gains[bar]
    column = int(total.argmax())
    path: list[Line | None] = []
    for bar in reversed(range(bars)):
        path.append(lines[column] if gains[bar, column] >= 0 else None)
        column = int(came_from[bar, column])
    return _gather(path[::-1], evidence)


def _gather(path: list[Line | None], evidence: dict[Line, _Evidence]) -> list[Stroke]:
    strokes = [
        stroke
        for line in dict.fromkeys(path)
        if line
        for stroke, bar in zip(line.strokes, evidence[line].bar_of_stroke.tolist(), strict=True)
        if path[bar] is line
    ]
    return sorted(strokes, key=lambda stroke: stroke.note.start)
