"""What is playing, and how the screen follows it."""

from dataclasses import dataclass
from enum import Enum

from tracker.audio.client import AudioClient
from tracker.audio.messages import HearSource, Metronome, Status
from tracker.song.edits.lanes import TrackLane, block_rows
from tracker.song.model import Song


class Clicks(Enum):
    """When the metronome is on."""

    RECORDING = "while recording"
    ALWAYS = "whenever the tune plays"
    NEVER = "only to count in"


@dataclass
class Recording:
    notes: int = 0
    last_row: int | None = None
    song: Song | None = None  # as the last recorded note left it


class Transport:
    def __init__(self, audio: AudioClient) -> None:
        self.audio = audio
        self.status = Status()
        self.playing = False
        self.follow = True
        self.cursor_moved = False  # the user has moved the cursor away since playback began
        self.muted: frozenset[int] = frozenset()
        self.looped: range | None = None
        self.auditioning = False  # another song than the editor's is loaded
        self.hearing_source = False  # in place of the tracks, until playback stops
        self.clicks = Clicks.RECORDING
        self.recording: Recording | None = None
        self._recorded = 0  # notes of a take that has ended
        self._looped_track: int | None = None  # whose pattern is looped, if one is
        self._song, self._tune = Song(), 0

    @property
    def row(self) -> int | None:
        return self.status.row if self.playing and not self.auditioning else None

    @property
    def following(self) -> bool:
        return self.follow and not self.cursor_moved and self.row is not None

    def poll(self) -> None:
        self.status, self.playing = self.audio.status, self.audio.playing
        if not self.playing:
            self._end_source_and_recording()

    def load(self, song: Song, tune: int) -> None:
        """Playback carries on with the edited song."""
        if song is self._song and tune == self._tune:
            return
        if tune != self._tune:
            self.looped = self._looped_track = None
            self._end_source_and_recording()
        self._song, self._tune = song, tune
        if self.auditioning:
            return
        self.audio.set_song(song, tune)
        if self.looped and self._looped_track is not None:
            rows = self._pattern_rows(self._looped_track, self.looped.start)
            if rows and rows != self.looped:
                self.looped = rows
                self.audio.move_loop(rows.start, rows.stop)

    def play(self, row: int = 0) -> None:
        self._start_playing(None)
        self.audio.play(row)

    def loop(self, rows: range) -> None:
        self._start_playing(rows)
        self.audio.loop(rows.start, rows.stop)

    def loop_pattern(self, track: int, row: int) -> None:
        self.loop(self._pattern_rows(track, row) or range(row, row + 1))
        self._looped_track = track

    def record(self, row: int, loop: range | None) -> None:
        """Count in and play from `row`, or join the music if it is playing already."""
        if not self.playing:
            self._start_playing(loop)
            self.audio.count_in(row, loop)
        self.recording, self.cursor_moved = Recording(), False
        self.set_clicks(self.clicks)

    def end_recording(self) -> None:
        if self.recording:
            self._recorded, self.recording = self.recording.notes, None
            self.set_clicks(self.clicks)

    def take_recorded_count(self) -> int:
        """The notes of the take that has just ended, once."""
        notes, self._recorded = self._recorded, 0
        return notes

    def set_clicks(self, clicks: Clicks) -> None:
        self.clicks = clicks
        on = clicks is Clicks.ALWAYS or (clicks is Clicks.RECORDING and bool(self.recording))
        self.audio.set(Metronome(on))

    def hear_source(self, on: bool) -> None:
        if on != self.hearing_source:
            self.hearing_source = on
            self.audio.set(HearSource(on))

    def audition(self, song: Song, tune: int = 0, loop: range | None = None) -> None:
        """Play another song until `stop`."""
        self._end_source_and_recording()
        self.auditioning = True
        self.audio.set_song(song, tune)
        if loop:
            self.loop(loop)
        else:
            self.play()

    def stop(self) -> None:
        self.audio.stop()
        self.playing, self.looped = False, None
        self._end_source_and_recording()
        if self.auditioning:
            self.auditioning = False
            self.audio.set_song(self._song, self._tune)

    def mute(self, tracks: frozenset[int]) -> None:
        self.muted = tracks
        self.audio.set_muted(tracks)

    def _end_source_and_recording(self) -> None:
        self.hear_source(False)
        self.end_recording()

    def _start_playing(self, rows: range | None) -> None:
        self.playing, self.cursor_moved, self.status = True, False, Status()
        self.looped, self._looped_track = rows, None

    def _pattern_rows(self, track: int, row: int) -> range:
        tune = self._song.tunes[self._tune]
        rows = block_rows(TrackLane(self._song, tune.tracks[track]), row)
        return range(rows.start, min(rows.stop, self._song.tune_rows(tune)))
