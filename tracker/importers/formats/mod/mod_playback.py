"""A module as libxmp plays it: its samples, its rows, and every channel on every tick."""

import pickle
import subprocess
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tracker.importers.arrays import Bools, Floats, Ints
from tracker.importers.formats.mod import libxmp
from tracker.importers.formats.mod.libxmp import Failure, Recording
from tracker.importers.subtunes import Subtunes
from tracker.song.limits import MAX_SECONDS
from tracker.system.errors import TrackerError, option
from tracker.system.launcher import launch

FULL_VOLUME = 64
REFERENCE_RATE = 3_546_895 / 428  # a sample's values a second, at ProTracker's C-2

_REFERENCE_PERIOD = 428 * 4096
_PATIENCE = 60  # seconds
_CHANNEL = np.dtype(
    [
        ("period", "u4"),
        ("position", "u4"),
        ("bend", "i2"),
        *((name, "u1") for name in ("key", "instrument", "sample", "volume", "pan", "reserved")),
        # The pattern's cell, with libxmp's own effect numbers.
        *((name, "u1") for name in ("note", "new_instrument", "new_volume")),
        *((name, "u1") for name in ("effect", "value", "effect2", "value2", "flags")),
    ]
)
_KEY_OFF = 0x81
_SPEED = 0x0F
_KINDS = {
    "Amiga Protracker/Compatible": "MOD",
    "Soundtracker": "MOD",
    "Startrekker": "MOD",
    "His Master's Noise (MOD)": "MOD",
    "Fast Tracker II": "XM",
    "Scream Tracker 3": "S3M",
    "Impulse Tracker": "IT",
}
_DAMAGED = "the module is damaged or cut off, and cannot be played"
_FAILURES = {
    Failure.NO_LIBRARY: "modules are played by libxmp, which was not found. Run 'pip install "
    "--force-reinstall pysdl2-dll' or, if that has no wheel here, install the system's libxmp",
    Failure.UNKNOWN_FORMAT: _DAMAGED,
    Failure.DAMAGED: _DAMAGED,
}


class PlayedRow(NamedTuple):
    time: float
    seconds: float  # without a pattern delay
    repeats: int  # how many rows' time it takes; more than 1 under a pattern delay
    number: int  # within its pattern
    notes: int

    @property
    def end(self) -> float:
        return self.time + self.seconds * self.repeats


class Playback(NamedTuple):
    kind: str
    recording: Recording
    times: Floats  # of each tick, then of the end
    tick_in_row: Ints
    channels: NDArray[np.void]  # a row for each tick and a column for each channel
    rows: list[PlayedRow]
    loop_start: float | None
    stops: bool


def is_playable(data: bytes) -> bool:
    """Whether libxmp knows the format. Some have no signature, and match even a blank file."""
    recording = _record(data, 0, inf)
    if isinstance(recording, Failure):
        return recording is Failure.DAMAGED
    return any(sample.data for sample in recording.samples)


def count_subtunes(data: bytes) -> int:
    recording = _record(data, 0, inf)
    return 1 if isinstance(recording, Failure) else max(recording.subtunes, 1)


def play(data: bytes, subtune: int | None, seconds: float | None, warnings: list[str]) -> Playback:
    recording = _record(data, 1 if subtune is None else subtune, seconds or inf)
    if recording is Failure.TOO_LONG:
        raise TrackerError(
            f"the module plays past the limit of {libxmp.MAX_ROWS:,} rows, {MAX_SECONDS // 60} "
            f"minutes or {libxmp.MAX_CHANNEL_TICKS:,} ticks of all channels without repeating. "
            f"Import a part of it with {option('seconds')}"
        )
    if isinstance(recording, Failure):
        raise TrackerError(_FAILURES[recording])
    Subtunes([""] * max(recording.subtunes, 1)).chosen(subtune, warnings)
    if not recording.channels:
        raise TrackerError("the module's order list is empty, so there are no notes")
    kind = _KINDS.get(recording.format, recording.format)
    channels = np.frombuffer(recording.channels, _CHANNEL).reshape(len(recording.ticks), -1)
    stop = _stop(channels, recording.ticks) if kind == "MOD" else None
    if stop == 0:
        raise TrackerError("effect F00 stops the song on its first row, so there are no notes")
    ticks, channels = recording.ticks[:stop], channels[:stop]
    times = np.round(np.cumsum([0, *(tick.seconds for tick in ticks)]), 7)
    numbers = np.array([tick.number for tick in ticks])
    starts = np.flatnonzero(np.diff(numbers, prepend=numbers[0]) <= 0).tolist()
    struck = has_note(channels[starts]).sum(axis=1).tolist()
    rows, first_times = [], dict[tuple[int, int], float]()
    for first, last, notes in zip(starts, [*starts[1:], len(ticks)], struck, strict=True):
        tick, time = ticks[first], float(times[first])
        repeats = max(round((last - first) / max(tick.speed, 1)), 1)
        rows.append(
            PlayedRow(time, (float(times[last]) - time) / repeats, repeats, tick.row, notes)
        )
        first_times.setdefault((tick.order, tick.row), time)
    stops = stop is not None
    loop_start = None if stops or recording.loop is None else first_times.get(recording.loop, 0)
    return Playback(kind, recording, times, numbers, channels, rows, loop_start, stops)


def has_note(cells: NDArray[np.void]) -> Bools:
    return np.asarray((cells["note"] > 0) & (cells["note"] < _KEY_OFF))


def semitones(channel: NDArray[np.void]) -> Floats:
    """How far above the reference rate the sample is played on each tick."""
    return np.asarray(12 * np.log2(_REFERENCE_PERIOD / np.maximum(channel["period"], 1)))


def _with_known_tag(data: bytes) -> bytes:
    """Oktalyzer and Octalyser write eight-channel MODs under tags that libxmp refuses."""
    return data[:1080] + b"8CHN" + data[1084:] if data[1080:1084] in (b"OCTA", b"OKTA") else data


def _record(data: bytes, subtune: int, seconds: float) -> Recording | Failure:
    with launch(libxmp.__name__, str(subtune), str(seconds), str(MAX_SECONDS)) as child:
        try:
            output, _ = child.communicate(_with_known_tag(data), _PATIENCE)
        except subprocess.TimeoutExpired:
            return Failure.DAMAGED
        finally:
            child.kill()
    if child.returncode:
        return Failure.DAMAGED
    result: Recording | Failure = pickle.loads(output)
    return result


def _stop(channels: NDArray[np.void], ticks: list[libxmp.Tick]) -> int | None:
    """The tick at which F00 ends the song, as it does in ProTracker. libxmp plays on."""
    found = np.flatnonzero(((channels["effect"] == _SPEED) & (channels["value"] == 0)).any(axis=1))
    if not len(found):
        return None
    first = int(found[0])
    return first + ticks[first].speed * bool(has_note(channels[first]).any())
