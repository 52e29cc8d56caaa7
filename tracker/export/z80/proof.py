"""Runs an export's own bytes on a Z80, and holds every frame against the sequencer."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tracker.cpu.z80_cores import Core, quickest_core
from tracker.engine.effect import effect_frames
from tracker.engine.mixing import MODES
from tracker.engine.mixing.stage import Load, Mismatch, Stage
from tracker.engine.sequencer import Sequencer
from tracker.engine.timing import tune_frames
from tracker.export.build import Build
from tracker.export.z80.proof_controls import control_calls
from tracker.export.z80.proof_machine import NO_TUNE, ProofMachine
from tracker.song.model import Song
from tracker.system.errors import TrackerError
from tracker.system.progress import Progress

_FRAMES_A_REPORT = 256
_FRAMES_A_CALL = 40


class Cost(NamedTuple):
    """Of TvcFrame, from its entry to its return."""

    mean: int  # T-states, for music alone
    worst: int
    stack: int  # bytes, the return address included
    effect: int  # the most T-states that an effect adds to a frame
    stages: dict[Stage, Load]  # those that share the CPU, and play in place of TvcFrame


def prove(
    song: Song,
    built: Build,
    progress: Progress | None = None,
    core: type[Core] | None = None,
) -> Cost:
    """Play a pass and a lap of the loop of each tune, then each effect, then each control."""
    proof = _Proof(song, built, core or quickest_core(), progress)
    times = [time for tune in range(len(song.tunes)) for time in proof.tune(tune)]
    effect = max(map(proof.effect, range(len(song.effects))), default=0)
    proof.controls()
    stages = proof.stages()
    stack = max(proof.z80.stack_depth(), proof.deepest)
    return Cost(_mean(times), max(times), stack, effect, stages)


class _Proof:
    def __init__(
        self,
        song: Song,
        built: Build,
        core: type[Core],
        progress: Progress | None,
    ) -> None:
        self.z80 = ProofMachine(built, core)
        self.deepest = 0  # bytes of stack, in a stage that returns only when it is done
        self._song, self._built, self._core, self._progress = song, built, core, progress
        self._modes = [MODES[tune.mix] for tune in song.tunes]
        self._lengths = [tune_frames(song, tune, passes=2) + 1 for tune in song.tunes]
        # TvcFrame has shown that the loop is read right, so a stage plays just over one pass.
        self._stage_lengths = [
            min(length, tune_frames(song, tune, passes=1) + _FRAMES_A_REPORT) if mode.stage else 0
            for tune, mode, length in zip(song.tunes, self._modes, self._lengths, strict=True)
        ]
        self._done, self._total = 0, sum(self._lengths + self._stage_lengths)

    def tune(self, number: int) -> list[int]:
        """The T-states of each frame."""
        sequencer = Sequencer(self._song, number, self._modes[number].one_voice)
        self.z80.load_tune(number)
        self.z80.call("TvcStart", number)
        return self._run(f"tune {number}", self._plain_frames(sequencer), self._lengths[number])

    def effect(self, number: int) -> int:
        """The most T-states that it adds to a frame."""
        self.z80.call("TvcStart", NO_TUNE)
        self.z80.frame()
        idle = min(self.z80.frame() for _ in range(2))
        sequencer = Sequencer(self._song, None)
        sequencer.fire(self._song.effects[number])
        self.z80.call("TvcEffect", number)
        track = effect_frames(self._song, self._song.effects[number]).track
        lap = 0 if track.loop is None else len(track.steps) - track.loop
        frames = self._plain_frames(sequencer)
        return max(self._run(f"effect {number}", frames, len(track.steps) + lap + 1)) - idle

    def controls(self) -> None:
        """Use each of the export's controls on the first tune."""
        for control in sorted(self._built.controls):
            sequencer = Sequencer(self._song, 0, self._modes[0].one_voice, self._built.controls)
            self.z80.load_tune(0)
            self.z80.call("TvcStart", 0)
            frames = self._plain_frames(sequencer)
            self._run("tune 0", frames, _FRAMES_A_CALL)
            for call in control_calls(control, sequencer, split=bool(self._built.tune_binaries)):
                self.z80.call(*call)
                self._run(f"after {call.entry}", frames, _FRAMES_A_CALL)

    def stages(self) -> dict[Stage, Load]:
        """Play each tune that has an output stage through it."""
        times: dict[Stage, list[int]] = {}
        stack = 0
        for number, mode in enumerate(self._modes):
            if mode.stage:
                z80 = ProofMachine(self._built, self._core)
                z80.load_tune(number)
                length = self._stage_lengths[number]
                frames = mode.stage.prove(z80, Sequencer(self._song, number), number, length)
                taken = self._run(f"tune {number}", frames, length)
                depth = z80.stack_depth() + mode.stage.nested_stack
                if mode.stage.shares_cpu:
                    times.setdefault(mode.stage, []).extend(taken)
                    stack = max(stack, depth)
                else:
                    self.deepest = max(self.deepest, depth)
        return {stage: Load(_mean(each), max(each), stack) for stage, each in times.items()}

    def _plain_frames(self, sequencer: Sequencer) -> Iterator[int]:
        z80, cue = self.z80, self.z80.symbols["TvcCue"]
        beat = z80.symbols.get("TvcBeat")
        while True:
            tstates = z80.frame()
            (voice,) = sequencer.frame()
            played = *z80.sound(), z80.memory[cue]
            if played != (expected := (voice.pitch, voice.volume, sequencer.cue)):
                raise Mismatch(f"pitch, volume and cue are {played}, not {expected}")
            if beat and z80.memory[beat] != sequencer.beat:
                raise Mismatch(f"the beat is {z80.memory[beat]}, not {sequencer.beat}")
            yield tstates

    def _run(self, what: str, frames: Iterator[int], length: int) -> list[int]:
        times: list[int] = []
        try:
            for start in range(0, length, _FRAMES_A_REPORT):
                count = min(_FRAMES_A_REPORT, length - start)
                times.extend(islice(frames, count))
                self._done = min(self._done + count, self._total)
                if self._progress:
                    self._progress(self._done, self._total)
        except Mismatch as mismatch:
            raise TrackerError(
                f"the export does not play the song ({what}, frame {len(times)}: {mismatch});"
                " please report this bug"
            ) from None
        return times


def _mean(times: list[int]) -> int:
    return round(sum(times) / len(times))
