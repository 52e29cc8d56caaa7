"""Changing the rows of whole tunes, for the steps of fitting.

A step gives a draft, in which a changed track is one long pattern, or two if it loops: it can be
measured but not saved. `in_patterns` puts the last draft back into the song's own patterns.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from tracker.song.edits.parts import with_track, with_tracks, with_tune
from tracker.song.edits.splice import with_flat_tracks
from tracker.song.model import NOTE_OFF, Order, Pattern, Row, Song, Track
from tracker.song.unedited import TrackBar
from tracker.song.unroll import FlatRows, Rows, flat_tracks, is_attack, is_note, row_in_pass

BarsByTune = Mapping[int, Sequence[TrackBar]]


def rewrite_tracks(
    song: Song, tunes: Iterable[int], change: Callable[[FlatRows, int, int], Iterable[Row]]
) -> Song:
    """`change` is given each track with its tune's number and its own, and gives new rows."""
    for tune in tunes:
        for track, old in enumerate(flat_tracks(song, tune)):
            if old.rows and (rows := tuple(change(old, tune, track))) != old.rows:
                song = with_draft_track(song, tune, track, old._replace(rows=rows))
    return song


def with_draft_track(song: Song, tune: int, track: int, flat: FlatRows) -> Song:
    parts = [flat.rows[: flat.loop], flat.rows[flat.loop :] if flat.loop is not None else ()]
    new = {(name := f"\0{tune} {track} {n}"): Pattern(name, it) for n, it in enumerate(parts) if it}
    song = replace(song, patterns=tuple({**song.pattern_named, **new}.values()))
    loop = None if flat.loop is None else len(new) - 1
    return with_track(song, tune, track, Track(tuple(map(Order, new)), loop))


def in_patterns(song: Song, draft: Song, tunes: Iterable[int]) -> Song:
    """`song` as it plays in `draft`, with those of its patterns and comments that can stay."""
    for tune in tunes:
        song = with_flat_tracks(song, tune, flat_tracks(draft, tune))
        song = with_tune(song, tune, with_tracks(draft.tunes[tune], song.tunes[tune].tracks))
    return replace(song, instruments=draft.instruments)


def with_bars_restored(before: Song, after: Song, bars: BarsByTune) -> Song:
    """`after`, but with these bars, the notes that ring through them and their instruments as
    they were `before`.
    """
    if after is before or not any(bars.values()):
        return after
    instruments = list(after.instruments)
    old = {tune: flat_tracks(before, tune) for tune in bars if bars[tune]}

    def change(flat: FlatRows, tune: int, track: int) -> list[Row]:
        rows, was = list(flat.rows), old[tune][track].rows
        wanted = (row for bar in bars[tune] if bar.track == track for row in bar.rows)
        kept = {row_in_pass(row, len(was), flat.loop) for row in wanted}
        for note in _notes(was):
            if kept.isdisjoint(note):
                continue
            rows[note.start : note.stop] = was[note.start : note.stop]
            for number in {row.instrument for row in was[note.start : note.stop]}:
                if number is not None:
                    instruments[number] = before.instruments[number]
            # The step may have taken out what ended the note.
            after_it = row_in_pass(note.stop, len(was), flat.loop)
            if after_it is not None and was[after_it].note is not None and is_note(was[note.start]):
                ending = rows[after_it]
                rows[after_it] = ending._replace(note=ending.note or NOTE_OFF)
        return rows

    song = rewrite_tracks(after, old, change)
    return replace(song, instruments=tuple(instruments))


def _notes(rows: Rows) -> list[range]:
    """The rows of each note with its legato notes, and of each rest."""
    starts = [at for at, row in enumerate(rows) if not at or is_attack(row) or row.note == NOTE_OFF]
    return list(map(range, starts, [*starts[1:], len(rows)]))
