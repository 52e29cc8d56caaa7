"""What a `dac` tune gives up to keep within its time and its 15 levels, for a report."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from math import ceil

from tracker.engine.machine import FRAME_HZ
from tracker.engine.mixing.dac.voices import Method, Settings, Sound, frame_waves
from tracker.engine.mixing.stage import Loss
from tracker.engine.timing import clock_text
from tracker.song.model import TRACK_NAMES


class _Kind(StrEnum):
    """The most audible first."""

    LOWER = "an octave or more lower"
    THINNER = "thinner noise"
    QUIETER = "quieter"
    GRIT = "more grit"  # whole edges, without noise to hide them


def describe_losses(frames: Iterable[tuple[Sound, ...]], settings: Settings) -> list[Loss]:
    sounding: Counter[int] = Counter()
    counts: Counter[tuple[int, _Kind]] = Counter()
    first: dict[tuple[int, _Kind], int] = {}
    for frame, sounds in enumerate(frames):
        sounding.update([voice for voice, sound in enumerate(sounds) if sound.volume])
        for loss in _frame_losses(sounds, settings):
            counts[loss] += 1
            first.setdefault(loss, frame)

    def share(voice: int, kind: _Kind) -> str:
        return f"{kind} on {ceil(100 * counts[voice, kind] / sounding[voice])}%"

    found = []
    for voice, name in enumerate(TRACK_NAMES):
        if counts[voice, _Kind.LOWER]:
            when = clock_text(first[voice, _Kind.LOWER] // FRAME_HZ)
            text = f"{name}: {share(voice, _Kind.LOWER)} of its frames, first at {when}"
            found.append(Loss(f"{text}, since high notes take too much time", serious=True))
        if slight := [share(voice, it) for it in list(_Kind)[1:] if counts[voice, it]]:
            found.append(Loss(f"{name}: {', '.join(slight)} of its frames", serious=False))
    return found


def _frame_losses(sounds: tuple[Sound, ...], settings: Settings) -> Iterator[tuple[int, _Kind]]:
    waves = frame_waves(sounds, settings)
    masked = Method.NOISE in [wave.method for wave in waves]
    for voice, (sound, wave) in enumerate(zip(sounds, waves, strict=True)):
        if not wave.level:
            continue
        if wave.drops:
            yield voice, _Kind.THINNER if wave.method is Method.NOISE else _Kind.LOWER
        if wave.level < settings.levels[sound.volume - 1]:
            yield voice, _Kind.QUIETER
        if wave.method is Method.WHOLE and not masked:
            yield voice, _Kind.GRIT
