"""Sound effects, which are timed in frames so that the driver needs no clock for them."""

from bisect import bisect_right
from itertools import islice
from typing import NamedTuple

from tracker.engine.clock import row_starts
from tracker.engine.flatten import EMPTY_STEP, FlatTrack, flatten_rows, merged_steps
from tracker.engine.ornaments import with_ornaments
from tracker.engine.tails import release_end
from tracker.song.model import Effect, Song, Tune


class EffectFrames(NamedTuple):
    track: FlatTrack  # a step for every frame
    row_starts: list[int]

    def row_at(self, frame: int) -> int:
        return bisect_right(self.row_starts, self.track.position(frame) or 0) - 1


def effect_frames(song: Song, effect: Effect) -> EffectFrames:
    tune = Tune("", speed=effect.speed)
    (rows,) = with_ornaments(song, tune, [flatten_rows(song, effect.rows)])
    *starts, end = islice(row_starts(tune, [rows]), rows.rows + 1)
    stops = [*starts[1:], end]
    length = max(end, release_end(song, rows, iter([*starts, end]))) if effect.loop is None else end
    steps = [EMPTY_STEP] * length
    for step, start, stop in zip(rows.steps, starts, stops, strict=True):
        if step is EMPTY_STEP:
            continue
        frame = start
        for delay, part in ((0, step._replace(speed=None, later=())), *step.later):
            frame = min(frame + delay, stop)  # what is overdue plays as the next row starts
            if frame < length:
                steps[frame] = merged_steps(steps[frame], part)
    loop = None if effect.loop is None else starts[effect.loop]
    return EffectFrames(FlatTrack(tuple(steps), loop), starts)
