"""Reads a .sid file, PSID or RSID, by running its player."""

from dataclasses import replace

from tracker.cpu.mos6510.core import Halted
from tracker.importers.chiplog.loop_finder import Loop
from tracker.importers.chiplog.playing import ONLY_SAMPLES, play_to_loop
from tracker.importers.chiplog.transcribe import transcribe
from tracker.importers.formats.sid import sid_file
from tracker.importers.formats.sid.sid_log import NTSC, PAL
from tracker.importers.formats.sid.sid_player import SidPlayer
from tracker.importers.options import ReadOptions
from tracker.importers.score import Score
from tracker.importers.subtunes import Subtunes
from tracker.system.errors import TrackerError
from tracker.system.progress import Progress

OPTIONS = ("subtune", "rate", "ntsc")


def recognises(data: bytes) -> bool:
    """A module's title may begin with the same letters, but is not followed by a version."""
    return data[:4] in (b"PSID", b"RSID") and (len(data) < 6 or (not data[4] and data[5] > 0))


def subtunes(data: bytes, options: ReadOptions) -> Subtunes:
    file = sid_file.parse(data, options.encoding)
    return Subtunes([""] * file.subtunes, file.first_subtune)


def read(data: bytes, options: ReadOptions, progress: Progress | None = None) -> Score:
    file = sid_file.parse(data, options.encoding)
    warnings: list[str] = []
    subtune = subtunes(data, options).chosen(options.subtune, warnings)
    player = SidPlayer(file, subtune, NTSC if file.ntsc or options.ntsc else PAL, options.rate)
    try:
        loop = play_to_loop(player, options.seconds, progress, warnings)
        loop = loop and _on_calls(player, loop)
    except Halted as halt:
        if not player.has_triggered:
            raise TrackerError(_why_silent(player) or str(halt)) from halt
        warnings.append(f"after {player.times[-1]:.1f} s {halt}; the song ends there")
        loop = Loop(None, player.calls)
    warnings += [*_left_out(player), *file.warnings]
    log = player.chip_log(loop.end if loop else player.calls)
    if player.runs_freely:
        log = log.cut_at(options.seconds)
    score = transcribe(log, file.kind, file.title, file.author, warnings)
    if not score.parts and (why := _why_silent(player)):
        raise TrackerError(why)
    # The player's memory tells a loop from a repeated passage, which the notes alone cannot.
    score = score.without_loop_search()
    if player.is_called_by_frame:
        score = replace(score, nominal_rate=player.c64.system.frame_hz)
    if loop is None:
        return score
    return score.looped(None if loop.start is None else player.recorded_time(loop.start, loop.end))


def _on_calls(player: SidPlayer, loop: Loop) -> Loop:
    """The same loop, from a call to a call. When a call begins is known only once it is made."""
    if loop.start is None:
        return loop
    later = max(0, player.is_call.find(1, loop.start, loop.end) - loop.start)
    while player.calls <= loop.end + later:
        player.play()
    return Loop(loop.start + later, loop.end + later)


def _why_silent(player: SidPlayer) -> str | None:
    if address := player.c64.kernal.basic_call:
        return (
            f"the tune needs the C64's BASIC, which it calls at {address:04X}h. {sid_file.INSTEAD}"
        )
    if player.plays_samples:
        return ONLY_SAMPLES
    why = player.driver.why_silent()
    return why and f"{why}. {sid_file.INSTEAD}"


def _left_out(player: SidPlayer) -> list[str]:
    warnings = []
    if player.plays_samples:
        warnings.append("the tune also plays samples, such as drums or a bass; they are left out")
    if address := player.c64.kernal.basic_call:
        warnings.append(
            f"the tune calls the C64's BASIC at {address:04X}h, which is not there; "
            "some notes may be wrong"
        )
    return warnings
