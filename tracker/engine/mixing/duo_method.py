"""How `duo` mixing plays a pair of voices, as TvcDuoPrepare in player/duo_method.asm works it out.

The tone generator's interrupt is the only clock. It runs in step with the upper voice, whose edges
are therefore exact. The lower voice changes on the interrupt nearest to each of its edges.
"""

from functools import lru_cache
from typing import NamedTuple

from tracker.engine.machine import PITCH_RANGE
from tracker.engine.mixing.mode import Voice

# These are dividers, so a smaller one is a higher note.
HIGHEST_SUMMED = 192  # above B-5, two interrupts a cycle cost too much and go out of tune
LOWEST_ALONE = 768  # below C-4, one interrupt a cycle is too coarse a clock for the frames
HIGHEST_UNDER_TONE = 512  # a lower voice above F#4 would only distort the tone generator's
SLOWEST_TIMER = 256
SILENT_DIVIDER = 2048
# The upper voice's wave, one bit an interrupt from bit 0, at 2, 4 and 8 interrupts a cycle.
WAVES = (0b10101010, 0b11001100, 0b11110000)
TONE_GENERATOR = 0  # in place of a wave


class Settings(NamedTuple):
    timer: int  # the tone generator's divider
    wave: int
    upper_level: int  # added while the wave is high
    lower_divider: int
    low: int  # the level while the lower voice is low
    high: int


def settings(lead: Voice, bass: Voice) -> Settings:
    """The lead gets 8 of the 15 levels, and the bass 7."""
    return _settings(_voice(lead, (lead.volume + 1) // 2), _voice(bass, bass.volume // 2))


def _voice(voice: Voice, level: int) -> tuple[int, int]:
    return PITCH_RANGE - voice.pitch if level else SILENT_DIVIDER, level


@lru_cache(maxsize=4096)
def _settings(lead: tuple[int, int], bass: tuple[int, int]) -> Settings:
    if not lead[1] and bass[0] >= LOWEST_ALONE:
        # The bass stays the lower voice, to keep its phase, and the clock falls in step with it.
        divider = bass[0] + 4 & ~7
        lead, bass = (divider, 0), (divider, bass[1])
    (upper, upper_level), (lower, lower_level) = (bass, lead) if bass[0] < lead[0] else (lead, bass)

    if upper < HIGHEST_SUMMED or (upper < LOWEST_ALONE and not lower_level):
        if lower < HIGHEST_UNDER_TONE:
            lower, lower_level = SILENT_DIVIDER, 0
        low = max(upper_level - lower_level // 2, 0)
        return Settings(upper, TONE_GENERATOR, 0, lower, low, low + lower_level)

    halvings = next((n for n in (1, 2) if upper >> n < SLOWEST_TIMER), 3)
    timer = (upper >> halvings - 1) + 1 >> 1
    return Settings(timer, WAVES[halvings - 1], upper_level, lower, 0, lower_level)
