"""What no frame of `duo` mixing exceeds: the sequencer, and every interrupt until the next."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil

from tracker.engine.machine import PITCH_RANGE
from tracker.engine.mixer import ChannelId
from tracker.engine.mixing.duo_interrupts import FRAME_TICKS
from tracker.engine.mixing.duo_method import HIGHEST_UNDER_TONE, Settings, settings
from tracker.engine.mixing.mode import Voice
from tracker.engine.mixing.stage import LongestPath
from tracker.song.limits import FINE_STEPS, LOWEST_NOTE, MAX_VOLUME
from tracker.song.notes import clamp_note

_ACCEPT_TSTATES = 13  # the Z80's own, in interrupt mode 1
_LATE_INTERRUPTS = 4  # by which a frame can start late, to let the upper voice end its cycle
_EXTRA_DUES = 3  # the frame itself, and an edge of the lower voice at each end of it


def duo_ceiling(longest: LongestPath, known: Mapping[str, int], highest: Sequence[int]) -> int:
    sequencer = longest("TvcTwoVoices", known=known)
    entry = _ACCEPT_TSTATES + longest("TvcDuoOtherVector", "TvcDuoChange")
    summing = longest("TvcDuoSum", avoid=["TvcDuoDue"])
    counting = longest("TvcDuoCount", avoid=["TvcDuoDue"])
    due = longest("TvcDuoCount", limits={"TvcDuoFrameLeadAt": 1}) - counting
    waiting = longest("TvcDuoChangeAtFall", "TvcDuoSum", avoid=["TvcDuoChange"]) + summing
    once = (
        longest("TvcDuoChangeAtFall", "TvcDuoSum")
        + longest("TvcDuoFrame", known={"TvcTwoVoices": sequencer, "TvcDuoReturn": 0})
        + (_LATE_INTERRUPTS + 1) * (entry + waiting)
    )

    def interrupts(sound: Settings) -> int:
        period = 2 * sound.timer
        dues = (FRAME_TICKS + _LATE_INTERRUPTS * period) // sound.lower_divider + _EXTRA_DUES
        each = entry + (summing if sound.upper_level else counting)
        return ceil(FRAME_TICKS / period) * each + dues * due

    return once + max(map(interrupts, _busiest_sounds(highest)))


def _busiest_sounds(highest: Sequence[int]) -> Iterator[Settings]:
    """Every upper voice: alone, and over the highest lower voices that it can have."""
    lead = max(highest[ChannelId.LEAD], highest[ChannelId.EFFECT])
    bass = max(highest[ChannelId.BASS], highest[ChannelId.DRUMS])
    lower_top, upper_top = sorted(map(clamp_note, (lead, bass)))
    pitches = range(LOWEST_NOTE * FINE_STEPS, upper_top * FINE_STEPS + 1)
    voices = [Voice(None, pitch, MAX_VOLUME) for pitch in pitches]
    lower = under_tone = silent = Voice(None, 0, 0)
    for upper in voices:
        if upper.note_pitch <= lower_top * FINE_STEPS:
            lower = upper
            if PITCH_RANGE - lower.pitch >= HIGHEST_UNDER_TONE:
                under_tone = lower
        yield settings(silent, upper)
        yield from (settings(upper, other) for other in (lower, under_tone, silent))
