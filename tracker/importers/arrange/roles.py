"""Chooses the lead and the bass, bar by bar, from how each line behaves."""

import re
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from tracker.errors import TrackerError
from tracker.importers.arrange.doubling import echoes, second_voices
from tracker.importers.arrange.features import Evidence, observe
from tracker.importers.arrange.lines import Line, Side, Stroke, every_onset, hands, without
from tracker.importers.options import ImportOptions
from tracker.importers.score import Score
from tracker.importers.timing.beat_tracking import Floats

_LEAD_NAMES = (
    (r"melod|vocal|\bvox|\bvoice(?! ?\d)|solo|\blead|theme|dallam|\bének", 0.5),
    (r"flute|sax|trumpet|violin|oboe|clarinet|harmonica|fiddle|whistle", 0.3),
    (r"\bpad|chord|rhy?thm|accomp|backing|\barp|echo|delay|harmony|strum", -0.5),
    (r"bass(?!oon)|tuba|timpani|effect|orchestra hit", -1.0),
)
_BASS_NAMES = ((r"bass(?!oon| ?drum)|tuba|basszus", 0.8), (r"timpani|effect", -1.0))
_HIGHEST_SOLO_BASS, _HIGHEST_BASS_PLAYER = 57, 50
_ECHO = 0.8
_SWITCH = 2.5  # the cost of changing line
_INTERRUPT = 2.5  # and more, if the line that is left plays on
_ENTRY_BARS = 2  # of rest, after which a line enters anew


class _Habit(NamedTuple):
    """How a role keeps to its line."""

    loyalty: float  # the weight of merit over the whole piece, beside merit in the bar
    follows_entries: bool  # a tune that enters draws the ear, so taking it interrupts nothing


_LEAD, _BASS = _Habit(0.7, True), _Habit(0.4, False)


@dataclass(frozen=True)
class Roles:
    lead: list[Stroke]
    bass: list[Stroke]
    spare: list[Line]  # every line, the most tuneful first, to fill gaps from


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
    evidence = {line: observe(line, bar_times) for line in lines}
    tuneful = _lead_merits(evidence)
    spare = sorted(lines, key=lambda line: -evidence[line].overall(tuneful[line]))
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
        melody = None
        if lead is None and upper_lines:
            melody, *others = upper_lines
            melody = _as_lead(melody, tuneful[melody], evidence[melody]) if others else melody
        bass = _choose_bass(free, melody, bar_times)
    if lead is None:
        lead = _choose_lead({line: tuneful[line] for line in upper_lines}, evidence, bass)
    if not lead and not bass:  # nothing but drums
        busiest = max(parts.values(), key=lambda part: len(part.notes))
        lead = list(every_onset(busiest, Side.TOP).strokes)
    return Roles(lead, bass, spare)


def _as_lead(line: Line, merit: Floats, seen: Evidence) -> Line:
    """The line without the bars in which it has changed to a bass instrument."""
    standing = np.where(seen.onsets > 0, seen.by_player(merit), -np.inf)
    tuneful = (standing == standing.max()) | (seen.by_player(seen.pitch) > _HIGHEST_BASS_PLAYER)
    return replace(line, strokes=tuple(compress(line.strokes, tuneful[seen.bar_of_stroke])))


def _choose_bass(lines: list[Line], melody: Line | None, bar_times: Floats) -> list[Stroke]:
    lowest = {line.part.number: line for line in lines if line.side is Side.TOP}
    lowest |= {line.part.number: line for line in lines if line.side is Side.BOTTOM}
    if melody:
        lowest[melody.part.number] = without(lowest[melody.part.number], melody)
    evidence = {line: observe(line, bar_times) for line in lowest.values() if line.strokes}
    echoing = echoes(evidence)
    merits = {line: _bass_merit(line, seen, echoing[line]) for line, seen in evidence.items()}
    if melody and merits:
        # A high line that plays alone is the tune for the time being, unless it is the usual bass.
        usual = max(merits, key=lambda n: evidence[n].overall(_standing(merits[n], evidence[n])))
        playing = sum((seen.onsets > 0).astype(int) for seen in evidence.values())
        alone = (playing == 1) & (observe(melody, bar_times).onsets == 0)
        for line in merits.keys() - {usual}:
            merits[line][alone & (evidence[line].pitch >= _HIGHEST_SOLO_BASS)] = -np.inf
    return _follow(merits, evidence, _BASS)


