"""From the voices of these chips to a score, with the loop or the end that the file gives."""

from collections.abc import Iterable, Sequence
from math import ceil, inf

from tracker.importers.arrays import Floats
from tracker.importers.chiplog.chip_log import MAX_CALLS
from tracker.importers.chiplog.level_log import Voice, level_log
from tracker.importers.chiplog.loop_finder import Loop
from tracker.importers.chiplog.transcribe import transcribe
from tracker.importers.score import Score, check_limits
from tracker.system.errors import TrackerError, option

SAMPLES_WARNING = "the tune also plays samples, such as drums or speech; they are left out"


def calls_to_read(calls: int, rate: float, seconds: float | None, chips: int = 1) -> int:
    calls = max(1, ceil(min(calls, (seconds or inf) * rate - 1e-6)))
    check_limits(seconds=calls / rate)
    if calls * chips > MAX_CALLS:
        raise TrackerError(
            f"it has {calls:,} frames; the limit is {MAX_CALLS // chips:,}. "
            f"Import the start of it with {option('seconds')}"
        )
    return calls


def score_of(
    times: Floats,
    voices: Sequence[Voice],
    loop: Loop | None,
    kind: str,
    names: Sequence[str],
    warnings: Iterable[str],
) -> Score:
    """`names` are the title and the author. A loop that ends after the last call is not used."""
    score = transcribe(level_log(times, voices), kind, names[0], names[1], warnings)
    if loop is None or loop.end >= len(times) or not score.parts:
        return score
    return score.looped(None if loop.start is None else float(times[loop.start]))
