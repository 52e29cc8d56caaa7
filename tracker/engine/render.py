"""Frames to audio, and a tune to a WAV file."""

import wave
from collections.abc import Callable, Sequence
from itertools import groupby
from math import ceil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tracker.engine.machine import FRAME_HZ
from tracker.engine.mixer import Source
from tracker.engine.ports import PortWriter
from tracker.engine.sequencer import Frame, Sequencer
from tracker.engine.synth import Synth, to_pcm
from tracker.engine.timing import clock_text, tune_frames
from tracker.errors import TrackerError
from tracker.files import atomic_output
from tracker.song.limits import MAX_SECONDS
from tracker.song.model import TRACK_NAMES, Song

DEFAULT_RATE = 48_000
_BLOCK_FRAMES = 48  # just under the second that the synth takes at once


class Renderer:
    def __init__(self, rate: int = DEFAULT_RATE) -> None:
        self._ports = PortWriter()
        self._synth = Synth(rate)

    def render(self, frames: Sequence[Frame]) -> NDArray[np.int16]:
        blocks = [np.zeros(0)]
        for start in range(0, len(frames), _BLOCK_FRAMES):
            for _, alike in groupby(frames[start : start + _BLOCK_FRAMES], len):
                writes = self._ports.writes(list(alike))
                blocks.append(self._synth.run(writes, self._ports.tstates))
        return to_pcm(np.concatenate(blocks))


def write_wav(
    song: Song,
    path: Path,
    tune: int = 0,
    passes: int = 1,
    seconds: float | None = None,
    track: str | None = None,
    rate: int = DEFAULT_RATE,
    progress: Callable[[int, int], None] | None = None,
) -> int:
    """Write 16-bit mono audio of `passes` or of `seconds`, and return the number of frames."""
    if seconds is None:
        total = tune_frames(song, song.tunes[tune], passes)
    elif 0 < seconds <= MAX_SECONDS:
        total = ceil(seconds * FRAME_HZ)
    else:
        raise TrackerError(f"the length must be above 0 and at most {MAX_SECONDS:,} seconds")
    if total > ceil(MAX_SECONDS * FRAME_HZ):
        length, limit = clock_text(total / FRAME_HZ), clock_text(MAX_SECONDS)
        raise TrackerError(f"the audio would last {length}; the limit is {limit}")
    sequencer, renderer = Sequencer(song, tune), Renderer(rate)
    if track is not None:
        sequencer.muted = frozenset({Source(1 - TRACK_NAMES.index(track))})
    with atomic_output(path) as file, wave.open(file, "wb") as wav:
        wav.setparams((1, 2, rate, 0, "NONE", ""))
        for done in range(0, total, _BLOCK_FRAMES):
            count = min(_BLOCK_FRAMES, total - done)
            samples = renderer.render([sequencer.frame() for _ in range(count)])
            if seconds is not None:
                samples = samples[: round(seconds * rate) - wav.tell()]
            wav.writeframesraw(samples.tobytes())
            if progress:
                progress(done + count, total)
    return total
