"""Volume, pulse and vibrato sequences that stand for the contours of many notes."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from tracker.importers.arrays import Floats
from tracker.song import model, presets
from tracker.song.limits import FINE_STEPS, MAX_FINE_PITCH, MAX_VOLUME
from tracker.song.presets import Vibrato

SOFTEST = 4  # of a volume that is held
_VOLUME_STEPS = np.array((0, 2, 4, 6, 9, 12, 15))  # few volumes make long runs, which pack small
_SOFTEST_START = 6
_FADED, _STEADY = 3, 0.1  # a volume, and a change of one
_PULSE_STEP, _NARROWEST_PULSE, _SQUARE = 5, 10, 50  # per cent
# In frames.
_LONGEST_ATTACK, _LONGEST_ENVELOPE, _LONGEST_SWEEP = 24, 160, 96
_PULSE_RUN = 3
_CUT = 4

_MOST_NOTES = 48  # of a timbre, that are compared
_MOST_ENVELOPES, _MOST_TRIED = 4, 8
# By how much another envelope must lessen a note's error, and that of all the notes on average.
_CLEARLY_BETTER, _WORTH_ANOTHER = 0.1, 0.03
_SILENCED = 3  # times the error, where the note is not heard at all
_FEWEST_NOTES = 48  # a timbre with fewer counts as having so many
_OFF_PITCH = 8  # sixteenths of a semitone; further off is a slide or a leap
_BETTER_SWING = 0.85  # times the error of the plain vibrato


def volume_sequences(curves: Sequence[Floats]) -> list[model.Sequence[int]]:
    """One for each curve: the timbre's usual one, or one that its release needs."""
    # It errs on the loud side, since a `V` command can only take away.
    usual = _common(curves, _LONGEST_ENVELOPE, 0.6)
    if len(usual) > 3 * _CUT and usual[-1] < usual[-_CUT] / 2:
        usual = usual[:-_CUT]  # the longest notes end there, but a longer one must not
    keys = [curve[:_LONGEST_ENVELOPE].tobytes() for curve in curves]
    counts = Counter(keys)
    shapes, uses = [np.frombuffer(key) for key in counts], np.array(list(counts.values()))
    errors_of = _Errors(shapes)
    sequences, chosen = [_volume(usual)], np.zeros(len(shapes), int)
    errors = errors_of(sequences[0])
    while len(sequences) < _MOST_ENVELOPES:
        worst = np.argsort(-errors * uses, kind="stable")[:_MOST_TRIED]
        tried = [_volume(shapes[it]) for it in worst if errors[it] > _CLEARLY_BETTER]
        gains = [errors - errors_of(sequence) for sequence in tried]
        gains = [np.where(gain > _CLEARLY_BETTER, gain, 0) for gain in gains]
        totals = [gain @ uses for gain in gains]
        if max(totals, default=0) < _WORTH_ANOTHER * max(len(curves), _FEWEST_NOTES):
            break
        best = int(np.argmax(totals))
        chosen[gains[best] > 0] = len(sequences)
        sequences.append(tried[best])
        errors -= gains[best]
    numbers = dict(zip(counts, chosen.tolist(), strict=True))
    return [sequences[numbers[key]] for key in keys]


class _Errors:
    """How far a volume sequence is from each of some curves, in square roots of the level.

    A note's last frames count as much as all the others, since they set off the next attack.
    """

    def __init__(self, curves: Sequence[Floats]) -> None:
        self._roots, self._weights = np.zeros((2, len(curves), max(map(len, curves))))
        for roots, weights, curve in zip(self._roots, self._weights, curves, strict=True):
            roots[: len(curve)] = np.sqrt(curve)
            weights[: len(curve)] = 1 / len(curve)
            weights[max(len(curve) - 2, 0) : len(curve)] += 1 / 2

    def __call__(self, sequence: model.Sequence[int]) -> Floats:
        played = np.take(sequence.steps, np.arange(self._roots.shape[1]), mode="clip")
        errors = abs(self._roots - np.sqrt(played / MAX_VOLUME)) * self._weights
        return np.asarray(errors @ np.where(played, 1, _SILENCED))


