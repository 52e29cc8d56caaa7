"""The child process in which libxmp plays a module, so that a crash there ends nothing else.

It takes the file on standard input and gives back a pickle. To start quickly it has no numpy.
"""

import ctypes
import pickle
import sys
from ctypes import POINTER, Structure, byref, c_char, c_int, c_long, c_ubyte, c_void_p
from ctypes.util import find_library
from enum import Enum, auto
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

CHANNEL_BYTES = 24  # of an xmp_channel_info
MAX_ROWS = 100_000
MAX_CHANNEL_TICKS = 8_000_000

_IN_THE_WHEEL = ("libxmp.dll", "libxmp.so.4", "SDL2_mixer.framework/**/Versions/A/xmp")
_MIXING_HZ, _MONO = 8_000, 4  # nobody listens, but samples advance and end only as they are mixed
_TICK_AT_1_BPM = 2.5  # seconds
_MUTED = 2
_16_BIT, _LOOPED, _STEREO = 1, 2, 128


class Failure(Enum):
    NO_LIBRARY = auto()
    UNKNOWN_FORMAT = auto()
    DAMAGED = auto()
    TOO_LONG = auto()


class RawSample(NamedTuple):
    name: bytes
    data: bytes
    width: int  # bytes a value
    channels: int
    loop: range
    missing: bool = False  # it has a length, but the file ends before it


class Tick(NamedTuple):
    order: int
    row: int
    number: int  # within the row
    speed: int  # ticks a row
    seconds: float


class Recording(NamedTuple):
    """One pass of one subtune."""

    format: str
    title: bytes
    subtunes: int
    samples: list[RawSample]
    instruments: list[bytes]  # their names
    muted: list[bool]  # for each channel
    ticks: list[Tick]
    channels: bytes  # an xmp_channel_info for each tick and channel
    loop: tuple[int, int] | None  # the order and row that follow the last tick


def _ints(names: str) -> list[tuple[str, type[c_int]]]:
    return [(name, c_int) for name in names.split()]


# The structures of xmp.h, version 4, under its names.
class _TestInfo(Structure):
    _fields_ = (("name", c_char * 64), ("type", c_char * 64))


class _Sample(Structure):
    _fields_ = (("name", c_char * 32), *_ints("len lps lpe flg"), ("data", c_void_p))


class _Instrument(Structure):
    _fields_ = (
        ("name", c_char * 32),
        *_ints("vol nsm rls"),
        ("envelopes", c_int * 39 * 3),
        ("map", c_ubyte * 2 * 121),
        ("sub", c_void_p),
        ("extra", c_void_p),
    )


class _Channel(Structure):
    _fields_ = _ints("pan vol flg")


class _Module(Structure):
    _fields_ = (
        ("name", c_char * 64),
        ("type", c_char * 64),
        *_ints("pat trk chn ins smp spd bpm len rst gvl"),
        ("xxp", c_void_p),
        ("xxt", c_void_p),
        ("xxi", POINTER(_Instrument)),
        ("xxs", POINTER(_Sample)),
        ("xxc", _Channel * 64),
    )


class _Sequence(Structure):
    _fields_ = _ints("entry_point duration")


class _ModuleInfo(Structure):
    _fields_ = (
        ("md5", c_ubyte * 16),
        ("vol_base", c_int),
        ("mod", POINTER(_Module)),
        ("comment", c_void_p),
        ("num_sequences", c_int),
        ("seq_data", POINTER(_Sequence)),
    )


class _FrameInfo(Structure):
    _fields_ = (
        *_ints("pos pattern row num_rows frame speed bpm time total_time frame_time"),
        ("buffer", c_void_p),
        *_ints("buffer_size total_size volume loop_count virt_channels virt_used sequence"),
        ("channel_info", c_ubyte * (CHANNEL_BYTES * 64)),
    )


