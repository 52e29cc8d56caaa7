"""Time signatures. A tune's `beat` is always the rows of a quarter note, as its BPM counts."""

import re
from fractions import Fraction
from typing import NamedTuple

from tracker.song.bars import metre_at
from tracker.song.limits import MAX_PATTERN_ROWS, UNITS
from tracker.song.model import QUARTER, Tune
from tracker.system.errors import TrackerError

MAX_COUNT = 255


class Signature(NamedTuple):
    upper: int
    unit: int

    def __str__(self) -> str:
        return f"{self.upper}/{self.unit}"

    @property
    def quarters(self) -> Fraction:
        return Fraction(self.upper * QUARTER, self.unit)


def parse_signature(text: str) -> Signature | None:
    """From "6/8", or plain "3" for 3/4."""
    match = re.fullmatch(r"\s*([0-9]{1,2})\s*(?:/\s*([0-9]{1,2})\s*)?", text)
    signature = Signature(int(match[1]), int(match[2] or QUARTER)) if match else None
    return signature if signature and signature.upper and signature.unit in UNITS else None


def signature_rows(text: str, beat: int) -> tuple[int, int]:
    """The rows of a bar in the signature that was typed, and its unit."""
    if not (signature := parse_signature(text)):
        raise TrackerError(f"{text.strip()!r} is not a time signature such as 3/4 or 6/8")
    rows = signature.quarters * beat
    if rows.denominator > 1 or rows > MAX_PATTERN_ROWS:
        raise TrackerError(
            f"with {beat} rows a beat, a bar of {signature} would be {float(rows):g} rows;"
            f" it must be a whole number up to {MAX_PATTERN_ROWS}"
        )
    return int(rows), signature.unit


def signature_of(quarters: Fraction, unit: int = QUARTER) -> Signature | None:
    """In this unit, or else in the longest that fills the bar."""
    for each in (unit, *UNITS[UNITS.index(QUARTER) :]):
        count = quarters * each / QUARTER
        if count.denominator == 1 and count <= MAX_COUNT:
            return Signature(int(count), each)
    return None


def signature_at(tune: Tune, row: int) -> Signature | None:
    _, bar, unit = metre_at(tune, row)
    return signature_of(Fraction(bar, tune.beat), unit)


def counted_rows(tune: Tune, row: int) -> int:
    """The rows of a beat as a musician counts it there: 6/8 has two, and 7/8 seven."""
    _, bar, unit = metre_at(tune, row)
    if unit == QUARTER:
        return tune.beat
    rows = Fraction(tune.beat * QUARTER, unit)
    if unit > QUARTER and bar > 3 * rows and bar % (3 * rows) == 0:
        rows *= 3
    return int(rows) if rows.denominator == 1 else tune.beat
