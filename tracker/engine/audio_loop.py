"""Where a tune's audio can repeat, and joining that loop's end to its start."""

from math import lcm

import numpy as np
from numpy.typing import NDArray

from tracker.engine.chip import Integers
from tracker.engine.sequencer import Sequencer
from tracker.engine.timing import loop_rows, row_frames
from tracker.song.model import Song

_MOST_LAPS = 16  # of the longest loop, to wait for the others to end with it
_JOIN_SECONDS = 0.005


def loop_frames(song: Song, number: int) -> range | None:
    """The first stretch that the tune repeats from then on. It may end after the first pass."""
    tune = song.tunes[number]
    if not (lengths := loop_rows(song, tune)):
        return None
    rows = lcm(*lengths) if lcm(*lengths) <= _MOST_LAPS * max(lengths) else max(lengths)
    start = max(
        song.order_rows(track)[-1 if track.loop is None else track.loop] for track in tune.tracks
    )
    # A note or a speed may carry over the loop point, from the intro or from the loop's end.
    first = Sequencer(song, number)
    second = first.clone()
    for row in range(start, start + rows + 1):
        if _state_on(first, row) == _state_on(second, row + rows):
            break
    else:
        row = start + rows
    frames = row_frames(song, tune, row + rows)
    return range(frames[row], frames[-1])


def _state_on(sequencer: Sequencer, row: int) -> object:
    while sequencer.row < row:
        sequencer.volumes()
    return sequencer.speed, [
        it.level and (it.level, it.number, it.note) for it in sequencer.channels
    ]


class Join:
    """Blends a loop's last samples into those before its start, so that the jump is no step."""

    def __init__(self, loop: range, rate: int) -> None:
        self._loop = loop
        self._lead_in = np.zeros(min(round(_JOIN_SECONDS * rate), len(loop)))

    def apply(self, samples: NDArray[np.int16], first: int) -> None:
        """To each block in turn. `first` is the number of its first sample."""
        count = len(self._lead_in)
        places, steps = _common(first, len(samples), self._loop.start - count, count)
        self._lead_in[steps] = samples[places]
        places, steps = _common(first, len(samples), self._loop.stop - count, count)
        share = (steps + 1) / count
        samples[places] = np.rint(samples[places] * (1 - share) + self._lead_in[steps] * share)


def _common(first: int, length: int, other: int, other_length: int) -> tuple[Integers, Integers]:
    """The samples that two stretches share, as places in each."""
    shared = np.arange(max(first, other), min(first + length, other + other_length))
    return shared - first, shared - other
