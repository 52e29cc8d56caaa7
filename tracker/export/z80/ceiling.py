"""What no TvcFrame of an export exceeds. docs/internals/ceiling.md has the argument."""

from functools import cache
from math import lcm
from typing import NamedTuple

from tracker.cpu.z80_cores import Core, quickest_core
from tracker.engine.clock import TICKS_A_FRAME, swung_ticks
from tracker.engine.controls import Control
from tracker.engine.flatten import Step
from tracker.engine.mixing import stages_of
from tracker.engine.mixing.stage import Stage
from tracker.engine.reach import note_range
from tracker.engine.timing import loop_rows, tune_frames
from tracker.export.build import Build
from tracker.export.pack.tracks import tune_tracks
from tracker.export.z80.paths import Paths
from tracker.export.z80.proof_machine import NO_TUNE, ProofMachine
from tracker.export.z80.tune_states import TuneStates
from tracker.song.limits import HIGHEST_NOTE
from tracker.song.model import Song

# Where TvcFrame has done the rows, and then the tracks' envelopes too.
_ROWS_DONE, _ENVELOPES_DONE = "TvcRowsDone", "TvcEnvelopesDone"
_OUT_OF_RANGE = 0x80  # a transposition that takes every note to its limit
_ROW_JOBS = 3  # a row of this many frames has one for each: two unpack, and one plays
# The states that a search may try: so many for each frame of a pass and a lap, and some to spare.
_STATES_A_FRAME = 2
_SPARE_STATES, _SPARE_ROW_STATES = 10_000, 60_000  # the rows' search is the last that is close


class Ceiling(NamedTuple):
    frame: int  # T-states of TvcFrame, from its entry to its return
    entries: dict[str, int]  # those of the other entries
    stages: dict[Stage, int]  # in place of `frame`, with all their interrupts


def find_ceiling(song: Song, built: Build, core: type[Core] | None = None) -> Ceiling:
    core = core or quickest_core()
    parts = _Parts(song, built, core)
    stages = {stage: parts.stage_frame(stage) for stage in _sharing_stages(song)}
    return Ceiling(parts.frame(), _entry_times(song, built, core), stages)


