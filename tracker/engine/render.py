"""Frames to audio, and a tune to an audio file."""

from collections.abc import Callable, Sequence
from math import ceil
from numbers import Integral, Real
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.engine.audio_files import audio_format, encoder
from tracker.engine.machine import FRAME_HZ
from tracker.engine.mixer import Source
from tracker.engine.ports import PortWriter
from tracker.engine.sequencer import Frame, Sequencer
from tracker.engine.synth import Synth, to_pcm
from tracker.engine.timing import clock_text, tune_frames
from tracker.errors import TrackerError, option
from tracker.outputs import output_file, refuse_song
from tracker.song.limits import MAX_SECONDS
from tracker.song.model import TRACK_NAMES, Song
from tracker.text import inert

DEFAULT_RATE = 48_000
MIN_RATE, MAX_RATE = 8_000, 192_000
MAX_PASSES = 100
_BLOCK_FRAMES = 48  # just under the second that the synth takes at once


class Renderer:
    def __init__(self, rate: int = DEFAULT_RATE) -> None:
        self._ports = PortWriter()
        self._synth = Synth(rate)

    def render(self, frames: Sequence[Frame]) -> NDArray[np.int16]:
        blocks = [np.zeros(0)]
        for start in range(0, len(frames), _BLOCK_FRAMES):
            writes = self._ports.writes(frames[start : start + _BLOCK_FRAMES])
            blocks.append(self._synth.run(writes, self._ports.tstates))
        return to_pcm(np.concatenate(blocks))


class Rendered(NamedTuple):
    path: Path
    frames: int
    warnings: tuple[str, ...]

    @property
    def seconds(self) -> float:
        return self.frames / FRAME_HZ


def write_audio(
    song: Song,
    path: Path,
    tune: int = 0,
    passes: int = 1,
    seconds: float | None = None,
    track: str | None = None,
    rate: int = DEFAULT_RATE,
    progress: Callable[[int, int], None] | None = None,
) -> Rendered:
    """Write mono audio of `passes` or of `seconds`, in the format that the name's ending says."""
    _check_whole("tune", tune, 0, len(song.tunes) - 1)
    _check_whole("rate", rate, MIN_RATE, MAX_RATE)
    if track not in (None, *TRACK_NAMES):
        raise TrackerError(f"{option('track')} must be lead or bass, not {track!r}")
    refuse_song(path)
    ending = audio_format(path, rate)
    total = _frames(song, tune, passes, seconds)
    sequencer, renderer = Sequencer(song, tune), Renderer(rate)
    if track is not None:
        sequencer.muted = frozenset({Source(1 - TRACK_NAMES.index(track))})
    title = f"{song.title}: {song.tunes[tune].name}" if len(song.tunes) > 1 else song.title
    warnings: list[str] = []
    written = 0
    with (
        output_file(path, warnings) as file,
        encoder(file, ending, rate, inert(title), inert(song.author)) as write,
    ):
        for done in range(0, total, _BLOCK_FRAMES):
            count = min(_BLOCK_FRAMES, total - done)
            samples = renderer.render([sequencer.frame() for _ in range(count)])
            if seconds is not None:
                samples = samples[: max(round(seconds * rate), 1) - written]
            write(samples)
            written += len(samples)
            if progress:
                progress(done + count, total)
    return Rendered(path, total, tuple(warnings))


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
    """As `write_audio`, giving only the number of frames."""
    return write_audio(song, path, tune, passes, seconds, track, rate, progress).frames


def _frames(song: Song, tune: int, passes: int, seconds: float | None) -> int:
    if seconds is None:
        _check_whole("passes", passes, 1, MAX_PASSES)
        total = tune_frames(song, song.tunes[tune], passes)
    elif not isinstance(seconds, Real):
        raise TrackerError(f"{option('seconds')} must be a number, not {seconds!r}")
    elif 0 < seconds <= MAX_SECONDS:
        total = ceil(seconds * FRAME_HZ)
    else:
        raise TrackerError(f"the length must be above 0 and at most {MAX_SECONDS:,} seconds")
    if total > ceil(MAX_SECONDS * FRAME_HZ):
        length, limit = clock_text(total / FRAME_HZ), clock_text(MAX_SECONDS)
        raise TrackerError(f"the audio would last {length}; the limit is {limit}")
    return total


def _check_whole(name: str, value: object, lowest: int, highest: int) -> None:
    if not isinstance(value, Integral):
        raise TrackerError(f"{option(name)} must be an int, not {value!r}")
    if not lowest <= int(value) <= highest:
        raise TrackerError(f"{option(name)} must be {lowest:,} to {highest:,}, not {value!r}")
