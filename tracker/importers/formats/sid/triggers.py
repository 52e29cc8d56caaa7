"""Splits each voice where its envelope is triggered."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.importers.formats.sid.recording import GATE, NOISE, TEST, WAVEFORMS, Recording

SILENT, TONE, NOISY, MUTED = range(4)  # MUTED: the gate is up, but no waveform is chosen

_LOWEST_HZ = 15
_IN_TUNE_FROM_HZ = 100  # SID2MIDI's whole numbers say little about tuning below this
_SILENCE_SECONDS = 0.07  # a shorter gap in the waveform is part of the sound


class Trigger(NamedTuple):
    """What a voice does from one attack to the next. Equal triggers are analysed once."""

    adsr: int
    delay: int  # calls before it sounds
    kinds: bytes  # for each call from then on, until it falls silent
    pitches: tuple[float, ...]
    gate: int | None  # calls until the gate drops; None if it does not
    hard_restart: int | None  # calls until the player cuts it with the quickest release


def tuned_pitches(recording: Recording) -> NDArray[np.float64]:
    """MIDI numbers, shifted so that the tune's own scale falls on whole ones."""
    pitches = 69 + 12 * np.log2(np.maximum(recording.hz, 1) / 440)
    precise = (_kinds(recording) == TONE) & (recording.hz >= _IN_TUNE_FROM_HZ)
    offset = np.angle(np.exp(2j * np.pi * pitches[precise]).sum()) / (2 * np.pi)
    tuned: NDArray[np.float64] = np.round(pitches - offset, 2)
    return tuned


def split_at_triggers(recording: Recording) -> list[list[tuple[int, Trigger]]]:
    """For each voice its triggers, with the call on which each starts."""
    pitches, kinds = tuned_pitches(recording), _kinds(recording)
    gates = (recording.control & GATE).astype(np.uint8)
    adsr, attacks = recording.adsr, recording.attack
    restarts = (np.diff(adsr, axis=0, prepend=0) != 0) & (adsr & np.where(gates, 0xFFF, 0xF) == 0)
    silence = bytes(max(2, round(_SILENCE_SECONDS * recording.rate)))
    seen: dict[Trigger, Trigger] = {}
    voices = []
    for voice in range(pitches.shape[1]):
        kind, gate = kinds[:, voice].tobytes(), gates[:, voice].tobytes()
        restart = restarts[:, voice].tobytes()
        starts = _starts(attacks[:, voice], kinds[:, voice], gates[:, voice], len(silence))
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
                int(adsr[min(sounding, first + len(heard) - 1), voice]),
                first - start,
                heard,
                tuple(pitches[first : first + len(heard), voice].tolist()),
                None if dropped < 0 else dropped - start,
                None if hard_restart < 0 else hard_restart - start,
            )
            triggers.append((start, seen.setdefault(trigger, trigger)))
        voices.append(triggers)
    return voices


def _kinds(recording: Recording) -> NDArray[np.uint8]:
    control = recording.control
    kinds = np.select(
        [
            (control & TEST > 0) | (recording.hz <= 0),
            control & NOISE > 0,
            recording.hz < _LOWEST_HZ,
            control & WAVEFORMS > 0,
            control & GATE > 0,
        ],
        [SILENT, NOISY, SILENT, TONE, MUTED],
        SILENT,
    )
    return kinds.astype(np.uint8)


def _starts(
    attacks: NDArray[np.bool_], kinds: NDArray[np.uint8], gates: NDArray[np.uint8], silence: int
) -> list[int]:
    """Attacks, and calls where a voice whose gate stayed up comes back after a silence."""
    sounding = np.flatnonzero((kinds == TONE) | (kinds == NOISY))
    back = sounding[np.diff(sounding, prepend=-silence - 1) > silence]
    struck = np.flatnonzero(attacks)
    last_attack = np.concatenate(([-silence - 1], struck))[np.searchsorted(struck, back, "right")]
    back = back[(gates[back] > 0) & (back - last_attack > silence)]
    starts: list[int] = np.union1d(struck, back).tolist()
    return starts
