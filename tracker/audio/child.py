"""The audio process: requests on standard input, statuses on standard output.

It is a process of its own so that nothing the editor does can hold up the sound.
"""

import gc
import os
import sys
import time
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, cast

from tracker.audio import messages
from tracker.audio.background import Background
from tracker.audio.messages import Request, send
from tracker.audio.monitor import Monitor
from tracker.audio.output import Output, Silence, SoundCard, devices
from tracker.audio.playback import Playback
from tracker.audio.seeking import Seeker
from tracker.engine.machine import FRAME_HZ
from tracker.engine.render import Renderer
from tracker.song.model import Song
from tracker.system.errors import TrackerError

_SCOPE_SAMPLES = 120
_AWAKE_FRAMES = round(10 * FRAME_HZ)  # of silence before the device rests; waking it takes time
_SWITCH_SECONDS = 0.0003  # the longest that the audio thread waits to get the GIL back
_GRACE_SECONDS = 1


class Server:
    def __init__(
        self,
        output: Output,
        inbox: "SimpleQueue[Request | None]",
        pipe: IO[bytes],
        background: Background,
    ) -> None:
        self._output, self._inbox, self._pipe, self._background = output, inbox, pipe, background
        self._playback = Playback(background.submit, Seeker())
        self._renderer = Renderer(output.rate)
        self._monitor = Monitor(output.rate)
        self._quiet_frames = _AWAKE_FRAMES
        self._dropouts = 0
        self._reported = messages.Status()

    def run(self) -> None:
        self._background.pause()
        while self._take_requests():
            if self._playback.sounding:
                self._quiet_frames = 0
            if self._quiet_frames < _AWAKE_FRAMES:
                self._play_frame()
            else:
                self._report(self._playback.status(), 0)
        self._output.rest()

    def _take_requests(self) -> bool:
        """Handle what has arrived, waiting for it if the device is at rest. False at the end."""
        timeout: float | None = 0
        if self._quiet_frames >= _AWAKE_FRAMES:
            if self._playback.waiting:
                timeout = 0.002
            elif not self._playback.sounding:
                self._output.rest()
                gc.collect()
                timeout = None
        try:
            while (request := self._next_request(timeout)) is not None:
                if isinstance(request, messages.SetSourceNotes):
                    self._monitor.load(request.packed)
                else:
                    self._playback.handle(request)
                timeout = 0
        except Empty:
            return True
        return False

    def _next_request(self, timeout: float | None) -> Request | None:
        if timeout == 0:
            return self._inbox.get_nowait()
        with self._background.resumed():
            return self._inbox.get(timeout=timeout)

    def _play_frame(self) -> None:
        playback, playhead = self._playback, self._playback.playhead
        samples = self._renderer.render([playback.frame()])
        samples = self._monitor.add_to(samples, playhead.source_seconds, playhead.click)
        with self._background.resumed():
            self._dropouts += self._output.write(samples)
        self._quiet_frames += 1
        status = playback.status()
        if status.sounding or playhead.source_seconds:
            step = len(samples) // _SCOPE_SAMPLES
            status = status._replace(scope=tuple(samples[::step][:_SCOPE_SAMPLES].tolist()))
        # A write returns with the buffer full, and this frame at its far end.
        self._report(status, max(self._output.latency - 1 / FRAME_HZ, 0))

    def _report(self, status: messages.Status, delay: float) -> None:
        status = status._replace(dropouts=self._dropouts)
        if status != self._reported:
            self._reported = status
            send(self._pipe, messages.Played(status, delay))


def _listen(inbox: "SimpleQueue[Request | None]") -> None:
    song = Song()
    try:
        for message in messages.receive(sys.stdin.buffer):
            if isinstance(message, messages.SongChange):
                song = message.apply(song)
                message = messages.SetSong(song, message.tune)
            inbox.put(cast(Request, message))
    finally:
        inbox.put(None)
        time.sleep(_GRACE_SECONDS)
        os._exit(0)  # even if a device has hung the main thread


def _serve(device: str, pipe: IO[bytes], background: Background) -> None:
    inbox: SimpleQueue[Request | None] = SimpleQueue()
    Thread(target=_listen, args=[inbox], daemon=True).start()
    output: Output
    try:
        output, problem = SoundCard(device), None
    except TrackerError as error:
        output, problem = Silence(), str(error)
    server = Server(output, inbox, pipe, background)
    # A garbage collection can outlast the buffer, so they run only while the device is idle.
    gc.freeze()
    gc.disable()
    sys.setswitchinterval(_SWITCH_SECONDS)
    send(pipe, messages.Opened(problem))
    server.run()


def _run(background: Background) -> None:
    pipe = sys.stdout.buffer
    try:
        if sys.argv[1] == "list":
            send(pipe, devices())
        else:
            _serve(sys.argv[2], pipe, background)
    except Exception as error:
        send(pipe, messages.Crashed(str(error) or type(error).__name__))
    finally:
        os._exit(0)  # without waiting for a seek, or for a thread that is reading


def main() -> None:
    background = Background()
    Thread(target=_run, args=[background]).start()
    background.run()
