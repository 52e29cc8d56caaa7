"""The sound card as the editor and `play` see it. Nothing here loads numpy or PortAudio."""

from collections import deque
from collections.abc import Iterable
from enum import Enum, auto
from threading import RLock
from time import monotonic
from typing import Self

from tracker.audio import messages
from tracker.audio.messages import Device, Request, Status
from tracker.audio.process import AudioProcess, spawn
from tracker.engine.machine import FRAME_HZ
from tracker.engine.mixer import ChannelId
from tracker.song.limits import MAX_VOLUME
from tracker.song.model import Song
from tracker.system.errors import TrackerError

PREVIEW_SECONDS = 0.6
_MAX_DEATHS = 3  # within _DEATH_WINDOW seconds; after that a restart is pointless
_DEATH_WINDOW = 20


class State(Enum):
    STARTING = auto()  # requests wait their turn
    READY = auto()
    SILENT = auto()  # no PortAudio or no device: playback keeps time without sound
    FAILED = auto()  # the process keeps dying; requests are ignored
    CLOSED = auto()  # or not started yet


class AudioClient:
    """Every method returns at once. Poll `status` to draw, and `take_notices` for errors.

    `device` is a number or part of a name from `list_devices`. With `restart`, a process that dies
    is replaced by a stopped one that has the same song and settings.
    """

    def __init__(self, device: str | None = None, restart: bool = True) -> None:
        self.state = State.CLOSED
        self.problem: str | None = None  # why the state is SILENT or FAILED
        self._device, self._restart = device, restart
        self._lock = RLock()
        self._process: AudioProcess | None = None
        self._song: messages.SetSong | None = None
        self._settings: dict[type, messages.Setting] = {}
        self._notices: list[str] = []
        self._deaths: list[float] = []
        self._forget_playback()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close(wait=2)

    def start(self) -> None:
        with self._lock:
            if self._process:
                return
            try:
                self._process = AudioProcess(self._device, self._receive, self._on_exit)
            except OSError as error:
                self._report(State.FAILED, f"cannot start the audio process: {error}")
                return
            self.state = State.STARTING
            for setting in self._settings.values():
                self._send(setting)
            if self._song:
                self._send(self._song)

    def close(self, wait: float = 0) -> None:
        """End the process for good, waiting up to `wait` seconds for it to go."""
        with self._lock:
            process, self._process, self.state = self._process, None, State.CLOSED
            self._forget_playback()
        if process:
            process.close(wait)

    @property
    def status(self) -> Status:
        """The frame that is leaving the loudspeaker now."""
        with self._lock:
            now = monotonic()
            while self._buffered and self._buffered[0][0] <= now:
                self._status = self._buffered.popleft()[1]
            return self._status

    @property
    def playing(self) -> bool:
        """Like `status.playing`, but right from the moment of a `play`, `loop` or `stop`."""
        with self._lock:
            status = self.status
            return status.playing if status.request == self._requests else self._asked_to_play

    def take_notices(self) -> list[str]:
        """What to tell the user, each thing once: there is no sound, or the process died."""
        with self._lock:
            notices, self._notices = self._notices, []
        return notices

    def set_song(self, song: Song, tune: int = 0) -> None:
        """Call after every edit, mixing, slot and speed included: playback carries on with it.

        Only changed patterns travel. Choosing another tune while playing starts it from the top.
        """
        with self._lock:
            self._song = messages.SetSong(song, tune)
            self._send(self._song)

    def play(self, row: int = 0, frames: int | None = None) -> None:
        """Play from a row, with the state the tune has there, to its end or for `frames`."""
        self._request(messages.Play(row, frames=frames), playing=True)

    def loop(self, start: int, end: int, row: int | None = None) -> None:
        """Repeat the rows from `start` up to but not including `end`, beginning at `row`."""
        rows = range(start, max(end, start + 1))
        self._request(messages.Play(start if row is None else row, rows), playing=True)

    def count_in(self, row: int, loop: range | None = None) -> None:
        """Like `play` or `loop`, after a bar of the metronome."""
        self._request(messages.Play(row, loop, count_in=True), playing=True)

    def move_loop(self, start: int, end: int) -> None:
        """Change the rows of a running `loop`, as when its pattern is resized."""
        self._send(messages.MoveLoop(range(start, max(end, start + 1))))

    def play_row(self, row: int) -> None:
        """Sound one row of all tracks and let it ring for a moment. This stops the tune."""
        frames = round(PREVIEW_SECONDS * FRAME_HZ)
        self._request(messages.Play(row, frames=frames, one_row=True), playing=False)

    def stop(self) -> None:
        """Silence the tune, the effect and the preview."""
        self._request(messages.Stop(), playing=False)

    def set_muted(self, tracks: Iterable[int]) -> None:
        """By their numbers in `Tune.tracks`. To solo one, mute the others."""
        self.set(messages.Mute(frozenset(map(ChannelId, tracks))))

    def set(self, setting: messages.Setting) -> None:
        with self._lock:
            if self._settings.get(type(setting)) != setting:
                self._settings[type(setting)] = setting
                self._send(setting)

    def preview(
        self, note: int, instrument: int, volume: int = MAX_VOLUME, seconds: float = PREVIEW_SECONDS
    ) -> None:
        """Sound a note. Over music it takes the lead's place, as an effect does."""
        self._send(messages.Preview(note, instrument, volume, max(1, round(seconds * FRAME_HZ))))

    def fire(self, effect: int, transpose: int = 0) -> None:
        """Start an effect of the song, unless one of a higher priority is playing."""
        self._send(messages.Fire(effect, transpose))

    def stop_effect(self) -> None:
        self._send(messages.StopEffect())

    def bend_effect(self, transpose: int) -> None:
        self._send(messages.BendEffect(transpose))

    def jingle(self, tune: int | None) -> None:
        """Play a tune to its end and carry on with the music. None cuts it short."""
        self._send(messages.Jingle(tune))

    def _send(self, request: Request) -> None:
        if process := self._process:
            process.send(request)

    def _request(self, request: Request, playing: bool) -> None:
        with self._lock:
            if self._process:
                self._requests += 1
                self._asked_to_play = playing
                self._send(request)

    def _forget_playback(self) -> None:
        self._status = Status()
        self._buffered: deque[tuple[float, Status]] = deque(maxlen=256)
        self._requests = 0
        self._asked_to_play = False
        self._crash_reason = ""

    def _report(self, state: State, problem: str | None) -> None:
        if problem and problem != self.problem:
            self._notices.append(problem)
        self.problem, self.state = problem, state

    def _receive(self, message: object) -> None:
        with self._lock:
            if self.state is State.CLOSED:
                return
            match message:
                case messages.Played(status, delay):
                    self._buffered.append((monotonic() + delay, status))
                case messages.Opened(problem):
                    self._report(State.SILENT if problem else State.READY, problem)
                case messages.Crashed(reason):
                    self._crash_reason = f" ({reason})"

    def _on_exit(self) -> None:
        with self._lock:
            if self.state is State.CLOSED:
                return
            death, now = f"the audio process died{self._crash_reason}", monotonic()
            self._process = None
            self._forget_playback()
            self._deaths = [*(when for when in self._deaths if now - when < _DEATH_WINDOW), now]
            if not self._restart:
                self._report(State.FAILED, death)
            elif len(self._deaths) > _MAX_DEATHS:
                self._report(State.FAILED, f"{death} again and again, so there is no sound")
            else:
                self._notices.append(f"{death} and was started again")
                self.start()


def list_devices() -> list[Device]:
    """The devices that can play. Unlike the client's methods, this waits for its answer."""
    with spawn("list") as child:
        assert child.stdout
        answer = next(messages.receive(child.stdout), messages.Crashed("the audio process died"))
    if isinstance(answer, messages.Crashed):
        raise TrackerError(answer.reason)
    assert isinstance(answer, list)
    return answer