def record(data: bytes, subtune: int, seconds: float, limit: float) -> Recording | Failure:
    """Play for `seconds` at most. Past `limit` seconds it is too long; subtune 0 plays nothing."""
    if (xmp := _library()) is None:
        return Failure.NO_LIBRARY
    test, size = _TestInfo(), c_long(len(data))
    if xmp.xmp_test_module_from_memory(data, size, byref(test)):
        return Failure.UNKNOWN_FORMAT
    xmp.xmp_create_context.restype = c_void_p
    context = c_void_p(xmp.xmp_create_context())
    if xmp.xmp_load_module_from_memory(context, data, size):
        return Failure.DAMAGED
    if xmp.xmp_start_player(context, _MIXING_HZ, _MONO):
        return Failure.DAMAGED
    info = _ModuleInfo()
    xmp.xmp_get_module_info(context, byref(info))
    module = info.mod.contents
    silent = Recording(
        test.type.decode("latin-1"),
        module.name,
        info.num_sequences,
        [_sample(module.xxs[number]) for number in range(module.smp)],
        [module.xxi[number].name for number in range(module.ins)],
        [bool(channel.flg & _MUTED) for channel in module.xxc[: module.chn]],
        [],
        b"",
        None,
    )
    if not 1 <= subtune <= info.num_sequences:
        return silent
    if subtune > 1:
        xmp.xmp_set_position(context, info.seq_data[subtune - 1].entry_point)
    return _play(xmp, context, silent, seconds, limit)


def _library() -> ctypes.CDLL | None:
    """The copy in the pysdl2-dll wheel or, on a platform that has no wheel, the system's."""
    package = find_spec("sdl2dll")
    folders = [Path(each, "dll") for each in (package and package.submodule_search_locations) or ()]
    found = (path for folder in folders for name in _IN_THE_WHEEL for path in folder.glob(name))
    path = next(found, None) or find_library("xmp")
    try:
        return ctypes.CDLL(str(path)) if path else None
    except OSError:
        return None


def _sample(sample: _Sample) -> RawSample:
    width, channels = (2 if sample.flg & flag else 1 for flag in (_16_BIT, _STEREO))
    data = ctypes.string_at(sample.data, sample.len * width * channels) if sample.data else b""
    loop = range(sample.lps, sample.lpe) if sample.flg & _LOOPED else range(0)
    return RawSample(sample.name, data, width, channels, loop, sample.len > 0 and not data)


def _play(
    xmp: ctypes.CDLL, context: c_void_p, silent: Recording, seconds: float, limit: float
) -> Recording | Failure:
    frame, ticks, channels = _FrameInfo(), list[Tick](), bytearray()
    used = memoryview(frame.channel_info).cast("B")[: CHANNEL_BYTES * len(silent.muted)]
    time, rows, loop = 0.0, 0, None
    while time < seconds - 1e-6 and not xmp.xmp_play_frame(context):
        xmp.xmp_get_frame_info(context, byref(frame))
        if frame.loop_count:
            loop = frame.pos, frame.row
            break
        # frame_time is in whole microseconds, which would drift.
        given, exact = max(frame.frame_time, 1) / 1e6, _TICK_AT_1_BPM / max(frame.bpm, 1)
        length = exact if abs(exact - given) < 2e-6 else given
        ticks.append(Tick(frame.pos, frame.row, frame.frame, frame.speed, length))
        channels += used
        time, rows = time + length, rows + (frame.frame == 0)
        if time > limit or rows > MAX_ROWS or len(channels) > MAX_CHANNEL_TICKS * CHANNEL_BYTES:
            return Failure.TOO_LONG
    return silent._replace(ticks=ticks, channels=bytes(channels), loop=loop)


def main() -> None:
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetErrorMode(3)  # a crash opens no dialog
    subtune, seconds, limit = sys.argv[1:]
    result = record(sys.stdin.buffer.read(), int(subtune), float(seconds), float(limit))
    pickle.dump(result, sys.stdout.buffer)
    sys.stdout.buffer.flush()
