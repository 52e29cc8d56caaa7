"""VT-DOS floppy images: FAT12, with files in the root folder."""

import struct
from collections.abc import Iterator
from typing import NamedTuple, Self

from tracker.system.errors import TrackerError

_SECTOR = 512
_SECTORS_A_TRACK = 9
_TRACKS = 80
_FIRST_CLUSTER = 2
_MOST_CLUSTERS = 4084  # more would make it FAT16
_LAST_IN_CHAIN = range(0xFF8, 0x1000)
_RET = 0xC9  # the boot code of a disk that does not boot

_ENTRY = struct.Struct("<11sB12xHHI")  # name, attributes, date, first cluster, size
_NEVER_USED, _DELETED = 0x00, 0xE5  # an entry's first byte
_LABEL, _FOLDER, _ARCHIVE = 0x08, 0x10, 0x20
_FIXED_DATE = 0x0021  # 1 January 1980, so that the same song gives the same image

_PARAMETERS = struct.Struct("<HBHBHHBHHH")
_PARAMETERS_OFFSET = 11


class _Layout(NamedTuple):
    """The boot sector's parameter block."""

    sector: int
    sectors_a_cluster: int
    reserved_sectors: int
    fats: int
    root_entries: int
    sectors: int
    media: int
    sectors_a_fat: int
    sectors_a_track: int
    sides: int


def _new_layout(sides: int, media: int, sectors_a_fat: int) -> _Layout:
    sectors = sides * _TRACKS * _SECTORS_A_TRACK
    return _Layout(_SECTOR, 2, 1, 2, 112, sectors, media, sectors_a_fat, _SECTORS_A_TRACK, sides)


_NEW_LAYOUTS = {360: _new_layout(1, 0xF8, 2), 720: _new_layout(2, 0xF9, 3)}


class Disk:
    """An image in memory. Names are as NAME.CAS, in upper case."""

    def __init__(self, image: bytes, layout: _Layout) -> None:
        self.image = bytearray(image)
        fat_size = layout.sectors_a_fat * _SECTOR
        self._fats = [layout.reserved_sectors * _SECTOR + n * fat_size for n in range(layout.fats)]
        root = self._fats[-1] + fat_size
        self._entries = range(root, root + layout.root_entries * _ENTRY.size, _ENTRY.size)
        self._data = -(-self._entries.stop // _SECTOR) * _SECTOR
        self._cluster_size = layout.sectors_a_cluster * _SECTOR
        self.size = layout.sectors * _SECTOR  # as its boot sector says
        room = min(len(image), self.size) - self._data
        end = min(_FIRST_CLUSTER + room // self._cluster_size, fat_size * 2 // 3)
        self._clusters = range(_FIRST_CLUSTER, end)

    @classmethod
    def blank(cls, kilobytes: int) -> Self:
        layout = _NEW_LAYOUTS[kilobytes]
        boot = b"\xeb\xfe\x90TVCTRACK" + _PARAMETERS.pack(*layout) + bytes([0, 0, _RET])
        disk = cls(boot.ljust(layout.sectors * _SECTOR, b"\0"), layout)
        disk._link(0, 0xF00 | layout.media)
        disk._link(1, _LAST_IN_CHAIN[-1])
        return disk

    @classmethod
    def of(cls, image: bytes) -> Self | None:
        """None if the bytes are no FAT12 image."""
        if len(image) < _SECTOR:
            return None
        layout = _Layout(*_PARAMETERS.unpack_from(image, _PARAMETERS_OFFSET))
        if layout.sector != _SECTOR or 0 in layout[:8] or layout.media < 0xF0:
            return None
        disk = cls(image, layout)
        return disk if 0 < len(disk._clusters) <= _MOST_CLUSTERS else None

    def names(self) -> list[str]:
        return list(self._directory())

    def read(self, name: str) -> bytes | None:
        """None for a folder."""
        entry = self._directory()[name]
        _, attributes, _, _, size = _ENTRY.unpack_from(self.image, entry)
        if attributes & _FOLDER:
            return None
        return b"".join(self.image[self._span(each)] for each in self._chain(entry))[:size]

    def rename(self, name: str, new_name: str) -> None:
        entry, stored = self._directory()[name], _stored_name(new_name)
        self.image[entry : entry + len(stored)] = stored

    def remove(self, name: str) -> None:
        entry = self._directory()[name]
        for cluster in list(self._chain(entry)):
            self._link(cluster, 0)
        self.image[entry] = _DELETED

    def add(self, name: str, content: bytes) -> None:
        size = self._cluster_size
        free = [cluster for cluster in self._clusters if not self._next(cluster)]
        if len(content) > len(free) * size:
            self._check_whole()
            raise TrackerError(
                f"the disk is full: {name} takes {len(content):,} bytes,"
                f" and there is room for {len(free) * size:,}"
            )
        unused = (at for at in self._entries if self.image[at] in (_NEVER_USED, _DELETED))
        if (entry := next(unused, None)) is None:
            raise TrackerError(f"the disk is full: it holds {len(self._entries)} files at most")
        chain = free[: -(-len(content) // size)]
        for number, cluster in enumerate(chain):
            part = content[number * size : (number + 1) * size]
            self.image[self._span(cluster)] = part.ljust(size, b"\0")
            self._link(cluster, chain[number + 1] if cluster != chain[-1] else _LAST_IN_CHAIN[-1])
        details = _stored_name(name), _ARCHIVE, _FIXED_DATE, chain[0], len(content)
        _ENTRY.pack_into(self.image, entry, *details)

    def _check_whole(self) -> None:
        """Some tools leave out an image's unused end, so that matters only once it is needed."""
        if len(self.image) < self.size:
            raise TrackerError(
                f"the image is cut short: it has {len(self.image):,} of its {self.size:,} bytes."
                " Copy it again, or export to a new image"
            )

    def _directory(self) -> dict[str, int]:
        """The offset of each name's entry."""
        entries = {}
        for at in self._entries:
            stored, attributes, *_ = _ENTRY.unpack_from(self.image, at)
            if stored[0] == _NEVER_USED:
                break
            if stored[0] != _DELETED and not attributes & _LABEL:
                entries[(stored[:8].rstrip() + b"." + stored[8:].rstrip()).decode("latin-1")] = at
        return entries

    def _chain(self, entry: int) -> Iterator[int]:
        cluster, seen = _ENTRY.unpack_from(self.image, entry)[3], set()
        while cluster and cluster not in _LAST_IN_CHAIN:
            if cluster in seen or cluster not in self._clusters:
                self._check_whole()
                raise TrackerError("the disk's file table is damaged; export to a new image")
            seen.add(cluster)
            yield cluster
            cluster = self._next(cluster)

    def _span(self, cluster: int) -> slice:
        start = self._data + (cluster - _FIRST_CLUSTER) * self._cluster_size
        return slice(start, start + self._cluster_size)

    def _next(self, cluster: int) -> int:
        (word,) = struct.unpack_from("<H", self.image, self._fats[0] + cluster * 3 // 2)
        return int(word >> cluster % 2 * 4 & 0xFFF)

    def _link(self, cluster: int, following: int) -> None:
        shift = cluster % 2 * 4
        for at in (fat + cluster * 3 // 2 for fat in self._fats):
            (word,) = struct.unpack_from("<H", self.image, at)
            struct.pack_into("<H", self.image, at, word & ~(0xFFF << shift) | following << shift)


def _stored_name(name: str) -> bytes:
    stem, _, ending = name.partition(".")
    return f"{stem:8}{ending:3}".encode("ascii")
