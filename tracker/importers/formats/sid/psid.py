"""Reads a PSID file by running its player."""

from collections.abc import Callable
from dataclasses import replace

from tracker.errors import TrackerError, option
from tracker.importers.formats.sid import sid_file
from tracker.importers.formats.sid.loops import Loop, LoopFinder
from tracker.importers.formats.sid.machine import Machine
from tracker.importers.formats.sid.recording import MAX_CALLS, NTSC, PAL
from tracker.importers.formats.sid.transcribe import transcribe
from tracker.importers.score import ReadOptions, Score
from tracker.song.limits import MAX_SECONDS

SEARCH_SECONDS = 15 * 60  # for a loop, unless told how long to play
SEARCH_INSTRUCTIONS = 40_000_000
INSTRUCTIONS_A_SECOND = 200_000  # of music: two thirds of all that a C64 can do

_SPARE_INSTRUCTIONS = 1_000_000
_CALL_COST = 100  # logging a call takes as long as this many instructions


def recognises(data: bytes) -> bool:
    return data.startswith(sid_file.MAGICS)


def read(
    data: bytes, options: ReadOptions, progress: Callable[[int, int], None] | None = None
) -> Score:
    file = sid_file.parse(data)
    subtune = file.first_subtune if options.subtune is None else options.subtune
    if not 1 <= subtune <= file.subtunes:
        raise TrackerError(f"there is no subtune {subtune}; the file has 1 to {file.subtunes}")
    machine = Machine(file, subtune, NTSC if file.ntsc or options.ntsc else PAL, options.rate)
    loop = _play(machine, options.seconds, progress)
    warnings = []
    if file.subtunes > 1 and options.subtune is None:
        warnings.append(
            f"this is subtune {subtune} of {file.subtunes}; {option('subtune')} picks another"
        )
    if file.more_chips:
        warnings.append("the tune is for several SID chips; only the first is read")
    if loop is None and options.seconds is None:
        warnings.append(
            f"the tune neither loops nor ends in {machine.times[-1] / 60:.0f} minutes; "
            f"{option('seconds')} sets how much is read"
        )
    recording = machine.recording(loop.end if loop else machine.calls)
    score = transcribe(recording, "PSID", file.title, file.author, warnings)
    if loop is None:
        return score
    if loop.start is None:
        last_end = max((part.notes[-1].end for part in score.parts), default=score.duration)
        return replace(score, duration=last_end, ends=True)
    return replace(score, loop_start=float(recording.times[loop.start]))


def _play(
    machine: Machine, wanted: float | None, progress: Callable[[int, int], None] | None
) -> Loop | None:
    finder = LoopFinder(machine)
    seconds = SEARCH_SECONDS if wanted is None else min(wanted, MAX_SECONDS - 1)
    reported, at_start = 0, machine.processor.instructions
    while True:
        machine.play()
        elapsed, run = machine.times[-1], machine.processor.instructions - at_start
        if run > _SPARE_INSTRUCTIONS + elapsed * INSTRUCTIONS_A_SECOND:
            raise TrackerError(
                "the play routine keeps the processor busy, as sample players do. "
                f"{sid_file.INSTEAD}"
            )
        if loop := finder.after_call():
            return loop
        spent = wanted is None and run + machine.calls * _CALL_COST > SEARCH_INSTRUCTIONS
        if spent or elapsed >= seconds - 1e-6 or machine.calls >= MAX_CALLS:
            return None
        if progress and int(elapsed) > reported:
            reported = int(elapsed)
            progress(reported, int(seconds) + 1)
