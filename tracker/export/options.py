"""What an export can be asked for."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class Format(StrEnum):
    ASM = "asm"
    BIN = "bin"
    CAS = "cas"
    TAPE = "tape"
    DSK = "dsk"
    MID = "mid"

    @property
    def suffix(self) -> str:
        return ".wav" if self is Format.TAPE else f".{self}"

    @property
    def runnable(self) -> bool:
        """Whether the TVC loads and starts it."""
        return self in (Format.CAS, Format.TAPE, Format.DSK)


class Player(StrEnum):
    """The program around the music; its source is player/NAME.asm."""

    STANDALONE = "standalone"
    BASIC = "basic"
    GAME = "game"


@dataclass(frozen=True)
class ExportOptions:
    format: Format | None = None  # None goes by the file's extension
    player: Player | None = None  # None is the stand-alone player on runnable media, else none
    tune: int | None = None  # the one that a player starts with; without a player, the only one
    org: int | None = None
    data: int | None = None  # puts the data at this address, in a file of its own
    ram: int | None = None
    symbols: Path | None = None
    max_bytes: int | None = None
    memory: int = 64  # kilobytes: 32 or 64
    rom: str = "2.2"  # or "1.2"
    disk: int = 720  # kilobytes: 360 or 720
    name: str | None = None  # on tape or disk; None takes it from the file's name
    verify: bool = True
