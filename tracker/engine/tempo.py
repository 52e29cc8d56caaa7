"""The tempo that a listener would give a tune whose speed changes."""

from collections import defaultdict

from tracker.engine.flatten import flatten_track
from tracker.engine.timing import bpm
from tracker.song.model import Song, Tune


def row_speeds(song: Song, tune: Tune) -> list[float]:
    """The speed of each row of one pass, before swing. The first track's command wins."""
    lead, bass = (flatten_track(song, track) for track in tune.tracks)
    speeds, speed = [], tune.speed
    for row in range(song.tune_rows(tune)):
        speed = lead.step_at(row).speed or bass.step_at(row).speed or speed
        speeds.append(speed)
    return speeds


def prevailing_speed(song: Song, tune: Tune) -> float:
    """The speed at which the tune spends the most time."""
    frames: defaultdict[float, float] = defaultdict(float)
    for speed in row_speeds(song, tune):
        frames[speed] += speed
    return max(frames, key=frames.__getitem__, default=tune.speed)


def prevailing_bpm(song: Song, tune: Tune) -> float:
    return bpm(prevailing_speed(song, tune), tune.beat)
