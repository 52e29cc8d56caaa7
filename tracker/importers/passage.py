"""Taking some bars of one part of the source into a track of the song that came from it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracker.engine.mixer import ChannelId
from tracker.importers.arrange.lines import LineNote, Selection
from tracker.importers.arrange.part_rows import part_rows, selected_notes
from tracker.importers.score import Part, Score
from tracker.song.borrowing import find_instrument, take_instrument
from tracker.song.edits.lanes import TrackLane
from tracker.song.edits.splice import overwrite
from tracker.song.model import NOTE_OFF, STRAIGHT, Row, Song, SourceSpan
from tracker.song.timeline import span_at

_SAME_MOMENT = 0.02  # seconds; a larger step between two rows is a jump in the source


class Passage(NamedTuple):
    tune: int
    track: int
    rows: range
    transpose: int = 0


def take_passage(
    song: Song,
    passage: Passage,
    score: Score,
    part: Part,
    selection: Selection,
    line: Sequence[LineNote] | None = None,
) -> Song:
    """Rows that did not come from the source stay. `line` saves the work of `selected_notes`."""
    link = song.tunes[passage.tune].source
    line = selected_notes(part, selection, passage.track) if line is None else line
    swung = song.tunes[passage.tune].swing != STRAIGHT
    spans = link.spans if link else ()
    track, shift = passage.track, passage.transpose + 12 * _is_raised(song, passage, spans, line)
    for rows, times in _runs(spans, passage.rows):
        taken = part_rows(
            score, part.number, selection, times, track, shift, line, song.instruments, swung
        )
        numbers = []
        for index, sound in enumerate(taken.instruments):
            song = take_instrument(song, Song(instruments=taken.instruments), index)
            numbers.append(find_instrument(song, sound))
        new = [
            row if row.instrument is None else row._replace(instrument=numbers[row.instrument])
            for row in taken.rows
        ]
        song = _written(song, passage._replace(rows=rows), new, line)
    return song


def _is_raised(
    song: Song, passage: Passage, spans: Sequence[SourceSpan], line: Sequence[LineNote]
) -> bool:
    """Whether the bass mostly plays this line an octave up, as an import does with a low one."""
    if passage.track != ChannelId.BASS:
        return False
    lane = TrackLane(song, song.tunes[passage.tune].bass)
    intervals: Counter[int] = Counter()
    for span in spans:
        for row in range(span.row, min(span.row + span.rows, lane.length)):
            if (cell := lane.cell(row)) and (played := cell.sounding.note) is not None:
                first, stop = (
                    bisect_left(line, span.time_at(row + half), key=lambda each: each.note.start)
                    for half in (-0.5, 0.5)
                )
                intervals.update(played - each.note.pitch for each in line[first:stop])
    up = intervals[passage.transpose + 12]
    return up > max(intervals[passage.transpose], len(line) / 4)


def _runs(spans: Sequence[SourceSpan], rows: range) -> Iterator[tuple[range, list[float]]]:
    """The stretches of rows that follow the source without a jump, each with its times."""
    times: list[float] = []
    for row in range(rows.start, rows.stop + 1):
        span = span_at(spans, row) if row in rows else None
        if times and (span is None or abs(span.time_at(row) - times[-1]) > _SAME_MOMENT):
            yield range(row + 1 - len(times), row), times
            times = []
        if span:
            times = times or [span.time_at(row)]
            times.append(span.time_at(row + 1))


def _written(song: Song, passage: Passage, new: list[Row], line: Sequence[LineNote]) -> Song:
    """A note that is held into the passage, or out of it, lasts as long as the line's own."""
    tune, rows = song.tunes[passage.tune], passage.rows
    lane = TrackLane(song, tune.tracks[passage.track])
    spans = tune.source.spans if tune.source else ()
    tied = _tied_rows(line, spans, rows.start)
    if _is_held(lane, rows.start) and all(row.note is None for row in new[: tied + 1]):
        new[tied : tied + 1] = [Row(NOTE_OFF)] * (tied < len(new))
    for row in range(rows.stop, rows.stop + _tied_rows(line, spans, rows.stop)):
        if (cell := lane.cell(row)) is None or cell.written.note is not None:
            break
        new.append(cell.sounding)
    return overwrite(song, passage.tune, passage.track, rows.start, new)


def _is_held(lane: TrackLane, row: int) -> bool:
    """Whether a note may be sounding when the row starts, on the first pass or on a later lap."""
    earlier = (cell.written.note for cell in map(lane.cell, reversed(range(row))) if cell)
    last = next((note for note in earlier if note is not None), NOTE_OFF)
    return last != NOTE_OFF or row == lane.loop_row


def _tied_rows(line: Sequence[LineNote], spans: Sequence[SourceSpan], row: int) -> int:
    """For how many rows from this one the line's last note before it is still held."""
    if (span := span_at(spans, row)) is None:
        return 0
    before = bisect_left(line, span.time_at(row - 0.5), key=lambda each: each.note.start)
    if not before or (note := line[before - 1].note).drum:
        return 0
    ahead = range(row, span.row + span.rows)
    return bisect_left(ahead, note.end, key=lambda at: span.time_at(at + 0.5))
