"""A chip log for voices that have no gate: notes and envelopes are found in their levels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tracker.importers.arrays import Bools, Floats, Singles
from tracker.importers.chiplog.attacks import find_attacks
from tracker.importers.chiplog.chip_log import ChipLog
from tracker.importers.chiplog.level_envelopes import LevelEnvelope, group_envelopes
from tracker.importers.score import check_limits

_AUDIBLE = 0.04  # of the tune's highest level
_FADED = 0.1  # of a note's highest level


class Voice(NamedTuple):
    """Each array has a value for each call."""

    name: str
    hz: Floats  # for noise, how bright it is: above C5 for a hi-hat
    level: Singles  # the amplitude that is heard, 0 to 1; 0 if there is neither tone nor noise
    noise: Bools
    pulse: Singles
    restart: Bools  # a note is known to start, whatever the level does


def level_log(times: Floats, voices: Sequence[Voice]) -> ChipLog:
    names, *columns = zip(*voices, strict=True)
    hz, level, noise, pulse, restart = (np.column_stack(column) for column in columns)
    rate = len(hz) / float(times[-1])
    heard = np.where(level >= _AUDIBLE * level.max(), level, 0)
    gate, attack = np.zeros((2, *hz.shape), bool)
    timbre = np.zeros(hz.shape, np.int32)
    envelopes = [LevelEnvelope(0, (1,))]  # for the time before a voice's first note
    for voice, levels in enumerate(heard.T):
        starts = find_attacks(levels, hz[:, voice], noise[:, voice], restart[:, voice], rate)
        attack[starts, voice] = True
        check_limits(int(attack.sum()))
        limits = [*starts[1:], len(levels)]
        notes = [_held(levels[start:limit]) for start, limit in zip(starts, limits, strict=False)]
        waves = list(zip(noise[starts, voice].tolist(), pulse[starts, voice].tolist(), strict=True))
        timbres, found = group_envelopes(notes, waves, rate, first_timbre=len(envelopes))
        envelopes += found
        for start, limit, note, number in zip(starts, limits, notes, timbres, strict=False):
            gate[start : start + len(note), voice] = True
            timbre[start:limit, voice] = number
    return ChipLog(
        names,
        times,
        hz,
        level=level,
        tone=~noise & (level > 0),
        noise=noise,
        pulse=pulse,
        gate=gate,
        attack=attack,
        hard_restart=np.zeros_like(gate),
        timbre=timbre,
        envelope=envelopes.__getitem__,
    )


def _held(levels: Singles) -> Singles:
    """The levels from an attack until the note has faded."""
    return levels[: np.flatnonzero(levels >= _FADED * levels.max())[-1] + 1]
