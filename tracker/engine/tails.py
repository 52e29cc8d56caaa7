"""Rows added after a track's last, so that a release which is still sounding plays out."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from tracker.engine.clock import row_starts
from tracker.engine.flatten import EMPTY_STEP, FlatTrack, Step, flatten_track
from tracker.engine.ornaments import with_ornaments
from tracker.song.limits import MAX_SPEED, MAX_VOLUME
from tracker.song.model import Song, Tune


def flatten_tune(song: Song, tune: Tune) -> tuple[FlatTrack, ...]:
    """The tracks as they play. A tune that ends does so on the frame after its last release."""
    tracks = with_ornaments(song, tune, (flatten_track(song, track) for track in tune.tracks))
    ends = [release_end(song, track, row_starts(tune, tracks)) for track in tracks]
    if not any(ends):
        return tracks
    tail: list[Step] = []
    starts = row_starts(tune, tracks)
    if all(track.loop is None for track in tracks):
        *written, last = islice(starts, max(track.rows for track in tracks) + 1)
        added = range(last, max(ends), MAX_SPEED)
        tail = [Step(tail=min(max(ends) - start, MAX_SPEED)) for start in added]
        frames = [*written, *added]
    else:
        frames = list(takewhile(lambda frame: frame < max(ends), starts))
    steps = [EMPTY_STEP] * (len(frames) - len(tail)) + tail
    return tuple(
        track.with_tail(steps[track.rows : sum(frame < end for frame in frames)])
        for track, end in zip(tracks, ends, strict=True)
    )


def release_end(song: Song, track: FlatTrack, starts: Iterator[int]) -> int:
    """The frame after the last that is heard of the release in which a track ends, or 0.

    `starts` are the rows' first frames. A release that loops counts once through.
    """
    if track.loop is not None:
        return 0
    changes = (each for each in _backwards(track) if each[2].off or each[2].attack is not None)
    match list(islice(changes, 2)):
        case [(row, delay, Step(off=True, cut=False)), (_, _, Step(attack=int()) as note)]:
            release = note.instrument(song).release.steps
        case _:
            return 0
    volume = next(step.volume for _, _, step in _backwards(track) if step.volume is not None)
    heard = [frame for frame, level in enumerate(release) if level + volume > MAX_VOLUME]
    if not heard:
        return 0
    start, stop = islice(starts, row, row + 2)
    return min(start + delay, stop) + heard[-1] + 1


def _backwards(track: FlatTrack) -> Iterator[tuple[int, int, Step]]:
    """Each step from the last to the first, with its row and its frames into that row."""
    for row in reversed(range(track.rows)):
        later: Sequence[tuple[int, Step]] = track.steps[row].later
        delay = sum(frames for frames, _ in later)
        for frames, step in (*reversed(later), (0, track.steps[row])):
            yield row, delay, step
            delay -= frames
