"""Giving up timing within rows, which also spares the driver its code for that."""

from collections.abc import Sequence

from tracker.fitting.rewriting import rewrite_tracks
from tracker.song.model import EMPTY_ROW, NOTE_OFF, CommandKind, Row, Song
from tracker.song.unroll import FlatRows, flat_tracks, speed_changes


def round_to_rows(song: Song, tunes: Sequence[int]) -> Song:
    """A delayed row plays on the nearest that is free, and a cut becomes a note-off."""
    speeds = {it: speed_changes(flat.rows for flat in flat_tracks(song, it)) for it in tunes}

    def change(flat: FlatRows, number: int, _: int) -> list[Row]:
        rows, speed = list(flat.rows), song.tunes[number].speed
        for at, row in enumerate(flat.rows):
            speed = speeds[number].get(at, speed)
            if not row.command or row.command.kind not in (CommandKind.DELAY, CommandKind.CUT):
                continue
            rows[at] = plain = rows[at]._replace(command=None)
            is_late, is_last = 2 * row.command.value > speed, at + 1 == len(rows)
            if row.command.kind is CommandKind.DELAY:
                if is_late and not is_last and rows[at + 1] == EMPTY_ROW:
                    rows[at : at + 2] = EMPTY_ROW, plain
            else:
                off = at + (is_late or plain.note is not None)
                off = flat.loop if off == len(rows) and flat.loop is not None else off
                if off < len(rows) and rows[off].note is None:
                    rows[off] = rows[off]._replace(note=NOTE_OFF)
        return rows

    return rewrite_tracks(song, tunes, change)
