"""The order in which a module's rows are played, and when."""

from typing import NamedTuple

from tracker.errors import TrackerError, option
from tracker.importers.formats.mod.module import ROWS, Cell, Module
from tracker.song.limits import MAX_SECONDS, MAX_TRACK_ROWS

_JUMP, _BREAK, _SPEED, _LOOP, _DELAY = 0xB, 0xD, 0xF, 0xE6, 0xEE
_LOWEST_TEMPO = 0x20
_TICK_SECONDS_AT_1_BPM = 2.5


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


def play_pass(module: Module, order: int, seconds: float | None) -> Pass:
    """One pass: until a row comes round again with the same loop counts, or F00 stops the song."""
    rows: list[PlayedRow] = []
    visited: dict[tuple[int, int, bytes], float] = {}
    loop_rows, loop_counts = [0] * module.channels, bytearray(module.channels)
    number, stops = 0, False
    loop_start = None
    speed, tempo, time = 6, 125, 0.0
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
            if effect < _JUMP:
                continue
            if effect == _SPEED:
                stops |= not value
                if value >= _LOWEST_TEMPO:
                    tempo = value
                elif value:
                    speed = value
            elif effect == _JUMP:
                next_order, next_row = value, None
            elif effect == _BREAK:
                next_row = (value >> 4) * 10 + (value & 15)
            elif effect == _DELAY:
                repeats = value + 1
            elif effect == _LOOP and not value:
                loop_rows[channel] = number
            elif effect == _LOOP:
                loop_counts[channel] = loop_counts[channel] - 1 if loop_counts[channel] else value
                loop_row = loop_rows[channel] if loop_counts[channel] else loop_row
        if not stops or any(cell.period for cell in cells):
            tick = _TICK_SECONDS_AT_1_BPM / tempo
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
