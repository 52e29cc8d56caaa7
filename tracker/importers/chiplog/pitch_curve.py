"""Reads the notes in a pitch curve: held pitches and arpeggios, but not attacks or slides."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from tracker.engine.machine import FRAME_HZ
from tracker.song.limits import MAX_SEQUENCE_STEPS

_ATTACK_SECONDS = 0.07  # a first pitch that is over sooner is only the attack
_NOTE_SECONDS = 0.055
_ARPEGGIO_STEP_SECONDS = 0.09  # slower steps are notes
_WIDE_VIBRATO_SECONDS = 0.25
_SLIDE_SECONDS = 0.3  # a note reached sooner than this starts where the slide to it does
_JUMP = 0.7  # semitones in one call
_FLAT = 0.03
_IN_TUNE = 0.3
_VIBRATO_REACH = 1.2  # semitones from the centre, within which this share of a wide vibrato lies
_VIBRATO_SHARE = 0.8
_WIDEST_BEND = 12
_LONGEST_CYCLE = 8
_KNOWN_CYCLES = 32
_WIDEST_CHORD = 36

Curve = tuple[float, ...]  # a MIDI number for each call
Cycle = tuple[int, ...]  # semitones from the note, one for each TVC frame


class Tone(NamedTuple):
    start: int  # an index into the curve
    pitch: int
    cycle: Cycle = ()
    exact: bool = True  # False when a slide or an arpeggio blurs the start


class _Run(NamedTuple):
    """Calls in a row that round to one semitone."""

    start: int
    end: int
    pitch: int

    @property
    def calls(self) -> int:
        return self.end - self.start


class _Stretch(NamedTuple):
    start: int
    end: int
    pitch: int
    steps: tuple[int, ...] = ()  # an arpeggio's pitches, one for each TVC frame


def tones_of_timbre(curves: Mapping[Curve, int], rate: float) -> dict[Curve, list[Tone]]:
    """The notes of gates that are played so often. Long ones show the arpeggios of short ones."""
    found = {curve: _tones(curve, rate) for curve in curves}
    cycles: Counter[Cycle] = Counter()
    for curve, tones in found.items():
        for tone in tones:
            cycles[tone.cycle] += curves[curve]
    known = [cycle for cycle, _ in cycles.most_common(_KNOWN_CYCLES)]
    usual = _usual_cycles(cycles)
    return {
        curve: [
            tone._replace(cycle=_playable(usual.get(tone.cycle, tone.cycle)))
            for tone in tones or [_best_guess(curve, rate, known)]
        ]
        for curve, tones in found.items()
    }


def _usual_cycles(counts: Counter[Cycle]) -> dict[Cycle, Cycle]:
    """For each arpeggio, the commonest that has the same notes in the same order."""
    usual: dict[Cycle, Cycle] = {}
    return {
        cycle: usual.setdefault(tuple(step for step, _ in groupby(cycle)), cycle)
        for cycle, _ in counts.most_common()
    }


def _playable(cycle: Cycle) -> Cycle:
    """A very wide leap is a buzz from a ring modulator or a stray table, not part of a chord."""
    fits = max(map(abs, cycle), default=0) <= _WIDEST_CHORD and len(cycle) <= MAX_SEQUENCE_STEPS
    return cycle if fits else ()


def _tones(curve: Sequence[float], rate: float) -> list[Tone]:
    """The notes of one gate. Empty if it is too short, or no pitch is held."""
    found: list[Tone] = []
    left = 0
    for stretch in _stretches(curve, rate):
        pitch = _root(stretch, found[-1] if found else None, round(curve[0]))
        cycle = _from_root([step - pitch for step in stretch.steps])
        if not found and _is_bend(curve, stretch, rate):
            found += [Tone(0, round(curve[0])), Tone(stretch.start, pitch, cycle, exact=False)]
        elif not found:
            found.append(Tone(0, pitch, cycle))
        elif pitch != found[-1].pitch or (cycle and found[-1].cycle not in ((), cycle)):
            start = left if stretch.start - left <= _SLIDE_SECONDS * rate else stretch.start
            exact = stretch.start == left and not cycle and _jumps(curve, left)
            found.append(Tone(start, pitch, cycle, exact))
        elif cycle:
            found[-1] = found[-1]._replace(cycle=cycle)
        left = stretch.end
    return found


def _best_guess(curve: Sequence[float], rate: float, known: Sequence[Cycle]) -> Tone:
    """The note of a gate in which `_tones` finds none, given the arpeggios of the same sound."""
    runs = _runs(curve)
    first = runs[0].pitch
    offsets = [run.pitch - first for run in runs]
    for cycle in known:
        if set(offsets) <= set(cycle):
            return Tone(0, first, cycle)
    moves = [after - before for before, after in pairwise(offsets)]
    if 2 <= len(moves) < _LONGEST_CYCLE and min(map(abs, moves)) > 2 and moves[0] > 0:
        chord = runs[: offsets.index(0, 1)] if 0 in offsets[1:] else runs
        if len(chord) > 2:
            return Tone(0, first, tuple(step - first for step in _frames(chord, rate)))
    if 0 in offsets[1:] or all(abs(move) == 1 for move in moves):
        return Tone(0, first)
    return Tone(0, max(reversed(runs), key=lambda run: run.calls).pitch)


def _runs(curve: Sequence[float]) -> list[_Run]:
    runs, start = [], 0
    for pitch, calls in groupby(map(round, curve)):
        end = start + sum(1 for _ in calls)
        runs.append(_Run(start, end, pitch))
        start = end
    return runs


def _stretches(curve: Sequence[float], rate: float) -> Iterator[_Stretch]:
    runs = _runs(curve)
    index = unexplained = 0
    while index < len(runs):
        stretch, used = _arpeggio(curve, runs, index, rate)
        if stretch is None and _is_held(curve, runs[index], rate):
            stretch = _Stretch(*runs[index])
        if stretch:
            yield from _wide_vibrato(curve, unexplained, stretch.start, rate)
            yield stretch
            unexplained = stretch.end
        index += used
    yield from _wide_vibrato(curve, unexplained, len(curve), rate)


def _arpeggio(
    curve: Sequence[float], runs: list[_Run], first: int, rate: float
) -> tuple[_Stretch | None, int]:
    """The arpeggio that starts at a run, if one does, and how many runs are dealt with."""
    slowest = _ARPEGGIO_STEP_SECONDS * rate
    best_period = best_end = 0
    for period in range(2, min(_LONGEST_CYCLE + 1, len(runs) - first)):
        if max(runs[first].calls, runs[first + period - 1].calls, runs[first + 1].calls) > slowest:
            break
        end = first + period
        while end < len(runs) and runs[end].pitch == runs[end - period].pitch:
            if runs[end].calls > slowest:
                break
            end += 1
        repeated = end - first - period
        if end > best_end and (repeated >= period or (repeated >= 2 and end == len(runs))):
            best_period, best_end = period, end
            if repeated > _LONGEST_CYCLE:
                break
    if not best_period:
        return None, 1
    start, end = runs[first].start, runs[best_end - 1].end
    # The first and the last step may be cut short or drawn out, so take a round between them.
    middle = first + max(1, best_end - first - best_period - 1)
    cycle = runs[middle : middle + best_period]
    pitches = [run.pitch for run in cycle]
    widest_move = max(abs(after - before) for before, after in pairwise(pitches))
    if widest_move == 1 or not all(_jumps(curve, run.start) for run in cycle):
        centre = sum(curve[cycle[0].start : cycle[-1].end]) / (cycle[-1].end - cycle[0].start)
        before = round(curve[max(0, start - 1)])
        pitch = before if abs(before - centre) <= 1 else round(centre)
        return _Stretch(start, end, pitch), best_end - first
    return _Stretch(start, end, min(pitches), _frames(cycle, rate)), best_end - first


def _frames(cycle: Sequence[_Run], rate: float) -> tuple[int, ...]:
    """Every step gets a frame at least, so that a multispeed arpeggio loses no note."""
    lengths = [max(1, round(run.calls * FRAME_HZ / rate)) for run in cycle]
    return tuple(run.pitch for run, n in zip(cycle, lengths, strict=True) for _ in range(n))


def _is_held(curve: Sequence[float], run: _Run, rate: float) -> bool:
    shortest = (_ATTACK_SECONDS if run.start < _ATTACK_SECONDS * rate else _NOTE_SECONDS) * rate
    if run.calls < shortest:
        return False
    values = curve[run.start : run.end]
    if _jumps(curve, run.start):
        return run.calls >= _ATTACK_SECONDS * rate or max(values) - min(values) < _FLAT
    # A slide or a wide vibrato passes through semitones that are not notes.
    stays = Counter(values).most_common(1)[0][1] >= max(_ATTACK_SECONDS * rate, run.calls / 4)
    in_tune = abs(sum(values) / len(values) - run.pitch) < _IN_TUNE
    return in_tune and (stays or _turns(values) >= 2)


def _is_bend(curve: Sequence[float], first: _Stretch, rate: float) -> bool:
    """Whether the first held pitch is reached by an audible bend from another note."""
    struck = round(curve[0])
    return (
        first.start >= _ATTACK_SECONDS * rate
        and 0 < abs(first.pitch - struck) <= _WIDEST_BEND
        and abs(curve[0] - struck) < _IN_TUNE
        and not any(_jumps(curve, call) for call in range(1, first.start))
    )


def _wide_vibrato(curve: Sequence[float], start: int, end: int, rate: float) -> Iterator[_Stretch]:
    """A note whose vibrato is too wide and too uneven to be found any other way."""
    values = curve[start:end]
    if len(values) >= _WIDE_VIBRATO_SECONDS * rate and _turns(values) >= 3:
        centre = median_low(values)
        near = sum(abs(value - centre) <= _VIBRATO_REACH for value in values)
        if near >= _VIBRATO_SHARE * len(values):
            yield _Stretch(start, end, round(centre))


def _jumps(curve: Sequence[float], index: int) -> bool:
    return index == 0 or abs(curve[index] - curve[index - 1]) >= _JUMP


def _turns(values: Sequence[float]) -> int:
    rises = [after > before for before, after in pairwise(values) if after != before]
    return sum(before != after for before, after in pairwise(rises))


def _root(stretch: _Stretch, before: Tone | None, struck: int) -> int:
    """Which of an arpeggio's pitches is the note."""
    if not stretch.steps:
        return stretch.pitch
    if before is None:
        return struck if struck in stretch.steps else stretch.pitch
    if before.cycle:
        moved = stretch.pitch - min(before.cycle)
        if {moved + step for step in before.cycle} == set(stretch.steps):
            return moved
    elif before.pitch in stretch.steps:
        return before.pitch
    return stretch.pitch


def _from_root(steps: list[int]) -> Cycle:
    """The same cycle whatever step it was first heard on."""
    starts = [index for index, step in enumerate(steps) if step == 0 and steps[index - 1] != 0]
    return min((tuple(steps[index:] + steps[:index]) for index in starts), default=())
