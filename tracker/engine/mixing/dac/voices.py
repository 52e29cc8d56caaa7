"""What player/dac_voices.asm makes of a frame: each voice's level, lengths and method.

Every rule looks at the one frame only, so the preview needs no look ahead, and an effect that a
game fires cannot overload the stage.
"""

from enum import Enum
from functools import cache, lru_cache
from math import ceil
from typing import NamedTuple

from tracker.engine.mixer import TRACKS, ChannelId
from tracker.engine.mixing.dac import waves
from tracker.engine.tuning import split_pitch
from tracker.song.limits import HIGHEST_NOTE, LOWEST_NOTE, MAX_VOLUME
from tracker.song.notes import note_hz

VOICES = len(TRACKS)  # an earlier one has first call on the time
TOP_LEVEL = 15
LONGEST = 0xFFFF  # of a length, in 256ths of a sample
# Time is counted in cycles of a voice with whole edges, in one block.
TIME_SHARE = 3  # kept for each voice, whatever those before it take
VOICE_TIME = 3  # what a voice takes besides its cycles; a silent one passes that on

_OCTAVES = (HIGHEST_NOTE - LOWEST_NOTE) // 12
_NOTES_A_COST = 4
# Of the lowest octave and one note more, downwards.
HALF_CYCLES = tuple(
    round(128 * waves.SAMPLE_HZ / note_hz(HIGHEST_NOTE - 12 * _OCTAVES - down))
    for down in range(13)
)


class Sound(NamedTuple):
    """What a track asks for on one frame."""

    pitch: int  # sixteenths of a semitone
    volume: int
    wave: int = waves.SQUARE


class Settings(NamedTuple):
    """What the exporter settles for a tune."""

    spare_time: int  # of a block, with five voices sounding and their shares set aside
    levels: tuple[int, ...]  # of each volume from 1 up; at least 1, and never falling
    block_time: int  # the samples that go out while the slowest block is mixed

    def __bytes__(self) -> bytes:
        return bytes((self.spare_time, *self.levels, self.block_time))


class Method(Enum):
    WHOLE = "whole edges"
    SPLIT = "split edges"
    NOISE = "noise"


class Wave(NamedTuple):
    """What a voice plays on one frame."""

    level: int
    method: Method
    high: int  # 256ths of a sample
    low: int  # for noise, its number in NOISES
    sweep: int = 0  # what a block adds to both lengths
    drops: int = 0  # octaves, or steps to a thinner noise, that were given up for time


SILENCE = Sound(0, 0)
NO_WAVE = Wave(0, Method.WHOLE, 0, 0)


def _share(whole: int, share: int) -> int:
    """`share` 256ths of `whole`, as TvcAddShare rounds it."""
    return sum(whole >> 8 - bit for bit in range(8) if share >> bit & 1)


def cycle_length(down: int, flat: int) -> int:
    """In 256ths of a sample, for a pitch in semitones and sixteenths below the highest note."""
    octave, semitone = divmod(down, 12)
    half, below = HALF_CYCLES[semitone : semitone + 2]
    return 2 * (half + _share(below - half, flat << 4)) >> _OCTAVES - octave


# The most cycles that can start in a block, for every fourth note downwards.
CYCLES = tuple(
    ceil(256 * (waves.BLOCK_SIZE + 1) / cycle_length(down, 0))
    for down in range(0, HIGHEST_NOTE - LOWEST_NOTE + 1, _NOTES_A_COST)
)


def cycles_at(down: int) -> int:
    return CYCLES[down // _NOTES_A_COST]


@cache
def _lengths(down: int, flat: int, wave: int) -> tuple[int, int, int]:
    """High, low and sweep. A low note's narrow pulse is widened until the rest fits a length."""
    cycle = cycle_length(down, flat)
    half = cycle >> 1
    skew = _share(half, (wave & waves.AMOUNT) << 3)
    if wave & waves.SWEEP:
        return half, cycle - half, skew >> 2
    longer = min(cycle - half + skew, LONGEST)
    return (longer, cycle - longer, 0) if wave & waves.WIDE else (cycle - longer, longer, 0)


def fitted_levels(volumes: tuple[int, ...], levels: tuple[int, ...]) -> list[int]:
    """Each voice's level. An excess is taken from the loudest, and from the later of equals."""
    fitted = [levels[volume - 1] if volume else 0 for volume in volumes]
    excess, loudest = sum(fitted) - TOP_LEVEL, levels[MAX_VOLUME - 1]
    while excess > 0:
        for number in reversed(range(len(fitted))):
            if excess and fitted[number] == loudest:
                fitted[number] -= 1
                excess -= 1
        loudest -= 1
    return fitted


@lru_cache(maxsize=4096)
def frame_waves(sounds: tuple[Sound, ...], settings: Settings) -> tuple[Wave, ...]:
    """For VOICES sounds. Octaves are dropped only if no edge is split and time is still short."""
    spare = settings.spare_time
    played: list[Wave] = []
    splittable: list[tuple[int, int]] = []
    levels = fitted_levels(tuple([sound.volume for sound in sounds]), settings.levels)
    for (pitch, _, wave), level in zip(sounds, levels, strict=True):
        spare += TIME_SHARE
        drops = 0
        if not level:
            spare += VOICE_TIME
            played.append(NO_WAVE)
        elif wave & waves.NOISE:
            noise = (wave - waves.NOISE >> 3) // waves.NOISE_SIZE
            while waves.NOISES[noise + drops].cost > spare:
                drops += 1
            spare -= waves.NOISES[noise + drops].cost
            width = wave & waves.NOISE_WIDTH
            played.append(Wave(level, Method.NOISE, width << 8, noise + drops, 0, drops))
        else:
            note, flat = split_pitch(pitch)
            down = HIGHEST_NOTE - note
            while (cycles := cycles_at(down)) > spare:
                down, drops = down + 12, drops + 1
            spare -= cycles
            high, low, sweep = _lengths(down, flat, wave)
            splittable.append((len(played), cycles))
            is_drum = len(played) == ChannelId.DRUMS
            played.append(Wave(level, Method.WHOLE, high, low, sweep * is_drum, drops))
    for number, cycles in splittable:
        if cycles <= spare:
            spare -= cycles
            played[number] = Wave(levels[number], Method.SPLIT, *played[number][2:])
    return tuple(played)
