"""Finds where notes start in a voice that has no gate, from its steps of level and pitch."""

from itertools import pairwise

import numpy as np

from tracker.importers.arrays import Bools, Floats, Ints, Singles

_JUMP = 0.7  # semitones in one call; less is vibrato or a slide
_CLEAR_RISE = 1.5  # a ratio of levels: two steps of a chip's volume. One may be a tremolo
_SHARP_RISE = 1.9
_NEAR_PEAK = 0.75
_SHORTEST_NOTE = 0.05  # seconds
_ATTACK_SECONDS = 0.07
_HELD_SECONDS = 0.09  # quicker steps of pitch are an arpeggio


def find_attacks(
    level: Singles, hz: Floats, noise: Bools, restart: Bools, rate: float
) -> list[int]:
    """The calls on which a note or a drum starts. Each has a level above 0."""
    sounding = level > 0
    pitch = 12 * np.log2(np.maximum(hz, 1))
    jump = ((np.abs(np.diff(pitch, prepend=0)) >= _JUMP) & ~noise) | (noise != _before(noise))
    step = jump & (_calls_since(jump) > _HELD_SECONDS * rate)
    burst = noise & (_calls_since(noise) > _SHORTEST_NOTE * rate)
    certain = sounding & (restart | ~_before(sounding))
    rise = _rises(level, jump, step | burst, rate)
    starts: list[int] = []
    peak, seen = 0.0, 0
    for call in np.flatnonzero(certain | (sounding & (rise | burst | (step & ~noise)))).tolist():
        peak, seen = max(peak, level[seen:call].max(initial=0)), call
        if not certain[call]:
            # A new pitch in a note that is fading is played legato.
            struck = rise[call] or burst[call] or level[call] >= _NEAR_PEAK * peak
            # A snare may start with a tone, and turn to noise as it fades.
            shortest = _SHORTEST_NOTE if rise[call] else _HELD_SECONDS
            if not struck or call - starts[-1] < shortest * rate:
                continue
        starts.append(call)
        peak = 0
    return starts


def _rises(level: Singles, jump: Bools, step: Bools, rate: float) -> Bools:
    """Where the level starts to rise for a new note, and not in a swell or a tremolo."""
    edges = np.flatnonzero(np.diff(level, prepend=-1))
    levels, starts = level[edges].tolist(), [*edges.tolist(), len(level)]
    lengths = [end - start for start, end in pairwise(starts)]
    brief = _ATTACK_SECONDS * rate
    found = np.zeros(len(level), bool)
    for run in range(1, len(levels)):
        low, call, trough = levels[run - 1], starts[run], starts[run - 1]
        if not 0 < low < levels[run]:
            continue
        if run == 1 or levels[run - 2] < low:  # it was rising already
            sharp = levels[run] >= _SHARP_RISE * low and lengths[run - 1] > brief
            found[call] = sharp or step[call]
            continue
        top = run
        while top + 1 < len(levels) and levels[top + 1] > levels[top]:
            top += 1
        accent = top == run and lengths[run] * 2 <= lengths[run - 1]
        # A soft attack starts before its level passes that of the note before it.
        early = max(trough, call - int(brief))
        if (steps := step[early : call + 1]).any():
            found[early + steps.argmax()] = True
        elif accent or levels[top] >= _CLEAR_RISE * low:
            dropped = top > run and levels[run - 2] >= _CLEAR_RISE * low
            soft = early == trough and (dropped or (jump[trough] and not jump[call]))
            found[trough if soft else call] = True
    return found


def _before(flags: Bools) -> Bools:
    return np.concatenate(([False], flags[:-1]))


def _calls_since(events: Bools) -> Ints:
    """For each call, how long ago the last event before it was."""
    calls = np.arange(len(events))
    latest = np.maximum.accumulate(np.where(_before(events), calls - 1, -len(events)))
    return calls - latest
