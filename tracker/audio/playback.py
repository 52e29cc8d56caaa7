"""What to play on each frame, given the requests so far. No clock, no pipe, no sound card."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from tracker.audio import messages
from tracker.audio.messages import ChannelStatus, Play, Request, Status
from tracker.audio.playhead import Playhead
from tracker.audio.seeking import HOLD, LiveSequencer, Seeker
from tracker.engine.channel import Channel
from tracker.engine.mixer import TRACKS, ChannelId
from tracker.engine.mixing.mode import Frame, Voice
from tracker.engine.mixing.stage import Settled
from tracker.song.model import EMPTY_ROW, Effect, Mix, Row, Song
from tracker.song.unroll import row_in_pass

# Finding a loop's first row again is dear, and only notes held from before it depend on that.
# So is settling a tune for its mixing. Both wait until there has been no edit for this long.
CALM_FRAMES = 100
_ALL_TRACKS = frozenset(TRACKS)


class Prepared(NamedTuple):
    """The result of the slow work for one version of the song."""

    play: Play
    start: LiveSequencer  # at the row where playback starts, or at the top once it has
    lap: LiveSequencer | None  # at the first row of the loop; None keeps the old one
    settled: Settled | None = None  # likewise


Submit = Callable[[Callable[[], Prepared]], Future[Prepared]]


class Playback:
    """Requests and frames take constant time. Flattening and seeking go to `submit`, one job at
    a time, and the music runs on with the old tracks until the job is done.
    """

    def __init__(self, submit: Submit, seeker: Seeker) -> None:
        self._submit = submit
        self._seeker = seeker
        self._job: Future[Prepared] | None = None
        self._outdated = False  # the song or the rows to play have changed since the last job
        self._song, self._tune = Song(), 0
        self._sequencer = LiveSequencer(self._song, None)
        self._muted: frozenset[ChannelId] = frozenset()
        self._play: Play | None = None  # what the sequencer is playing
        self._wanted: Play | None = None  # what it will play as soon as the seek is done
        self._lap: LiveSequencer | None = None
        self._calm_in = 0  # frames
        self._settled: Settled = _not_settled
        self._unsettled = True  # the song has changed since then
        self._effect: int | None = None  # None while the effect channel holds a preview
        self._frames = self._requests = 0
        self._heard: tuple[Voice, ...] = ()
        self._jingle: Future[Prepared] | None = None
        self.playhead = Playhead()

    @property
    def waiting(self) -> bool:
        """Whether a Play or a Jingle is waiting for its seek."""
        self._collect()
        return bool(self._wanted or self._jingle)

    @property
    def sounding(self) -> bool:
        self._collect()
        music = bool(self._play) or self.playhead.counting or self._sequencer.in_jingle
        return music or self._sequencer.effect_row is not None

    def handle(self, request: Request) -> None:
        match request:
            case messages.SetSong(song, tune):
                self._set_song(song, tune)
            case Play():
                self._requests += 1
                self.playhead.stop_count()
                if self._song.tunes:
                    self._wanted, self._outdated = request, True
            case messages.MoveLoop(rows):
                if self._wanted and self._wanted.loop:
                    self._wanted, self._outdated = self._wanted._replace(loop=rows), True
                elif self._play and self._play.loop:
                    self._play, self._outdated = self._play._replace(loop=rows), True
                    self._lap = None
            case messages.Stop():
                self._requests += 1
                self._wanted = self._jingle = None
                self.playhead.stop_count()
                self._sequencer.stop_effect()
                self._stop_music()
            case messages.Mute(tracks):
                self._muted = tracks
            case messages.HearSource(on):
                self.playhead.hears_source = on
            case messages.Metronome(on):
                self.playhead.metronome = on
            case messages.Preview():
                self._preview(request)
            case messages.Fire(effect, transpose):
                self._fire(effect, transpose)
            case messages.StopEffect():
                self._sequencer.stop_effect()
            case messages.BendEffect(transpose):
                self._sequencer.bend_effect(transpose)
            case messages.Controls():
                self._sequencer.set_controls(*request)
            case messages.Jingle(tune):
                self._set_jingle(tune)

    def frame(self) -> Frame:
        self._outdated |= self._calm_in == 1 and (self._lap is not None or self._unsettled)
        self._calm_in = max(self._calm_in - 1, 0)
        self._collect()
        if self._play and not self._sequencer.in_jingle:
            self._end_or_loop(self._play)
        sequencer, playhead = self._sequencer, self.playhead
        play = self._play if self._play and not self._play.one_row else None
        sequencer.muted = _ALL_TRACKS if play and playhead.hears_source else self._muted
        row, suspended = sequencer.row, sequencer.paused or sequencer.in_jingle
        sequencer.music.settled = self._settled
        self._heard = frame = sequencer.frame()
        self._frames += bool(self._play) and not suspended
        if play and not suspended:
            playhead.follow(sequencer, self._song.tunes[self._tune], play, sequencer.row != row)
        else:
            playhead.rest()
        return frame

    def status(self) -> Status:
        """The last frame, without what only the sound card knows."""
        sequencer, current = self._sequencer, self._wanted or self._play
        row: int | None = None
        positions: tuple[int | None, ...] = (None,) * len(TRACKS)
        if self._play and self._play.one_row:
            row, positions = self._play.row, (self._play.row,) * len(TRACKS)
        elif self._play and not self._wanted and (music := sequencer.music).row >= 0:
            row = music.folded(music.row)
            positions = tuple(track.written_position(music.row) for track in music.tracks)
        overlaid = sequencer.effect_row is not None
        channels = (*sequencer.channels, sequencer.effect_channel if overlaid else Channel())
        return Status(
            playing=current is not None and not current.one_row,
            row=row,
            positions=positions,
            frames=0 if self._wanted else self._frames,
            sounding=tuple(voice.channel for voice in self._heard if voice.channel is not None),
            channels=tuple(map(_channel_status, channels)),
            effect=self._effect if overlaid else None,
            effect_row=None if self._effect is None else sequencer.effect_row,
            request=self._requests,
            nearest_row=self.playhead.nearest_row,
            count_in=self.playhead.beats_to_count,
            volume=sequencer.fader.volume,
            jingle=sequencer.in_jingle,
        )

    def _set_song(self, song: Song, tune: int) -> None:
        tune = min(tune, len(song.tunes) - 1)
        current = self._wanted or self._play
        if tune != self._tune and current:
            self._wanted = None if current.one_row else Play()
            self.playhead.stop_count()
            self._stop_music()
        same_mix = tune == self._tune and self._mix_of(song) == self._mix_of(self._song)
        self._song, self._tune, self._outdated = song, tune, True
        self._calm_in, self._unsettled = CALM_FRAMES, True
        if not same_mix:
            self._settled = _not_settled
        self._sequencer.follow(song, tune if self._play else None)

    def _mix_of(self, song: Song) -> Mix | None:
        return song.tunes[self._tune].mix if 0 <= self._tune < len(song.tunes) else None

    def _preview(self, preview: messages.Preview) -> None:
        if 0 <= preview.instrument < len(self._song.instruments):
            row = Row(preview.note, preview.instrument, preview.volume)
            self._effect = None
            self._sequencer.stop_effect()
            if not (self._play or self._sequencer.in_jingle):  # as the tune would play it
                self._sequencer.update(self._song, None, self._mix_of(self._song))
            self._sequencer.fire(Effect("", (row, *[EMPTY_ROW] * (preview.frames - 1)), speed=1))

    def _fire(self, number: int, transpose: int) -> None:
        effects = self._song.effects
        if 0 <= number < len(effects) and not self._sequencer.outranks(effects[number].priority):
            self._effect = number
            if not self._play:
                self._sequencer.follow(self._song, None)
            self._sequencer.fire(effects[number], transpose)

    def _set_jingle(self, tune: int | None) -> None:
        song, self._jingle = self._song, None
        if tune is None:
            self._sequencer.end_jingle()
        elif 0 <= tune < len(song.tunes):

            def prepare() -> Prepared:
                jingle = LiveSequencer(song, tune)
                jingle.settled = self._seeker.settled(song, tune)
                return Prepared(Play(), jingle, None)

            self._jingle = self._submit(prepare)

    def _end_or_loop(self, play: Play) -> None:
        """Stop or jump back if the last frame was the last one asked for."""
        # At a fast tempo, the next row may have begun already.
        row = self._sequencer.next_row or self._sequencer.row
        if play.frames is not None:
            if self._frames >= play.frames:
                self._stop_music()
            elif play.one_row and self._frames:
                self._sequencer.reduction = HOLD
        elif play.loop:
            if self._lap and row >= play.loop.stop:
                self._switch(self._lap.clone(), self._tune)
        elif self._frames and self._sequencer.ended:
            self._stop_music()

    def _stop_music(self) -> None:
        self._play = self._lap = None
        self._switch(LiveSequencer(self._song, None), None)

    def _switch(self, sequencer: LiveSequencer, tune: int | None) -> None:
        sequencer.carry_on_from(self._sequencer)
        sequencer.follow(self._song, tune)
        self._sequencer = sequencer

    def _collect(self) -> None:
        """Take the finished job's result, and start the next job if one is due."""
        if self._jingle and self._jingle.done():
            self._sequencer.start_jingle(self._jingle.result().start)
            self._jingle = None
        while self._job is None or (self._job.done() and not self.playhead.counting):
            if self._job:
                self._adopt(self._job.result())
                self._job = None
            play = self._wanted or self._play
            if not (self._outdated and play):
                return
            self._outdated = False
            self._job = self._submit(self._preparation(play))

    def _preparation(self, play: Play) -> Callable[[], Prepared]:
        seeker, song, tune = self._seeker, self._song, self._tune
        row = play.row if self._wanted else 0
        loop = None if self._lap and self._calm_in and not self._wanted else play.loop
        starting = self._wanted is not None and not play.one_row
        due = starting or not self._calm_in or self._settled is _not_settled
        settling, self._unsettled = self._unsettled and due, self._unsettled and not due

        def prepare() -> Prepared:
            settled = seeker.settled(song, tune) if settling else None
            lap = seeker.at(song, tune, loop.start) if loop else None
            return Prepared(play, seeker.at(song, tune, row), lap, settled)

        return prepare

    def _adopt(self, prepared: Prepared) -> None:
        self._settled = prepared.settled or self._settled
        if prepared.play is self._wanted and prepared.play.count_in:
            tune = self._song.tunes[self._tune]
            self.playhead.start_count(tune, prepared.play.row, prepared.start.next_speed)
            self._wanted, self._outdated = prepared.play._replace(count_in=False), True
            self._stop_music()
        elif prepared.play is self._wanted:
            self._play, self._wanted, self._frames = self._wanted, None, 0
            self._lap = None
            self._switch(prepared.start, self._tune)
        if prepared.play is self._play:
            self._lap = prepared.lap or self._lap
            for sequencer in filter(None, (self._sequencer.music, self._lap)):
                sequencer.reduction = prepared.start.reduction


def _not_settled() -> None:
    return None


def _channel_status(it: Channel) -> ChannelStatus:
    volume, release = (-1, it.volume_step) if it.released else (it.volume_step, -1)
    pulse = it.instrument.pulse  # a drum's waves can be longer, to keep step with its arpeggio
    width = row_in_pass(it.wave_step, len(pulse.steps), pulse.restart) if pulse.steps else None
    steps = volume, it.arpeggio_step, it.pitch_step, release, -1 if width is None else width
    return ChannelStatus(it.number, it.level, *steps)
