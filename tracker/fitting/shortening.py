"""Looping or ending a tune earlier, on a phrase boundary."""

from collections.abc import Sequence
from itertools import chain, cycle, islice

from tracker.fitting.rewriting import with_draft_track
from tracker.song.bars import bar_lines
from tracker.song.edits.parts import change_tune
from tracker.song.model import EMPTY_ROW, NOTE_OFF, Command, CommandKind, Row, Song
from tracker.song.timeline import remap_timeline
from tracker.song.unroll import FlatRows, flat_tracks, is_note, speed_changes

PHRASE_BARS = 4


def phrase_ends(song: Song, tune: int) -> list[int]:
    """The rows at which it could stop: whole phrases into its intro, or into its loop."""
    rows = song.tune_rows(song.tunes[tune])
    downbeats = _downbeats(song, tune)
    loop = _loop_row(flat_tracks(song, tune)) or 0
    ends = [row for row in downbeats[PHRASE_BARS::PHRASE_BARS] if row <= loop]
    first = max((number for number, row in enumerate(downbeats) if row <= loop), default=0)
    offset = max(loop - downbeats[first], 0) if downbeats else 0  # the loop may start mid-bar
    ends += [row + offset for row in downbeats[first + PHRASE_BARS :: PHRASE_BARS]]
    return [row for row in ends if row < rows]


def shortened(song: Song, tune: int, end: int) -> Song:
    """The tune's first `end` rows. If that cuts off its loop, it loops from its first bar line."""
    tracks = flat_tracks(song, tune)
    loop = _loop_row(tracks)
    if loop is not None and loop >= end:
        loop = _downbeats(song, tune)[0]
    tracks = [_cut(flat, end, loop) for flat in tracks]
    if loop is not None:
        tracks = _with_speed_restored(tracks, song.tunes[tune].speed, loop, end)
    for track, flat in enumerate(tracks):
        song = with_draft_track(song, tune, track, flat)
    return change_tune(song, tune, **vars(remap_timeline(song.tunes[tune], range(end))))


def _downbeats(song: Song, tune: int) -> list[int]:
    chosen = song.tunes[tune]
    return bar_lines(chosen, song.tune_rows(chosen))[bool(chosen.pickup) :]


def _loop_row(tracks: Sequence[FlatRows]) -> int | None:
    """Of the longest track that loops."""
    looping = [flat for flat in tracks if flat.loop is not None]
    return max(looping, key=lambda flat: len(flat.rows)).loop if looping else None


def _cut(flat: FlatRows, end: int, loop: int | None) -> FlatRows:
    if loop is None or flat.loop is None:
        return FlatRows(flat.rows[:end], None)
    lap = flat.rows[flat.loop :]
    if len(flat.rows) <= end and flat.loop <= loop and (end - loop) % len(lap) == 0:
        return flat  # a short loop under the other track, which stays in step
    rows = list(islice(chain(flat.rows, cycle(lap)), end))
    if rows[loop].note is None and _rings(rows):
        # The last note would hang on into the next lap.
        at = -1 if _rings(rows[:loop]) else loop
        if rows[at].note is None:
            rows[at] = rows[at]._replace(note=NOTE_OFF)
    return FlatRows(tuple(rows), loop)


def _rings(rows: Sequence[Row]) -> bool:
    return is_note(next((row for row in reversed(rows) if row.note is not None), EMPTY_ROW))


def _with_speed_restored(
    tracks: list[FlatRows], speed: float, loop: int, end: int
) -> list[FlatRows]:
    """Each lap must start at the speed of the first."""
    changes = speed_changes(flat.rows for flat in tracks)
    at_loop, at_end = (
        changes.get(max((row for row in changes if row <= last), default=-1), speed)
        for last in (loop, end)
    )
    carriers = [number for number in reversed(range(len(tracks))) if tracks[number].loop == loop]
    if at_loop == at_end or loop in changes or not carriers:
        return tracks
    track = min(carriers, key=lambda number: tracks[number].rows[loop].command is not None)
    rows = list(tracks[track].rows)
    rows[loop] = rows[loop]._replace(command=Command(CommandKind.SPEED, at_loop))
    return [FlatRows(tuple(rows), loop) if n == track else flat for n, flat in enumerate(tracks)]
