"""Takes a note's pitch contour apart: the way to the note, its vibrato and its slides."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tracker.importers.arrays import Floats
from tracker.importers.contour import Contour
from tracker.importers.pitches import turning_points
from tracker.song.limits import FINE_STEPS, MAX_ARPEGGIO
from tracker.song.presets import Vibrato

# All in semitones.
_STILL = 0.2  # from lowest to highest
_ARRIVED = 0.25
_JUMP = 0.7  # in one frame
_LEAP = 2.5
_SMALLEST_SLIDE = 0.75
_WIDEST_SWING = 4.5
_SHALLOWEST_VIBRATO = 2 / FINE_STEPS
# In frames.
_SHORTEST_APPROACH = 2
_QUICKEST_VIBRATO, _SLOWEST_VIBRATO = 3, 24
_SHORTEST_CYCLE, _LONGEST_CYCLE = 5, 16
_SPECTRUM = 512
_IN_STEP = 0.8  # the share of frames that repeat the round before
_BUZZ = 0.25  # the share of its frames on which a note leaps


class PitchMoves(NamedTuple):
    approach: int = 0  # the frames in which it slides to its note
    start: float = 0  # from so many semitones away
    vibrato: Vibrato | None = None
    # Where it goes after that, in semitones on each frame; empty if it stays.
    slide: tuple[float, ...] = ()
    cycle: tuple[int, ...] = ()  # an arpeggio too long or uneven for the reader to have found


_NONE = PitchMoves()


def pitch_moves(contour: Contour) -> PitchMoves:
    return _NONE if contour.cycle or len(contour.pitch) < 3 else _moves(contour.pitch.tobytes())


@lru_cache(maxsize=4096)
def _moves(packed: bytes) -> PitchMoves:
    played = np.frombuffer(packed)
    moves = np.diff(played)
    steps = _without_jumps(moves)
    leaps = np.count_nonzero(abs(moves) >= _LEAP)
    if leaps >= max(2, _BUZZ * len(moves)) and moves.min() <= -_LEAP and moves.max() >= _LEAP:
        return PitchMoves(cycle=_cycle(played))
    pitch = np.concatenate(([0], np.cumsum(steps)))
    if np.ptp(pitch) < _STILL:
        return _NONE
    vibrato, centre = _vibrato(pitch)
    approach = _approach(played)
    start = float(pitch[0] - pitch[approach])
    if abs(start) < _SMALLEST_SLIDE - _ARRIVED or (
        vibrato and abs(start) * FINE_STEPS < 1.5 * vibrato.depth
    ):
        approach, start = 0, 0
    centre = centre - centre[approach]
    centre[:approach] = 0
    slides = np.ptp(centre) >= _SMALLEST_SLIDE + (vibrato.depth / FINE_STEPS if vibrato else 0)
    return PitchMoves(approach, start, vibrato, tuple(centre.tolist()) if slides else ())


def _cycle(pitch: Floats) -> tuple[int, ...]:
    """The shortest round of steps that a leaping pitch keeps to, or as much of one as is played."""
    steps = np.round(pitch).astype(int)
    if not len(steps) >= _SHORTEST_CYCLE or np.abs(steps).max() > MAX_ARPEGGIO:
        return ()
    for length in range(2, min(_LONGEST_CYCLE, len(steps) - 2) + 1):
        if np.mean(steps[length:] == steps[:-length]) >= _IN_STEP:
            return tuple(steps[:length].tolist())
    return tuple(steps.tolist()) if len(steps) <= _LONGEST_CYCLE else ()


def _without_jumps(steps: Floats) -> Floats:
    """A leap is an attack's blip or the next note come early, unless it is part of a run."""
    beside = np.concatenate(([0], steps, [0]))
    in_run = np.maximum(beside[:-2] * steps, beside[2:] * steps) >= steps**2 / 3
    swinging = (beside[:-2] * steps != 0) & (beside[2:] * steps != 0) & (abs(steps) < 2 * _JUMP)
    return np.where((abs(steps) < _JUMP) | (in_run & (abs(steps) < 2 * _LEAP)) | swinging, steps, 0)


def _approach(pitch: Floats) -> int:
    """The frame on which a pitch that sets out for its note gets there, or else 0."""
    arrived = np.flatnonzero(pitch * np.sign(pitch[0]) < _ARRIVED)
    frame = int(arrived[0]) if len(arrived) else len(pitch) - 1
    nearer = abs(pitch[frame]) < abs(pitch[0]) / 2
    return frame if nearer and frame >= _SHORTEST_APPROACH else 0


def _vibrato(pitch: Floats) -> tuple[Vibrato | None, Floats]:
    """The longest run of even swings, and the pitch without it."""
    runs: list[list[int]] = [[]]
    for turn in turning_points(pitch.tolist(), _SHALLOWEST_VIBRATO):
        if runs[-1] and (
            turn - runs[-1][-1] > 0.75 * _SLOWEST_VIBRATO
            or abs(pitch[turn] - pitch[runs[-1][-1]]) > _WIDEST_SWING
        ):
            runs.append([])
        runs[-1].append(turn)
    turns = max(runs, key=len)
    if len(turns) < 2:
        return None, pitch
    middles = [(pitch[one] + pitch[other]) / 2 for one, other in pairwise(turns)]
    times = [(one + other) / 2 for one, other in pairwise(turns)]
    depth = float(np.median(np.abs(np.diff(pitch[turns])))) / 2
    period = round(2 * (turns[-1] - turns[0]) / (len(turns) - 1))
    if len(turns) > 4:
        # A tracker's vibrato drops out on each row's first tick, which adds turns.
        swing = pitch[turns[0] : turns[-1]][:_SPECTRUM]
        power = np.abs(np.fft.rfft(np.diff(swing), _SPECTRUM))
        bins = np.arange(_SPECTRUM // _SLOWEST_VIBRATO, _SPECTRUM // 2)
        best = bins[np.argmax(power[bins] / np.sin(np.pi * bins / _SPECTRUM))]
        period = round(_SPECTRUM / best)
    first = max(turns[0] - (period + 2) // 4, 0)
    last = turns[-1] + period * 3 // 4
    # One swing there and back is a vibrato only if the note ends before it can go on.
    if depth < _SHALLOWEST_VIBRATO or (len(turns) == 2 and last < len(pitch) - 1):
        return None, pitch
    centre = pitch.copy()
    centre[first : last + 1] = np.interp(np.arange(len(pitch))[first : last + 1], times, middles)
    period = min(max(period, _QUICKEST_VIBRATO), _SLOWEST_VIBRATO)
    return Vibrato(round(depth * FINE_STEPS), period, first), centre
