"""Five tracks on one or two voices: what is settled beforehand, for sequencer and packer alike."""

from collections.abc import Iterator
from itertools import islice, pairwise, takewhile
from math import ceil
from typing import NamedTuple

from tracker.engine.clock import TICKS_A_FRAME, exact_row_starts, swung_ticks
from tracker.engine.fills import with_fills
from tracker.engine.flatten import FlatTrack, Step
from tracker.engine.mixer import TRACKS, ChannelId
from tracker.engine.mixing import MODES
from tracker.engine.mixing.stage import Loss, Simplified
from tracker.engine.tails import flatten_tune
from tracker.song.model import Mix, Song, Tune

LONGEST_CUT_IN = 3  # frames


class Reduction(NamedTuple):
    """TvcFrame and an output stage play the same streams of a tune."""

    written: tuple[FlatTrack, ...]  # these keep the tune's time
    played: tuple[FlatTrack, ...]  # with fills in lead and bass, and the drums' cut-ins
    fills: frozenset[tuple[int, int]] = frozenset()  # the track and row of each step that fills
    losses: tuple[Loss, ...] = ()  # of `played`, for which the tune's stage has no time


def reduce_tune(song: Song, tune: Tune) -> Reduction:
    written = flatten_tune(song, tune)
    played, fills = with_fills(song, tune, written)
    drums = written[ChannelId.DRUMS]
    starts = islice(exact_row_starts(tune, written), len(drums.steps) + 1)
    steps = (
        _with_cut_in(song, step, stop - start)
        for step, (start, stop) in zip(drums.steps, pairwise(starts), strict=True)
    )
    played[ChannelId.DRUMS] = FlatTrack(tuple(steps), drums.loop, drums.tail)
    played = _without_surplus_retriggers(tune, played)
    stage = MODES[tune.mix].stage
    kept, losses = stage.simplify(song, tune, played) if stage else Simplified(tuple(played))
    return Reduction(written, kept, frozenset(fills), losses)


def left_out(song: Song, tune: Tune, mix: Mix | None = None) -> tuple[frozenset[int], ...]:
    """For each track, the rows of its first pass whose notes the mode never plays."""
    reduction = reduce_tune(song, tune)
    own = MODES[mix or tune.mix].tracks

    def rows(track: ChannelId) -> Iterator[int]:
        for row, step in enumerate(reduction.written[track].steps):
            if step.has_note and (track in own or (track, row) not in reduction.fills):
                yield row

    whole = [it for it in own if reduction.played[it].has_notes]
    return tuple(frozenset(() if track in whole else rows(track)) for track in TRACKS)


def _without_surplus_retriggers(tune: Tune, tracks: list[FlatTrack]) -> list[FlatTrack]:
    """Those that outlast every row would all play on one frame, and sound as one does."""
    steps = {step for track in tracks for step in track.steps}
    speeds = {tune.speed, *(step.speed for step in steps if step.speed)}
    longest = ceil(max(max(swung_ticks(tune, speed)) for speed in speeds) / TICKS_A_FRAME)

    def trimmed(step: Step) -> Step:
        if not step.later:
            return step
        return step._replace(later=step.later[: ceil(longest / step.later[0][0])])

    has_surplus = any(trimmed(step) != step for step in steps)
    return [track.with_steps(trimmed) for track in tracks] if has_surplus else tracks


def _with_cut_in(song: Song, step: Step, row_frames: float) -> Step:
    """A hit takes the voice while it is loud, and for half of its row or its retrigger at most."""
    if step.later:
        gaps = [at for at, part in step.later if part.attack is not None and part.volume is None]
        row_frames = min([row_frames, *gaps])
        later = tuple((at, _with_cut_in(song, part, row_frames)) for at, part in step.later)
        step = step._replace(later=later)
    if step.attack is None:
        return step
    levels = step.instrument(song).volume.steps
    levels = (levels + levels[-1:] * LONGEST_CUT_IN)[:LONGEST_CUT_IN]
    rising = levels.index(peak := max(levels))
    loud = rising + len(list(takewhile(lambda level: 3 * level > 2 * peak, levels[rising:])))
    return step._replace(cut_in=max(min(loud, ceil(int(row_frames) / 2)), 1))
