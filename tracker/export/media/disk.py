"""A VT-DOS floppy image: FAT12, holding one file."""

import struct
from typing import NamedTuple

_SECTOR = 512
_SECTORS_A_TRACK = 9
_TRACKS = 80
_SECTORS_A_CLUSTER = 2
_RESERVED_SECTORS = 1
_FATS = 2
_ROOT_ENTRIES = 112
_ENTRY_SIZE = 32
_FIRST_CLUSTER = 2
_END_OF_CHAIN = 0xFFF
_ARCHIVE = 0x20
_FIXED_DATE = 0x0021  # 1 January 1980, so that the same song gives the same image
_RET = 0xC9  # the boot code of a disk that does not boot


class _Geometry(NamedTuple):
    sides: int
    media: int
    sectors_a_fat: int

    @property
    def sectors(self) -> int:
        return self.sides * _TRACKS * _SECTORS_A_TRACK


_GEOMETRIES = {360: _Geometry(1, 0xF8, 2), 720: _Geometry(2, 0xF9, 3)}


def _boot_sector(geometry: _Geometry) -> bytes:
    return struct.pack(
        "<3s8sHBHBHHBHHH2xB",
        b"\xeb\xfe\x90",
        b"TVCTRACK",
        _SECTOR,
        _SECTORS_A_CLUSTER,
        _RESERVED_SECTORS,
        _FATS,
        _ROOT_ENTRIES,
        geometry.sectors,
        geometry.media,
        geometry.sectors_a_fat,
        _SECTORS_A_TRACK,
        geometry.sides,
        _RET,
    ).ljust(_SECTOR, b"\0")


def _fat(geometry: _Geometry, size: int) -> bytes:
    clusters = -(-size // (_SECTOR * _SECTORS_A_CLUSTER))
    chain = range(_FIRST_CLUSTER + 1, _FIRST_CLUSTER + clusters)
    entries = (0xF00 | geometry.media, _END_OF_CHAIN, *chain, _END_OF_CHAIN)
    table = sum(entry << 12 * index for index, entry in enumerate(entries))
    return table.to_bytes(geometry.sectors_a_fat * _SECTOR, "little")


def disk_image(name: str, cas: bytes, kilobytes: int) -> bytes:
    """A 360K or 720K disk with `cas` on it as NAME.CAS."""
    geometry = _GEOMETRIES[kilobytes]
    file_name = f"{name:8}CAS".encode("ascii")
    entry = struct.pack("<11sB12xHHI", file_name, _ARCHIVE, _FIXED_DATE, _FIRST_CLUSTER, len(cas))
    root = entry.ljust(_ROOT_ENTRIES * _ENTRY_SIZE, b"\0")
    used = _boot_sector(geometry) + _fat(geometry, len(cas)) * _FATS + root + cas
    return used.ljust(geometry.sectors * _SECTOR, b"\0")
