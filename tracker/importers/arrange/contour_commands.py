"""Commands from contours: the slides, glides, swells and fades that no instrument plays."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tracker.engine.machine import FRAME_HZ
from tracker.importers.arrange.pitch_moves import pitch_moves
from tracker.importers.arrange.placing import Placed, Track
from tracker.importers.arrays import Floats, Ints
from tracker.importers.timing.row_grid import Grid
from tracker.song.limits import FINE_STEPS, MAX_VOLUME
from tracker.song.model import Command, CommandKind, Row
from tracker.song.presets import vibrato_of
from tracker.song.rows import LONGEST_VOLUME_SLIDE

_FASTEST_SLIDE = 255
_OFF_LINE, _OFF_LINE_SHARE = 0.6, 0.15  # semitones, and a share of the slide, before a new rate
_SMALLEST_SLIDE = 0.6
_MOST_SPLITS = 3  # halvings of one note's slide
_SWING = 2.5  # times a vibrato's depth
_SAME_RATE = 1.6  # a ratio
_SHORTEST_SWELL = 0.3  # seconds
_SMALLEST_SWELL = 5  # volume steps
_SOFTEST = 2


class _Moves(NamedTuple):
    """Rows count from the note's own."""

    slides: tuple[tuple[int, int], ...]  # (row, sixteenths of a semitone a frame)
    glide: int
    swell: tuple[int, int, int, int] | None  # rows: first and last; then volumes: from and to


def with_contour_commands(track: Track, grid: Grid, own_envelopes: bool) -> Track:
    """A note that is played nearly as an earlier one was gets its commands, so that bars repeat."""
    known: defaultdict[object, list[_Moves]] = defaultdict(list)
    notes: list[Placed] = []
    for note in track:
        last = notes[-1] if notes and note.continues(notes[-1]) else None
        contour = note.original.contour
        moves = pitch_moves(contour)
        swells = len(contour.level) and note.original.end - note.original.start >= _SHORTEST_SWELL
        # A short note may hold only a part of one swing, which its instrument plays already.
        swing = (
            _SWING * vibrato_of(note.sound.pitch).depth if note.sound.pitch.loop is not None else 0
        )
        slides = moves.slide and (max(moves.slide) - min(moves.slide)) * FINE_STEPS > swing
        glides = last and moves.approach
        if not note.sound.is_drum and (slides or glides or swells):
            frames = (grid.times[note.row : note.end + 1] - grid.times[note.row]) * FRAME_HZ
            rows = np.round(frames).astype(np.int64)
            interval = abs(note.pitch - last.pitch) if last and glides else 0
            found = _Moves(
                _slides(np.array(moves.slide), rows) if slides else (),
                _rate(abs(moves.start), moves.approach) if interval else 0,
                _swell(note, rows, own_envelopes) if swells and not last else None,
            )
            earlier = known[note.original.timbre, note.length, interval, note.volume]
            if (same := next((it for it in earlier if _alike(it, found)), None)) is None:
                earlier.append(found)
            note = _with_commands(note, same or found)
        notes.append(note)
    return tuple(notes)


def write_commands(rows: Sequence[Row], track: Track) -> list[Row]:
    """A command whose row has one already takes the next. A note gets all of its own or none."""
    written = list(rows)
    for note in track:
        taken: dict[int, Command] = {}
        for row, command in note.commands:
            if command.kind is CommandKind.GLIDE:
                taken |= {row: command} if rows[row].legato and not rows[row].command else {}
            elif note.row <= row < note.end:
                free = (at for at in range(row, note.end) if not (rows[at].command or at in taken))
                taken[next(free, -1)] = command
        if -1 not in taken:
            for row, command in taken.items():
                written[row] = written[row]._replace(command=command)
        elif any(command.kind is CommandKind.VOLUME_SLIDE for _, command in note.commands):
            written[note.row] = written[note.row]._replace(volume=None)  # or a swell stays soft
    return written


def _rate(semitones: float, frames: int) -> int:
    return min(max(round(abs(semitones) * FINE_STEPS / max(frames, 1)), 1), _FASTEST_SLIDE)


