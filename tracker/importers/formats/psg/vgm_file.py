"""The header, the tag and the commands of a VGM file, versions 1.00 to 1.72."""

import re
import struct
from array import array
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from tracker.importers.arrays import Ints
from tracker.importers.formats.psg.register_writes import Bytes
from tracker.system.errors import TrackerError, option

SAMPLE_HZ = 44_100  # the unit of every wait
MAX_COMMANDS = 6_000_000

_VERSION, _TAG, _TOTAL, _LOOP, _LOOP_LENGTH, _DATA = 0x08, 0x14, 0x18, 0x1C, 0x20, 0x34
_SHORTEST_HEADER = 0x40
_WAIT, _END, _BLOCK, _FM_SAMPLE = 0x61, 0x66, 0x67, 0x80
_FRAME_WAITS = {0x62: 735, 0x63: 882}
# 70h to 7Fh wait 1 to 16; 80h to 8Fh write a YM2612 sample and wait 0 to 15.
_SHORT_WAITS = re.compile(rb"[\x70-\x8f]{1,4096}")
_SHORT_WAIT_LENGTHS = bytes((code & 15) + (code < _FM_SAMPLE) for code in range(256))
# Bytes, with the operands. The ranges hold commands that are yet to be defined.
_SIZES = {
    **dict.fromkeys([*range(0x30, 0x40), 0x4F, 0x50], 2),
    **dict.fromkeys([*range(0x40, 0x4F), *range(0x51, 0x60), *range(0xA0, 0xC0), _WAIT], 3),
    **dict.fromkeys(range(0xC0, 0xE0), 4),
    **dict.fromkeys(range(0xE0, 0x100), 5),
    0x62: 1,
    0x63: 1,
    _BLOCK: 7,
    0x68: 12,
    0x90: 5,
    0x91: 5,
    0x92: 6,
    0x93: 11,
    0x94: 2,
    0x95: 5,
}
_TITLE, _GAME, _AUTHOR = 0, 2, 6  # in the tag; each is followed by its Japanese form
_LONGEST_TAG = 20_000


class Commands(NamedTuple):
    """Every command but the waits: when it is made, its code, and the two bytes after that."""

    times: Ints
    codes: Bytes
    first: Bytes
    second: Bytes
    end: int  # the time
    whole: bool  # False if reading stopped before the file's end


@dataclass(frozen=True)
class VgmFile:
    data: bytes
    header: bytes  # fields that the file's version lacks are 0

    def field(self, at: int, size: int = 4) -> int:
        return int.from_bytes(self.header[at : at + size], "little")

    @property
    def loop_length(self) -> int:
        return self.field(_LOOP_LENGTH) if self.field(_LOOP) else 0

    def names(self) -> tuple[str, str]:
        """The title and the author."""
        at = _TAG + self.field(_TAG)
        if self.data[at : at + 4] != b"Gd3 ":
            return "", ""
        size = min(int.from_bytes(self.data[at + 8 : at + 12], "little"), _LONGEST_TAG)
        texts = self.data[at + 12 : at + 12 + size].decode("utf-16le", "replace").split("\0")
        title, game, author = (
            next(filter(None, map(str.strip, texts[n : n + 2])), "")
            for n in (_TITLE, _GAME, _AUTHOR)
        )
        return title or game, author

    def commands(self, seconds: float | None) -> Commands:
        data, at, time, last = self.data, len(self.header), 0, (seconds or inf) * SAMPLE_HZ
        sizes = _SIZES | dict.fromkeys(range(0x40, 0x4F), 2 if self.field(_VERSION) < 0x161 else 3)
        places, times, size = array("I"), array("q"), len(data)
        for _ in range(MAX_COMMANDS):
            if at >= size or (code := data[at]) == _END or time > last:
                break
            if code in _FRAME_WAITS:
                time += _FRAME_WAITS[code]
            elif code == _WAIT:
                time += int.from_bytes(data[at + 1 : at + 3], "little")
            elif code in sizes:
                places.append(at)
                times.append(time)
                if code == _BLOCK:  # its size's top bit chooses a chip
                    at += int.from_bytes(data[at + 3 : at + 7], "little") & 0x7FFFFFFF
            elif waits := _SHORT_WAITS.match(data, at):
                time += sum(waits[0].translate(_SHORT_WAIT_LENGTHS))
                at = waits.end()
                continue
            else:
                raise TrackerError(
                    f"the file is damaged: byte {at:,} is {code:02X}h, no VGM command"
                )
            at += sizes[code]
        else:
            raise TrackerError(
                f"it has more than {MAX_COMMANDS:,} commands, which is the limit. "
                f"Import the start of it with {option('seconds')}"
            )
        whole = time <= last
        if whole and (at > size or (at == size and time < self.field(_TOTAL))):
            raise TrackerError(f"the file is cut off, after {time / SAMPLE_HZ:.1f} s of music")
        stream, starts = np.frombuffer(data, np.uint8), np.frombuffer(places, np.uint32)
        codes, first, second = (stream.take(starts + n, mode="clip") for n in range(3))
        return Commands(np.frombuffer(times, np.int64), codes, first, second, time, whole)


def parse(data: bytes) -> VgmFile:
    if len(data) < _SHORTEST_HEADER:
        raise TrackerError("the file ends inside its VGM header")
    (version,), (offset,) = (struct.unpack_from("<I", data, at) for at in (_VERSION, _DATA))
    start = _DATA + offset if version >= 0x150 and offset else _SHORTEST_HEADER
    if not _SHORTEST_HEADER <= start <= len(data):
        raise TrackerError(f"the VGM header is damaged: it puts the music at byte {start:,}")
    return VgmFile(data, data[:start])
