"""The .cas file: a program as emulators and the disk system store it."""

import struct

LOAD_ADDRESS = 0x19EF

_RECORD = 128
_UNBUFFERED_FILE = 0x11
_PROGRAM = 0x01
_AUTOSTART = 0xFF


def program_header(body: bytes, autostart: bool = True) -> bytes:
    """The 16 bytes that LOAD reads first, from any medium."""
    return struct.pack("<xBHB11x", _PROGRAM, len(body), _AUTOSTART * autostart)


def cas_file(body: bytes, autostart: bool = True) -> bytes:
    content = program_header(body, autostart) + body
    records, rest = divmod(_RECORD + len(content), _RECORD)
    return struct.pack("<BxHB", _UNBUFFERED_FILE, records, rest).ljust(_RECORD, b"\0") + content
