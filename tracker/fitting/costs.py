"""What each bar of a tune costs in the packed song."""

from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from tracker.export.pack.plan import Plan, plan_song
from tracker.song.bars import bar_lines
from tracker.song.model import Song


class BarCost(NamedTuple):
    row: int
    rows: int
    tracks: tuple[float, ...]  # bytes

    @property
    def bytes(self) -> float:
        return sum(self.tracks)


def bar_costs(song: Song, tune: int) -> tuple[BarCost, ...]:
    """They add up to the tune's streams. A replay's bytes are spread over what it plays."""
    plan = plan_song(song)
    rows = song.tune_rows(song.tunes[tune])
    lines = bar_lines(song.tunes[tune], rows)
    if not lines:
        return ()
    token_bytes = _token_bytes(plan)
    tracks = [[0.0] * len(lines) for _ in song.tunes[tune].tracks]
    for track, stream in plan.streams_of(tune).items():
        for position, row in enumerate(plan.streams[stream].token_rows(), plan.places[stream][0]):
            tracks[track][bisect_right(lines, row) - 1] += token_bytes[position]
    return tuple(
        BarCost(start, stop - start, tuple(costs))
        for (start, stop), *costs in zip(pairwise([*lines, rows]), *tracks, strict=True)
    )


def _token_bytes(plan: Plan) -> list[float]:
    if plan.bytes_a_token is not None:  # too large to pack, so an estimate
        return [plan.bytes_a_token] * len(plan.tokens)
    shares = []
    for piece in plan.pieces:
        shares += [piece.size / (piece.end - piece.start)] * (piece.end - piece.start)
    return shares
