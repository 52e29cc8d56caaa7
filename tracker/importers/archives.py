"""Takes the one tune out of a gzip, ZIP or LHA file. VGZ is gzip, and most YM files are LHA."""

import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import PureWindowsPath

from tracker.system.errors import TrackerError

MAX_UNPACKED_BYTES = 32_000_000  # in all
MAX_MEMBERS = 1_000

_DEEPEST = 2  # a ZIP may hold a VGZ or a packed YM
_NAMES_SHOWN = 3
_GZIP, _GZIP_FRAMING = b"\x1f\x8b\x08", 16 + zlib.MAX_WBITS
_LHA = re.compile(rb"..-l[hz][0-9a-z]-.{13}[\0-\3]", re.DOTALL)
# What the libraries raise for a damaged or encrypted file, or for a method that they lack.
_DAMAGE = (
    *(OSError, EOFError, ValueError, IndexError, RuntimeError, OverflowError),
    *(struct.error, zlib.error),
)


def unpacked(data: bytes, is_tune: Callable[[bytes], bool]) -> tuple[str, bytes]:
    """The name and the content of the tune in `data`. What is no archive is given back, unnamed."""
    if not _opener(data):
        return "", data
    files = list(_Unpacker().files("", data, _DEEPEST))
    tunes = files if len(files) == 1 else [file for file in files if is_tune(file[1])]
    if not tunes:
        raise TrackerError("this archive holds no tune that can be imported")
    if len(tunes) > 1:
        names = ", ".join(repr(name) for name, _ in tunes[:_NAMES_SHOWN])
        raise TrackerError(
            f"this archive holds {len(tunes)} tunes ({names}"
            f"{' and more' * (len(tunes) > _NAMES_SHOWN)}); unpack it and import one"
        )
    return tunes[0]


_Files = Iterator[tuple[str, bytes]]


class _Unpacker:
    """Counts the bytes and the files of all levels against the limits."""

    def __init__(self) -> None:
        self._room, self._members = MAX_UNPACKED_BYTES, 0

    def files(self, name: str, data: bytes, depth: int) -> _Files:
        if not (opener := _opener(data)):
            yield name, data
            return
        if not depth:
            raise TrackerError("this is an archive of archives; unpack it first")
        try:
            for inner, content in opener(self, data):
                yield from self.files(inner or name, content, depth - 1)
        except zipfile.BadZipFile as error:
            raise TrackerError("it cannot be unpacked: the ZIP is damaged or cut off") from error
        except _DAMAGE as error:
            raise TrackerError(f"it cannot be unpacked: {error}") from error

    def gzip(self, data: bytes) -> _Files:
        """Unlike the gzip module, zlib allows other bytes after the end, as VGM players do."""
        stream = zlib.decompressobj(_GZIP_FRAMING)
        content = stream.decompress(data, self._room + 1)
        self._count(len(content))
        if not stream.eof:
            raise EOFError("the gzip data is cut off")
        if stream.unused_data.startswith(_GZIP):
            raise TrackerError("this is several gzip files joined together; unpack it first")
        yield "", content

    def zip(self, data: bytes) -> _Files:
        archive = zipfile.ZipFile(BytesIO(data))
        for member in archive.infolist():
            path = PureWindowsPath(member.filename)  # PowerShell writes backslashes
            if member.is_dir() or path.name.startswith("._"):  # macOS adds one for each file
                continue
            self._count(member.file_size)
            if member.flag_bits & 1:
                raise TrackerError("this ZIP file needs a password; unpack it first")
            # The library unpacks other methods with no regard to the size that is asked for.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise TrackerError("this ZIP file is packed by an unusual method; unpack it first")
            yield path.name, archive.open(member).read(member.file_size)

    def lha(self, data: bytes) -> _Files:
        import lhafile

        # Many YM files end with no end mark, or with padding, so only the first file is read.
        level, size = data[20], int.from_bytes(data[7:11], "little")
        header = int.from_bytes(data[:2], "little") if level == 2 else data[0] + 2
        try:
            archive = lhafile.LhaFile(BytesIO(data[: header + size] + b"\0"))
            member = archive.infolist()[0]
            self._count(member.file_size)
            content = archive.read(member.filename)
        except (lhafile.BadLhafile, UnboundLocalError) as error:
            raise TrackerError(
                "it cannot be unpacked: the LHA data is damaged or cut off"
            ) from error
        yield "", content

    def _count(self, size: int) -> None:
        self._room, self._members = self._room - size, self._members + 1
        if self._room < 0:
            raise TrackerError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes")
        if self._members > MAX_MEMBERS:
            raise TrackerError(f"this archive holds more than the limit of {MAX_MEMBERS:,} files")


def _opener(data: bytes) -> Callable[[_Unpacker, bytes], _Files] | None:
    if data.startswith(_GZIP):
        return _Unpacker.gzip
    if data.startswith((b"PK\3\4", b"PK\5\6")):
        return _Unpacker.zip
    return _Unpacker.lha if _LHA.match(data) else None
