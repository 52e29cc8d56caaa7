"""Frames to audio, and a tune to an audio file."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.engine.audio_files import audio_format, encoder
from tracker.engine.audio_loop import Join, loop_frames
from tracker.engine.machine import CLOCK_HZ, FRAME_HZ, FRAME_TSTATES
from tracker.engine.mixer import TRACKS
from tracker.engine.mixing.mode import Frame
from tracker.engine.ports import PortWriter
from tracker.engine.render_options import DEFAULT_RATE, RenderOptions
from tracker.engine.sequencer import Sequencer
from tracker.engine.synth import Synth, to_pcm
from tracker.engine.timing import clock_text, loop_rows, tune_frames
from tracker.song.limits import MAX_SECONDS
from tracker.song.model import TRACK_NAMES, Song
from tracker.song.validation import check_tune_number
from tracker.system.errors import TrackerError, option
from tracker.system.outputs import output_file, refuse_song
from tracker.system.progress import Progress
from tracker.system.text import strip_control_chars

_MAX_FRAMES = ceil(MAX_SECONDS * FRAME_HZ)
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
    song: Song, path: Path, options: RenderOptions, progress: Progress | None = None
) -> Rendered:
    """Write mono audio in the format that the name's ending says."""
    tune, track, rate = options.tune, options.track, options.rate
    seconds, fade = options.seconds, options.fade
    check_tune_number(song, tune)
    _check_track(song, tune, track)
    refuse_song(path)
    ending = audio_format(path, rate)
    total, looped = _frames(song, tune, options.passes, seconds, fade)
    length = _samples(total, rate) if seconds is None else max(round(seconds * rate), 1)
    loop = looped and range(_samples(looped.start, rate), length)
    join = loop and Join(loop, rate)
    sequencer, renderer = Sequencer(song, tune), Renderer(rate)
    if track is not None:
        sequencer.muted = frozenset(it for it in TRACKS if TRACK_NAMES[it] != track)
    title = f"{song.title}: {song.tunes[tune].name}" if len(song.tunes) > 1 else song.title
    warnings: list[str] = []
    written = 0
    with (
        output_file(path, warnings) as file,
        encoder(
            file, ending, rate, strip_control_chars(title), strip_control_chars(song.author), loop
        ) as write,
    ):
        for done in range(0, total, _BLOCK_FRAMES):
            count = min(_BLOCK_FRAMES, total - done)
            samples = renderer.render([sequencer.frame() for _ in range(count)])[: length - written]
            if join:
                join.apply(samples, written)
            if fade:
                left = length - 1 - np.arange(written, written + len(samples))
                samples[:] = np.rint(samples * np.minimum(left / min(fade * rate, length), 1))
            write(samples)
            written += len(samples)
            if progress:
                progress(done + count, total)
    return Rendered(path, total, tuple(warnings))


def _samples(frames: int, rate: int) -> int:
    return frames * FRAME_TSTATES * rate // CLOCK_HZ


def _frames(
    song: Song, tune: int, passes: int | None, seconds: float | None, fade: float | None
) -> tuple[int, range | None]:
    """How many frames to write, and those at the end that a player may repeat."""
    fading = _frames_in("fade", fade) if fade else 0
    if seconds is not None:
        return _frames_in("seconds", seconds), None
    total, loop = tune_frames(song, song.tunes[tune], passes or 1), None
    if fading:
        total += fading if loop_rows(song, song.tunes[tune]) else 0
    elif first := loop_frames(song, tune):
        if passes is None and first.stop <= _MAX_FRAMES:
            total = max(total, first.stop)
        # Where the passes asked for end before the tune repeats itself, their last lap will do.
        lap = tune_frames(song, song.tunes[tune], 2) - tune_frames(song, song.tunes[tune])
        loop = range(max(total - (len(first) if total >= first.stop else lap), 0), total)
    if total > _MAX_FRAMES:
        length, limit = clock_text(total / FRAME_HZ), clock_text(MAX_SECONDS)
        raise TrackerError(f"the audio would last {length}; the limit is {limit}")
    return total, loop


def _frames_in(name: str, seconds: float) -> int:
    if seconds > MAX_SECONDS:
        raise TrackerError(f"{option(name)} must be at most {MAX_SECONDS:,} seconds")
    return ceil(seconds * FRAME_HZ)


def _check_track(song: Song, number: int, track: str | None) -> None:
    tune = song.tunes[number]
    if not (tune.tracks[TRACK_NAMES.index(track)].orders if track else song.tune_rows(tune)):
        where = f" in its {track}" if track else ""
        raise TrackerError(f"tune {tune.name!r} has no patterns{where} to render")
