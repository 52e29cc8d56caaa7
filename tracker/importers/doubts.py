"""The places where an import nearly chose another part for a track."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.importers.report import Kept
from tracker.song.bars import bar_at
from tracker.song.model import SourceSpan, Tune
from tracker.song.timeline import span_at


class Doubt(NamedTuple):
    """In the source's seconds, so that it stays with its bars when they are moved."""

    track: int
    start: float
    end: float


def find_doubts(tune: Tune, kept: Sequence[Kept], spans: Sequence[SourceSpan]) -> list[Doubt]:
    """Each run of bars that have a doubtful note. `spans` are the times of the tune's rows."""
    doubts: list[Doubt] = []
    last = None
    for track, bar in sorted({(it.track, bar_at(tune, it.row)) for it in kept if it.in_doubt}):
        rows = [(row, span) for row in range(bar.start, bar.stop) if (span := span_at(spans, row))]
        if rows:
            (first, first_span), (final, final_span) = rows[0], rows[-1]
            start = doubts.pop().start if last == (track, bar.start) else first_span.time_at(first)
            doubts.append(Doubt(track, start, final_span.time_at(final + 1)))
            last = track, bar.stop
    return doubts
