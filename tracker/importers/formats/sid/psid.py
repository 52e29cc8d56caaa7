"""Reads a .sid file, PSID or RSID, by running its player."""

from collections.abc import Callable
from dataclasses import replace

from tracker.errors import TrackerError, option
from tracker.importers.formats.sid import sid_file
from tracker.importers.formats.sid.emulator.cpu import Halted
from tracker.importers.formats.sid.loops import Loop, LoopFinder
from tracker.importers.formats.sid.machine import Machine
from tracker.importers.formats.sid.recording import MAX_CALLS, NTSC, PAL
from tracker.importers.formats.sid.transcribe import transcribe
from tracker.importers.score import ReadOptions, Score
from tracker.song.limits import MAX_SECONDS

OPTIONS = ("subtune", "rate", "ntsc")

SEARCH_SECONDS = 15 * 60  # for a loop, unless told how long to play
SEARCH_WORK = 300_000_000  # see Machine.work
_FEWEST_SAMPLE_FRAMES = 2  # clearing the chip may look like a sample
_WORK_A_SECOND = 4_000_000  # that is asked for: enough to play samples all the time


def recognises(data: bytes) -> bool:
    return sid_file.is_sid(data)


def read(
    data: bytes, options: ReadOptions, progress: Callable[[int, int], None] | None = None
) -> Score:
    file = sid_file.parse(data, options.encoding)
    subtune = file.first_subtune if options.subtune is None else options.subtune
    if not 1 <= subtune <= file.subtunes:
        raise TrackerError(f"there is no subtune {subtune}; the file has 1 to {file.subtunes}")
    machine = Machine(file, subtune, NTSC if file.ntsc or options.ntsc else PAL, options.rate)
    warnings = []
    if file.subtunes > 1 and options.subtune is None:
        warnings.append(
            f"this is subtune {subtune} of {file.subtunes}; {option('subtune')} picks another"
        )
    try:
        loop = _play(machine, options.seconds, progress, warnings)
    except Halted as halt:
        if not machine.has_triggered:
            raise TrackerError(_why_silent(machine) or str(halt)) from halt
        warnings.append(f"after {machine.times[-1]:.1f} s {halt}; the song ends there")
        loop = Loop(None, machine.calls)
    warnings += [*_left_out(machine), *file.warnings]
    recording = machine.recording(loop.end if loop else machine.calls)
    if machine.runs_freely:
        recording = recording.cut_at(options.seconds)
    score = transcribe(recording, file.kind, file.title, file.author, warnings)
    if not score.parts and (why := _why_silent(machine)):
        raise TrackerError(why)
    if loop is None:
        return score
    if loop.start is None:
        last_end = max((part.notes[-1].end for part in score.parts), default=score.duration)
        return replace(score, duration=last_end, ends=True)
    start = machine.recorded_time(loop.start, loop.end)
    return replace(score, loop_start=start) if start < score.duration else score


def _play(
    machine: Machine,
    wanted: float | None,
    progress: Callable[[int, int], None] | None,
    warnings: list[str],
) -> Loop | None:
    finder = LoopFinder(machine)
    seconds = SEARCH_SECONDS if wanted is None else min(wanted, MAX_SECONDS - 1)
    most_work = max(SEARCH_WORK, _WORK_A_SECOND * min(wanted or 0, seconds))
    reported = 0
    while True:
        machine.play()
        if loop := finder.after_call():
            return _on_calls(machine, loop)
        elapsed = machine.times[-1]
        if elapsed >= seconds - 1e-6 or machine.work > most_work or machine.calls >= MAX_CALLS:
            break
        if progress and int(elapsed) > reported:
            reported = int(elapsed)
            progress(reported, int(seconds) + 1)
    if machine.work > most_work:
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


def _on_calls(machine: Machine, loop: Loop) -> Loop:
    """The same loop, from a call to a call. When a call begins is known only once it is made."""
    if loop.start is None:
        return loop
    later = max(0, machine.is_call.find(1, loop.start, loop.end) - loop.start)
    while machine.calls <= loop.end + later:
        machine.play()
    return Loop(loop.start + later, loop.end + later)


def _why_silent(machine: Machine) -> str | None:
    if address := machine.c64.kernal.basic_call:
        return (
            f"the tune needs the C64's BASIC, which it calls at {address:04X}h. {sid_file.INSTEAD}"
        )
    if machine.c64.sample_frames > _FEWEST_SAMPLE_FRAMES:
        return "the tune plays only samples, which have no notes to import"
    why = machine.player.why_silent()
    return why and f"{why}. {sid_file.INSTEAD}"


def _left_out(machine: Machine) -> list[str]:
    warnings = []
    if machine.c64.sample_frames > _FEWEST_SAMPLE_FRAMES:
        warnings.append("the tune also plays samples, such as drums or a bass; they are left out")
    if address := machine.c64.kernal.basic_call:
        warnings.append(
            f"the tune calls the C64's BASIC at {address:04X}h, which is not there; "
            "some notes may be wrong"
        )
    return warnings
