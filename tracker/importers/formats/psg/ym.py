"""Reads a YM file: the AY's registers, frame by frame."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tracker.importers.chiplog.chip_log import check_rate, even_times
from tracker.importers.chiplog.loop_finder import Loop
from tracker.importers.formats.psg import ay8910, ym_file
from tracker.importers.formats.psg.psg_score import calls_to_read, score_of
from tracker.importers.formats.psg.register_writes import check_clock
from tracker.importers.formats.psg.ym_effects import NOT_WRITTEN, effects
from tracker.importers.header_names import header_names
from tracker.importers.options import ReadOptions
from tracker.importers.score import Drum, Note, Part, Score, check_limits
from tracker.song.presets import PRESETS
from tracker.system.progress import Progress

OPTIONS = ("rate",)

_SAMPLES_PART = 5
_DRUM_SECONDS, _DRUM_PITCH = 0.12, 60
_ENDING_SECONDS = 2  # of silence


def recognises(data: bytes) -> bool:
    return ym_file.is_ym(data)


def read(data: bytes, options: ReadOptions, progress: Progress | None = None) -> Score:
    file = ym_file.parse(data)
    rate, length = options.rate or file.rate, len(file.frames)
    check_rate(rate)
    check_clock("AY", file.clock_hz)
    count = calls_to_read(length, rate, options.seconds)
    times = even_times(count, rate)
    registers, timer_hz, hits = effects(file, count)
    restarts = registers[:, ay8910.SHAPE] != NOT_WRITTEN
    shapes = np.insert(registers[restarts, ay8910.SHAPE], 0, 0)
    registers[:, ay8910.SHAPE] = shapes[np.cumsum(restarts)]
    voices = ay8910.voices(registers, restarts, times, file.clock_hz, timer_hz)
    loop = None if file.loop is None or file.loop >= length else Loop(file.loop, length)
    # The format cannot say that a tune ends, but silence can.
    tail = min(round(_ENDING_SECONDS * rate), length - (file.loop or 0) if loop else length)
    if not any(it.level[-tail:].any() for it in voices) and max(hits, default=-1) < count - tail:
        loop = Loop(None, length)
    names, warnings = header_names(file.names, options.encoding)
    score = score_of(times, voices, loop, "YM", names, warnings)
    if file.version < 5:
        score = replace(score, assumed=(f"an Atari ST's clock, and {rate:g} frames a second",))
    if file.version == 2 and hits:
        score = replace(score, assumed=(*score.assumed, "that the sampled drums are snares"))
    return _with_drums(score, hits, rate) if hits else score


def _with_drums(score: Score, hits: Mapping[int, Drum], rate: float) -> Score:
    check_limits(len(hits))
    frames = sorted(hits)
    duration = max(score.duration, (frames[-1] + 1) / rate)
    limits = [*(frame / rate for frame in frames[1:]), duration]
    notes = tuple(
        Note(start, min(start + _DRUM_SECONDS, limit), _DRUM_PITCH, PRESETS[drum], drum=drum)
        for (start, drum), limit in zip(((n / rate, hits[n]) for n in frames), limits, strict=True)
    )
    drums = Part(_SAMPLES_PART, "Samples", notes)
    return replace(score, parts=(*score.parts, drums), duration=duration)
