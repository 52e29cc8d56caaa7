"""Edits on all tracks of a tune at once: inserting, deleting, repeating and moving rows.

The rows that stay keep their instruments and their speed, their bar lines, their sections and
their place in the source. The editor aims these at whole bars.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

from tracker.song.edits.parts import change_tune, spliced, with_tune
from tracker.song.edits.splice import rebuild, with_notes_ended
from tracker.song.model import Command, CommandKind, Song
from tracker.song.timeline import remap_timeline
from tracker.song.unroll import PlacedRow, Unrolled, row_speeds, speed_set, unroll_tune
from tracker.system.errors import TrackerError

_OldRows = Sequence[int | None]  # for each row of the result: where it was, or None if it is new
_LoopRule = Callable[[int | None], int | None]  # gives a track's new loop row from its old one


def insert(song: Song, tune: int, at: int, count: int) -> Song:
    """Empty rows before row `at`. If the loop starts there, it now starts with them."""
    old_rows = spliced(_all_rows(song, tune), at, 0, *[None] * count)
    return _rearranged(song, tune, old_rows, lambda loop: _after_insert(loop, at, count))


def delete(song: Song, tune: int, rows: range) -> Song:
    old_rows = spliced(_all_rows(song, tune), rows.start, len(rows))
    return _rearranged(song, tune, old_rows, lambda loop: _after_delete(loop, rows))


def duplicate(song: Song, tune: int, rows: range) -> Song:
    """Play the rows twice. Patterns that they hold whole are shared, not copied."""
    old_rows = spliced(_all_rows(song, tune), rows.stop, 0, *rows)
    return _rearranged(
        song, tune, old_rows, lambda loop: _after_insert(loop, rows.stop - 1, len(rows))
    )


def move(song: Song, tune: int, rows: range, to: int) -> Song:
    """`to` is the row on which they start afterwards."""
    others = spliced(_all_rows(song, tune), rows.start, len(rows))
    if not 0 <= to <= len(others):
        raise TrackerError(f"they are at the {'start' if to < 0 else 'end'} of the tune already")
    return _rearranged(
        song,
        tune,
        spliced(others, to, 0, *rows),
        lambda loop: _after_insert(_after_delete(loop, rows), to, len(rows)),
    )


def end_at(song: Song, tune: int, row: int) -> Song:
    """Drop everything from `row` on. A loop that started in what is dropped starts at row 0."""
    return _rearranged(song, tune, _all_rows(song, tune)[:row], lambda loop: loop)


def loop_from(song: Song, tune: int, row: int | None) -> Song:
    """Make all tracks go back to `row` at the tune's end, or with None, stop there."""
    return _rearranged(song, tune, _all_rows(song, tune), lambda _: row)


def play_once(song: Song, tune: int, old_rows: _OldRows) -> Song:
    """Keep only these rows, with no loop. None stands for an empty row."""
    return _rearranged(song, tune, old_rows, lambda _: None)


def _all_rows(song: Song, tune: int) -> tuple[int | None, ...]:
    return tuple(range(song.tune_rows(song.tunes[tune])))


def _after_insert(loop: int | None, at: int, count: int) -> int | None:
    return loop + count if loop is not None and loop > at else loop


def _after_delete(loop: int | None, rows: range) -> int | None:
    return loop if loop is None or loop <= rows.start else max(loop - len(rows), rows.start)


def _rearranged(song: Song, index: int, old_rows: _OldRows, new_loop: _LoopRule) -> Song:
    if not old_rows:
        raise TrackerError("that would leave the tune with no rows")
    tune = song.tunes[index]
    before = unroll_tune(song, tune)
    joins = [
        row
        for row, (previous, old) in enumerate(pairwise([-1, *old_rows]))
        if old is not None and old - 1 != previous
    ]
    after = []
    for track in before:
        loop = new_loop(track.loop) if any(slot.order for slot in track.slots) else None
        loop = loop if loop is None or loop < len(old_rows) else 0
        slots = with_notes_ended(song, _slots_in_new_order(track.slots, old_rows), joins)
        after.append(Unrolled(slots, loop, track.repeated))
    if not any(track.slots[-1].order or track.loop is not None for track in after):
        after[0].slots[-1] = after[0].slots[-1]._replace(past_end=False)  # keeps the tune's length
    if speeds := row_speeds(before, tune.speed):
        first = next((speeds[old] for old in old_rows if old is not None), tune.speed)
        wanted = [None if old is None else speeds[old] for old in old_rows]
        start = tune.speed if old_rows[0] == 0 else first
        _keep_speeds(after, wanted, start, steady_loop=_laps_keep_speed(before, speeds))
        song = change_tune(song, index, speed=start)
    song = rebuild(song, index, dict(enumerate(after)))
    return with_tune(song, index, remap_timeline(song.tunes[index], old_rows))


def _slots_in_new_order(slots: Sequence[PlacedRow], old_rows: _OldRows) -> list[PlacedRow]:
    taken: list[PlacedRow] = []
    ended = not any(slot.order for slot in slots) and bool(slots)  # the track is empty
    for old in old_rows:
        taken.append(PlacedRow(past_end=ended) if old is None else slots[old])
        ended = taken[-1].past_end
    return taken


def _laps_keep_speed(tracks: Sequence[Unrolled], speeds: Sequence[float]) -> bool:
    """False for a tune that is written to play its later laps at another speed than its first."""
    loop = _tune_loop(tracks)
    return loop is None or bool(speed_set(tracks, loop)) or speeds[loop] == speeds[-1]


def _tune_loop(tracks: Sequence[Unrolled]) -> int | None:
    return min((track.loop for track in tracks if track.loop is not None), default=None)


def _keep_speeds(
    tracks: Sequence[Unrolled], wanted: Sequence[float | None], speed: float, steady_loop: bool
) -> None:
    """Write an `S` wherever a row would now inherit another speed than it had."""
    for row, old_speed in enumerate(wanted):
        speed = speed_set(tracks, row) or speed
        if old_speed and old_speed != speed and _write_speed(tracks, row, old_speed):
            speed = old_speed
    loop = _tune_loop(tracks)
    if steady_loop and loop is not None and not speed_set(tracks, loop):
        first_lap = next((each for each in (*wanted[loop::-1], *wanted) if each), speed)
        for row in range(loop, len(wanted)) if first_lap != speed else ():
            if speed_set(tracks, row) or _write_speed(tracks, row, first_lap):
                break


def _write_speed(tracks: Sequence[Unrolled], row: int, speed: float) -> bool:
    """False if all tracks' command columns are taken on this row."""
    for track in sorted(tracks, key=lambda track: track.slots[row].past_end):
        slot = track.slots[row]
        if slot.row.command is None:
            changed = slot.row._replace(command=Command(CommandKind.SPEED, speed))
            track.slots[row] = slot._replace(row=changed, past_end=False)
            return True
    return False