def _choose_lead(
    merits: dict[Line, Floats], evidence: dict[Line, Evidence], bass: list[Stroke]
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
    strokes = _follow(allowed, evidence, _LEAD)
    return [stroke for stroke in strokes if id(stroke.note) not in taken]


def _lead_merits(evidence: dict[Line, Evidence]) -> dict[Line, Floats]:
    loudest = max((seen.overall(seen.loudness) for seen in evidence.values()), default=1)
    under, echoing = second_voices(evidence), echoes(evidence)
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
            - 0.6 * seen.share(under[line]) ** 3
            - _ECHO * seen.share(echoing[line]) ** 2
            + _name_merit(line, _LEAD_NAMES)
            - 1.0 * (line.side is Side.BOTTOM)
        )
    return merits


def _bass_merit(line: Line, seen: Evidence, echoing: list[bool]) -> Floats:
    return np.asarray(
        np.interp(seen.pitch, (24, 40, 50, 60, 72, 90), (1.6, 1.5, 0.7, -0.5, -1.3, -1.8))
        + np.interp(seen.rate, (0, 1.5), (-0.5, 0))
        + 0.5 * np.minimum(seen.variety, 0.5)
        - 0.2 * seen.chords
        + 0.4 * seen.loudness
        - _ECHO * seen.share(echoing) ** 2
        + _name_merit(line, _BASS_NAMES)
    )


def _name_merit(line: Line, hints: tuple[tuple[str, float], ...]) -> float:
    name = "" if line.part.shared else line.part.name.lower()
    return sum(merit for pattern, merit in hints if re.search(pattern, name))


def _standing(merit: Floats, seen: Evidence) -> Floats:
    """The merit of each bar's instrument over the whole piece; more in a line that seldom rests."""
    return seen.by_player(merit) + 0.5 * float(np.sqrt((seen.presence * np.isfinite(merit)).mean()))


def _follow(
    merits: dict[Line, Floats], evidence: dict[Line, Evidence], habit: _Habit
) -> list[Stroke]:
    """The best line for each bar, changing seldom, and by choice where a line falls silent."""
    lines = list(merits)
    if not lines:
        return []
    playing = np.array([(evidence[n].onsets > 0) & np.isfinite(merits[n]) for n in lines]).T
    gains = np.array([_gains(merits[n], evidence[n], habit.loyalty) for n in lines]).T
    total, columns = gains[0], np.arange(len(lines))
    came_from = np.zeros(gains.shape, np.int64)
    for bar in range(1, len(gains)):
        rested = ~playing[max(bar - _ENTRY_BARS, 0) : bar].any(0)
        enters = playing[bar] & rested & habit.follows_entries
        leaving = total - _INTERRUPT * playing[bar]
        best = np.where(enters, total.argmax(), leaving.argmax())
        switched = np.where(enters, total.max(), leaving.max()) - _SWITCH
        came_from[bar] = np.where(total >= switched, columns, best)
        total = np.maximum(total, switched) + gains[bar]
    column = int(total.argmax())
    path: list[Line | None] = []
    for bar in reversed(range(len(gains))):
        path.append(lines[column] if gains[bar, column] >= 0 else None)
        column = int(came_from[bar, column])
    return _gather(path[::-1], evidence)


def _gains(merit: Floats, seen: Evidence, loyalty: float) -> Floats:
    """What each bar of a line is worth: more than silence wherever it is allowed to play."""
    allowed = np.isfinite(merit)
    blend = (1 - loyalty) * np.where(allowed, merit, 0) + loyalty * _standing(merit, seen)
    return np.where(allowed, np.sqrt(seen.presence) * (np.logaddexp(0, 2 * blend) + 0.1), -0.01)


def _gather(path: list[Line | None], evidence: dict[Line, Evidence]) -> list[Stroke]:
    strokes = [
        stroke
        for line in dict.fromkeys(path)
        if line
        for stroke, bar in zip(line.strokes, evidence[line].bar_of_stroke.tolist(), strict=True)
        if path[bar] is line
    ]
    return sorted(strokes, key=lambda stroke: stroke.note.start)
