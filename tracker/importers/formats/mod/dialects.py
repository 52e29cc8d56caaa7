"""Trackers disagree on what some effects mean, and a file seldom says which one wrote it.

This tells them apart by the signs that libopenmpt goes by, and respells their effects as
ProTracker's.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import IntEnum

from tracker.importers.formats.mod import effects as fx
from tracker.importers.formats.mod.module import Cell, Module

_NOISETRACKER_TAGS = (b"N.T.", b"M&K!", b"FEST")
_STARTREKKER_TAGS = (b"FLT", b"EXO")
_AMIGA_PERIODS = range(110, 882)  # its three octaves, to the nearest note
_SLOW_TEMPO = 100
# A Soundtracker file's tempo byte sets a timer to (240 - byte) * 122 cycles.
_USUAL_TEMPO_BYTES = (0, 120)
_TIMER_HZ = 709_379
_DISK_NAME = re.compile(r"st-..:|$", re.IGNORECASE)
_LONGEST_EARLY_SAMPLE = 9_998
_CHORDS = (0x37, 0x47)
_EMPTY_AFTER_BREAK = 32  # cells
_MOST_BREAKS_A_PATTERN, _SPARE_BREAKS = 2, 32


class _Soundtracker(IntEnum):
    """The generations of the 15-sample format."""

    ULTIMATE = 0  # 1xy is an arpeggio and 2xy a slide; there is no other effect
    ULTIMATE_WITH_TEMPO = 1
    EARLY = 2  # Dxy and Exy slide the volume
    WITH_FILTER = 3  # E00 and E01 switch the filter
    WITH_BREAK = 4  # Dxx ends the pattern


def as_protracker(module: Module) -> Module:
    if not module.tag:
        return _from_soundtracker(module)
    if module.tag.startswith(_STARTREKKER_TAGS):
        return replace(_respelt(module, _from_startrekker), vblank=True)
    amiga = all(not cell.period or cell.period in _AMIGA_PERIODS for cell in _cells(module))
    if module.tag in _NOISETRACKER_TAGS or (
        module.tag == b"M.K." and amiga and not _uses_protracker_effects(module)
    ):
        return _respelt(module, _break_to_top)
    return module


def may_be_vblank(module: Module) -> bool:
    """Whether its slow tempi could be speeds: it never sets a tempo and a speed together."""
    rows = [
        [cell.value for cell in row if cell.effect == fx.SPEED]
        for pattern in module.patterns.values()
        for row in pattern
    ]
    return (
        module.tag == b"M.K."
        and any(fx.LOWEST_TEMPO <= value < _SLOW_TEMPO for row in rows for value in row)
        and not any(min(row) < fx.LOWEST_TEMPO <= max(row) for row in rows if row)
    )


def _cells(module: Module) -> Iterator[Cell]:
    return (cell for pattern in module.patterns.values() for row in pattern for cell in row)


def _respelt(module: Module, respell: Callable[[Cell], Cell]) -> Module:
    patterns = {
        number: [tuple(map(respell, row)) for row in pattern]
        for number, pattern in module.patterns.items()
    }
    return replace(module, patterns=patterns)


def _uses_protracker_effects(module: Module) -> bool:
    """Or more breaks than a NoiseTracker pattern has use for."""
    return any(
        effect in (fx.TREMOLO, fx.PANNING, fx.OFFSET)
        or effect > fx.FILTER
        or (effect == fx.FILTER and value > 1)
        or (effect == fx.SPEED and value >= fx.LOWEST_TEMPO)
        for _, _, effect, value in _cells(module)
    ) or any(
        sum(cell.effect == fx.BREAK for row in pattern for cell in row) > 1
        for pattern in module.patterns.values()
    )


def _break_to_top(cell: Cell) -> Cell:
    return cell._replace(value=0) if cell.effect == fx.BREAK else cell


def _from_startrekker(cell: Cell) -> Cell:
    """Its Exy runs the composer's own machine code."""
    if cell.effect == fx.SPEED:
        return cell._replace(value=min(cell.value, fx.LOWEST_TEMPO - 1))
    return cell._replace(effect=0, value=0) if cell.effect >= fx.FILTER else cell


def _from_soundtracker(module: Module) -> Module:
    generation = _generation(module)

    def respell(cell: Cell) -> Cell:
        effect, value = _soundtracker_effect(cell.effect, cell.value, generation)
        return cell._replace(effect=effect, value=value)

    module = replace(_respelt(module, respell), restart=0)
    if module.song_byte in _USUAL_TEMPO_BYTES:
        return module
    return replace(module, tempo=fx.TICK_AT_1_BPM * _TIMER_HZ / ((240 - module.song_byte) * 122))


def _soundtracker_effect(effect: int, value: int, generation: _Soundtracker) -> tuple[int, int]:
    if generation <= _Soundtracker.ULTIMATE_WITH_TEMPO:
        if effect == fx.DOWN:
            return (fx.UP, value & 15) if value & 15 else (fx.DOWN, value >> 4)
        return fx.ARPEGGIO, value if effect == fx.UP or (not effect and value > 2) else 0
    if effect == fx.BREAK:
        return (effect, 0) if generation == _Soundtracker.WITH_BREAK else (fx.VOLUME_SLIDE, value)
    if effect == fx.FILTER and value <= 1 and generation >= _Soundtracker.WITH_FILTER:
        return 0, 0
    if effect >= fx.FILTER:
        return fx.VOLUME_SLIDE, (effect & 15) << 4 | value
    if effect == fx.SPEED:
        return (effect, value & 15) if value & 15 else (0, 0)
    return effect, value & 0x7F if effect == fx.VOLUME else value


def _generation(module: Module) -> _Soundtracker:
    generation = _generation_by_header(module)
    all_breaks = 0
    for pattern in module.patterns.values():
        breaks, since_break = 0, None
        for place, cell in enumerate(cell for row in pattern for cell in row):
            generation = _generation_by_effect(cell, generation)
            since_break = None if since_break is None or any(cell) else since_break + 1
            if cell.effect == fx.BREAK:
                since_break = 0
                breaks += bool(cell.value or place >= module.channels)
            if since_break == _EMPTY_AFTER_BREAK:
                generation = _Soundtracker.WITH_BREAK
        if 0 < breaks <= _MOST_BREAKS_A_PATTERN:
            generation = _Soundtracker.WITH_BREAK
        all_breaks += breaks
    if all_breaks > len(module.patterns) + _SPARE_BREAKS:
        return min(generation, _Soundtracker.WITH_FILTER)
    return generation


def _generation_by_header(module: Module) -> _Soundtracker:
    if any(len(sample.data) > _LONGEST_EARLY_SAMPLE for sample in module.samples):
        return _Soundtracker.WITH_FILTER
    if module.song_byte in _USUAL_TEMPO_BYTES:
        return _Soundtracker.ULTIMATE
    from_disks = all(_DISK_NAME.match(sample.name) for sample in module.samples)
    return _Soundtracker.ULTIMATE_WITH_TEMPO if from_disks else _Soundtracker.EARLY


def _generation_by_effect(cell: Cell, so_far: _Soundtracker) -> _Soundtracker:
    _, _, effect, value = cell
    if effect == fx.JUMP:
        return _Soundtracker.WITH_BREAK
    if effect == fx.UP and value in _CHORDS and so_far <= _Soundtracker.EARLY:
        return _Soundtracker.ULTIMATE
    # No arpeggio is as narrow as 101 or 102.
    if effect > fx.JUMP or (effect == fx.UP and value in (1, 2)):
        return max(so_far, _Soundtracker.EARLY)
    return so_far
