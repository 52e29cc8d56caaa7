"""Reads siddump's table of SID registers."""

import re
from array import array
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tracker.importers.arrays import Bools, Ints
from tracker.importers.chiplog.chip_log import ChipLog, even_times
from tracker.importers.chiplog.transcribe import transcribe
from tracker.importers.formats.sid import dump_text
from tracker.importers.formats.sid.sid_log import (
    GATE,
    LOW_PASS,
    NTSC,
    PAL,
    VOICES,
    VOLUME,
    heard_voices,
    sid_log,
)
from tracker.importers.options import ReadOptions
from tracker.importers.score import Score
from tracker.system.errors import option
from tracker.system.progress import Progress

OPTIONS = ("rate", "ntsc")

_UNCHANGED = -1
_FIELDS = 5
_FRAME = r"\s*\|\s*([0-9A-F]{1,9}|[0-9]{1,5}:[0-9]{2}\.[0-9]{2})\s*\|"


def _register(digits: int) -> str:
    return rf"([0-9A-F]{{{digits}}}|\.{{{digits}}})"


_NAME = r"(\S)[^|]{4,12}?"  # of which only the first character matters
_VOICE = rf"\s*{_register(4)}\s+{_NAME}\s+{_register(2)}\s+{_register(4)}\s+{_register(3)}\s*\|"
_START = re.compile(_FRAME, re.IGNORECASE)
_FILTER = rf"(?=(?:\s*{_register(4)}\s+{_register(2)}\s+(\S{{2,3}})\s+{_register(1)}\s*\|)?)"
_FILTER_TYPES = {"...": _UNCHANGED, "Off": 0}  # any other lets something through
_ROW = re.compile(_FRAME + _VOICE * VOICES + _FILTER, re.IGNORECASE)
_HEADING = re.compile(r"\|\s*Freq\s+Note/Abs\s+WF\s+ADSR")


def recognises(data: bytes) -> bool:
    head = dump_text.head(data)
    return bool(_HEADING.search(head)) or any(map(_ROW.match, head.splitlines()))


def read(data: bytes, options: ReadOptions, progress: Progress | None = None) -> Score:
    warnings: list[str] = []
    stamps = []
    cells, outputs = array("i"), array("i")
    text, _ = dump_text.text_of(data, options.encoding)
    for stamp, *fields, _, routes, kind, volume in dump_text.rows(
        text, _START, _ROW, warnings, progress
    ):
        stamps.append(stamp)
        outputs.extend((_value(routes), _FILTER_TYPES.get(kind, LOW_PASS), _value(volume)))
        for start in range(0, len(fields), _FIELDS):
            frequency, name, control, adsr, pulse = fields[start : start + _FIELDS]
            cells.extend(map(_value, (frequency, control, adsr, pulse)))
            cells.append(name.isalpha())
    table = np.array(cells, np.int32).reshape(-1, VOICES, _FIELDS)
    lengths = _row_lengths(stamps, warnings)
    heard = _heard(np.array(outputs, np.int32).reshape(len(stamps), -1))
    log = _chip_log(table, heard, lengths, options)
    score = transcribe(log.until(options.seconds), "siddump", warnings=warnings)
    return replace(score, assumed=_assumed(options))


def _value(field: str | None) -> int:
    return _UNCHANGED if not field or field[0] == "." else int(field, 16)


def _heard(outputs: NDArray[np.int32]) -> Bools:
    """From each row's filter routes, filter type and volume."""
    routes, kind, volume = _filled(outputs).T
    # Unlike a SID player, siddump starts at volume 0, and some tunes never set it.
    return heard_voices(routes, kind | (volume if volume.any() else VOLUME))


def _assumed(options: ReadOptions) -> tuple[str, ...]:
    """A tune that is called several times a frame gives just as plausible a dump, only longer."""
    if options.rate is not None:
        return dump_text.assumed_clock(options)
    system = NTSC if options.ntsc else PAL
    rate = (
        f"{system.frame_hz} calls a second, as the dump does not state its rate;"
        f" if it is too slow, try {option('rate', 2 * system.frame_hz)} or {4 * system.frame_hz}"
    )
    return rate, *dump_text.assumed_clock(options)


def _row_lengths(stamps: list[str], warnings: list[str]) -> Ints:
    """How many calls each row stands for."""
    base = 16 if re.search("[A-Fa-f]", "".join(stamps)) else 10
    lengths = np.diff([_frame_number(stamp, base) for stamp in stamps]).astype(np.int64)
    if (lengths < 1).any():
        warnings.append("the frame numbers go back; the rows are played in the file's order")
    lengths = np.append(np.maximum(lengths, 1), 1)
    calls = int(lengths.sum())
    dump_text.check_calls(calls)
    if calls > len(stamps):
        warnings.append(
            f"the dump shows only {len(stamps):,} of {calls:,} frames, so some notes will be "
            "wrong or missing; make it again without -l"
        )
    return lengths


def _frame_number(stamp: str, base: int) -> int:
    if ":" not in stamp:
        return int(stamp, base)
    minutes, seconds, frames = map(int, re.split("[:.]", stamp))
    return (minutes * 60 + seconds) * PAL.frame_hz + frames


def _chip_log(
    table: NDArray[np.int32], heard: Bools, lengths: Ints, options: ReadOptions
) -> ChipLog:
    system = NTSC if options.ntsc else PAL
    frequency, control, adsr, pulse = (
        np.repeat(_filled(table[:, :, field]), lengths, axis=0) for field in range(4)
    )
    attack = np.diff(control & GATE, axis=0, prepend=0) > 0
    complete = len(table) * 2 > len(control)
    if not complete:
        # The gate may have dropped and risen unseen; a name without brackets tells of it.
        attack[np.cumsum(lengths) - lengths] |= table[:, :, 4] > 0
    times = even_times(len(control), system.frame_hz if options.rate is None else options.rate)
    hz = frequency.astype(np.float64) * system.hz_a_step
    log = sid_log(times, hz, control, pulse, adsr, attack, np.repeat(heard, lengths, axis=0))
    return replace(log, complete=complete)


def _filled(column: NDArray[np.int32]) -> NDArray[np.int32]:
    """Each unchanged value replaced by the one above it."""
    written = np.where(column == _UNCHANGED, 0, np.arange(len(column))[:, None])
    return np.maximum(np.take_along_axis(column, np.maximum.accumulate(written), axis=0), 0)
