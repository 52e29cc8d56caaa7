"""A module file's samples, orders and patterns."""

import re
import struct
from dataclasses import dataclass
from typing import NamedTuple

from tracker.errors import TrackerError

ROWS = 64
MAX_CHANNELS = 32
FULL_VOLUME = 64

_TITLE = 20
_SAMPLE = struct.Struct(">22sHBBHH")
_ORDERS = 128
_TAG = slice(1080, 1084)
_CELL = 4
_NAMED_TAGS = {b"M.K.": 4, b"M!K!": 4, b"M&K!": 4, b"N.T.": 4, b"OKTA": 8, b"OCTA": 8}
_COUNTING_TAG = re.compile(rb"([1-9])CHN|([1-9][0-9])C[HN]|(?:FLT|EXO|TDZ|FA0)([1-8])|CD([68])1")
_PAIRED_TAGS = (b"FLT8", b"EXO8")  # each pattern is stored as two of four channels
_OTHER_TYPES = (
    (0, b"Extended Module:", "a FastTracker 2 XM module"),
    (0, b"IMPM", "an Impulse Tracker IT module"),
    (44, b"SCRM", "a Scream Tracker 3 S3M module"),
    (20, b"!Scream!", "a Scream Tracker 2 STM module"),
    (44, b"PTMF", "a PolyTracker PTM module"),
    (0, b"MTM\x10", "a MultiTracker MTM module"),
    *((0, b"MMD%d" % version, "an OctaMED MED module") for version in range(4)),
    (0, b"OKTASONG", "an Oktalyzer OKT module"),
    (0, b"DBM0", "a DigiBooster Pro DBM module"),
    (0, b"DIGI Booster", "a DigiBooster DIGI module"),
    (0, b"MAS_UTrack", "an UltraTracker ULT module"),
    (0, b"FAR\xfe", "a Farandole FAR module"),
    (0, b"THX\x00", "an AHX module"),
    (0, b"THX\x01", "an AHX module"),
    (0, b"MO3\x05", "a compressed MO3 module"),
    (0, b"PP20", "a module crunched with PowerPacker"),
)


class Cell(NamedTuple):
    period: int
    sample: int  # from 1; 0 for none
    effect: int  # 0 to Fh, or E0h to EFh for the extended ones
    value: int


@dataclass(frozen=True)
class Sample:
    name: str
    finetune: float  # semitones
    volume: int
    data: bytes  # signed, 8 bits
    loop: range  # empty for a sample that plays once
    missing: bool  # the file ends before its data does


@dataclass(frozen=True)
class Module:
    title: str
    channels: int
    samples: tuple[Sample, ...]
    orders: tuple[int, ...]
    restart: int
    patterns: dict[int, list[tuple[Cell, ...]]]


def other_type(data: bytes) -> str | None:
    if _tagged_channels(data):
        return None
    return next((name for at, magic, name in _OTHER_TYPES if data.startswith(magic, at)), None)


def is_module(data: bytes) -> bool:
    return bool(_tagged_channels(data)) or _is_soundtracker(data)


def parse(data: bytes) -> Module:
    if not is_module(data):
        raise TrackerError("this is not a ProTracker module: it has no known tag at byte 1080")
    tagged = _tagged_channels(data)
    channels, count = tagged or 4, 31 if tagged else 15
    if channels > MAX_CHANNELS:
        raise TrackerError(f"the module has {channels} channels; the limit is {MAX_CHANNELS}")
    song = _TITLE + count * _SAMPLE.size
    length, restart, table = data[song], data[song + 1], data[song + 2 : song + 2 + _ORDERS]
    if not length:
        raise TrackerError("the module's order list is empty, so there are no notes")
    paired = data[_TAG] in _PAIRED_TAGS
    if paired:
        table = bytes(order // 2 for order in table)
    orders = tuple(table[:length])
    first, size = song + 2 + _ORDERS + (4 if tagged else 0), ROWS * channels * _CELL
    if first + (max(orders) + 1) * size > len(data):
        raise TrackerError(f"the file is cut off: it ends before pattern {max(orders)} does")
    records = list(_SAMPLE.iter_unpack(data[_TITLE:song]))
    # Unplayed orders count towards the stored patterns, unless they are only rubbish.
    stored = max(order for order in (*orders, *table) if order < _ORDERS or order in orders) + 1
    if first + (max(orders) + 1) * size + 2 * sum(record[1] for record in records) == len(data):
        stored = max(orders) + 1
    return Module(
        _text(data[:_TITLE]),
        channels,
        _samples(records, data, first + stored * size, 2 if tagged else 1),
        orders,
        restart if tagged and restart < len(orders) else 0,
        {n: _pattern(data[first + n * size :][:size], channels, paired) for n in set(orders)},
    )


def _tagged_channels(data: bytes) -> int:
    if match := _COUNTING_TAG.fullmatch(data[_TAG]):
        return int(match[match.lastindex or 0])
    return _NAMED_TAGS.get(data[_TAG], 0)


def _is_soundtracker(data: bytes) -> bool:
    """The oldest modules have 15 samples and no tag, so only their plausibility shows them."""
    song = _TITLE + 15 * _SAMPLE.size
    first, size = song + 2 + _ORDERS, ROWS * 4 * _CELL
    if len(data) < first + size or not 1 <= data[song] <= _ORDERS:
        return False
    records = list(_SAMPLE.iter_unpack(data[_TITLE:song]))
    cells = [cell for row in _pattern(data[first : first + size], 4, False) for cell in row]
    return (
        all(not finetune and volume <= FULL_VOLUME for _, _, finetune, volume, _, _ in records)
        and any(record[1] for record in records)
        and max(data[song + 2 : first]) < 64
        and all(
            cell.sample < 16 and (not cell.period or 113 <= cell.period <= 856) for cell in cells
        )
        and any(cell.period for cell in cells)
    )


def _samples(
    records: list[tuple[bytes, int, int, int, int, int]], data: bytes, start: int, loop_unit: int
) -> tuple[Sample, ...]:
    samples = []
    for name, words, finetune, volume, loop_start, loop_words in records:
        sound = data[start : start + 2 * words]
        start += 2 * words
        first = loop_start * loop_unit
        loop = range(first, min(first + 2 * loop_words, len(sound)))
        samples.append(
            Sample(
                _text(name),
                ((finetune & 15 ^ 8) - 8) / 8,
                min(volume, FULL_VOLUME),
                sound,
                loop if len(loop) > 2 else range(0),
                missing=len(sound) < 2 * words,
            )
        )
    return tuple(samples)


def _pattern(data: bytes, channels: int, paired: bool) -> list[tuple[Cell, ...]]:
    cells = []
    for word, command, value in struct.iter_unpack(">HBB", data):
        effect = command & 15
        if effect == 0xE:
            effect, value = 0xE0 | value >> 4, value & 15
        cells.append(Cell(word & 0xFFF, word >> 8 & 0xF0 | command >> 4, effect, value))
    width = 4 if paired else channels
    rows = [tuple(cells[start : start + width]) for start in range(0, len(cells), width)]
    return [rows[row] + rows[row + ROWS] for row in range(ROWS)] if paired else rows


def _text(field: bytes) -> str:
    return field.partition(b"\0")[0].decode("latin-1").strip()
