"""Plays a song frame by frame, exactly as the Z80 driver in player/ does."""

from collections.abc import Collection
from copy import copy
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Self, SupportsBytes

from tracker.engine.beats import bar_place, beat_number
from tracker.engine.channel import Channel
from tracker.engine.clock import RowClock
from tracker.engine.controls import MAX_TEMPO, WRITTEN_TEMPO, Control, Fader
from tracker.engine.effect import EffectFrames, effect_frames
from tracker.engine.flatten import EMPTY_STEP, FlatTrack, Step
from tracker.engine.mixer import TRACKS, ChannelId, Mixer
from tracker.engine.mixing import MODES
from tracker.engine.mixing.mode import SILENT, Frame, Voice
from tracker.engine.mixing.stage import Settled, Stage
from tracker.engine.reduction import reduce_tune
from tracker.engine.timing import loop_rows, tune_frames
from tracker.engine.tuning import transposed_pitch
from tracker.song.limits import MAX_TUNES, MAX_VOLUME
from tracker.song.model import Effect, Mix, Song, Tune

_NO_TUNE = Tune("")


@dataclass
class _RunningEffect:
    frames: EffectFrames
    priority: int
    transpose: int
    bend: int = 0  # semitones on top of `transpose`
    frame: int = -1


class Sequencer:
    """`tune` None plays effects only; `mix` overrides the tune's own.

    Every control works on any sequencer. `controls` are those of the export that it stands for,
    which matters because with Control.EFFECTS an unheard effect blocks no other.
    """

    def __init__(
        self,
        song: Song,
        tune: int | None = 0,
        mix: Mix | None = None,
        controls: Collection[Control] = (),
    ) -> None:
        self.song = song
        self.controls = controls
        self.effect_channel = Channel()
        self.muted: frozenset[ChannelId] = frozenset()  # the others play as if alone
        self.music_heard = self.effects_heard = True
        self.paused = False
        self.tempo = WRITTEN_TEMPO
        self.fader = Fader()
        self.effect_fader = Fader()  # it is replaced, and never fades
        self._effect: _RunningEffect | None = None
        self._interrupted: Sequencer | None = None  # what a jingle goes back to
        self._start(tune, mix)

    def _start(self, tune: int | None, mix: Mix | None) -> None:
        self.channels = tuple(Channel() for _ in TRACKS)
        self._delaying = False  # whether a track may have more to play in this row
        self.cue = 0
        self._tune = _NO_TUNE
        self._clock = RowClock(_NO_TUNE.speed)
        self.mixer = Mixer(_NO_TUNE.slot, strict=False)
        self.update(self.song, tune, mix)

    def update(self, song: Song, tune: int | None, mix: Mix | None = None) -> None:
        """Carry on from the same place with an edited song."""
        self._use_settings(song, tune, mix)
        self.reduction = reduce_tune(song, self._tune)
        self.settled: Settled = cache(partial(settle, song, tune, self._mode.stage, self.mix))

    def _use_settings(self, song: Song, tune: int | None, mix: Mix | None = None) -> None:
        before = self._tune
        self.song = song
        self._tune = _NO_TUNE if tune is None else song.tunes[tune]
        self.mix = mix or self._tune.mix
        if self._tune.speed != before.speed:
            self._clock.speed = self._tune.speed
        self._mode = MODES[self.mix]
        self.mixer.slot, self.mixer.strict = self._tune.slot, self._mode.strict
        for channel in (*self.channels, self.effect_channel):
            channel.use(song.instruments)

    @property
    def tracks(self) -> tuple[FlatTrack, ...]:
        return self.reduction.written

    @property
    def row(self) -> int:
        """The row of the last frame, counting on through loops; -1 before the first."""
        return self._clock.row

    @property
    def next_row(self) -> int | None:
        """The row that the next frame starts at the written tempo, if it starts one."""
        return None if self._clock.frames_left else self._clock.row + 1

    @property
    def frames_left(self) -> int:
        return self._clock.frames_left

    @property
    def speed(self) -> float:
        return self._clock.speed

    @property
    def ended(self) -> bool:
        row = max(self._clock.row, 0)
        return all(track.position(row) is None for track in self.tracks)

    @property
    def beat(self) -> int:
        """The last frame's beat in its bar, from 1; 0 before the first frame and after the end."""
        if self.row < 0 or self.ended:
            return 0
        return beat_number(self._tune, bar_place(self._tune, self.tracks, self.row)) % 256

    @property
    def in_jingle(self) -> bool:
        return self._interrupted is not None

    @property
    def effect_row(self) -> int | None:
        effect = self._effect
        return None if effect is None else effect.frames.row_at(max(effect.frame, 0))

    def seek(self, row: int) -> None:
        """Run on silently, so that the next frame starts `row`."""
        while not self.paused and (self._clock.frames_left or self._clock.row + 1 < row):
            self.frame()

    def clone(self) -> Self:
        """A sequencer that carries on from here by itself."""
        twin = copy(self)
        twin.channels = tuple(map(copy, self.channels))
        twin.effect_channel = copy(self.effect_channel)
        twin._clock, twin.mixer, twin.fader = copy(self._clock), copy(self.mixer), copy(self.fader)
        twin._effect = copy(self._effect)
        return twin

    def fire(self, effect: Effect, transpose: int = 0) -> None:
        """Start an effect, unless one of a higher priority is playing."""
        priority = effect.priority
        if Control.EFFECTS in self.controls and not self.effects_heard:
            priority = 0
        elif self._effect and self._effect.priority > priority:
            return
        self._effect = _RunningEffect(effect_frames(self.song, effect), priority, transpose)
        self.effect_channel = Channel()

    def stop_effect(self) -> None:
        self._effect = None

    def bend_effect(self, transpose: int) -> None:
        """Give the effect another transposition. The change moves its drums and noise too."""
        if self._effect:
            self._effect.bend = (transpose - self._effect.transpose + 128) % 256 - 128

    def set_volume(self, volume: int) -> None:
        self.fader.volume = self.fader.target = min(max(volume, 0), MAX_VOLUME)

    def set_effect_volume(self, volume: int) -> None:
        """At 0 the music is heard whole, as it is with effects switched off."""
        self.effect_fader = Fader(min(max(volume, 0), MAX_VOLUME))

    def fade(self, volume: int, frames_a_step: int) -> None:
        self.fader.target, self.fader.period = min(max(volume, 0), MAX_VOLUME), frames_a_step

    def set_tempo(self, sixteenths: int) -> None:
        if sixteenths > 0:
            self.tempo = min(sixteenths, MAX_TEMPO)

    def change_tune(self, tune: int | None, mix: Mix | None = None) -> None:
        """Start a tune, and keep the switches, the controls and a sounding effect."""
        self._interrupted = None
        self._start(tune, mix)

    def jingle(self, tune: int | None, mix: Mix | None = None) -> None:
        """Play a tune to its end, then carry on with the present one's next frame.

        A tune that loops is refused.
        """
        if tune is not None and loop_rows(self.song, self.song.tunes[tune]):
            return
        self._interrupted = self._interrupted or self.clone()
        self._start(tune, mix)

    def _levels(self) -> list[int]:
        """Play the music's rows and envelopes for a frame."""
        fader = self.fader
        if fader.volume != fader.target or fader.frames:
            fader.tick()
        levels = [0] * len(TRACKS)
        if not self.paused:
            self._run_clock()
            if self._interrupted and self.ended and not self._rests_after_jingle:
                self._resume(self._interrupted.clone())
                self._run_clock()
            levels = [channel.tick() for channel in self.channels]
        return levels

    def volumes(self) -> list[int]:
        """In the place of `frame`, and quicker: the volume of each track that the mode plays."""
        own, levels = self._mode.tracks, self._levels()
        for track, channel in enumerate(self.channels):
            if track not in own or (channel.fill.softening and channel.fill.track in own):
                levels[track] = 0
        return levels

    def frame(self) -> Frame:
        levels = self._levels()
        if self.muted:
            for track, channel in enumerate(self.channels):
                levels[track] *= (channel.fill.track or track) not in self.muted
        overlaid = attack = False
        if self._effect is not None:
            attack = self._tick_effect(self._effect)
            heard = self.effects_heard and self.effect_fader.volume > 0
            overlaid = self._effect is not None and heard
        frame = self._mode.pick(self, levels, overlaid, attack)
        if self._interrupted and not self.paused and self._rests_after_jingle and self.ended:
            self._resume(self._interrupted.clone())
        return frame

    @property
    def _rests_after_jingle(self) -> bool:
        return self._mode.stage is not None and self._mode.stage.rests_after_jingle

    def _resume(self, music: "Sequencer") -> None:
        self._interrupted = None
        self.channels, self._delaying = music.channels, music._delaying
        self._tune, self._clock, self.reduction = music._tune, music._clock, music.reduction
        self.mix, self._mode, self.mixer, self.cue = music.mix, music._mode, music.mixer, music.cue
        self.settled = music.settled

    def _run_clock(self) -> None:
        clock = self._clock
        if self._delaying:
            self._play_delayed(at_once=False)
        if clock.frames_left and self.tempo == WRITTEN_TEMPO:  # most frames, so it is quick
            clock.frames_left -= 1
            return
        for _ in range(clock.frames_due(self.tempo)):
            if clock.starts_row():
                while self._delaying:
                    self._play_delayed(at_once=True)
                for track in reversed(TRACKS):  # so that the first track's attack or speed wins
                    self._play(track, self.reduction.played[track].step_at(clock.row))
                clock.time_row(self._tune, self.tracks)

    def _play_delayed(self, at_once: bool) -> None:
        for track in reversed(TRACKS):
            self._play(track, self.channels[track].take_delayed(at_once))
        self._delaying = any(channel.later for channel in self.channels)

    def _play(self, track: ChannelId, step: Step) -> None:
        if step is EMPTY_STEP:
            return
        if self.channels[track].play(step, self.song.instruments):
            self.mixer.attack(track)
        if step.cut_in is not None:
            self.mixer.cut_in = step.cut_in
        if step.later:
            self._delaying = True
        if step.tail:
            self._clock.tail = step.tail
        if step.speed is not None:
            self._clock.speed = step.speed
        if step.cue is not None:
            self.cue = step.cue

    def _tick_effect(self, effect: _RunningEffect) -> bool:
        """Return whether the effect attacks on this frame."""
        channel, track = self.effect_channel, effect.frames.track
        effect.frame += 1
        step = track.step_at(effect.frame)
        attack = channel.play(step, self.song.instruments, effect.transpose)
        if step.cue is not None:
            self.cue = step.cue
        if track.position(effect.frame) is None:
            self._effect = None
        channel.tick()
        return attack

    def voice(self, track: ChannelId, volume: int) -> Voice:
        if self.paused:
            return SILENT
        channel = self.channels[track]
        pitch, volume = channel.sound(), self.fader.scaled(volume)
        if not (volume and self.music_heard):
            return SILENT
        return Voice(TRACKS[channel.fill.track or track], pitch, volume)

    def effect_voice(self) -> Voice:
        channel = self.effect_channel
        pitch = channel.sound()
        if self._effect and self._effect.bend:
            pitch = transposed_pitch(pitch, self._effect.bend)
        volume = self.effect_fader.scaled(channel.level)
        return Voice(ChannelId.EFFECT, pitch, volume) if volume else SILENT


@lru_cache(maxsize=MAX_TUNES + 1)  # an export asks for each tune more than once
def settle(
    song: Song, number: int | None, stage: Stage | None, mix: Mix | None = None
) -> SupportsBytes | None:
    """What a stage needs to know of a tune beforehand."""
    if stage is None:
        return None
    sequencer = Sequencer(song, number, mix)
    tune = _NO_TUNE if number is None else song.tunes[number]
    volumes = (sequencer.volumes() for _ in range(tune_frames(song, tune)))
    own, played = MODES[sequencer.mix].tracks, sequencer.reduction.played
    tracks = [it if n in own else it.only_commands() for n, it in enumerate(played)]
    return stage.settle(song, tune, tracks, volumes)
