"""The order in which a module's rows are played, and when."""

from dataclasses import replace
from math import inf
from typing import NamedTuple

from tracker.importers.formats.mod import effects as fx
from tracker.importers.formats.mod.dialects import may_be_vblank
from tracker.importers.formats.mod.module import ROWS, Cell, Module
from tracker.song.limits import MAX_SECONDS, MAX_TRACK_ROWS
from tracker.system.errors import TrackerError, option

_LONGEST_BY_TEMPO = 8 * 60  # seconds; a longer song may have been written for VBlank timing


class PlayedRow(NamedTuple):
    time: float
    tick: float  # seconds
    speed: int  # ticks a row
    repeats: int  # how many rows' time it takes; more than 1 under a pattern delay
    number: int  # within its pattern
    cells: tuple[Cell, ...]

    @property
    def end(self) -> float:
        return self.time + self.tick * self.speed * self.repeats


class Pass(NamedTuple):
    rows: list[PlayedRow]
    loop_start: float | None
    orders: set[int]  # those that it enters
    stops: bool = False


def with_likely_timing(module: Module) -> Module:
    """Under VBlank timing F20 and up are speeds. Read as tempi, they make a song crawl."""
    if not may_be_vblank(module):
        return module
    by_vblank = replace(module, vblank=True)
    seconds = _seconds(module)
    return by_vblank if seconds >= _LONGEST_BY_TEMPO and _seconds(by_vblank) < seconds else module


def _seconds(module: Module) -> float:
    try:
        rows = play_pass(module, 0, None).rows
    except TrackerError:
        return inf
    return rows[-1].end if rows else 0


def play_pass(module: Module, order: int, seconds: float | None) -> Pass:
    """One pass: until a row comes round again with the same loop counts, or F00 stops the song."""
    rows: list[PlayedRow] = []
    visited: dict[tuple[int, int, bytes], float] = {}
    loop_rows, loop_counts = [0] * module.channels, bytearray(module.channels)
    number, stops = 0, False
    loop_start = None
    speed, tempo, time = 6, module.tempo, 0.0
    while seconds is None or time < seconds - 1e-9:
        state = (order, number, bytes(loop_counts))
        if state in visited:
            loop_start = visited[state]
            break
        visited[state] = time
        cells = module.patterns[module.orders[order]][number]
        next_order = next_row = loop_row = None
        repeats = 1
        for channel, (_, _, effect, value) in enumerate(cells):
            if effect < fx.JUMP:
                continue
            if effect == fx.SPEED:
                stops |= not value
                if value >= fx.LOWEST_TEMPO and not module.vblank:
                    tempo = value
                elif value:
                    speed = value
            elif effect == fx.JUMP:
                next_order, next_row = value, None
            elif effect == fx.BREAK:
                next_row = (value >> 4) * 10 + (value & 15)
            elif effect == fx.ROW_DELAY:
                repeats = value + 1
            elif effect == fx.LOOP and not value:
                loop_rows[channel] = number
            elif effect == fx.LOOP:
                loop_counts[channel] = loop_counts[channel] - 1 if loop_counts[channel] else value
                loop_row = loop_rows[channel] if loop_counts[channel] else loop_row
        if not stops or any(cell.period for cell in cells):
            tick = fx.TICK_AT_1_BPM / tempo
            rows.append(PlayedRow(time, tick, speed, repeats, number, cells))
            time = round(rows[-1].end, 9)
        if stops:
            break
        _check_length(len(rows), time)
        if loop_row is not None and next_order is None:
            number = loop_row
        elif next_order is None and next_row is None and number + 1 < ROWS:
            number += 1
        else:
            order = order + 1 if next_order is None else next_order
            order = order if order < len(module.orders) else module.restart
            number = next_row if next_row and next_row < ROWS else 0
    return Pass(rows, loop_start, {order for order, _, _ in visited}, stops)


def _check_length(rows: int, seconds: float) -> None:
    if rows > MAX_TRACK_ROWS or seconds > MAX_SECONDS:
        raise TrackerError(
            f"the module plays past the limit of {MAX_TRACK_ROWS:,} rows or "
            f"{MAX_SECONDS // 60} minutes without repeating. "
            f"Import a part of it with {option('seconds')}"
        )
