"""The .cas file: a program as emulators and the disk system store it."""

import re
import struct

from tracker.errors import TrackerError

LOAD_ADDRESS = 0x19EF

_RECORD = 128
_UNBUFFERED_FILE = 0x11
_PROGRAM = 0x01
_AUTOSTART = 0xFF
_HEADER = struct.Struct("<xBHB11x")  # kind, length, autostart


def program_header(body: bytes, autostart: bool = True) -> bytes:
    """The 16 bytes that LOAD reads first, from any medium."""
    return _HEADER.pack(_PROGRAM, len(body), _AUTOSTART * autostart)


def cas_file(body: bytes, autostart: bool = True) -> bytes:
    content = program_header(body, autostart) + body
    records, rest = divmod(_RECORD + len(content), _RECORD)
    return struct.pack("<BxHB", _UNBUFFERED_FILE, records, rest).ljust(_RECORD, b"\0") + content


def program_body(cas: bytes) -> bytes:
    """What LOAD would put in memory. Disks pad a file, so any bytes after that are dropped."""
    start = _RECORD + _HEADER.size
    if re.match(rb"\W{0,8}[0-9]", cas) and cas[0] != _UNBUFFERED_FILE:
        raise TrackerError("this is text; enter the listing on a TVC or an emulator and SAVE it")
    if len(cas) < start or cas[0] != _UNBUFFERED_FILE:
        raise TrackerError("this is no BASIC program: it is not a .cas file as SAVE writes it")
    kind, length, _ = _HEADER.unpack_from(cas, _RECORD)
    if kind != _PROGRAM:
        raise TrackerError("this is no BASIC program: its header says that it holds data")
    if start + length > len(cas):
        raise TrackerError(
            f"the file is cut short: it has {len(cas) - start:,} of {length:,} bytes"
        )
    return cas[start : start + length]
