"""The header of an AY file, and the Z80's memory for each of its subtunes."""

import struct
from dataclasses import dataclass
from typing import NamedTuple

from tracker.system.errors import TrackerError

_MEMORY, _RAM = 0x10000, 0x4000
_AUTHOR, _COUNTS, _SUBTUNES = 12, 16, 18
_MOST_BLOCKS, _LONGEST_NAME = 1_000, 256
_RET, _RST_38, _EI = b"\xc9", b"\xff", 0xFB
# The format's two main loops: di, call init, then im, ei, halt and perhaps call play, for good.
_WITHOUT_PLAY = "F3 CD {init} ED 5E FB 76 18 FA"
_WITH_PLAY = "F3 CD {init} ED 56 FB 76 CD {play} 18 F7"


class Program(NamedTuple):
    memory: bytes  # all of it; the Z80 starts at 0
    stack: int
    registers: int  # what every pair starts with
    frames: int  # the length that the file states, or 0


@dataclass(frozen=True)
class AyFile:
    """Words have their high byte first, and a pointer is a signed distance from its own place."""

    data: bytes

    @property
    def author(self) -> bytes:
        return self._text(_AUTHOR)

    @property
    def titles(self) -> list[bytes]:
        return [self._text(self._entry(n + 1)) for n in range(self.data[_COUNTS] + 1)]

    @property
    def first_subtune(self) -> int:
        last, first = self.data[_COUNTS : _COUNTS + 2]
        return first + 1 if first <= last else 1

    def program(self, subtune: int) -> Program:
        at = self._target(self._entry(subtune) + 2)
        frames, _, registers = self._words(at + 4, "HHH")
        stack, init, play = self._words(self._target(at + 10), "HHH")
        blocks = self._blocks(self._target(at + 12))
        if not blocks:
            raise TrackerError(f"the file is damaged: subtune {subtune} has no program")
        memory = bytearray((_RET * 0x100).ljust(_RAM, _RST_38).ljust(_MEMORY, b"\0"))
        memory[0x38] = _EI
        init_at, play_at = (it.to_bytes(2, "little").hex() for it in (init or blocks[0][0], play))
        loop = bytes.fromhex(
            (_WITH_PLAY if play else _WITHOUT_PLAY).format(init=init_at, play=play_at)
        )
        for address, content in [(0, loop), *blocks]:
            memory[address : address + len(content)] = content
        return Program(bytes(memory), stack, registers, frames)

    def _blocks(self, first: int) -> list[tuple[int, memoryview]]:
        """Many files overstate a block's length, so it stops with the file or the memory."""
        blocks = []
        for at in range(first, first + 6 * _MOST_BLOCKS, 6):
            if not (address := self._words(at, "H")[0]):
                break
            length, start = (
                min(self._words(at + 2, "H")[0], _MEMORY - address),
                self._target(at + 4),
            )
            blocks.append((address, memoryview(self.data)[start : start + length]))
        return blocks

    def _entry(self, subtune: int) -> int:
        return self._target(_SUBTUNES) + 4 * (subtune - 1)

    def _text(self, pointer: int) -> bytes:
        (distance,) = self._words(pointer, "h")
        start = max(0, pointer + distance)
        return self.data[start : start + _LONGEST_NAME] if distance else b""

    def _target(self, pointer: int) -> int:
        target = pointer + self._words(pointer, "h")[0]
        # In a file of over 32 KB, some programs write the distance without a sign.
        target += _MEMORY * (target < 0)
        if target > len(self.data):
            raise TrackerError(f"the file is cut off or damaged: byte {pointer} points outside it")
        return target

    def _words(self, at: int, kinds: str) -> tuple[int, ...]:
        if at + 2 * len(kinds) > len(self.data):
            raise TrackerError("the file ends inside its AY header")
        return struct.unpack_from(f">{kinds}", self.data, at)


def parse(data: bytes) -> AyFile:
    if len(data) < _SUBTUNES + 2:
        raise TrackerError("the file ends inside its AY header")
    if data[4:8] != b"EMUL":
        raise TrackerError(
            f"this AY file is of type {data[4:8].decode()}, which has no player in it; "
            "only type EMUL can be imported"
        )
    return AyFile(data)