class _Parts:
    """The most T-states that each part of a frame takes."""

    def __init__(self, song: Song, built: Build, core: type[Core]) -> None:
        self._song, self._built, self._core = song, built, core
        self._tunes = [tune_tracks(song, tune) for tune in song.tunes]
        self._paths = Paths(built, core)
        self._mixed = "TvcMusicMixed" if song.effects else "TvcOutput"
        ends = (self._mixed, _ENVELOPES_DONE, _ROWS_DONE)
        self._states = {end: TuneStates(built, core, end) for end in ends}
        self._rows = self._states[_ROWS_DONE]
        self._passes, self._lengths = (
            {NO_TUNE: 0} | {n: tune_frames(song, tune, passes) for n, tune in enumerate(song.tunes)}
            for passes in (1, 2)
        )
        self._row_work = cache(self._search_rows)

    def frame(self) -> int:
        music = max(map(self._music, self._lengths)) + self._volume() + self._jingle_end()
        known = {"TvcEffectRow": self._effect(), "TvcTick": 0, "TvcEffectVoice": 0}
        return music + self._paths.longest(self._mixed, known=known)

    def stage_frame(self, stage: Stage) -> int:
        """A frame of a stage that shares the CPU with the game. It can be given any tune."""
        song, longest = self._song, self._paths.longest
        clock = max(map(self._row_work, self._lengths)) + self._jingle_end()
        known = {
            "TvcClock": clock + self._spread("TvcClock", "TvcMusicClock"),
            # The path has the effect's TvcTick too, which cannot be told from the tracks'.
            "TvcEffectRow": self._effect() - longest("TvcTick"),
            "TvcEffectVoice": 0,
        }
        tracks = zip(*(it.played for it in self._tunes), strict=True)
        highest = [note_range(song, each, (), False)[-1] for each in tracks]
        return stage.ceiling(longest, known, [*highest, HIGHEST_NOTE * bool(song.effects)])

    def _most_states(self, number: int, spare: int) -> int:
        """0 if the tracks' loops drift apart for longer than that, and the search must fail."""
        most = _STATES_A_FRAME * self._lengths[number] + spare
        loops = [] if number == NO_TUNE else loop_rows(self._song, self._song.tunes[number])
        laps = lcm(*loops) // max(loops, default=1)
        lap = self._lengths[number] - self._passes[number]
        return most if laps * lap < most else 0

    def _music(self, number: int) -> int:
        """From the entry until the music is mixed. The further a search gets, the closer it is."""
        for end in (self._mixed, _ENVELOPES_DONE):
            worst = self._states[end].search(number, self._most_states(number, _SPARE_STATES))
            if worst is not None:
                return worst + self._rest_of_music(end, number)
        return self._row_work(number) + self._rest_of_music(_ROWS_DONE, number)

    def _rest_of_music(self, start: str, number: int) -> int:
        slides = any(step.slide is not None for step in self._steps(number))
        avoid = [] if slides else ["TvcSlide"]
        return self._paths.longest(start, self._mixed, self._unscaled(), avoid)

    def _unscaled(self) -> dict[str, int]:
        """At full volume, as in the searches."""
        scaled = "TvcScaleVolume" in self._built.symbols
        return {"TvcScaleVolume": self._paths.shortest("TvcScaleVolume")} if scaled else {}

    def _volume(self) -> int:
        """What a fade and the master volume add to the one path that the searches take."""
        return self._spread("TvcClock", "TvcMusicClock") + self._spread("TvcScaleVolume")

    def _spread(self, start: str, end: str | None = None) -> int:
        if start not in self._built.symbols:
            return 0
        return self._paths.longest(start, end) - self._paths.shortest(start, end)

    def _search_rows(self, number: int) -> int:
        """From the entry to the end of the rows."""
        worst = self._rows.search(number, self._most_states(number, _SPARE_ROW_STATES))
        return self._drifting_rows(number) if worst is None else worst

    def _drifting_rows(self, number: int) -> int:
        """For tracks that meet in too many ways to try: as if any events could meet."""
        tune, steps, longest = self._song.tunes[number], self._steps(number), self._paths.longest
        known = {"TvcPrepare": self._rows.longest_unpacking(number, 2 * len(steps) + 2)}
        delayed = max((len(step.later) for step in steps), default=0)
        speeds = {tune.speed, *(step.speed for step in steps if step.speed is not None)}
        shortest = min(ticks for speed in speeds for ticks in swung_ticks(tune, speed))
        around = self._rows.around_row_work()
        if not delayed and shortest >= _ROW_JOBS * TICKS_A_FRAME:
            unpacking = longest("TvcRowWork", known=known, avoid=["TvcPlayEvent", "TvcPrepareAll"])
            return around + max(
                unpacking, longest("TvcRowWork", avoid=["TvcPrepare", "TvcCatchUp"])
            )
        routines = ["TvcRowWork"] + ["TvcRunDelays"] * bool(delayed)
        limits = {"TvcCatchUp": max(delayed, 1)}
        return around + sum(longest(name, known=known, limits=limits) for name in routines)

    def _steps(self, number: int) -> list[Step]:
        tracks = () if number == NO_TUNE else self._tunes[number].played
        rows = [step for track in tracks for step in track.steps]
        return rows + [later for step in rows for _, later in step.later]

    def _jingle_end(self) -> int:
        if Control.JINGLE not in self._built.controls:
            return 0
        most = copying = self._rows.search_jingle(NO_TUNE, _SPARE_STATES) or 0
        for number in range(len(self._song.tunes)):
            worst = self._rows.search_jingle(number, self._most_states(number, _SPARE_ROW_STATES))
            most = max(most, copying + self._row_work(number) if worst is None else worst)
        return most

    def _effect(self) -> int:
        """Any effect's row, envelopes and pitch in one frame, however it is transposed or bent."""
        if not self._song.effects:
            return 0
        z80, longest = ProofMachine(self._built, self._core), self._paths.longest
        symbols, memory = z80.symbols, z80.memory
        channel, ram = symbols["TvcSound"], slice(symbols["TvcRam"], symbols["TvcRamEnd"])
        status, pointer = channel + symbols["TvcStatus"], channel + symbols["TvcVoiceField"]
        slide = longest("TvcTick") - longest("TvcTick", avoid=["TvcSlide"])
        voices = longest("TvcEffectVoice", avoid=["TvcStep"]), longest("TvcEffectVoice")
        most = 0
        for number in range(len(self._song.effects)):
            z80.call("TvcStart", NO_TUNE)
            z80.call("TvcEffect", number, _OUT_OF_RANGE)
            seen, sliding = set(), False
            while memory[status] and (state := bytes(memory[ram])) not in seen:
                seen.add(state)
                tstates = z80.call("TvcEffectRow")
                if "TvcRate" in symbols:  # how long a slide lasts depends on the transposition
                    sliding = memory[channel + symbols["TvcNextRate"]] > 0
                    memory[channel + symbols["TvcRate"]] = 0
                tstates += z80.call("TvcTick", hl=channel + symbols["TvcTickField"])
                arpeggio = "TvcArpeggio" in symbols and memory[pointer] > 0
                most = max(most, tstates + slide * sliding + voices[arpeggio])
        return most


def _sharing_stages(song: Song) -> list[Stage]:
    return [stage for stage in stages_of(song) if stage.shares_cpu]


def _entry_times(song: Song, built: Build, core: type[Core]) -> dict[str, int]:
    z80, tunes = ProofMachine(built, core), range(len(song.tunes))

    def time(entry: str, a: int) -> int:
        z80.call("TvcStart", NO_TUNE)
        if entry == "TvcStop":  # which then has the interrupts to give back
            for stage in _sharing_stages(song):
                z80.call(stage.entry, NO_TUNE)
        if a in tunes:
            z80.load_tune(a)
        return z80.call(entry, a)

    labels = [label for control in Control if control in built.controls for label in control.labels]
    code = range(built.symbols["TvcStart"], built.symbols["TvcStart"] + built.sizes.driver)
    # Every tune and effect, and values on both sides of each limit.
    values = {*tunes, *range(len(song.effects)), 0, 1, 16, NO_TUNE}
    return {
        entry: max(time(entry, a) for a in values)
        for entry in ("TvcStart", "TvcStop", "TvcEffect", "TvcEnable", *labels)
        if built.symbols[entry] in code
    }
