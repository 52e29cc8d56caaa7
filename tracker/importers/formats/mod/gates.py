"""Splits a channel's ticks wherever a sample is struck, changed or silenced."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.importers.arrays import Bools, Floats
from tracker.importers.formats.mod.mod_playback import FULL_VOLUME, Playback, has_note, semitones
from tracker.importers.formats.mod.waveform import Sample

_INAUDIBLE = 1
_AMIGA_CHANNELS = 4
_NEW_ATTACK = 16  # a volume that at least doubles and rises by this much sounds like a new note
_QUICKEST_RETRIGGER = 0.05  # seconds; anything quicker is a buzz within one note
# libxmp's effect numbers.
_PORTAMENTOS, _SET_VOLUME, _EXTENDED, _MULTI_RETRIGGER = (0x03, 0x05, 0x7A), 0x0C, 0x0E, 0x1B
_RETRIGGER, _DELAY = 0x9, 0xD


class Gate(NamedTuple):
    """A sample from its attack until it is no longer heard. The arrays have a value a tick."""

    tick: int
    sample: int  # from 0
    instrument: int
    volume: float  # the highest that the channel reaches, 0 to 1
    shifts: Floats  # semitones above the reference rate
    levels: Floats  # the channel's volume times the sample's own, against `volume`


def split_at_attacks(playback: Playback, number: int, samples: Sequence[Sample]) -> list[Gate]:
    channel = playback.channels[:, number].copy()
    if playback.kind == "MOD" and playback.channels.shape[1] == _AMIGA_CHANNELS:
        _swap_loops(channel, samples)
    playing, volumes = channel["sample"], channel["volume"].astype(np.int64)
    own = np.zeros(len(channel))
    for sample in np.unique(playing[playing < len(samples)]).tolist():
        ticks = playing == sample
        own[ticks] = samples[sample].level_at(channel["position"][ticks])
    heard = (volumes > _INAUDIBLE) & (own > 0)
    struck = _struck(channel, playback)
    # An envelope or a sample may rise from silence, but the note starts with its row.
    rising = np.flatnonzero(struck & ~heard).tolist()
    for tick in rising:
        end = tick + 1
        while end < len(heard) and playback.tick_in_row[end] and not (heard[end] or struck[end]):
            end += 1
        heard[tick:end] = end < len(heard) and heard[end] and playback.tick_in_row[end] > 0
    before = np.roll(volumes, 1)
    accented = (playback.tick_in_row == 0) & _sets_volume(channel)
    accented &= volumes >= np.maximum(2 * before, before + _NEW_ATTACK)
    changes = struck | accented | (playing != np.roll(playing, 1)) | (heard != np.roll(heard, 1))
    edges = [0, *(np.flatnonzero(changes[1:]) + 1).tolist()]
    peaks = np.maximum.reduceat(volumes, edges).tolist()
    shifts, levels = semitones(channel), volumes * own
    return [
        Gate(
            first,
            int(playing[first]),
            int(channel["instrument"][first]),
            min(peak / FULL_VOLUME, 1),
            shifts[first:last],
            levels[first:last] / peak,
        )
        for first, last, peak in zip(edges, [*edges[1:], len(heard)], peaks, strict=True)
        if heard[first] and peak > _INAUDIBLE
    ]


def _swap_loops(channel: NDArray[np.void], samples: Sequence[Sample]) -> None:
    """On an Amiga a sample number with no note changes the loop that plays.

    libxmp does that only for files that it is sure were written by ProTracker.
    """
    loops = np.full(256, -1)
    for number, sample in enumerate(samples[:256]):
        loops[number] = -1 if sample.loop is None else sample.loop
    old, new = channel["sample"], channel["instrument"]
    swapped = (old != new) & (loops[old] >= 0) & (loops[new] >= 0)
    channel["position"][swapped] = loops[new[swapped]]
    channel["sample"][swapped] = new[swapped]


def _struck(channel: NDArray[np.void], playback: Playback) -> Bools:
    """The ticks on which the sample starts afresh. libxmp does not say, so the cells must."""
    delay = np.zeros(len(channel), np.int64)
    glides, retriggers = np.zeros((2, len(channel)), bool)
    for effect, value in (("effect", "value"), ("effect2", "value2")):
        extended = np.where(channel[effect] == _EXTENDED, channel[value] >> 4, 0)
        delay = np.where(extended == _DELAY, channel[value] & 15, delay)
        glides |= np.isin(channel[effect], _PORTAMENTOS)
        retriggers |= (extended == _RETRIGGER) | (channel[effect] == _MULTI_RETRIGGER)
    struck: Bools = has_note(channel) & ~glides & (playback.tick_in_row == delay)
    restarts = np.flatnonzero(struck | (retriggers & (channel["position"] == 0)))
    struck[restarts[np.diff(playback.times[restarts], prepend=-1) >= _QUICKEST_RETRIGGER]] = True
    return struck


def _sets_volume(channel: NDArray[np.void]) -> Bools:
    by_effect = channel["effect"] == _SET_VOLUME
    return np.asarray(by_effect | (channel["new_volume"] > 0) | (channel["new_instrument"] > 0))
