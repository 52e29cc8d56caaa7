"""Reads an AY file, for the ZX Spectrum or the Amstrad CPC, by running its player."""

from tracker.cpu.z80_cores import quickest_core
from tracker.engine.timing import clock_text
from tracker.importers.chiplog.chip_log import check_rate, even_times
from tracker.importers.chiplog.loop_finder import Call
from tracker.importers.chiplog.playing import ONLY_SAMPLES, play_to_loop
from tracker.importers.formats.psg import ay8910, ay_file
from tracker.importers.formats.psg.ay_player import INTERRUPT_HZ, AyPlayer
from tracker.importers.formats.psg.psg_score import SAMPLES_WARNING, score_of
from tracker.importers.header_names import header_names
from tracker.importers.options import ReadOptions
from tracker.importers.score import Score
from tracker.importers.subtunes import Subtunes
from tracker.system.errors import TrackerError, option
from tracker.system.progress import Progress

OPTIONS = ("subtune", "rate")

_SILENT_FRAMES, _BEEPER_FRAMES = 500, 100  # before the chip's first sound; more are refused
_FEWEST_FRAMES = 5  # of the beeper or of samples: clearing a port may look like either
_FEWEST_PITCHES = 3  # with fewer, the chip only adds drums to a tune for the beeper
_SEARCH_MARGIN = 40  # seconds past two passes of the stated length, to be sure of a loop


class _Player(AyPlayer):
    def play(self) -> Call:
        call = super().play()
        if not self.sounding_frames and (
            self.calls > _SILENT_FRAMES or self.beeper_frames > _BEEPER_FRAMES
        ):
            raise TrackerError(_why_silent(self))
        return call


def recognises(data: bytes) -> bool:
    return data.startswith((b"ZXAYEMUL", b"ZXAYAMAD", b"ZXAYSTRC", b"ZXAYST11"))


def subtunes(data: bytes, options: ReadOptions) -> Subtunes:
    file = ay_file.parse(data)
    return Subtunes(header_names(file.titles, options.encoding)[0], file.first_subtune)


def read(data: bytes, options: ReadOptions, progress: Progress | None = None) -> Score:
    file, warnings = ay_file.parse(data), list[str]()
    subtune = subtunes(data, options).chosen(options.subtune, warnings)
    program, rate = file.program(subtune), options.rate or INTERRUPT_HZ
    check_rate(rate)
    player = _Player(program, quickest_core(), rate)
    stated = 0 if options.seconds else program.frames
    seconds = 2 * stated / rate + _SEARCH_MARGIN if stated else options.seconds
    loop = play_to_loop(player, seconds, progress, warnings)
    calls = min(loop.end, player.calls) if loop else player.calls
    if not loop and 0 < stated < calls:
        calls = stated
        warnings.append(
            f"the tune neither loops nor ends, so the {clock_text(calls / rate)} that the file "
            f"states is read; {option('seconds')} sets how much"
        )
    if player.beeper_frames >= _FEWEST_FRAMES:
        warnings.append("the tune also plays the Spectrum's beeper; that part of it is left out")
    if player.sample_frames >= _FEWEST_FRAMES:
        warnings.append(SAMPLES_WARNING)
    names, doubts = header_names((file.titles[subtune - 1], file.author), options.encoding)
    times = even_times(max(calls, 1), rate)
    voices = ay8910.voices(*player.log(len(times) - 1), times, player.clock_hz)
    score = score_of(times, voices, loop, "AY", names, [*warnings, *doubts])
    pitches = {note.pitch for part in score.parts for note in part.notes if not note.drum}
    only_drums = len(pitches) < _FEWEST_PITCHES and player.beeper_frames * 2 > player.calls
    if not score.parts or only_drums:
        raise TrackerError(_why_silent(player))
    return score.without_loop_search()  # as for a .sid file


def _why_silent(player: AyPlayer) -> str:
    if player.beeper_frames >= _FEWEST_FRAMES:
        return "this tune is for the Spectrum's beeper; only notes for the AY chip can be imported"
    if player.sample_frames >= _FEWEST_FRAMES:
        return ONLY_SAMPLES
    return f"the tune plays no note in {player.times[-1]:.1f} s"
