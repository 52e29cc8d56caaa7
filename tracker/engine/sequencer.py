"""Plays a song frame by frame, exactly as player/driver.asm does."""

from copy import copy
from typing import NamedTuple, Self

from tracker.engine.channel import Channel
from tracker.engine.flatten import EMPTY_STEP, FlatTrack, flatten_rows, flatten_track
from tracker.engine.mixer import Mixer, Source
from tracker.engine.mixing import MODES
from tracker.engine.mixing.mode import SILENT, Voice
from tracker.engine.mixing.mode import Frame as Frame
from tracker.engine.timing import TICKS_A_FRAME, speed_ticks
from tracker.song.model import Effect, Mix, Song, Tune

_NO_TUNE = Tune("")


class _Clock:
    """Counts off rows whose length is not a whole number of frames."""

    def __init__(self, speed: float) -> None:
        self.speed = speed
        self.row = -1
        self.frames_left = 0  # of this row, after the present frame
        self._fraction = 0

    def starts_row(self) -> bool:
        if self.frames_left:
            self.frames_left -= 1
            return False
        self.row += 1
        return True

    def time_row(self) -> None:
        frames, self._fraction = divmod(self._fraction + speed_ticks(self.speed), TICKS_A_FRAME)
        self.frames_left = frames - 1


class _RunningEffect(NamedTuple):
    track: FlatTrack
    clock: _Clock
    priority: int
    transpose: int


class Sequencer:
    """`tune` None plays effects only; `mix` overrides the tune's own."""

    def __init__(self, song: Song, tune: int | None = 0, mix: Mix | None = None) -> None:
        self.channels = (Channel(), Channel(), Channel())  # by Source
        self.muted: frozenset[Source] = frozenset()  # the other track plays as if alone
        self.music_heard = self.effects_heard = True
        self.cue = 0
        self._tune = _NO_TUNE
        self._clock = _Clock(_NO_TUNE.speed)
        self.mixer = Mixer(_NO_TUNE.slot, strict=False)
        self._effect: _RunningEffect | None = None
        self.update(song, tune, mix)

    def update(self, song: Song, tune: int | None, mix: Mix | None = None) -> None:
        """Carry on from the same place with an edited song."""
        before = self._tune
        self.song = song
        self._tune = _NO_TUNE if tune is None else song.tunes[tune]
        self.mix = mix or self._tune.mix
        self.tracks = tuple(flatten_track(song, track) for track in self._tune.tracks)
        if self._tune.speed != before.speed:
            self._clock.speed = self._tune.speed
        self._mode = MODES[self.mix]
        self.mixer.slot, self.mixer.strict = self._tune.slot, self._mode.strict
        for channel in self.channels:
            channel.use(song.instruments)

    @property
    def row(self) -> int:
        """The row of the last frame, counting on through loops; -1 before the first."""
        return self._clock.row

    @property
    def next_row(self) -> int | None:
        """The row that the next frame starts, if it starts one."""
        return None if self._clock.frames_left else self._clock.row + 1

    @property
    def ended(self) -> bool:
        return all(track.position(max(self.row, 0)) is None for track in self.tracks)

    @property
    def effect_row(self) -> int | None:
        return None if self._effect is None else max(self._effect.clock.row, 0)

    def seek(self, row: int) -> None:
        """Run on silently, so that the next frame starts `row`."""
        while self._clock.frames_left or self._clock.row + 1 < row:
            self.frame()

    def clone(self) -> Self:
        """A sequencer that carries on from here by itself."""
        twin = copy(self)
        lead, bass, effect = map(copy, self.channels)
        twin.channels = (lead, bass, effect)
        twin._clock, twin.mixer = copy(self._clock), copy(self.mixer)
        if self._effect:
            twin._effect = self._effect._replace(clock=copy(self._effect.clock))
        return twin

    def fire(self, effect: Effect, transpose: int = 0) -> None:
        """Start an effect, unless one of a higher priority is playing."""
        if self._effect and self._effect.priority > effect.priority:
            return
        track = flatten_rows(self.song, effect.rows)
        self._effect = _RunningEffect(track, _Clock(effect.speed), effect.priority, transpose)
        self.channels = (self.channels[0], self.channels[1], Channel())

    def frame(self) -> Frame:
        self.mixer.begin_frame()
        if self._clock.starts_row():
            self._play_row()
        lead, bass = self.channels[0].tick(), self.channels[1].tick()
        if self.muted:
            lead, bass = (
                lead * (Source.LEAD not in self.muted),
                bass * (Source.BASS not in self.muted),
            )
        attack = self._effect is not None and self._tick_effect(self._effect)
        overlaid = self._effect is not None and self.effects_heard
        return self._mode.pick(self, lead, bass, overlaid, attack)

    def _play_row(self) -> None:
        # The lead goes last, so that it wins when both tracks attack or set the speed.
        for source in (Source.BASS, Source.LEAD):
            step = self.tracks[source].step_at(self._clock.row)
            if step is EMPTY_STEP:
                continue
            if self.channels[source].play(step, self.song.instruments) and not step.off:
                self.mixer.attack(source)
            self._obey(step.speed, step.cue, self._clock)
        self._clock.time_row()

    def _tick_effect(self, effect: _RunningEffect) -> bool:
        """Return whether the effect attacks on this frame."""
        channel, attack = self.channels[Source.EFFECT], False
        if effect.clock.starts_row():
            step = effect.track.step_at(effect.clock.row)
            attack = channel.play(step, self.song.instruments, effect.transpose)
            self._obey(step.speed, step.cue, effect.clock)
            effect.clock.time_row()
            if effect.clock.row == len(effect.track.steps):
                self._effect = None
        channel.tick()
        return attack

    def _obey(self, speed: float | None, cue: int | None, clock: _Clock) -> None:
        if speed is not None:
            clock.speed = speed
        if cue is not None:
            self.cue = cue

    @property
    def effect_level(self) -> int:
        return self.channels[Source.EFFECT].level

    def voice(self, track: Source, volume: int) -> Voice:
        pitch = self.channels[track].sound()
        return Voice(track, pitch, volume) if volume and self.music_heard else SILENT

    def effect_voice(self) -> Voice:
        channel = self.channels[Source.EFFECT]
        pitch = channel.sound()
        return Voice(Source.EFFECT, pitch, channel.level) if channel.level else SILENT
