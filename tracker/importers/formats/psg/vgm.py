"""Reads a VGM file: a log of the writes to a machine's sound chips."""

import numpy as np

from tracker.importers.chiplog.chip_log import even_times
from tracker.importers.chiplog.loop_finder import Loop
from tracker.importers.chiplog.playing import ONLY_SAMPLES
from tracker.importers.formats.psg import vgm_file
from tracker.importers.formats.psg.psg_score import SAMPLES_WARNING, calls_to_read, score_of
from tracker.importers.formats.psg.vgm_calls import find_calls
from tracker.importers.formats.psg.vgm_chips import chip_voices, other_chips, readable_chips
from tracker.importers.options import ReadOptions
from tracker.importers.score import Score, check_limits
from tracker.system.errors import TrackerError
from tracker.system.progress import Progress

OPTIONS = ()


def recognises(data: bytes) -> bool:
    """A module's title may begin with the same letters, but is not followed by a version."""
    return data.startswith(b"Vgm ") and not any(data[10:12]) and data[9:10] != b"\0"


def read(data: bytes, options: ReadOptions, progress: Progress | None = None) -> Score:
    file = vgm_file.parse(data)
    commands = file.commands(options.seconds)
    check_limits(seconds=min(commands.end / vgm_file.SAMPLE_HZ, options.seconds or np.inf))
    chips, others = readable_chips(file, commands), " and the ".join(other_chips(file, commands))
    read_here = np.any([chip.own for chip in chips], axis=0)
    if not read_here.any():
        raise TrackerError(_why_silent(others, sampled=False))
    calls = np.zeros(len(read_here), np.int32)
    calls[read_here], period = find_calls(commands.times[read_here])
    rate, length = vgm_file.SAMPLE_HZ / period, max(1, round(commands.end / period))
    times = even_times(calls_to_read(length, rate, options.seconds, len(chips)), rate)
    voices, sampled = chip_voices(file, commands, chips, calls, times)
    warnings = [f"the tune also plays the {others}; that part of it is left out"] * bool(others)
    warnings += [SAMPLES_WARNING] * sampled
    looped = round(file.loop_length / period)
    loop = Loop(max(0, length - looped) if looped else None, length) if commands.whole else None
    score = score_of(times, voices, loop, "VGM", file.names(), warnings)
    if not score.parts and (others or sampled):
        raise TrackerError(_why_silent(others, sampled))
    return score


def _why_silent(others: str, sampled: bool) -> str:
    if others:
        return f"this tune is for the {others}; only notes for an AY or an SN76489 can be imported"
    if sampled:
        return ONLY_SAMPLES
    return "this VGM file writes to no AY or SN76489, so it has no notes"
