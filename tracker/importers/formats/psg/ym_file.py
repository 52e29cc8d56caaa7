"""The header and the frames of an unpacked YM file, versions 2 to 6."""

import struct
from dataclasses import dataclass

import numpy as np

from tracker.importers.arrays import Singles
from tracker.importers.formats.psg.ay8910 import AMPLITUDES, REGISTERS
from tracker.importers.formats.psg.register_writes import Bytes
from tracker.system.errors import TrackerError

_ATARI_CLOCK_HZ, _ATARI_RATE = 2_000_000, 50
_CHECK = b"LeOnArD!"
_HEADER_4, _HEADER_5 = struct.Struct(">12x4I"), struct.Struct(">12x2IHIHIH")
_COLUMNS = 16  # the registers, and two counts for timers
_INTERLEAVED, _SIGNED_SAMPLES, _FOUR_BIT_SAMPLES = 1, 2, 4
_MOST_SAMPLES, _LONGEST_SAMPLE = 32, 65_536  # no more can be named; no more is looked at
_BARE = (b"YM2!", b"YM3!", b"YM3b")
_SAMPLED = (b"MIX1", b"YMT1", b"YMT2")


@dataclass(frozen=True)
class YmFile:
    version: int
    frames: Bytes  # a row for each
    loop: int | None = None  # a frame
    clock_hz: int = _ATARI_CLOCK_HZ
    rate: int = _ATARI_RATE
    names: tuple[bytes, ...] = (b"", b"")  # the title and the author
    samples: tuple[Singles, ...] = ()


def is_ym(data: bytes) -> bool:
    return data.startswith((*_BARE, b"YM4!", b"YM5!", b"YM6!")) or data[4:12] == _CHECK


def parse(data: bytes) -> YmFile:
    if data.startswith(_SAMPLED):
        raise TrackerError("this YM file holds only samples, which have no notes to import")
    if data.startswith(_BARE):
        return _bare(data)
    if data[:4] not in (b"YM4!", b"YM5!", b"YM6!"):
        raise TrackerError("this kind of YM file is not known; versions 2 to 6 are read")
    try:
        return _with_header(data)
    except (struct.error, ValueError):
        raise TrackerError("the file ends inside its YM header") from None


def _bare(data: bytes) -> YmFile:
    has_loop = data.startswith(b"YM3b")
    count, spare = divmod(len(data) - 4 - 4 * has_loop, REGISTERS)
    # Each register's values come together, so a file that is cut has all but the first misplaced.
    if count < 1 or (spare and data[-spare:] != b"End!"):
        raise TrackerError("the file is cut off: it does not hold a whole number of YM frames")
    frames = np.frombuffer(data, np.uint8, count * REGISTERS, 4).reshape(REGISTERS, count).T
    # Programs write the loop in either byte order.
    loop = min(int.from_bytes(data[-4:], "little"), int.from_bytes(data[-4:], "big"))
    return YmFile(int(data[2:3]), frames, loop if has_loop else None)


def _with_header(data: bytes) -> YmFile:
    version = int(data[2:3])
    if version == 4:
        count, flags, sample_count, loop = _HEADER_4.unpack_from(data)
        clock_hz, rate, at = _ATARI_CLOCK_HZ, _ATARI_RATE, _HEADER_4.size
    else:
        count, flags, sample_count, clock_hz, rate, loop, extra = _HEADER_5.unpack_from(data)
        at = _HEADER_5.size + extra
    samples: list[Singles] = []
    for _ in range(min(sample_count, 0xFFFF)):
        (size,) = struct.unpack_from(">I", data, at)
        if len(samples) < _MOST_SAMPLES:
            samples.append(_sample(data[at + 4 : at + 4 + min(size, _LONGEST_SAMPLE)], flags))
        at += 4 + size
    names = []
    for _ in ("title", "author", "comment"):
        end = data.index(0, at)
        names.append(data[at:end])
        at = end + 1
    if not 0 < count <= (len(data) - at) // _COLUMNS:
        raise TrackerError(
            f"the file is cut off or damaged: its header counts {count:,} frames, "
            f"and it has room for {(len(data) - at) // _COLUMNS:,}"
        )
    values = np.frombuffer(data, np.uint8, count * _COLUMNS, at)
    frames = values.reshape((count, _COLUMNS), order="F" if flags & _INTERLEAVED else "C")
    return YmFile(version, frames, loop, clock_hz, rate, tuple(names[:2]), tuple(samples))


def _sample(data: bytes, flags: int) -> Singles:
    if flags & _FOUR_BIT_SAMPLES:
        return AMPLITUDES.take(np.frombuffer(data, np.uint8) & 15)
    return np.frombuffer(data, "i1" if flags & _SIGNED_SAMPLES else "u1").astype(np.float32)
