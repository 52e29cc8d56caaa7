"""Splits each voice at its attacks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.importers.arrays import Bools, Floats
from tracker.importers.chiplog.chip_log import ChipLog
from tracker.importers.chiplog.envelope import Envelope
from tracker.importers.pitches import detuning, midi_pitch

SILENT, TONE, NOISY, MUTED = range(4)  # MUTED: the gate is up, but no waveform is chosen

_LOWEST_HZ = 15
_IN_TUNE_FROM_HZ = 100  # a log in whole hertz says little about tuning below this
_SILENCE_SECONDS = 0.07  # a shorter gap in the waveform is part of the sound


class Trigger(NamedTuple):
    """What a voice does from one attack to the next. Equal triggers are analysed once."""

    envelope: Envelope
    delay: int  # calls before it sounds
    kinds: bytes  # for each call from then on, until it falls silent
    pitches: tuple[float, ...]
    gate: int | None  # calls until the gate drops; None if it does not
    hard_restart: int | None  # calls until the player cuts it with the quickest release


def tuned_pitches(log: ChipLog) -> Floats:
    """MIDI numbers, shifted so that the tune's own scale falls on whole ones."""
    pitches = midi_pitch(np.maximum(log.hz, 1))
    precise = (_kinds(log) == TONE) & (log.hz >= _IN_TUNE_FROM_HZ)
    tuned: Floats = np.round(pitches - detuning(pitches[precise]), 2)
    return tuned


def split_at_triggers(log: ChipLog) -> list[list[tuple[int, Trigger]]]:
    """For each voice its triggers, with the call on which each starts."""
    pitches, kinds = tuned_pitches(log), _kinds(log)
    silence = bytes(max(2, round(_SILENCE_SECONDS * log.rate)))
    seen: dict[Trigger, Trigger] = {}
    voices = []
    for voice in range(pitches.shape[1]):
        kind, gate = kinds[:, voice].tobytes(), log.gate[:, voice].tobytes()
        restart = log.hard_restart[:, voice].tobytes()
        starts = _starts(log.attack[:, voice], kinds[:, voice], log.gate[:, voice], len(silence))
        triggers = []
        for start, end in zip(starts, [*starts[1:], len(kind)], strict=False):
            heard = kind[start:end].lstrip(b"\0")
            first = end - len(heard)
            heard = heard.partition(silence)[0].rstrip(b"\0")
            if not heard:
                continue
            # Until the waveform starts, the envelope may still be that of a hard restart.
            sounding = first + len(heard) - len(heard.lstrip(bytes([MUTED])))
            dropped, hard_restart = gate.find(0, start, end), restart.find(1, sounding + 1, end)
            trigger = Trigger(
                log.envelope(int(log.timbre[min(sounding, first + len(heard) - 1), voice])),
                first - start,
                heard,
                tuple(pitches[first : first + len(heard), voice].tolist()),
                None if dropped < 0 else dropped - start,
                None if hard_restart < 0 else hard_restart - start,
            )
            triggers.append((start, seen.setdefault(trigger, trigger)))
        voices.append(triggers)
    return voices


def _kinds(log: ChipLog) -> NDArray[np.uint8]:
    kinds = np.select(
        [(log.level == 0) | (log.hz <= 0), log.noise, log.hz < _LOWEST_HZ, log.tone, log.gate],
        [SILENT, NOISY, SILENT, TONE, MUTED],
        SILENT,
    )
    return kinds.astype(np.uint8)


def _starts(attacks: Bools, kinds: NDArray[np.uint8], gates: Bools, silence: int) -> list[int]:
    """Attacks, and calls where a voice whose gate stayed up comes back after a silence."""
    sounding = np.flatnonzero((kinds == TONE) | (kinds == NOISY))
    back = sounding[np.diff(sounding, prepend=-silence - 1) > silence]
    struck = np.flatnonzero(attacks)
    last_attack = np.concatenate(([-silence - 1], struck))[np.searchsorted(struck, back, "right")]
    back = back[gates[back] & (back - last_attack > silence)]
    starts: list[int] = np.union1d(struck, back).tolist()
    return starts