def _volume(curve: Floats) -> model.Sequence[int]:
    levels = curve * MAX_VOLUME
    peak = int(np.argmax(levels >= 0.9 * levels.max()))
    # A slow attack on a chip starts from wherever the last note left off, but ours cannot.
    rise = np.maximum(np.maximum.accumulate(levels[:peak]), _SOFTEST_START)
    if peak > _LONGEST_ATTACK:
        rise = rise[np.linspace(0, peak - 1, _LONGEST_ATTACK).astype(int)]
    levels = np.concatenate((rise, np.maximum.accumulate(levels[peak:][::-1])[::-1]))
    # Lead and bass take turns, so a sound of one frame might never be heard.
    levels[:2] = np.maximum(levels[:2], (_SOFTEST_START, SOFTEST)[: len(levels)])
    if np.ptp(levels[-_CUT:]) < _STEADY and levels[-1] >= _VOLUME_STEPS[1]:
        levels = np.maximum(levels, SOFTEST)
    elif levels[-1] < _FADED:
        levels = np.append(levels, 0)
    return _held(_VOLUME_STEPS[np.abs(levels[:, None] - _VOLUME_STEPS).argmin(axis=1)].tolist())


def pulse_sequence(curves: Sequence[Floats]) -> model.Sequence[int]:
    """A wave and its mirror image sound the same, so widths are taken up to a half."""
    widths = _common(
        [0.5 - abs(curve[:_LONGEST_SWEEP] - 0.5) for curve in curves], _LONGEST_SWEEP, 0.5
    )
    steps: list[int] = []
    for start in range(0, len(widths), _PULSE_RUN):
        width = max(float(np.median(widths[start : start + _PULSE_RUN])) * 100, _NARROWEST_PULSE)
        moved = not steps or abs(width - steps[-1]) >= _PULSE_STEP
        steps += [round(width / _PULSE_STEP) * _PULSE_STEP if moved else steps[-1]] * _PULSE_RUN
    return model.Sequence() if set(steps) == {_SQUARE} else _held(steps)


def vibrato_sequence(vibrato: Vibrato, curves: Sequence[Floats]) -> model.Sequence[int]:
    """In step with the curves: a player's vibrato may set out downwards, or keep to one side."""
    depth, period, delay = vibrato
    wave = np.array(presets.vibrato(depth, period, 0).steps)
    compared = sorted(curves, key=len)[:: -(len(curves) // _MOST_NOTES + 1)]
    table = np.full((len(compared), _LONGEST_SWEEP), np.nan)
    for row, curve in zip(table, compared, strict=True):
        row[: len(curve)] = curve[:_LONGEST_SWEEP] * FINE_STEPS

    def error(tried: tuple[int, tuple[int, ...]]) -> float:
        wait, swing = tried
        played = np.concatenate((np.zeros(wait), np.resize(swing, _LONGEST_SWEEP - wait)))
        return float(np.nansum(np.minimum(abs(table - played), _OFF_PITCH)))

    # Each starts from the note itself.
    swings = [wave, -wave]
    if 2 * depth <= MAX_FINE_PITCH:
        above = np.roll(wave, (period + 2) // 4) + depth
        swings += [above, -above]
    waits = range(max(delay - period // 2, 0), delay + period // 2 + 1)
    plain = delay, tuple(wave.tolist())
    best = min(product(waits, (tuple(it.tolist()) for it in swings)), key=error)
    wait, swing = best if error(best) < _BETTER_SWING * error(plain) else plain
    return model.Sequence((0,) * wait + swing, wait)


def _common(curves: Sequence[Floats], frames: int, quantile: float) -> Floats:
    """On each frame, a quantile of the curves that last so long. Longer ones count for more."""
    curves = [curve[:frames] for curve in curves]
    lengths = np.array([len(curve) for curve in curves])
    order = np.argsort(lengths, kind="stable")
    time = np.cumsum(lengths[order])
    picks = np.searchsorted(time, np.linspace(0, time[-1], _MOST_NOTES + 2)[1:-1])
    table = np.full((_MOST_NOTES, lengths[order[picks[-1]]]), np.nan)
    for row, index in enumerate(order[picks]):
        table[row, : lengths[index]] = curves[index]
    ranks = np.round((np.isfinite(table).sum(axis=0) - 1) * quantile).astype(int)
    return np.asarray(np.sort(table, axis=0)[ranks, np.arange(table.shape[1])])


def _held(steps: list[int]) -> model.Sequence[int]:
    while len(steps) > 1 and steps[-1] == steps[-2]:
        steps.pop()
    return model.Sequence(tuple(steps))
