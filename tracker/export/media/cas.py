"""The .cas file: a program as emulators and the disk system store it."""

import struct

from tracker.system.errors import TrackerError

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


def is_cas(content: bytes) -> bool:
    """Rather than text, which never begins with a control code, as each kind of .cas does."""
    return bool(content) and (content[0] < ord("\t") or content[0] == _UNBUFFERED_FILE)


def starts_itself(cas: bytes) -> bool:
    return bool(_HEADER.unpack_from(cas, _RECORD)[2])


def program_body(cas: bytes) -> bytes:
    """What LOAD would put in memory. Disks pad a file, so any bytes after that are dropped."""
    start = _RECORD + _HEADER.size
    if len(cas) < start or cas[0] != _UNBUFFERED_FILE:
        raise TrackerError("this is not a .cas file as SAVE writes it")
    kind, length, _ = _HEADER.unpack_from(cas, _RECORD)
    if kind != _PROGRAM:
        raise TrackerError("this is no program: its header says that it holds data")
    if start + length > len(cas):
        raise TrackerError(
            f"the file is cut short: it has {len(cas) - start:,} of {length:,} bytes"
        )
    return cas[start : start + length]