def _slides(pitch: Floats, rows: Ints) -> tuple[tuple[int, int], ...]:
    """Straight lines from row to row. Each makes up for the rounding of the one before."""
    rows = rows[: np.searchsorted(rows, len(pitch) - 1) + 1]
    wanted = pitch[np.minimum(rows, len(pitch) - 1)]
    tolerance = max(_OFF_LINE, _OFF_LINE_SHARE * float(np.ptp(wanted)))
    slides, reached, rate, first = [], 0.0, 0, 0
    for last in _corners(rows, wanted, 0, len(rows) - 1, tolerance, _MOST_SPLITS):
        move, frames = float(wanted[last]) - reached, int(rows[last] - rows[first])
        # The slowest slide would overshoot a smaller move.
        moving = abs(move) >= max(_SMALLEST_SLIDE, 0.6 * frames / FINE_STEPS)
        new = _rate(move, frames) * (1 if move > 0 else -1) if moving else 0
        if new != rate:
            slides.append((first, new))
        reached, rate, first = reached + new * frames / FINE_STEPS, new, last
    return tuple(slides)


def _corners(
    frames: Ints, pitch: Floats, first: int, last: int, tolerance: float, splits: int
) -> list[int]:
    """Where lines that stay near the pitch end, by Ramer, Douglas and Peucker's method."""
    line = np.interp(frames[first : last + 1], frames[[first, last]], pitch[[first, last]])
    errors = np.abs(pitch[first : last + 1] - line)
    worst = first + int(errors.argmax())
    if not splits or errors.max() <= tolerance or worst in (first, last):
        return [last]
    halves = ((first, worst), (worst, last))
    return [end for half in halves for end in _corners(frames, pitch, *half, tolerance, splits - 1)]


def _swell(note: Placed, rows: Ints, own_envelope: bool) -> tuple[int, int, int, int] | None:
    """One rise or fall of the volume column, where the level is far from the instrument's."""
    levels, envelope = note.original.contour.level, note.sound.volume.steps
    middles = (rows[:-1] + rows[1:]) // 2
    played = np.array(envelope)[np.minimum(middles, len(envelope) - 1)]
    wanted = levels[np.minimum(middles, len(levels) - 1)] * (MAX_VOLUME if own_envelope else played)
    # The column subtracts, and must not silence the note.
    room = np.maximum(played - (MAX_VOLUME - note.volume) - _SOFTEST, 0)
    less = np.clip(played - wanted, 0, room)
    loudest = np.flatnonzero(less <= less.min() + 1)
    if len(less) < 2 or max(less[0], less[-1]) - less.min() < _SMALLEST_SWELL:
        return None
    if less[0] > less[-1]:
        return 0, int(loudest[0]), note.volume - round(less[0]), note.volume
    first = int(loudest[-1])
    last = first + int(np.argmax(less[first:] >= less[-1] - 1))
    # Silence on the last row alone is the gap before the next note.
    return (
        (first, last, note.volume, note.volume - round(less[-1])) if first < len(less) - 2 else None
    )


def _alike(one: _Moves, other: _Moves) -> bool:
    swells: Sequence[tuple[int, int]] = list(zip(one.swell or (), other.swell or (), strict=False))
    return (
        (len(one.slides), bool(one.swell)) == (len(other.slides), bool(other.swell))
        and _same_rate(one.glide, other.glide)
        and all(abs(a - b) <= 2 for a, b in swells)
        and all(
            abs(row - other_row) <= 1 and _same_rate(rate, other_rate)
            for (row, rate), (other_row, other_rate) in zip(one.slides, other.slides, strict=True)
        )
    )


def _same_rate(one: int, other: int) -> bool:
    return one == other or (one * other > 0 and 1 / _SAME_RATE < one / other < _SAME_RATE)


def _with_commands(note: Placed, moves: _Moves) -> Placed:
    commands = [(0, Command(CommandKind.GLIDE, moves.glide))] if moves.glide else []
    for row, rate in moves.slides:
        commands.append((row, Command(CommandKind.DOWN if rate < 0 else CommandKind.UP, abs(rate))))
    if moves.swell and len(commands) < note.length:
        first, last, start, end = moves.swell
        rows = min(last - first, LONGEST_VOLUME_SLIDE) % LONGEST_VOLUME_SLIDE
        commands.append(
            (first, Command(CommandKind.VOLUME_SLIDE, end * LONGEST_VOLUME_SLIDE + rows))
        )
        note = note._replace(volume=start)
    return note._replace(commands=tuple((note.row + row, command) for row, command in commands))
