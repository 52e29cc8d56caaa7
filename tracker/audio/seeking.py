"""The slow half of playback: flattening a tune and finding its state on any row."""

from typing import cast

from tracker.engine.flatten import EMPTY_STEP, FlatTrack
from tracker.engine.mixer import TRACKS
from tracker.engine.mixing import MODES
from tracker.engine.mixing.stage import Settled
from tracker.engine.reduction import Reduction
from tracker.engine.sequencer import Sequencer, settle
from tracker.song.edits.parts import with_tracks
from tracker.song.model import Song, Track, Tune

_CHECKPOINT_ROWS = 64
_HELD = (FlatTrack((EMPTY_STEP,), loop=0),) * len(TRACKS)
HOLD = Reduction(_HELD, _HELD)  # a tune in which nothing new ever happens


class LiveSequencer(Sequencer):
    """A sequencer that can be edited and swapped between two frames, in constant time."""

    def follow(self, song: Song, tune: int | None) -> None:
        """Take an edited song's instruments and settings, but keep the flattened tracks."""
        self.music._use_settings(song, tune)

    @property
    def music(self) -> "LiveSequencer":
        """Itself, or what its jingle has interrupted."""
        return cast(LiveSequencer, self._interrupted or self)

    @property
    def next_speed(self) -> float:
        """Frames a row, from the next row on."""
        row = self.next_row
        steps = [] if row is None else [track.step_at(row) for track in self.tracks]
        return next((step.speed for step in steps if step.speed), self.speed)

    def folded(self, row: int) -> int | None:
        """A row on the tune's time axis, taken back where the tune loops. None after its end."""
        longest_first = sorted(self.tracks, key=lambda track: -track.rows)
        positions = (track.written_position(row) for track in longest_first)
        return next((position for position in positions if position is not None), None)

    def carry_on_from(self, other: "LiveSequencer") -> None:
        """Take over what outlasts a tune: the effect and the controls."""
        self._effect, self.effect_channel = other._effect, other.effect_channel
        self.paused, self.tempo, self.fader = other.paused, other.tempo, other.fader

    def set_controls(self, paused: bool, volume: int, fade: int, tempo: int) -> None:
        self.paused = paused
        self.set_tempo(tempo)
        if fade:
            self.fade(volume, fade)
        else:
            self.set_volume(volume)

    def start_jingle(self, jingle: Sequencer) -> None:
        """Like `jingle`, with a tune that is flattened already."""
        music = self._interrupted or self.clone()
        self._resume(jingle)
        self._interrupted = music

    def end_jingle(self) -> None:
        if self._interrupted:
            self._resume(self._interrupted)

    def outranks(self, priority: int) -> bool:
        return self._effect is not None and self._effect.priority > priority


class Seeker:
    """Remembers the state every few rows, for as long as edits leave the rows before it alone."""

    def __init__(self) -> None:
        self._song = Song()
        self._tune = 0
        self._checkpoints: list[LiveSequencer] = []

    def at(self, song: Song, tune: int, row: int) -> LiveSequencer:
        """A new sequencer whose next frame starts `row`."""
        if song is not self._song or tune != self._tune:
            self._load(song, tune)
        while len(self._checkpoints) <= row // _CHECKPOINT_ROWS:
            known = len(self._checkpoints)
            self._checkpoints.append(self._run(known - 1, known * _CHECKPOINT_ROWS))
        return self._run(row // _CHECKPOINT_ROWS, row)

    def settled(self, song: Song, tune: int) -> Settled:
        """A sequencer's `settled`, with the slow work done."""
        found = settle(song, tune, MODES[song.tunes[tune].mix].stage)
        return lambda: found

    def _run(self, checkpoint: int, row: int) -> LiveSequencer:
        sequencer = self._checkpoints[checkpoint].clone()
        sequencer.follow(self._song, self._tune)
        sequencer.reduction = self._checkpoints[0].reduction
        sequencer.seek(row)
        return sequencer

    def _load(self, song: Song, tune: int) -> None:
        top = LiveSequencer(song, tune)
        valid = 0
        if (
            self._checkpoints
            and song.instruments == self._song.instruments
            and _settings(song.tunes[tune]) == _settings(self._song.tunes[self._tune])
        ):
            horizon = len(self._checkpoints) * _CHECKPOINT_ROWS
            pairs = zip(self._checkpoints[0].reduction.played, top.reduction.played, strict=True)
            valid = min(_rows_alike(old, new, horizon) for old, new in pairs) // _CHECKPOINT_ROWS
        self._song, self._tune = song, tune
        self._checkpoints = [top, *self._checkpoints[1 : valid + 1]]
        for checkpoint in self._checkpoints:
            checkpoint.reduction = top.reduction  # lets go of the old ones


def _settings(tune: Tune) -> Tune:
    return with_tracks(tune, (Track() for _ in tune.tracks))


def _rows_alike(old: FlatTrack, new: FlatTrack, horizon: int) -> int:
    if old == new:
        return horizon
    return next((row for row in range(horizon) if old.step_at(row) != new.step_at(row)), horizon)
