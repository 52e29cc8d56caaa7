"""A module file's samples, orders and patterns."""

import re
import struct
from dataclasses import dataclass
from typing import NamedTuple

from tracker.importers.formats.mod import effects as fx
from tracker.importers.header_names import read_names
from tracker.system.errors import TrackerError

ROWS = 64
MAX_CHANNELS = 32
FULL_VOLUME = 64

_TITLE = 20
_SAMPLE = struct.Struct(">22sHBBHH")
_ORDERS = 128
_TAG = slice(1080, 1084)
_CELL = 4
_NAMED_TAGS = dict.fromkeys((b"M.K.", b"M!K!", b"M&K!", b"N.T.", b"FEST", b"PATT", b"NSMS"), 4)
_NAMED_TAGS |= {b"LARD": 4, b"OKTA": 8, b"OCTA": 8}
_REVERSED_FINETUNE_TAGS = (b"M&K!", b"FEST")  # His Master's NoiseTracker
_NO_RESTART = 120  # left over from Soundtracker's tempo byte
_FASTEST_TEMPO_BYTE = 220
_LONGEST_STRAY_LOOP = 8  # bytes
_ODD_CELLS = 4  # that a Soundtracker file's first pattern may have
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
    tag: bytes  # empty for Soundtracker
    song_byte: int  # after the length: a restart position or a tempo, as the tracker had it
    warnings: tuple[str, ...]
    tempo: float = 125
    vblank: bool = False  # every Fxx is a speed


def finetune_semitones(value: int) -> float:
    return ((value & 15 ^ 8) - 8) / 8


def other_type(data: bytes) -> str | None:
    if _tagged_channels(data):
        return None
    return next((name for at, magic, name in _OTHER_TYPES if data.startswith(magic, at)), None)


def is_module(data: bytes) -> bool:
    return bool(_tagged_channels(data)) or _is_soundtracker(data)


def parse(data: bytes, encoding: str | None = None) -> Module:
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
    tag = data[_TAG] if tagged else b""
    # Digital Tracker has four more bytes after its tag.
    first = song + 2 + _ORDERS + len(tag) + 4 * tag.startswith(b"FA0")
    records = list(_SAMPLE.iter_unpack(data[_TITLE:song]))
    sample_bytes = 2 * sum(record[1] for record in records)
    # Mod's Grave gave its eight-channel files the tag of four.
    wide = first + (max(table) + 1) * ROWS * 8 * _CELL + sample_bytes == len(data) & ~1
    if tag == b"M.K." and wide and not restart and not any(record[2] for record in records):
        channels = 8 if all(record[3] == FULL_VOLUME for record in records if record[1]) else 4
    size = ROWS * channels * _CELL
    if first + (max(orders) + 1) * size > len(data):
        raise TrackerError(f"the file is cut off: it ends before pattern {max(orders)} does")
    # Unplayed orders count towards the stored patterns, unless they are only rubbish.
    stored = max(order for order in (*orders, *table) if order < _ORDERS or order in orders) + 1
    if first + (max(orders) + 1) * size + sample_bytes == len(data):
        stored = max(orders) + 1
    (title,), warnings = read_names([data[:_TITLE]], encoding)
    return Module(
        title,
        channels,
        _samples(records, data[first + stored * size :], tag, channels, encoding),
        orders,
        restart if restart < len(orders) and (restart, channels) != (_NO_RESTART, 4) else 0,
        {
            n: _pattern(data[first + n * size :][:size], channels, paired)
            for n in sorted(set(orders))
        },
        tag,
        restart,
        warnings,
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
        and data[song + 1] <= _FASTEST_TEMPO_BYTE
        and sum(
            cell.sample > 15 or (cell.period > 0 and not 113 <= cell.period <= 856)
            for cell in cells
        )
        <= _ODD_CELLS
        and any(cell.period for cell in cells)
    )


def _samples(
    records: list[tuple[bytes, int, int, int, int, int]],
    data: bytes,
    tag: bytes,
    channels: int,
    encoding: str | None,
) -> tuple[Sample, ...]:
    samples, start = [], 0
    names, _ = read_names([record[0] for record in records], encoding)
    for name, (_, words, finetune, volume, first, loop_words) in zip(names, records, strict=True):
        sound = data[start : start + 2 * words]
        start += 2 * words
        # Soundtracker counts a loop's start in bytes, and so do files converted from it.
        if tag and not 2 * (first + loop_words) > 2 * words >= first + 2 * loop_words:
            first *= 2
        loop = range(first, min(first + 2 * loop_words, len(sound)))
        stray = channels == 4 and not first and loop.stop <= _LONGEST_STRAY_LOOP < len(sound)
        tuning = finetune_semitones(finetune)
        if tag in _REVERSED_FINETUNE_TAGS:
            tuning = -((finetune & 31 ^ 16) - 16) / 16
        samples.append(
            Sample(
                name,
                tuning,
                min(volume, FULL_VOLUME),
                sound,
                loop if len(loop) > 2 and not stray else range(0),
                missing=len(sound) < 2 * words,
            )
        )
    return tuple(samples)


def _pattern(data: bytes, channels: int, paired: bool) -> list[tuple[Cell, ...]]:
    cells = []
    for word, command, value in struct.iter_unpack(">HBB", data):
        effect = command & 15
        if effect == fx.EXTENDED:
            effect, value = fx.FILTER | value >> 4, value & 15
        cells.append(Cell(word & 0xFFF, word >> 8 & 0xF0 | command >> 4, effect, value))
    width = 4 if paired else channels
    rows = [tuple(cells[start : start + width]) for start in range(0, len(cells), width)]
    return [rows[row] + rows[row + ROWS] for row in range(ROWS)] if paired else rows
