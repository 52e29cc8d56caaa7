"""Changing the rows of whole tunes, for the steps of fitting."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from tracker.song.edits.splice import with_flat_tracks
from tracker.song.model import Row, Song
from tracker.song.unedited import TrackBar
from tracker.song.unroll import FlatRows, flat_tracks


def rewrite_tracks(
    song: Song, tunes: Iterable[int], change: Callable[[FlatRows, int, int], Iterable[Row]]
) -> Song:
    """`change` is given each track with its tune's number and its own, and gives new rows."""
    for tune in tunes:
        old = flat_tracks(song, tune)
        new = [it._replace(rows=tuple(change(it, tune, track))) for track, it in enumerate(old)]
        if new != old:
            song = with_flat_tracks(song, tune, new)
    return song


def sparing(before: Song, after: Song, spared: Mapping[int, Sequence[TrackBar]]) -> Song:
    """`after`, but with these bars of each tune, and their instruments, as they were `before`."""
    if not any(spared.values()):
        return after
    instruments = list(after.instruments)
    changed = {tune: flat_tracks(after, tune) for tune in spared}

    def change(flat: FlatRows, tune: int, track: int) -> list[Row]:
        rows = list(changed[tune][track].rows)
        for at in (at for bar in spared[tune] if bar.track == track for at in bar.rows):
            rows[at] = flat.rows[at]
            if (number := rows[at].instrument) is not None:
                instruments[number] = before.instruments[number]
        return rows

    song = rewrite_tracks(before, spared, change)
    return replace(song, instruments=tuple(instruments))
