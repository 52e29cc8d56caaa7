"""The header and the program of a .sid file."""

import struct
from dataclasses import dataclass

from tracker.importers.header_names import header_names
from tracker.system.errors import TrackerError

INSTEAD = "If SID2MIDI can play it, dump it to text there and import the dump"

_HEADER = struct.Struct(">4s7HI32s32s32s")
_FLAGS_AT, _FURTHER_SIDS_AT, _EXTENDED_SIZE = 0x77, 0x7A, 0x7C
_SIDPLAYER_DATA, _PLAYSID_OR_BASIC = 0x01, 0x02
_CLOCK_BITS, _NTSC_ONLY = 0x0C, 0x08
_MODEL_BITS, _ONLY_8580 = 0x30, 0x20
_SID_PLACES = (*range(0xD420, 0xD800, 0x20), *range(0xDE00, 0xE000, 0x20))
_SPEED_BITS = 32
_MEMORY = 0x10000


@dataclass(frozen=True)
class SidFile:
    kind: str  # "PSID" or "RSID"
    title: str
    author: str
    load: int
    init: int
    play: int  # 0 when the tune drives itself
    program: bytes
    subtunes: int
    first_subtune: int  # from 1
    speed_bits: int
    speed_bits_wrap: bool  # subtune 33 has the first bit again, rather than the last
    ntsc: bool
    is_8580: bool  # it is for the later SID alone
    further_sids: tuple[int, ...]  # their addresses
    warnings: tuple[str, ...]

    @property
    def real(self) -> bool:
        """Whether it expects a C64 as it is after a reset, with nothing done for it."""
        return self.kind == "RSID"

    def uses_timer(self, subtune: int) -> bool:
        """Whether the CIA timer calls the play routine, rather than each video frame."""
        bit = (subtune - 1) % _SPEED_BITS if self.speed_bits_wrap else min(subtune, _SPEED_BITS) - 1
        return bool(self.speed_bits >> bit & 1)


def parse(data: bytes, encoding: str | None = None) -> SidFile:
    kind = "RSID" if data.startswith(b"RSID") else "PSID"
    if len(data) < _HEADER.size:
        raise TrackerError(f"the file ends inside its {kind} header")
    _, version, start, load, init, play, subtunes, first, speed_bits, title, author, _ = (
        _HEADER.unpack_from(data)
    )
    if start < _HEADER.size:
        raise TrackerError(f"the {kind} header is damaged: it puts the program at byte {start}")
    program = data[start:]
    if not load:
        load, program = int.from_bytes(program[:2], "little"), program[2:]
    if not program:
        raise TrackerError(f"the file has its {kind} header but no program")
    if load + len(program) > _MEMORY:
        raise TrackerError(
            f"the program's {len(program):,} bytes do not fit in memory from {load:04X}h"
        )
    extended = version > 1 and start >= _EXTENDED_SIZE
    flags = data[_FLAGS_AT] if extended else 0
    if flags & _SIDPLAYER_DATA:
        raise TrackerError(f"this is Compute!'s Sidplayer data, with no player in it. {INSTEAD}")
    if kind == "RSID" and flags & _PLAYSID_OR_BASIC:
        raise TrackerError(
            "this RSID tune is a BASIC program, which needs the C64's BASIC ROM and cannot be "
            f"run here. {INSTEAD}"
        )
    subtunes = min(max(subtunes, 1), 256)
    # Version 3 adds a second chip, and version 4 a third.
    places = data[_FURTHER_SIDS_AT:_EXTENDED_SIZE][: version - 2] if extended else b""
    addresses = dict.fromkeys(0xD000 | place << 4 for place in places)
    names, warnings = header_names((title, author), encoding)
    title, author = ("" if name == "<?>" else name for name in names)
    return SidFile(
        kind,
        title,
        author,
        load,
        init or load,
        play if kind == "PSID" else 0,
        program,
        subtunes,
        first if 1 <= first <= subtunes else 1,
        speed_bits,
        speed_bits_wrap=not extended or bool(flags & _PLAYSID_OR_BASIC),
        ntsc=flags & _CLOCK_BITS == _NTSC_ONLY,
        is_8580=flags & _MODEL_BITS == _ONLY_8580,
        further_sids=tuple(address for address in addresses if address in _SID_PLACES),
        warnings=warnings,
    )
