"""Reads the text dump that SID2MIDI writes."""

import re
from array import array
from dataclasses import replace
from functools import lru_cache
from math import isclose

import numpy as np
from numpy.typing import NDArray

from tracker.importers.arrays import Floats
from tracker.importers.chiplog.chip_log import check_rate, even_times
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
from tracker.song.notes import note_hz, note_number
from tracker.system.errors import TrackerError, option
from tracker.system.progress import Progress
from tracker.system.text import legacy_warning

OPTIONS = ("rate", "ntsc")

_SIGNATURE = "SID2MIDI Text/SID Dump"
_HEAD_LETTERS = 8_192
_FIELDS = 6
_NAME = r"[A-H][-#b][0-9]"
_STAMP = r"\s*([0-9]{1,5}):([0-9]{2})[.,]([0-9]{2})"
_VOICE = (
    rf"\s+(>{_NAME}<|{_NAME}|\+\+\+|---)\s+([0-9]{{1,5}}|-+)\s+([0-9]{{1,5}})"
    r"\s+([0-9a-f]{2})\s+([0-9a-f]{4})\s+([0-9a-f]{2}|--)"
)
_START = re.compile(_STAMP)
_FILTER = r"(?=(?:\s+([LBH_]{3})\s+([123_]{3}))?)"
_ROW = re.compile(_STAMP + _VOICE * VOICES + _FILTER, re.IGNORECASE | re.ASCII)
_HIGHEST_HZ = 0xFFFF * NTSC.hz_a_step
# The rate that SID2MIDI stamps on an NTSC tune that is called once a frame.
_NTSC_RATE, _NTSC_TOLERANCE = NTSC.frame_hz * NTSC.clock_hz / PAL.clock_hz, 0.002
_CAKEWALK_FRAMES = 30
_WITHIN_A_STAMP = 0.99
_STRAY_SECONDS = 0.25  # stamps this far from an even rate mean that the rate changes


def recognises(data: bytes) -> bool:
    head = dump_text.head(data)
    return _SIGNATURE in head or any(map(_ROW.match, head.splitlines()))


def read(data: bytes, options: ReadOptions, progress: Progress | None = None) -> Score:
    text, legacy = dump_text.text_of(data, options.encoding)
    head = text[:_HEAD_LETTERS]
    title = _title(head)
    warnings: list[str] = []
    stamps, cells, pitches = array("i"), array("i"), array("d")
    named = [0.0] * VOICES
    outputs = array("i")
    for *fields, kinds, routes in dump_text.rows(text, _START, _ROW, warnings, progress):
        outputs.extend(_output(kinds, routes))
        stamps.extend((int(fields[0]) * 60 + int(fields[1]), int(fields[2])))
        for voice, start in enumerate(range(3, len(fields), _FIELDS)):
            name, frequency, width, *rest = fields[start : start + _FIELDS]
            name_hz, hz, registers = _voice(name, frequency, *rest)
            named[voice] = name_hz or named[voice]
            pitches.append(named[voice] if hz is None else hz)
            cells.extend((*registers, int(width)))
    table = np.array(cells, np.int32).reshape(-1, VOICES, 4)
    control, late_adsr, attack, pulse = np.moveaxis(table, 2, 0)
    times = _times(np.array(stamps).reshape(-1, 2), head, options.rate, warnings)
    rate, nominal_rate = len(table) / float(times[-1]), None
    if options.rate is None and isclose(rate, _NTSC_RATE, rel_tol=_NTSC_TOLERANCE):
        times, nominal_rate = times * rate / NTSC.true_frame_hz, rate
        options = replace(options, ntsc=True)
    # SID2MIDI names pitches by the PAL clock, whatever the tune was written for.
    clock = NTSC.clock_hz / PAL.clock_hz if options.ntsc else 1
    log = sid_log(
        times,
        np.minimum(pitches, _HIGHEST_HZ).reshape(-1, VOICES) * clock,
        _gate_down_before_first_note(control, attack),
        pulse,
        np.concatenate((late_adsr[1:], late_adsr[-1:])),
        attack > 0,
        heard_voices(*np.array(outputs, np.int32).reshape(len(table), -1).T),
    )
    if legacy and not title.isascii():
        warnings += legacy_warning(title, options.encoding)
    score = transcribe(log.until(options.seconds), "SID2MIDI", title, "", warnings)
    return replace(score, assumed=dump_text.assumed_clock(options), nominal_rate=nominal_rate)


@lru_cache(maxsize=1 << 14)  # a tune has far fewer different cells than rows
def _voice(
    name: str, hz: str, waveform: str, adsr: str, level: str
) -> tuple[float, float | None, tuple[int, int, bool]]:
    """The named note's pitch or 0, the Hz column's if it has one, and control, ADSR and attack."""
    named = 0 if name[0] in "+-" else note_hz(note_number(name.strip("><")))
    gate = GATE if level != "00" else 0  # the console edition does not tell when the gate drops
    pitch = None if hz[0] == "-" else int(hz) and int(hz) + 0.5  # the column is rounded down
    return named, pitch, (int(waveform, 16) | gate, int(adsr, 16), name[0] == ">")


@lru_cache(maxsize=1 << 8)
def _output(kinds: str | None, routes: str | None) -> tuple[int, int]:
    """The filter's routes and the mode register, as far as a dump with no volume shows them."""
    routed = sum(1 << voice for voice, sign in enumerate(routes or "") if sign != "_")
    return routed, VOLUME | LOW_PASS * (kinds != "___")


def _title(head: str) -> str:
    line = next((line for line in head.splitlines() if _SIGNATURE in line), "")
    return line.partition(_SIGNATURE)[0].strip().removesuffix("-").strip()


def _gate_down_before_first_note(
    control: NDArray[np.int32], attack: NDArray[np.int32]
) -> NDArray[np.int32]:
    return np.where(np.maximum.accumulate(attack), control, control & ~GATE)


def _times(stamps: NDArray[np.int32], head: str, rate: float | None, warnings: list[str]) -> Floats:
    """Stamps are too coarse to time single rows, so rows are spread evenly where they allow it."""
    rows = len(stamps)
    if rate is not None or rows < 2:
        return even_times(rows, PAL.frame_hz if rate is None else rate)
    in_frames = "second.frame" in head or (
        "second.hundredth" not in head and stamps[:, 1].max() < _CAKEWALK_FRAMES <= rows
    )
    unit = 1 / (_CAKEWALK_FRAMES if in_frames else 100)
    gaps = np.diff(stamps[:, 0] + stamps[:, 1] * unit)
    if (gaps < 0).any():
        warnings.append("the time stamps go back; the rows are played in the file's order")
        gaps[gaps < 0] = gaps[gaps >= 0].sum() / max(1, (gaps >= 0).sum())
    stamped = np.concatenate(([0], np.cumsum(gaps)))
    elapsed = float(stamped[-1])
    if not elapsed:
        raise TrackerError(
            f"every row has the same time stamp; give the call rate with {option('rate')}"
        )
    rate = (rows - 1) / elapsed
    whole = PAL.frame_hz * max(1, round(rate / PAL.frame_hz))
    times = even_times(
        rows, whole if abs((rows - 1) / whole - elapsed) < unit * _WITHIN_A_STAMP else rate
    )
    if np.abs(times[:-1] - stamped).max() < _STRAY_SECONDS:
        return times
    warnings.append("the rows are not evenly spaced in time, so their stamps are followed")
    check_rate(rate)
    moments, first_rows = np.unique(stamped, return_index=True)
    times[:] = np.interp(np.arange(rows + 1), [*first_rows, rows], [*moments, elapsed + 1 / rate])
    return times
