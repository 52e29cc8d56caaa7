"""The header and the program of a .sid file."""

import struct
from dataclasses import dataclass

from tracker.errors import TrackerError

MAGICS = (b"PSID", b"RSID")
INSTEAD = "Dump it to text with SID2MIDI, which emulates more of the machine, and import the dump"

_HEADER = struct.Struct(">4s7HI32s32s32s")
_FLAGS_AT, _SECOND_SID_AT = 0x76, 0x7A
_SIDPLAYER_DATA = 0x01
_CLOCK_BITS, _NTSC_ONLY = 0x0C, 0x08
_MEMORY = 0x10000


@dataclass(frozen=True)
class SidFile:
    title: str
    author: str
    load: int
    init: int
    play: int  # 0 when init installs an interrupt handler
    program: bytes
    subtunes: int
    first_subtune: int  # from 1
    timer_bits: int
    ntsc: bool
    more_chips: bool

    def uses_timer(self, subtune: int) -> bool:
        """Whether the CIA timer calls the play routine, rather than each video frame."""
        return bool(self.timer_bits >> min(subtune - 1, 31) & 1)


def parse(data: bytes) -> SidFile:
    if data.startswith(b"RSID"):
        raise TrackerError(f"this is an RSID file, which needs a whole C64 to play. {INSTEAD}")
    if len(data) < _HEADER.size:
        raise TrackerError("the file ends inside its PSID header")
    _, version, start, load, init, play, subtunes, first, timer_bits, title, author, _ = (
        _HEADER.unpack_from(data)
    )
    if start < _HEADER.size:
        raise TrackerError(f"the PSID header is damaged: it puts the program at byte {start}")
    program = data[start:]
    if not load:
        load, program = int.from_bytes(program[:2], "little"), program[2:]
    if not program:
        raise TrackerError("the file has a PSID header but no program")
    if load + len(program) > _MEMORY:
        raise TrackerError(
            f"the program's {len(program):,} bytes do not fit in memory from {load:04X}h"
        )
    extended = version > 1 and start > _SECOND_SID_AT
    flags = data[_FLAGS_AT + 1] if extended else 0
    if flags & _SIDPLAYER_DATA:
        raise TrackerError(f"this is Compute!'s Sidplayer data, with no player in it. {INSTEAD}")
    subtunes = min(max(subtunes, 1), 256)
    return SidFile(
        _text(title),
        _text(author),
        load,
        init or load,
        play,
        program,
        subtunes,
        first if 1 <= first <= subtunes else 1,
        timer_bits,
        ntsc=flags & _CLOCK_BITS == _NTSC_ONLY,
        more_chips=extended and version > 2 and data[_SECOND_SID_AT] > 0,
    )


def _text(field: bytes) -> str:
    text = field.partition(b"\0")[0].decode("cp1252", "replace").strip()
    return "" if text == "<?>" else text
