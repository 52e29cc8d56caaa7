"""Takes vibrato out of a channel's pitch wheel, which may swing on from one note into the next."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tracker.importers.formats.midi.bends import IN_TUNE, SHORTEST_NOTE
from tracker.importers.pitches import turning_points

_SLOWEST_SWING = 0.22  # seconds from one peak to the opposite one
# All in semitones.
_NARROWEST_SWING, _WIDEST_SWING = 0.1, 4.5
_DRIFT = 0.6  # from a peak to the next on its side; more is a move to another note
_SLACK = 0.15


def without_vibrato(times: Sequence[float], wheel: Sequence[float]) -> list[float]:
    """The wheel's positions in semitones, with each vibrato replaced by its centre note."""
    held = [*(stop - start for start, stop in pairwise(times)), SHORTEST_NOTE]
    rests = [
        seconds >= SHORTEST_NOTE and abs(position - round(position)) <= IN_TUNE
        for seconds, position in zip(held, wheel, strict=True)
    ]
    steady, done, note = list(wheel), 0, 0
    for peaks in _vibratos(times, wheel, rests):
        heights = [wheel[peak] for peak in peaks]
        low, high = min(heights) - _SLACK, max(heights) + _SLACK
        # It sets out before its first peak, and dies away after its last.
        first, stop = peaks[0], peaks[-1] + 1
        earliest, latest = times[first] - _SLOWEST_SWING / 2, times[stop - 1] + _SLOWEST_SWING / 2
        while first > done and times[first - 1] > earliest:
            if rests[first - 1] or not low <= wheel[first - 1] <= high:
                break
            first -= 1
        while stop < len(wheel) and times[stop] < latest:
            if rests[stop] or not low <= wheel[stop] <= high:
                break
            stop += 1
        note = next((round(wheel[at]) for at in reversed(range(done, first)) if rests[at]), note)
        note = _centre(low, high, heights[0], note)
        steady[first:stop], done = [note] * (stop - first), stop
    return steady


def _centre(low: float, high: float, first_peak: float, last_note: int) -> int:
    """A guitarist's vibrato goes to one side only, so the note need not be in the middle."""
    middle = (low + high) / 2
    known = [note for note in (last_note, 0) if low <= note <= high]
    if known:
        return min(known, key=lambda note: abs(note - middle) - IN_TUNE * (note == last_note))
    return round(middle + (_SLACK if first_peak > middle else -_SLACK))


def _vibratos(
    times: Sequence[float], wheel: Sequence[float], rests: Sequence[bool]
) -> Iterator[list[int]]:
    """Each run of peaks between which the wheel swings quickly and evenly, without a rest."""
    run: list[int] = []
    for peak in turning_points(wheel, _NARROWEST_SWING):
        if run and (
            times[peak] - times[run[-1]] > _SLOWEST_SWING
            or abs(wheel[peak] - wheel[run[-1]]) > _WIDEST_SWING
            or any(rests[run[-1] : peak + 1])
            or (len(run) > 1 and abs(wheel[peak] - wheel[run[-2]]) > _DRIFT)
        ):
            if len(run) > 1:
                yield run
            run = []
        run.append(peak)
    if len(run) > 1:
        yield run
