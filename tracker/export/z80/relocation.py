"""Code that a linker can place anywhere, found by assembling it at several addresses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tracker.export.z80.assembler import assemble
from tracker.system.errors import TrackerError

_SHIFT = 0x0101  # changes both bytes of every address


class Address(NamedTuple):
    """A word that the linker fills in."""

    in_ram: bool  # among the variables; otherwise in the code
    offset: int


class Relocatable(NamedTuple):
    pieces: list[bytes | Address]
    symbols: dict[str, int]  # offsets into the code or the variables, and constants


def relocatable(source: str) -> Relocatable:
    """`source` has no ORG, and ends with room for its variables, which is left out."""
    source = re.sub(r"(?m)^ +DS TvcRamSize.*", "", source)

    def placed(ram: int) -> str:
        return re.sub(r"(?m)^TvcRam:.*", f"TvcRam: EQU {ram}", source)

    base = assemble(placed(0))
    moved = assemble(placed(0), _SHIFT).code, assemble(placed(_SHIFT)).code
    return Relocatable(list(_pieces(base.code, moved)), base.symbols)


def _pieces(code: bytes, moved: tuple[bytes, bytes]) -> Iterator[bytes | Address]:
    start = at = 0
    while at < len(code):
        if moved[0][at] == moved[1][at] == code[at]:
            at += 1
            continue
        word, *others = (int.from_bytes(each[at : at + 2], "little") for each in (code, *moved))
        shifts = [(other - word) % 0x10000 for other in others]
        if sorted(shifts) != [0, _SHIFT]:
            raise TrackerError(f"byte {at} of the driver cannot be moved; please report this bug")
        if at > start:
            yield code[start:at]
        # A table that is indexed from above 0 has its label before the code's start.
        yield Address(in_ram=bool(shifts[1]), offset=word - 0x10000 * (word >= 0xFE00))
        start = at = at + 2
    if at > start:
        yield code[start:]
