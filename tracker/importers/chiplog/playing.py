"""Runs an emulated play routine until its tune loops or ends, or a limit is reached."""

from collections.abc import Sequence
from typing import Protocol

from tracker.importers.chiplog.chip_log import MAX_CALLS
from tracker.importers.chiplog.loop_finder import Call, Loop, LoopFinder
from tracker.importers.chiplog.memory_watch import MemoryWatch
from tracker.song.limits import MAX_SECONDS
from tracker.system.errors import option
from tracker.system.progress import Progress

ONLY_SAMPLES = "the tune plays only samples, which have no notes to import"
SEARCH_SECONDS = 15 * 60  # for a loop, unless told how long to play
SEARCH_WORK = 300_000_000  # instructions
_WORK_A_SECOND = 4_000_000  # that is asked for: enough to play samples all the time


class Player(Protocol):
    stack: slice  # of the memory

    @property
    def memory(self) -> bytearray | memoryview: ...

    @property
    def times(self) -> Sequence[float]: ...

    @property
    def work(self) -> int:
        """A measure of the host's time so far, in instructions."""

    def play(self) -> Call: ...


def play_to_loop(
    player: Player,
    wanted: float | None,
    progress: Progress | None,
    warnings: list[str],
) -> Loop | None:
    finder = LoopFinder(MemoryWatch(player.memory, player.stack), player.times)
    seconds = SEARCH_SECONDS if wanted is None else min(wanted, MAX_SECONDS - 1)
    most_work = max(SEARCH_WORK, _WORK_A_SECOND * min(wanted or 0, seconds))
    reported = 0
    while True:
        if loop := finder.after_call(player.play()):
            return loop
        elapsed = player.times[-1]
        if elapsed >= seconds - 1e-6 or player.work > most_work or len(player.times) > MAX_CALLS:
            break
        if progress and int(elapsed) > reported:
            reported = int(elapsed)
            progress(reported, int(seconds) + 1)
    if player.work > most_work:
        warnings.append(
            f"the tune takes so long to run that only {elapsed:.0f} s are read; "
            f"{option('seconds')} asks for more"
        )
    elif wanted is None:
        warnings.append(
            f"the tune neither loops nor ends in {elapsed / 60:.0f} minutes; "
            f"{option('seconds')} sets how much is read"
        )
    return None
