"""A drum instrument from what a chip's voice does in a hit: its tones, its noise and its decay."""

from functools import lru_cache

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.importers.chiplog.envelope import frame_levels
from tracker.importers.chiplog.triggers import NOISY, TONE, Trigger
from tracker.importers.score import Drum
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE, NOISE_SPREAD
from tracker.song.model import FixedNote, Instrument, Sequence
from tracker.song.presets import PRESETS

_MOST_STEPS = 5  # frames with a pitch of their own; the last one holds
_NOISE_ABOVE = 16  # semitones from a chip's noise pitch to the noise step that is as bright
_LOWEST_NOISE, _LOWEST_CYMBAL = 72, 84  # lower random notes are heard as notes
_FADE = 4  # levels a frame, by which a hit that the player cuts off dies away


@lru_cache(maxsize=1024)
def drum_sound(trigger: Trigger, drum: Drum, rate: float) -> Instrument:
    """It is no louder and hardly longer than the preset, which is made to sit in a mix."""
    preset = PRESETS[drum]
    calls = [call for call, kind in enumerate(trigger.kinds) if kind in (TONE, NOISY)]
    calls = calls[:: max(round(rate / FRAME_HZ), 1)][: len(preset.volume.steps) + 1]
    if not calls:
        return preset
    steps = [_step(trigger, call, drum) for call in calls[:_MOST_STEPS]]
    while len(steps) > 1 and steps[-1] == steps[-2]:
        steps.pop()
    gate = None if trigger.gate is None else max(trigger.gate, 1) / rate
    # A hit must be at its loudest at once, since on one voice only its first frames are heard.
    levels = np.maximum.accumulate(frame_levels(trigger.envelope, gate, len(calls))[::-1])[::-1]
    volumes = np.rint(levels / max(levels[0], 1e-6) * max(preset.volume.steps))
    volumes[1:] = np.minimum(volumes[1:], _FADE * np.arange(len(calls), 1, -1))
    heard = [int(volume) for volume in volumes if volume]
    if not heard:
        return preset
    return Instrument(preset.name, Sequence((*heard, 0)), Sequence(tuple(steps[: len(heard)])))


def _step(trigger: Trigger, call: int, drum: Drum) -> FixedNote:
    pitch = round(trigger.pitches[call])
    if trigger.kinds[call] == TONE:
        return FixedNote(min(max(pitch, LOWEST_NOTE), HIGHEST_NOTE))
    lowest = _LOWEST_CYMBAL if drum in (Drum.HI_HAT, Drum.CRASH) else _LOWEST_NOISE
    highest = HIGHEST_NOTE - NOISE_SPREAD + 1
    return FixedNote(min(max(pitch + _NOISE_ABOVE, lowest), highest), noise=True)
